//! The int8 matrix product, with bias, activation and residual fused in. Nearly all the time goes here.

use rten_simd::Isa;
use rten_simd::ops::{BitOps, NumOps, ToFloat};

use super::activation::Activation;
use super::quantise::Rows;
use super::simd::{Cpu, Simd, on_cpu};
use super::tensor::Aligned;

/// Vectors of outputs that are summed at a time.
const VECTORS: usize = 3;
const MAX_ROWS: usize = 8;
const MAX_LANES: usize = 16;

pub struct Linear {
    pub outputs: usize,
    /// Outputs in a panel.
    width: usize,
    segments: usize,
    /// Groups of four inputs in a segment.
    quads: usize,
    /// `[panel][segment][quad][output in panel]`, four signed bytes each.
    weights: Aligned<i32>,
    /// For each panel: its outputs' weight steps, then their sums of weights, then their biases.
    terms: Aligned<f32>,
    activation: Activation,
}

impl Linear {
    /// `weights` is `[output][segment][input]`. Each output's are quantised with a step of their own.
    pub fn new(cpu: Cpu, weights: &[f32], bias: &[f32], segments: usize, activation: Activation) -> Self {
        on_cpu!(cpu, |simd| Self::pack(simd, weights, bias, segments, activation))
    }

    #[inline(always)]
    fn pack<S: Simd>(simd: S, weights: &[f32], bias: &[f32], segments: usize, activation: Activation) -> Self {
        let ops = simd.isa().f32();
        let (outputs, width) = (bias.len(), VECTORS * S::LANES);
        let inputs = weights.len() / outputs / segments;
        let (quads, panels) = (inputs.div_ceil(4), outputs.div_ceil(width));
        let (mut packed, mut terms) = (Aligned::default(), Aligned::default());
        packed.resize(panels * segments * quads * width);
        terms.resize(panels * 3 * width);
        let mut levels = vec![0; segments * quads * 4];
        for (output, own) in weights.chunks_exact(segments * inputs).enumerate() {
            let mut largest = ops.splat(1e-12);
            for chunk in own.chunks(S::LANES) {
                let vector = simd.load(chunk);
                largest = ops.max(largest, ops.max(vector, ops.sub(ops.zero(), vector)));
            }
            let step = simd.greatest(largest) / 127.0;
            for (levels, segment) in levels.chunks_exact_mut(quads * 4).zip(own.chunks_exact(inputs)) {
                for (level, weight) in levels.iter_mut().zip(segment) {
                    *level = nearest_level(weight / step);
                }
            }
            let (panel, column) = (output / width, output % width);
            let slots = packed[panel * segments * quads * width + column..].iter_mut().step_by(width);
            for (slot, quad) in slots.zip(levels.as_chunks::<4>().0) {
                *slot = i32::from_ne_bytes(*quad);
            }
            let sum: i32 = levels.iter().map(|level| i32::from(*level as i8)).sum();
            for (index, term) in [step, sum as f32 * step, bias[output]].into_iter().enumerate() {
                terms[(panel * 3 + index) * width + column] = term;
            }
        }
        Self { outputs, width, segments, quads, weights: packed, terms, activation }
    }

    /// A layer with only these of the outputs.
    pub fn select(&self, outputs: &[usize]) -> Self {
        fn columns<T: Copy + Default>(all: &[T], outputs: &[usize], width: usize, depth: usize) -> Aligned<T> {
            let mut chosen = Aligned::default();
            chosen.resize(outputs.len().next_multiple_of(width) * depth);
            let place = |output: usize, row: usize| (output / width * depth + row) * width + output % width;
            for (new, old) in outputs.iter().enumerate() {
                (0..depth).for_each(|row| chosen[place(new, row)] = all[place(*old, row)]);
            }
            chosen
        }
        let weights = columns(&self.weights, outputs, self.width, self.segments * self.quads);
        Self { outputs: outputs.len(), weights, terms: columns(&self.terms, outputs, self.width, 3), ..*self }
    }

