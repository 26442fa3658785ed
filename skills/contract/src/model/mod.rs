//! A small trained model of which sentences belong to which clause type.
//!
//! A linear first stage scores each sentence on its words and headings. A second stage, a tiny network, weighs that
//! score against its neighbours', its section's and the rest of the document's.

pub mod context;
pub mod features;
pub mod network;
pub mod selection;

use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::fields::calibration::Calibration;
use crate::reading::{Language, Reading};
use context::Scores;
use network::Network;
use selection::{Chance, Thresholds};

/// Starts every model file. Its last byte rises when the encoding or the features change.
const MAGIC: &[u8] = b"SMMODEL\x01";
/// Rows of weights are padded to a multiple of this, for SIMD.
pub const LANES: usize = 16;
/// A class with this prefix is of sentences that a user struck from the type.
pub const NOT: &str = "not ";

pub const BUILT_IN_NAME: &str = "cuad";
pub static BUILT_IN: LazyLock<Arc<Model>> = LazyLock::new(|| {
    Arc::new(Model::decode(include_bytes!("../../models/cuad.model")).expect("tests read the built-in model"))
});

#[derive(Default, Serialize, Deserialize)]
pub struct Model {
    pub languages: Vec<Language>,
    pub classes: Vec<Class>,
    pub calibration: Calibration,
    pub network: Network,
    /// Each feature's hash, in four bytes.
    #[serde(with = "serde_bytes")]
    pub features: Vec<u8>,
    /// For each feature, a row of one signed byte a class.
    #[serde(with = "serde_bytes")]
    pub weights: Vec<u8>,
    #[serde(skip)]
    pub rows: OnceLock<FxHashMap<u32, u32>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Class {
    pub name: String,
    pub bias: f32,
    /// What one step of its weights is worth.
    pub scale: f32,
    pub thresholds: Thresholds,
}

pub struct Prediction {
    /// The sentences that are of the class.
    pub sentences: Vec<Chance>,
    /// The one that came closest, whether or not it is.
    pub likeliest: Option<usize>,
}

impl Model {
    pub fn encode(&self) -> Result<Vec<u8>, postcard::Error> {
        postcard::to_extend(self, MAGIC.to_vec())
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let model: Self = postcard::from_bytes(bytes.strip_prefix(MAGIC)?).ok()?;
        let fits =
            model.weights.len() == model.features.len() / 4 * model.width() && model.network.fits(model.classes.len());
        fits.then_some(model)
    }

    pub fn width(&self) -> usize {
        self.classes.len().next_multiple_of(LANES)
    }

    /// One for each class.
    pub fn predict(&self, reading: &Reading) -> Vec<Prediction> {
        let scores = self.scores(reading);
        let select = |(index, class): (usize, &Class)| {
            let mut chances = Vec::new();
            context::candidates(reading, &scores, index, |sentence, inputs| {
                chances.push(Chance::new(reading, sentence, self.network.chance(index, inputs)))
            });
            let likeliest = chances.iter().max_by(|a, b| a.chance.total_cmp(&b.chance)).map(|best| best.sentence);
            Prediction { sentences: class.thresholds.select(&chances), likeliest }
        };
        self.classes.iter().enumerate().map(select).collect()
    }

    fn scores(&self, reading: &Reading) -> Scores {
        let rows = self.rows.get_or_init(|| {
            self.features.as_chunks().0.iter().map(|hash| u32::from_le_bytes(*hash)).zip(0..).collect()
        });
        let width = self.width();
        let mut scores = Scores::new(reading.sentences.len(), self.classes.len());
        let mut last_seen_in = vec![u32::MAX; self.features.len() / 4];
        let (mut hashes, mut sums) = (Vec::new(), vec![0i32; width]);
        for passage in reading.passages().filter(|passage| self.languages.contains(&passage.language())) {
            let norm = features::of(passage, &mut hashes);
            sums.fill(0);
            for row in hashes.iter().filter_map(|hash| rows.get(hash)).map(|row| *row as usize) {
                if std::mem::replace(&mut last_seen_in[row], passage.index as u32) != passage.index as u32 {
                    let weights = &self.weights[row * width..][..width];
                    sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += i32::from(weight.cast_signed()));
                }
            }
            for ((score, class), sum) in scores.of_mut(passage.index).iter_mut().zip(&self.classes).zip(&sums) {
                *score = class.bias + *sum as f32 * class.scale * norm;
            }
        }
        scores
    }
}
