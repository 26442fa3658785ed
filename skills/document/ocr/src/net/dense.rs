//! A convolution and the pointwise layers that follow it, run on one tile of pixels while it is in the cache.

use super::linear::Linear;
use super::quantise::{Rows, TILE};
use super::simd::{Cpu, Simd, on_cpu};
use super::tensor::{Aligned, Spare, Tensor};

/// Sizes are `[height, width]`.
#[derive(Clone, Copy, PartialEq)]
pub struct Window {
    pub size: [usize; 2],
    pub stride: [usize; 2],
    /// Top, left, bottom, right.
    pub padding: [usize; 4],
}

impl Window {
    pub const POINT: Self = Self { size: [1, 1], stride: [1, 1], padding: [0; 4] };

    pub fn output_size(&self, input: &Tensor) -> [usize; 2] {
        [(0, input.height), (1, input.width)].map(|(axis, length)| {
            (length + self.padding[axis] + self.padding[axis + 2] - self.size[axis]) / self.stride[axis] + 1
        })
    }
}

pub struct Dense {
    /// Of the first layer. The others are pointwise.
    pub window: Window,
    pub layers: Vec<Linear>,
}

#[derive(Default)]
pub struct Scratch {
    image: Rows,
    rows: Rows,
    hidden: Aligned<f32>,
}

impl Dense {
    pub fn run(
        &self,
        cpu: Cpu,
        input: &Tensor,
        residual: Option<&Tensor>,
        scratch: &mut Scratch,
        spare: &mut Spare,
    ) -> Tensor {
        let Scratch { image, rows, hidden } = scratch;
        let [height, width] = self.window.output_size(input);
        let channels = self.layers.last().map_or(0, |layer| layer.outputs);
        let mut output = spare.tensor(height, width, channels);
        let windowed = self.window != Window::POINT;
        if windowed {
            on_cpu!(cpu, |simd| image.set_image(simd, input, self.window.padding));
        }
        for (tile, target) in output.values.chunks_mut(TILE * channels).enumerate() {
            let (first, count) = (tile * TILE, target.len() / channels);
            for (index, layer) in self.layers.iter().enumerate() {
                let source = if index == 0 && windowed {
                    self.point_at_windows(image, first, count, width, input.channels);
                    &*image
                } else {
                    let values = match index {
                        0 => &input.values[first * input.channels..][..count * input.channels],
                        _ => &hidden[..],
                    };
                    on_cpu!(cpu, |simd| rows.set_rows(simd, values, values.len() / count));
                    &*rows
                };
                if index + 1 < self.layers.len() {
                    hidden.resize(count * layer.outputs);
                    layer.apply(cpu, source, None, hidden);
                } else {
                    layer.apply(cpu, source, residual.map(|residual| &residual.values[first * channels..]), target);
                }
            }
        }
        output
    }

    fn point_at_windows(&self, image: &mut Rows, first: usize, count: usize, width: usize, channels: usize) {
        let (mut y, mut x) = (first / width, first % width);
        image.starts.fill(0);
        for start in &mut image.starts[..count] {
            *start = y * self.window.stride[0] * image.stride + x * self.window.stride[1] * channels;
            (y, x) = if x + 1 == width { (y + 1, 0) } else { (y, x + 1) };
        }
    }
}
