//! The transformer layers of the recogniser's neck, in floating point.

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, Simd as _, SimdUnaryOp};
use rten_vecmath::Exp;

use super::simd::Simd;
use super::tensor::{Spare, Tensor};

/// Channels of one head.
pub const HEAD: usize = 15;

/// Each pixel of `input` holds its queries, keys and values. A vector holds one channel of several queries.
#[inline(always)]
pub fn attend<S: Simd>(simd: S, input: &Tensor, scale: f32, spare: &mut Spare) -> Tensor {
    let ops = simd.isa().f32();
    let (steps, channels) = (input.width, input.channels / 3);
    let mut output = spare.tensor(1, steps, channels);
    let mut scores = vec![ops.zero(); steps];
    for head in (0..channels).step_by(HEAD) {
        for first in (0..steps).step_by(S::LANES) {
            let count = S::LANES.min(steps - first);
            let mut columns = [ops.zero().to_array(); HEAD];
            for lane in 0..count {
                for (column, query) in columns.iter_mut().zip(&input.pixel(0, first + lane)[head..]) {
                    column[lane] = query * scale;
                }
            }
            let mut queries = [ops.zero(); HEAD];
            for channel in 0..HEAD {
                queries[channel] = ops.load(columns[channel].as_ref());
            }

            let mut highest = ops.splat(f32::MIN);
            for (score, pixel) in scores.iter_mut().zip(input.values.chunks_exact(input.channels)) {
                let key = &pixel[channels + head..][..HEAD];
                let mut parts = [ops.zero(); 3];
                for channel in 0..HEAD {
                    parts[channel % 3] = ops.mul_add(queries[channel], ops.splat(key[channel]), parts[channel % 3]);
                }
                *score = ops.add(ops.add(parts[0], parts[1]), parts[2]);
                highest = ops.max(highest, *score);
            }
            let mut total = ops.zero();
            for score in &mut scores {
                // The floor keeps subnormal numbers, which are slow, out of the sums.
                *score = Exp {}.eval(simd.isa(), ops.max(ops.sub(*score, highest), ops.splat(-30.0)));
                total = ops.add(total, *score);
            }
            let mut sums = [ops.zero(); HEAD];
            for (score, pixel) in scores.iter().zip(input.values.chunks_exact(input.channels)) {
                let value = &pixel[2 * channels + head..][..HEAD];
                for channel in 0..HEAD {
                    sums[channel] = ops.mul_add(*score, ops.splat(value[channel]), sums[channel]);
                }
            }

            for channel in 0..HEAD {
                columns[channel] = ops.div(sums[channel], total).to_array();
            }
            for lane in 0..count {
                for (target, column) in output.values[(first + lane) * channels + head..].iter_mut().zip(&columns) {
                    *target = column[lane];
                }
            }
        }
    }
    output
}

pub struct Norm {
    pub scale: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

impl Norm {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, input: &Tensor, spare: &mut Spare) -> Tensor {
        let ops = simd.isa().f32();
        let channels = input.channels;
        let mut output = spare.tensor(input.height, input.width, channels);
        for (pixel, target) in input.values.chunks_exact(channels).zip(output.values.chunks_exact_mut(channels)) {
            let (mut sum, mut squares) = (ops.zero(), ops.zero());
            for chunk in pixel.chunks(S::LANES) {
                let vector = simd.load(chunk);
                (sum, squares) = (ops.add(sum, vector), ops.mul_add(vector, vector, squares));
            }
            let mean = ops.sum(sum) / channels as f32;
            let variance = (ops.sum(squares) / channels as f32 - mean * mean).max(0.0);
            let factor = (variance + self.epsilon).sqrt().recip();
            for (((target, value), scale), bias) in target.iter_mut().zip(pixel).zip(&self.scale).zip(&self.bias) {
                *target = (value - mean) * factor * scale + bias;
            }
        }
        output
    }
}
