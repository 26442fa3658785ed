//! Turns candidates into the fields that are reported.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::calibration::{Calibration, Signals};
use super::{Candidate, Found, NAMES};
use crate::reading::{OF_ANNEX, Quote};

pub const CONFIRMED: f32 = 0.85;
/// The most that a value can have when it fails its format check or OCR doubted it.
const UNSOUND: f32 = 0.6;
/// Fields that rightly have several values, and the most of each that is reported.
const LISTS: &[(&str, usize)] =
    &[("party", 12), ("payment_method", 6), ("payment_due_days", 4), ("instalment", 12), ("penalty", 6)];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    pub value: Value,
    pub confidence: f32,
    pub confirmed: bool,
    #[serde(flatten)]
    pub quote: Quote,
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

/// The contract's own terms come before an annex's, and then the better evidence.
pub fn order(a: &Candidate, b: &Candidate) -> Ordering {
    let in_annex = |candidate: &Candidate| candidate.details.contains_key("annex");
    let is_weak = |candidate: &Candidate| candidate.evidence < 1.0;
    (is_weak(a), in_annex(a)).cmp(&(is_weak(b), in_annex(b))).then(b.evidence.total_cmp(&a.evidence))
}

/// The values of one field that are reported, the main one first, each with what its confidence rests on.
pub fn chosen<'a>(found: &'a Found, name: &str) -> Vec<(&'a Candidate, Signals)> {
    let mut all: Vec<&Candidate> = found.candidates.iter().filter(|c| c.name == name && c.evidence > 0.0).collect();
    // Parties and instalments keep the contract's order, and two instalments may well be equal.
    let is_sequence = ["party", "instalment"].contains(&name);
    if !is_sequence {
        all.sort_by(|a, b| order(a, b));
    }
    let most = LISTS.iter().find(|(list, _)| *list == name).map(|(_, most)| *most);
    let mut chosen: Vec<(&Candidate, Signals)> = Vec::new();
    for candidate in &all {
        if chosen.len() == most.unwrap_or(1) {
            break;
        }
        let is_repeat = chosen.iter().any(|(earlier, _)| earlier.value == candidate.value);
        let is_aside = !chosen.is_empty() && candidate.details.contains_key("annex");
        if !is_sequence && (is_repeat || is_aside || !chosen.is_empty() && candidate.evidence < 2.0) {
            continue;
        }
        let rival = all.iter().filter(|other| most.is_none() && other.value != candidate.value);
        let contest =
            rival.map(|rival| (2.0 + rival.evidence - candidate.evidence).clamp(0.0, 2.0)).fold(0.0, f32::max);
        let repeats = all.iter().filter(|other| other.value == candidate.value && other.at != candidate.at).count();
        chosen.push((
            candidate,
            Signals { evidence: candidate.evidence.min(6.0), contest, repeats: repeats.min(2) as f32 },
        ));
    }
    chosen
}

pub fn fields(found: &Found, calibration: &Calibration) -> Vec<Field> {
    let is_adopted = found.reading.adopts_annexes();
    let field = |(candidate, signals): (&Candidate, Signals)| {
        let mut confidence = calibration.confidence(candidate.name, signals);
        if let Some(sureness) = found.reading.text.doubt(&candidate.at) {
            confidence = (confidence * sureness).min(UNSOUND);
        }
        if !candidate.sound {
            confidence = confidence.min(UNSOUND);
        }
        let confidence = (confidence * 100.0).floor() / 100.0;
        let prefix = if candidate.details.contains_key("annex") && !is_adopted { OF_ANNEX } else { "" };
        Field {
            name: [prefix, candidate.name].concat(),
            value: candidate.value.clone(),
            confidence,
            confirmed: confidence >= CONFIRMED,
            quote: found.reading.quote(&candidate.quote),
            details: candidate.details.clone(),
        }
    };
    NAMES.iter().flat_map(|name| chosen(found, name)).map(field).collect()
}
