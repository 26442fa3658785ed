//! Which of a type's candidate sentences to report.

use serde::{Deserialize, Serialize};

use crate::reading::Reading;

/// The least chance at which a sentence is ever quoted.
const FAINTEST: f32 = 0.004;

#[derive(Clone, Copy, Debug)]
pub struct Chance {
    pub sentence: usize,
    pub chance: f32,
    length: f32,
}

impl Chance {
    pub fn new(reading: &Reading, sentence: usize, chance: f32) -> Self {
        Self { sentence, chance, length: reading.sentences[sentence].span.len() as f32 + 30.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// The chance that its best sentence needs for a type to be reported at all.
    pub present: f32,
    /// What quoting nothing but the clause is worth, beside quoting all of it.
    pub brevity: f32,
}

impl Thresholds {
    /// Takes sentences, the likeliest for their length first, up to the point where the result is worth most: the
    /// chance that nothing is left out, plus the share of the quoted and the true words that are both.
    pub fn select(self, chances: &[Chance]) -> Vec<Chance> {
        let best = chances.iter().map(|candidate| candidate.chance).fold(0.0, f32::max);
        if best < self.present {
            return Vec::new();
        }
        let mut ranked: Vec<Chance> =
            chances.iter().copied().filter(|candidate| candidate.chance >= FAINTEST).collect();
        let rank = |candidate: &Chance| {
            if candidate.chance == best { f32::MAX } else { candidate.chance / candidate.length.sqrt() }
        };
        ranked.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let absent = |candidate: &Chance| (1.0 - candidate.chance.min(0.99)).ln();
        let mut none_left: f32 = ranked.iter().map(absent).sum();
        let mut left: f32 = ranked.iter().map(|candidate| candidate.chance * candidate.length).sum();
        let (mut right, mut quoted) = (0.0, 0.0);
        let worths = ranked.iter().map(|candidate| {
            let expected = candidate.chance * candidate.length;
            (none_left, left) = (none_left - absent(candidate), left - expected);
            (right, quoted) = (right + expected, quoted + candidate.length);
            none_left.exp() + self.brevity * right / (quoted + left)
        });
        let last = worths.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        ranked.truncate(last + 1);
        ranked
    }
}
