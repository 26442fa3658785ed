//! The chance that a value is right, given its evidence.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug)]
pub struct Signals {
    pub evidence: f32,
    /// From 0 to 2: how close the best candidate with another value came.
    pub contest: f32,
    /// From 0 to 2: how often the value is stated again.
    pub repeats: f32,
}

impl Signals {
    pub fn with_bias(self) -> [f32; 4] {
        [1.0, self.evidence, self.contest, self.repeats]
    }
}

/// Where fitting starts from, and what a field with no labelled values keeps.
pub const PRIOR: [f32; 4] = [-0.4, 0.85, -0.7, 0.4];

/// A logistic curve for each field, over [`Signals::with_bias`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Calibration(pub BTreeMap<String, [f32; 4]>);

impl Calibration {
    pub fn confidence(&self, field: &str, signals: Signals) -> f32 {
        let weights = self.0.get(field).unwrap_or(&PRIOR);
        sigmoid(weights.iter().zip(signals.with_bias()).map(|(weight, signal)| weight * signal).sum()).min(0.99)
    }
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
