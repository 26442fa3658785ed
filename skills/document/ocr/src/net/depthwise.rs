//! Convolution of each channel by itself, in floating point.

use rten_simd::Isa;
use rten_simd::ops::{BitOps, NumOps};

use super::activation::Activation;
use super::dense::Window;
use super::simd::{Floats, Simd};
use super::tensor::{Aligned, Spare, Tensor};

/// Vectors of channels that are summed at a time, and for how many neighbouring pixels.
const VECTORS: usize = 3;
const PIXELS: usize = 4;

pub struct Depthwise {
    pub window: Window,
    /// `[y][x][channel]`
    pub weights: Aligned<f32>,
    pub bias: Vec<f32>,
    pub activation: Activation,
}

impl Depthwise {
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, input: &Tensor, spare: &mut Spare) -> Tensor {
        let [height, width] = self.window.output_size(input);
        let (channels, group) = (input.channels, VECTORS * S::LANES);
        let mut output = spare.tensor(height, width, channels);
        let Window { size, stride, padding } = self.window;
        let is_common = [size[1], stride[1], padding[1]] == [3, 1, 1]
            && channels % group == 0
            && self.activation == Activation::None;
        for (y, row) in output.values.chunks_exact_mut(width * channels).enumerate() {
            for (block, target) in row.chunks_mut(PIXELS * channels).enumerate() {
                let x = block * PIXELS;
                if is_common && x > 0 && x + PIXELS < width {
                    self.inner_block(simd, input, y, x, target);
                    continue;
                }
                for channel in (0..channels).step_by(group) {
                    // With a constant length the first call is free of masks.
                    if channel + group <= channels {
                        self.block(simd, input, [y, x, channel], group, target);
                    } else {
                        self.block(simd, input, [y, x, channel], channels - channel, target);
                    }
                }
            }
        }
        output
    }

    /// A window three wide, away from the sides: each input is loaded once, and nothing needs a mask.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "counted loops are what the compiler unrolls into registers")]
    fn inner_block<S: Simd>(&self, simd: S, input: &Tensor, y: usize, x: usize, target: &mut [f32]) {
        let ops = simd.isa().f32();
        let (Window { size, stride, padding }, channels) = (self.window, input.channels);
        let (all_weights, all_values, group) = (&self.weights[..], &input.values[..], VECTORS * S::LANES);
        let rows = padding[0].saturating_sub(y * stride[0])..size[0].min(input.height + padding[0] - y * stride[0]);
        for channel in (0..channels).step_by(group) {
            let mut sums = [load_group(simd, &self.bias[channel..][..group]); PIXELS];
            for down in rows.clone() {
                let mut weights = [[ops.zero(); VECTORS]; 3];
                for across in 0..3 {
                    weights[across] =
                        load_group(simd, &all_weights[(down * 3 + across) * channels + channel..][..group]);
                }
                let start = ((y * stride[0] + down - padding[0]) * input.width + x - 1) * channels + channel;
                for column in 0..PIXELS + 2 {
                    let values = load_group(simd, &all_values[start + column * channels..][..group]);
                    for pixel in 0..PIXELS {
                        let Some(weights) = weights.get(column.wrapping_sub(pixel)) else { continue };
                        for vector in 0..VECTORS {
                            sums[pixel][vector] = ops.mul_add(values[vector], weights[vector], sums[pixel][vector]);
                        }
                    }
                }
            }
            for pixel in 0..PIXELS {
                let target = &mut target[pixel * channels + channel..][..group];
                for vector in 0..VECTORS {
                    ops.store(sums[pixel][vector], &mut target[vector * S::LANES..]);
                }
            }
        }
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "counted loops are what the compiler unrolls into registers")]
    fn block<S: Simd>(&self, simd: S, input: &Tensor, [y, x, channel]: [usize; 3], length: usize, target: &mut [f32]) {
        let ops = simd.isa().f32();
        let (Window { size, stride, padding }, channels) = (self.window, input.channels);
        let all_weights = &self.weights[channel..];
        let mut sums = [load_group(simd, &self.bias[channel..][..length]); PIXELS];
        for down in 0..size[0] {
            // Positions in the padding wrap round, and so fall outside the input.
            let source_y = (y * stride[0] + down).wrapping_sub(padding[0]);
            if source_y >= input.height {
                continue;
            }
            let row = &input.row(source_y)[channel..];
            for across in 0..size[1] {
                let weights = load_group(simd, &all_weights[(down * size[1] + across) * channels..][..length]);
                for pixel in 0..PIXELS {
                    let start = ((x + pixel) * stride[1] + across).wrapping_sub(padding[1]).wrapping_mul(channels);
                    let Some(values) = row.get(start..).and_then(|rest| rest.get(..length)) else { continue };
                    let values = load_group(simd, values);
                    for vector in 0..VECTORS {
                        sums[pixel][vector] = ops.mul_add(values[vector], weights[vector], sums[pixel][vector]);
                    }
                }
            }
        }
        for pixel in 0..PIXELS {
            let Some(target) = target.get_mut(pixel * channels + channel..) else { break };
            let Some(target) = target.get_mut(..length) else { break };
            for vector in 0..VECTORS {
                if let Some(target) = target.get_mut(vector * S::LANES..) {
                    simd.store(sums[pixel][vector], target);
                }
            }
            if self.activation != Activation::None {
                for values in target.chunks_mut(S::LANES) {
                    simd.store(self.activation.apply(simd.isa(), simd.load(values)), values);
                }
            }
        }
    }
}

#[inline(always)]
fn load_group<S: Simd>(simd: S, values: &[f32]) -> [Floats<S>; VECTORS] {
    let mut group = [simd.isa().f32().zero(); VECTORS];
    for (index, vector) in group.iter_mut().enumerate() {
        *vector = simd.load(values.get(index * S::LANES..).unwrap_or_default());
    }
    group
}
