//! Layers without weights, as loops that the compiler vectorises.

use super::tensor::{Spare, Tensor};

#[derive(Clone, Copy, PartialEq)]
pub enum Plain {
    Add,
    /// Multiplies every pixel of the first input by the one pixel of the second.
    Gate,
    /// Over all pixels.
    Mean,
    /// Over the whole height, whatever that is, and two columns.
    ColumnMean,
    /// Over each pixel and its three neighbours to the right and below.
    Max,
    Concat,
    /// Repeats each pixel this often in both directions.
    Enlarge(usize),
    /// Spreads the quarters of each pixel's channels over 2 × 2 pixels.
    Unfold,
}

impl Plain {
    #[inline(always)]
    pub fn run(self, inputs: &[&Tensor], spare: &mut Spare) -> Tensor {
        let (first, last) = (inputs[0], inputs[inputs.len() - 1]);
        let Tensor { height, width, channels, .. } = *first;
        let (height, width, channels) = match self {
            Self::Add | Self::Gate | Self::Max => (height, width, channels),
            Self::Mean => (1, 1, channels),
            Self::ColumnMean => (1, width / 2, channels),
            Self::Concat => (height, width, inputs.iter().map(|input| input.channels).sum()),
            Self::Enlarge(factor) => (height * factor, width * factor, channels),
            Self::Unfold => (height * 2, width * 2, channels / 4),
        };
        let mut output = spare.tensor(height, width, channels);
        for (y, row) in output.values.chunks_exact_mut(width * channels).enumerate() {
            let pixels = row.chunks_exact_mut(channels).enumerate();
            match self {
                Self::Add => combine(row, first.row(y), last.row(y), |a, b| a + b),
                Self::Gate => {
                    for (x, target) in pixels {
                        combine(target, first.pixel(y, x), &last.values, |a, b| a * b);
                    }
                }
                Self::Mean => mean(row, first, 0..first.width),
                Self::ColumnMean => {
                    for (x, target) in pixels {
                        mean(target, first, 2 * x..2 * x + 2);
                    }
                }
                Self::Max => max_of_neighbours(row, first.row(y), first.row((y + 1).min(height - 1)), channels),
                Self::Concat => {
                    for (x, mut target) in pixels {
                        for input in inputs {
                            let own;
                            (own, target) = target.split_at_mut(input.channels);
                            own.copy_from_slice(input.pixel(y, x));
                        }
                    }
                }
                Self::Enlarge(factor) => {
                    for (x, target) in pixels {
                        target.copy_from_slice(first.pixel(y / factor, x / factor));
                    }
                }
                Self::Unfold => {
                    for (x, pair) in row.chunks_exact_mut(2 * channels).enumerate() {
                        pair.copy_from_slice(&first.pixel(y / 2, x)[y % 2 * 2 * channels..][..2 * channels]);
                    }
                }
            }
        }
        output
    }
}

#[inline(always)]
fn combine(target: &mut [f32], left: &[f32], right: &[f32], operation: impl Fn(f32, f32) -> f32) {
    for ((target, left), right) in target.iter_mut().zip(left).zip(right) {
        *target = operation(*left, *right);
    }
}

#[inline(always)]
fn mean(target: &mut [f32], input: &Tensor, columns: std::ops::Range<usize>) {
    let share = 1.0 / (input.height * columns.len()) as f32;
    target.fill(0.0);
    for y in 0..input.height {
        for x in columns.clone() {
            for (target, value) in target.iter_mut().zip(input.pixel(y, x)) {
                *target += value * share;
            }
        }
    }
}

#[inline(always)]
fn max_of_neighbours(target: &mut [f32], row: &[f32], below: &[f32], channels: usize) {
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let right = row[channels..].iter().zip(&below[channels..]);
    for ((target, (a, b)), (c, d)) in target.iter_mut().zip(row.iter().zip(below)).zip(right) {
        *target = larger(larger(*a, *b), larger(*c, *d));
    }
    let last = row.len() - channels;
    combine(&mut target[last..], &row[last..], &below[last..], larger);
}