    /// Fills `output` with the results of as many of `rows` as it has room for.
    pub fn apply(&self, cpu: Cpu, rows: &Rows, residual: Option<&[f32]>, output: &mut [f32]) {
        on_cpu!(cpu, |simd| self.multiply(simd, rows, residual, output));
    }

    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, rows: &Rows, residual: Option<&[f32]>, output: &mut [f32]) {
        let width = VECTORS * S::LANES;
        let count = output.len() / self.outputs;
        let mut sums = Sums([0; _]);
        let panels = self.weights.chunks_exact(self.segments * self.quads * width);
        for (panel, (weights, terms)) in panels.zip(self.terms.chunks_exact(3 * width)).enumerate() {
            for first in (0..count).step_by(S::ROWS) {
                match (self.outputs - panel * width).div_ceil(S::LANES) {
                    1 => self.sum::<S, 1>(simd, weights, rows, first, &mut sums),
                    2 => self.sum::<S, 2>(simd, weights, rows, first, &mut sums),
                    _ => self.sum::<S, VECTORS>(simd, weights, rows, first, &mut sums),
                }
                let block = Block { sums: &sums, terms, rows, first, count, column: panel * width, residual };
                // Deciding outside the loops keeps the constants of the common cases in registers.
                match self.activation {
                    Activation::None => block.finish(simd, Activation::None, self.outputs, output),
                    Activation::Relu => block.finish(simd, Activation::Relu, self.outputs, output),
                    Activation::Gelu => block.finish(simd, Activation::Gelu, self.outputs, output),
                    other => block.finish(simd, other, self.outputs, output),
                }
            }
        }
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "counted loops are what the compiler unrolls into registers")]
    fn sum<S: Simd, const USED: usize>(&self, simd: S, panel: &[i32], rows: &Rows, first: usize, result: &mut Sums) {
        let ops = simd.isa().i32();
        let (width, quads) = (VECTORS * S::LANES, self.quads);
        let starts = &rows.starts[first..][..S::ROWS];
        let mut sums = [[ops.zero(); USED]; MAX_ROWS];
        for segment in 0..self.segments {
            let weights = &panel[segment * quads * width..][..quads * width];
            let bytes = &rows.bytes[segment * rows.stride..];
            let mut inputs: [&[[u8; 4]]; MAX_ROWS] = [&[]; MAX_ROWS];
            for row in 0..S::ROWS {
                inputs[row] = &bytes[starts[row]..].as_chunks().0[..quads];
            }
            for (quad, weights) in (0..quads).zip(weights.chunks_exact(width)) {
                let weights = [ops.load(weights), ops.load(&weights[S::LANES..]), ops.load(&weights[2 * S::LANES..])];
                for row in 0..S::ROWS {
                    let input = ops.splat(i32::from_ne_bytes(inputs[row][quad]));
                    for vector in 0..USED {
                        sums[row][vector] = simd.dot(sums[row][vector], input, weights[vector]);
                    }
                }
            }
        }
        for row in 0..S::ROWS {
            for vector in 0..USED {
                ops.store(sums[row][vector], &mut result.0[row * width + vector * S::LANES..]);
            }
        }
    }
}

/// Adding 1.5 × 2²³ leaves the nearest integer in the low bits, which unlike a cast the compiler vectorises.
#[inline(always)]
fn nearest_level(value: f32) -> u8 {
    (value + 12_582_912.0).to_bits() as u8
}

#[repr(align(64))]
struct Sums([i32; MAX_ROWS * VECTORS * MAX_LANES]);

/// Integer sums on their way to the output.
struct Block<'a> {
    sums: &'a Sums,
    terms: &'a [f32],
    rows: &'a Rows,
    first: usize,
    count: usize,
    column: usize,
    residual: Option<&'a [f32]>,
}

impl Block<'_> {
    #[inline(always)]
    fn finish<S: Simd>(&self, simd: S, activation: Activation, outputs: usize, output: &mut [f32]) {
        let width = VECTORS * S::LANES;
        let used = width.min(outputs - self.column);
        for (row, sums) in (self.first..self.count).zip(self.sums.0.chunks_exact(width).take(S::ROWS)) {
            let start = row * outputs + self.column;
            // With a constant length the first call is unrolled, and free of checks.
            if used == width {
                self.finish_row(simd, activation, row, sums, start, &mut output[start..][..width]);
            } else {
                self.finish_row(simd, activation, row, sums, start, &mut output[start..][..used]);
            }
        }
    }

    #[inline(always)]
    fn finish_row<S: Simd>(
        &self,
        simd: S,
        activation: Activation,
        row: usize,
        sums: &[i32],
        start: usize,
        output: &mut [f32],
    ) {
        let (ops, ints) = (simd.isa().f32(), simd.isa().i32());
        let width = VECTORS * S::LANES;
        let (terms, scale) = (&self.terms[..3 * width], self.rows.scales[row]);
        let (step, floor) = (ops.splat(scale.step), ops.splat(-scale.zero * scale.step));
        let residual = self.residual.map(|residual| &residual[start..][..output.len()]);
        for vector in 0..VECTORS {
            let at = vector * S::LANES;
            if at >= output.len() {
                break;
            }
            let base = ops.mul_add(floor, ops.load(&terms[width + at..]), ops.load(&terms[2 * width + at..]));
            let sum = ops.mul(ints.to_float(ints.load(&sums[at..])), ops.load(&terms[at..]));
            let mut value = activation.apply(simd.isa(), ops.mul_add(sum, step, base));
            if let Some(residual) = residual {
                value = ops.add(value, simd.load(&residual[at..]));
            }
            simd.store(value, &mut output[at..]);
        }
    }
}
