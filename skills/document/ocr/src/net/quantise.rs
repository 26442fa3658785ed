//! Turns activations into bytes at run time.

use rten_simd::Isa;
use rten_simd::ops::{BitOps, FloatOps, NumOps};

use super::simd::Simd;
use super::tensor::Tensor;

/// Rows that go through a chain of layers together. Every `Simd::ROWS` divides it.
pub const TILE: usize = 24;
/// Stores and loads may reach this far past the last byte that matters.
const SLACK: usize = 64;

/// The byte `b` stands for `(b - zero) * step`.
#[derive(Clone, Copy, Default)]
pub struct Scale {
    pub step: f32,
    pub zero: f32,
}

/// The left side of a product. Each row is one or more segments of `bytes`, `stride` apart.
#[derive(Default)]
pub struct Rows {
    pub bytes: Vec<u8>,
    pub starts: [usize; TILE],
    pub scales: [Scale; TILE],
    pub stride: usize,
}

impl Rows {
    /// Takes up to `TILE` rows of `width` values, each with a scale of its own.
    #[inline(always)]
    pub fn set_rows<S: Simd>(&mut self, simd: S, values: &[f32], width: usize) {
        self.reserve(TILE * width);
        // Two loops, so that the long chains of dependent instructions in the first can overlap.
        for (scale, row) in self.scales.iter_mut().zip(values.chunks_exact(width)) {
            *scale = scale_of(simd, row);
        }
        self.starts.fill(0);
        for (index, row) in values.chunks_exact(width).enumerate() {
            self.starts[index] = index * width;
            write(simd, row, self.scales[index], &mut self.bytes[index * width..]);
        }
    }

    /// Takes a whole image with one scale, and zeros around it. The caller then points `starts` at its windows.
    #[inline(always)]
    pub fn set_image<S: Simd>(&mut self, simd: S, image: &Tensor, [top, left, bottom, right]: [usize; 4]) {
        let scale = scale_of(simd, &image.values);
        self.scales.fill(scale);
        self.stride = (left + image.width + right) * image.channels;
        let end = (top + image.height + bottom) * self.stride;
        self.reserve(end);
        let mut written = 0;
        for y in 0..image.height {
            let start = (top + y) * self.stride + left * image.channels;
            self.bytes[written..start].fill(scale.zero as u8);
            write(simd, image.row(y), scale, &mut self.bytes[start..]);
            written = start + image.width * image.channels;
        }
        self.bytes[written..end].fill(scale.zero as u8);
    }

    fn reserve(&mut self, length: usize) {
        self.bytes.resize(self.bytes.len().max(length + SLACK), 0);
    }
}

/// Zero is always exact, as padding and ReLU give so much of it.
#[inline(always)]
fn scale_of<S: Simd>(simd: S, values: &[f32]) -> Scale {
    let ops = simd.isa().f32();
    let mut chunks = values.chunks_exact(S::LANES);
    let (mut low, mut high) = (ops.zero(), ops.zero());
    for chunk in &mut chunks {
        let vector = ops.load(chunk);
        (low, high) = (ops.min(low, vector), ops.max(high, vector));
    }
    if !chunks.remainder().is_empty() {
        let vector = simd.load(chunks.remainder());
        (low, high) = (ops.min(low, vector), ops.max(high, vector));
    }
    let (below, above) = (simd.greatest(ops.neg(low)), simd.greatest(high));
    // Half a level is kept back for the rounding of `zero`.
    let step = (below + above + 1e-12) * (1.0 / (S::LEVELS - 0.51));
    Scale { step, zero: (below / step).round_ties_even() }
}

#[inline(always)]
fn write<S: Simd>(simd: S, values: &[f32], scale: Scale, bytes: &mut [u8]) {
    let ops = simd.isa().f32();
    // A hair above `zero`, so that the lowest value cannot round to -1.
    let (factor, zero) = (ops.splat(1.0 / scale.step), ops.splat(scale.zero + 0.001));
    let mut chunks = values.chunks_exact(S::LANES);
    let mut targets = bytes.chunks_exact_mut(S::LANES);
    for (chunk, target) in (&mut chunks).zip(&mut targets) {
        simd.store_bytes(ops.to_int_round(ops.mul_add(ops.load(chunk), factor, zero)), target);
    }
    if !chunks.remainder().is_empty() {
        let levels = ops.to_int_round(ops.mul_add(simd.load(chunks.remainder()), factor, zero));
        simd.store_bytes(levels, &mut bytes[values.len() - chunks.remainder().len()..]);
    }
}
