//! Fits each field's confidence to how often its values were right.

use std::collections::BTreeMap;

use super::Example;
use super::labels::is_right;
use crate::fields::calibration::{Calibration, PRIOR, sigmoid};
use crate::fields::{Found, rank};

/// How hard a curve is pulled towards the one that it starts from: about as hard as by this many values.
const PULL: f32 = 6.0;

type Outcome = ([f32; 4], bool);

/// A field with few labelled values stays near the curve of all fields together.
pub fn fit(examples: &[Example]) -> Calibration {
    let mut outcomes: BTreeMap<String, Vec<Outcome>> = BTreeMap::new();
    for example in examples.iter().filter(|example| !example.labels.fields.is_empty()) {
        let found = Found::all(&example.reading);
        for (name, answers) in &example.labels.fields {
            if let Some((main, signals)) = rank::chosen(&found, name).first() {
                outcomes
                    .entry(name.clone())
                    .or_default()
                    .push((signals.with_bias(), is_right(name, &main.value, answers)));
            }
        }
    }
    let pooled = curve(&outcomes.values().flatten().copied().collect::<Vec<_>>(), PRIOR);
    Calibration(outcomes.into_iter().map(|(name, outcomes)| (name, curve(&outcomes, pooled))).collect())
}

/// Logistic regression by gradient descent, with steps small enough for signals of up to 6.
fn curve(outcomes: &[Outcome], start: [f32; 4]) -> [f32; 4] {
    let mut weights = start;
    let step = 1.0 / (outcomes.len() as f32 * 10.0 + PULL);
    for _ in 0..3000 {
        let mut gradient: [f32; 4] = std::array::from_fn(|at| PULL * (weights[at] - start[at]));
        for (signals, was_right) in outcomes {
            let error = sigmoid(weights.iter().zip(signals).map(|(weight, signal)| weight * signal).sum())
                - f32::from(*was_right);
            gradient.iter_mut().zip(signals).for_each(|(slope, signal)| *slope += error * signal);
        }
        weights.iter_mut().zip(gradient).for_each(|(weight, slope)| *weight -= step * slope);
    }
    weights
}
