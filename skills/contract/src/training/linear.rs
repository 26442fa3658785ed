//! The first stage: one linear support vector machine for each class, by dual coordinate descent.

use rustc_hash::FxHashMap;

use super::Example;
use super::shuffle::Shuffle;
use crate::model::features;

/// The cost of a mistake, and how much more for missing a clause than for inventing one.
const COST: f32 = 0.25;
const MISS: f32 = 6.0;
const PASSES: usize = 14;

/// Every sentence of every example, as the numbers of its features.
pub struct Sentences {
    pub hashes: Vec<u32>,
    /// How telling each feature is: the rarer, the more.
    pub rarity: Vec<f32>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub example: usize,
    pub sentence: usize,
    features: Vec<u32>,
    norm: f32,
}

/// With each feature's rarity multiplied in.
pub struct Weights {
    pub bias: f32,
    pub of_feature: Vec<f32>,
}

impl Sentences {
    pub fn new(examples: &[&Example]) -> Self {
        let mut rows = Vec::new();
        // In how many sentences each feature occurs, in how many examples, and the last of those.
        let mut counts: FxHashMap<u32, (u32, u32, usize)> = FxHashMap::default();
        for (index, example) in examples.iter().enumerate() {
            for passage in example.reading.passages() {
                let mut hashes = Vec::new();
                let norm = features::of(passage, &mut hashes);
                hashes.sort_unstable();
                hashes.dedup();
                for hash in &hashes {
                    let (sentences, examples, last) = counts.entry(*hash).or_insert((0, 0, usize::MAX));
                    (*sentences, *examples, *last) = (*sentences + 1, *examples + u32::from(*last != index), index);
                }
                rows.push(Row { example: index, sentence: passage.index, features: hashes, norm });
            }
        }
        // Wording that only one or two of many contracts have is their names and subject matter.
        let least = (examples.len() as u32 / 20).clamp(1, 3);
        let mut kept: Vec<(u32, u32)> =
            counts.iter().filter(|(_, count)| count.1 >= least).map(|(hash, count)| (count.0, *hash)).collect();
        kept.sort_unstable_by(|a, b| b.cmp(a));
        let numbers: FxHashMap<u32, u32> = kept.iter().map(|(_, hash)| *hash).zip(0..).collect();
        for row in &mut rows {
            row.features = row.features.iter().filter_map(|hash| numbers.get(hash).copied()).collect();
        }
        let scale = (rows.len() as f32).ln().max(1.0) / 2.0;
        let rarity = kept.iter().map(|(count, _)| ((rows.len() as f32 / *count as f32).ln() + 1.0) / scale).collect();
        Self { hashes: kept.into_iter().map(|(_, hash)| hash).collect(), rarity, rows }
    }

    /// `label` says whether a row is of the class, or that it is not to be learnt from.
    pub fn fit(&self, label: impl Fn(&Row) -> Option<bool>) -> Weights {
        let squares: Vec<f32> = self.rarity.iter().map(|rarity| rarity * rarity).collect();
        let mut weights = Weights { bias: -1.0, of_feature: vec![0.0; squares.len()] };
        let all: Vec<(&Row, f32)> =
            self.rows.iter().filter_map(|row| Some((row, if label(row)? { 1.0 } else { -1.0 }))).collect();
        let mut duals = vec![0.0f32; all.len()];
        let (mut active, mut shuffle) = (Vec::new(), Shuffle::default());
        for pass in 0..PASSES {
            // Most sentences are plainly not of the class, and are looked at again only now and then.
            if [0, 1, 6].contains(&pass) {
                active = (0..all.len()).collect();
            }
            shuffle.apply(&mut active);
            active.retain(|index| {
                let ((row, sign), dual) = (all[*index], &mut duals[*index]);
                let slack = 0.5 / (COST * if sign > 0.0 { MISS } else { 1.0 });
                let gradient = sign * weights.score(row) - 1.0 + slack * *dual;
                if *dual == 0.0 && gradient >= 0.0 {
                    return gradient < 0.08;
                }
                let length = row.features.iter().map(|at| squares[*at as usize]).sum::<f32>() * row.norm * row.norm;
                let step = (-gradient / (length + BIAS + slack)).max(-*dual);
                *dual += step;
                weights.bias += step * sign * BIAS;
                for at in row.features.iter().map(|at| *at as usize) {
                    weights.of_feature[at] += step * sign * row.norm * squares[at];
                }
                true
            });
        }
        weights
    }
}

/// The square of the constant feature that carries the bias.
const BIAS: f32 = 0.1;

impl Weights {
    pub fn score(&self, row: &Row) -> f32 {
        self.bias + row.norm * row.features.iter().map(|at| self.of_feature[*at as usize]).sum::<f32>()
    }
}
