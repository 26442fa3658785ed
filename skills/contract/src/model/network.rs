//! The second stage: one hidden layer that all classes share, and an output for each.

use serde::{Deserialize, Serialize};

use super::context::COMMON;
use crate::fields::calibration::sigmoid;

pub const HIDDEN: usize = 32;
pub type Layer = [f32; HIDDEN];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Network {
    /// A row for each input.
    pub inputs: Vec<Layer>,
    /// For each class, its bias in the hidden layer.
    pub biases: Vec<Layer>,
    pub shared_output: Layer,
    /// For each class, how its output differs from the shared one.
    pub outputs: Vec<Layer>,
}

impl Network {
    pub fn fits(&self, classes: usize) -> bool {
        self.inputs.len() == COMMON + classes && self.biases.len() == classes && self.outputs.len() == classes
    }

    pub fn hidden(&self, class: usize, inputs: &[f32]) -> Layer {
        let mut hidden = self.biases[class];
        for (input, row) in inputs.iter().zip(&self.inputs).filter(|(input, _)| **input != 0.0) {
            hidden.iter_mut().zip(row).for_each(|(unit, weight)| *unit += input * weight);
        }
        hidden.map(|unit| unit.max(0.0))
    }

    /// The network only corrects the first stage, so one that had little to learn from does no harm.
    pub fn output(&self, class: usize, inputs: &[f32], hidden: &Layer) -> f32 {
        let weights = self.shared_output.iter().zip(&self.outputs[class]).map(|(shared, own)| shared + own);
        sigmoid(4.0 * inputs[0] + 0.5 + weights.zip(hidden).map(|(weight, unit)| weight * unit).sum::<f32>())
    }

    pub fn chance(&self, class: usize, inputs: &[f32]) -> f32 {
        self.output(class, inputs, &self.hidden(class, inputs))
    }
}
