//! Runs the PP-OCR networks on fused int8 kernels, on one thread.
//!
//! Weights are quantised when they are loaded and activations as they are needed, so there is no calibration.

mod activation;
mod attention;
mod classify;
mod dense;
mod depthwise;
mod graph;
mod linear;
mod plain;
mod plan;
mod quantise;
mod simd;
mod tensor;
#[cfg(test)]
mod tests;
mod weights;

use rten_onnx::onnx::GraphProto;

use crate::image::Grey;
use plan::{Layer, Step};
pub use simd::Cpu;
use simd::{Simd, on_cpu};
use tensor::{Spare, Tensor};

pub struct Network {
    cpu: Cpu,
    steps: Vec<Step>,
}

/// What runs of a network can hand on to each other.
#[derive(Default)]
pub struct Memory {
    spare: Spare,
    scratch: dense::Scratch,
    /// Whether the next input probably keeps to the network's shortlist.
    pub expect_shortlist: bool,
}

impl Network {
    pub fn new(graph: GraphProto, cpu: Cpu) -> Result<Self, String> {
        Ok(Self { cpu, steps: plan::plan(graph::Graph::new(graph), cpu)? })
    }

    /// Classes, in rising order, that are tried before all the others when they are expected.
    pub fn set_shortlist(&mut self, classes: Vec<usize>) {
        if let Some(Step { layer: Layer::Classifier(classifier), .. }) = self.steps.last_mut() {
            classifier.set_shortlist(classes);
        }
    }

    /// The last layer's values, channels last. A final softmax gives the two likeliest classes, each followed by
    /// its probability. The detector takes sides that are multiples of 32, and the recogniser multiples of 8.
    pub fn run(&self, image: &Grey, memory: &mut Memory) -> Vec<f32> {
        let mut input = memory.spare.tensor(image.height, image.width, 1);
        for (value, pixel) in input.values.iter_mut().zip(&image.pixels) {
            *value = f32::from(*pixel) / 127.5 - 1.0;
        }
        let mut last_use = vec![0; self.steps.len()];
        for (index, step) in self.steps.iter().enumerate() {
            step.inputs.iter().for_each(|value| last_use[*value] = index);
        }
        let mut values = vec![input];
        for (index, step) in self.steps.iter().enumerate() {
            let inputs: Vec<_> = step.inputs.iter().map(|value| &values[*value]).collect();
            let output = self.run_layer(&step.layer, &inputs, memory);
            values.push(output);
            for value in step.inputs.iter().filter(|value| last_use[**value] == index) {
                memory.spare.recycle(std::mem::take(&mut values[*value]));
            }
        }
        let output = values.pop().unwrap_or_default();
        let result = output.values.to_vec();
        memory.spare.recycle(output);
        result
    }

    fn run_layer(
        &self,
        layer: &Layer,
        inputs: &[&Tensor],
        Memory { spare, scratch, expect_shortlist }: &mut Memory,
    ) -> Tensor {
        match layer {
            Layer::Dense(dense) => dense.run(self.cpu, inputs[0], inputs.get(1).copied(), scratch, spare),
            Layer::Classifier(classifier) => classifier.run(self.cpu, inputs[0], *expect_shortlist, spare),
            Layer::Depthwise(depthwise) => on_cpu!(self.cpu, |simd| depthwise.run(simd, inputs[0], spare)),
            Layer::Norm(norm) => on_cpu!(self.cpu, |simd| norm.run(simd, inputs[0], spare)),
            Layer::Attention { scale } => on_cpu!(self.cpu, |simd| attention::attend(simd, inputs[0], *scale, spare)),
            Layer::Plain(plain) => on_cpu!(self.cpu, |simd| plain.run(inputs, spare)),
        }
    }
}
