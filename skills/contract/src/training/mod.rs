//! Learns from labelled contracts, and scores a playbook on them.

mod align;
mod calibrate;
pub mod evaluate;
mod labels;
mod linear;
mod second_stage;
mod shuffle;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::Serialize;
use skillmesh_sdk::{ErrorCode, Failure};

pub use labels::Labels;
#[cfg(test)]
pub(crate) use shuffle::Shuffle;

use crate::clause_locate;
use crate::model::context::Scores;
use crate::model::{Class, Model, NOT};
use crate::playbook::Playbook;
use crate::reading::{Language, Reading};
use align::Aligner;
use linear::{Sentences, Weights};

const FOLDS: usize = 5;
/// The features that are kept, which decides the size of the model.
const MOST_FEATURES: usize = 24_000;
/// A labelled name or date is its field's to find. Only a quote longer than this teaches the model anything.
const LONGEST_VALUE: usize = 45;

pub struct Example {
    pub reading: Reading,
    pub labels: Labels,
}

/// The sentences of one type in one contract.
type Truth = Vec<usize>;

#[derive(Serialize)]
pub struct Trained {
    #[serde(skip)]
    pub model: Vec<u8>,
    pub types: Vec<String>,
    pub calibrated_fields: Vec<String>,
    /// Labelled types that the playbook does not name, which were left out.
    pub unknown_types: BTreeSet<String>,
    /// Each labelled quote that is not in its contract, as the file and the type.
    pub lost_quotes: Vec<(String, String)>,
}

/// The same examples always give the same model.
pub fn train(playbook: &Playbook, examples: &[Example]) -> Result<Trained, Failure> {
    let (mut names, mut unknown_types) = (BTreeSet::new(), BTreeSet::new());
    for Labels { clauses, missed, wrong, .. } in examples.iter().map(|example| &example.labels) {
        for (quotes, prefix) in [(clauses, ""), (missed, ""), (wrong, NOT)] {
            for name in quotes.iter().filter(|(_, quotes)| !quotes.is_empty()).map(|(name, _)| name) {
                match playbook.source.clauses.get(name) {
                    None => _ = unknown_types.insert(name.clone()),
                    Some(clause) if matches!(clause.field.as_deref(), Some("title" | "party" | "agreement_date")) => {}
                    Some(_) => _ = names.insert(format!("{prefix}{name}")),
                }
            }
        }
    }
    let names: Vec<String> = names.into_iter().collect();
    let mut lost_quotes = Vec::new();
    let labelled = examples.iter().map(|example| (example, truths(example, playbook, &names, &mut lost_quotes)));
    let (taught, truths): (Vec<&Example>, Vec<_>) =
        labelled.filter(|(_, truths)| truths.iter().any(Option::is_some)).unzip();
    let model = Model { calibration: calibrate::fit(examples), ..fit(&taught, &truths, &names) };
    let has_quote = truths.iter().flatten().flatten().any(|truth| !truth.is_empty());
    if !has_quote && model.calibration.0.is_empty() {
        let message = "The labels give nothing to learn from. Quote the contracts' own words, under clause types that the playbook names.";
        return Err(Failure::permanent(ErrorCode::InvalidInput, message));
    }
    let bytes = model
        .encode()
        .map_err(|error| Failure::permanent(ErrorCode::InvalidOutput, format!("Cannot encode the model: {error}")))?;
    Ok(Trained {
        model: bytes,
        types: names,
        calibrated_fields: model.calibration.0.into_keys().collect(),
        unknown_types,
        lost_quotes,
    })
}

/// For each class, its sentences, or None if the labels do not say.
fn truths(
    example: &Example,
    playbook: &Playbook,
    names: &[String],
    lost: &mut Vec<(String, String)>,
) -> Vec<Option<Truth>> {
    let Example { reading, labels } = example;
    let aligner = Aligner::new(reading);
    let is_corrected = !labels.missed.is_empty() || !labels.wrong.is_empty();
    let reviewed = if is_corrected { clause_locate::locate(reading, playbook) } else { Vec::new() };
    let mut sentences = |name: &str, quotes: Option<&Vec<String>>| -> Truth {
        let is_value = |quote: &&String| quote.len() <= LONGEST_VALUE && playbook.source.clauses[name].field.is_some();
        let quotes =
            quotes.into_iter().flatten().filter(|quote| !is_value(quote) && quote.contains(char::is_alphanumeric));
        let found: Vec<_> = quotes.map(|quote| aligner.sentences(quote)).collect();
        lost.extend(found.iter().filter(|found| found.is_none()).map(|_| (labels.file.clone(), name.to_owned())));
        found.into_iter().flatten().flatten().collect()
    };
    let truth = |class: &String| {
        let name = class.strip_prefix(NOT).unwrap_or(class);
        let is_named = [&labels.clauses, &labels.missed, &labels.wrong].iter().any(|quotes| quotes.contains_key(name));
        if class.starts_with(NOT) {
            return is_named.then(|| sentences(name, labels.wrong.get(name)));
        }
        let mut truth = [sentences(name, labels.clauses.get(name)), sentences(name, labels.missed.get(name))].concat();
        if !labels.clauses.contains_key(name) {
            // What the review found and the user let stand is right.
            let struck: Vec<usize> =
                labels.wrong.get(name).into_iter().flatten().filter_map(|q| aligner.sentences(q)).flatten().collect();
            let is_reviewed = |at: usize| {
                reviewed.iter().any(|place| place.kind == name && place.is_clause() && place.span.contains(&at))
            };
            truth.extend(
                reading
                    .passages()
                    .filter(|p| is_reviewed(p.span().start) && !struck.contains(&p.index))
                    .map(|p| p.index),
            );
        }
        is_named.then_some(truth)
    };
    names.iter().map(truth).collect()
}

fn fit(examples: &[&Example], truths: &[Vec<Option<Truth>>], names: &[String]) -> Model {
    let sentences = Sentences::new(examples);
    let first_stage = |held_back: Option<usize>| {
        let of_class = |class: usize| {
            sentences.fit(|row| {
                let truth = truths[row.example][class].as_ref().filter(|_| Some(row.example % FOLDS) != held_back);
                truth.map(|truth| truth.contains(&row.sentence))
            })
        };
        prune((0..names.len()).map(of_class).collect(), &sentences)
    };
    let mut scores: Vec<Scores> =
        examples.iter().map(|example| Scores::new(example.reading.sentences.len(), names.len())).collect();
    for fold in 0..FOLDS.min(examples.len()) {
        let (_, weights) = first_stage(Some(fold));
        for row in sentences.rows.iter().filter(|row| row.example % FOLDS == fold) {
            scores[row.example]
                .of_mut(row.sentence)
                .iter_mut()
                .zip(&weights)
                .for_each(|(score, class)| *score = class.score(row));
        }
    }
    let candidates = second_stage::candidates(examples, truths, &scores);
    let network = second_stage::fit(&candidates, names.len());
    let thresholds = second_stage::thresholds(examples, truths, &candidates, &network);

    let (kept, weights) = first_stage(None);
    let class = |((name, weights), thresholds): ((&String, &Weights), _)| {
        let largest = weights.of_feature.iter().fold(f32::MIN_POSITIVE, |largest, weight| weight.abs().max(largest));
        // Striking too much would lose clauses.
        let thresholds = if name.starts_with(NOT) { second_stage::CAUTIOUS } else { thresholds };
        Class { name: name.clone(), bias: weights.bias, scale: largest / 127.0, thresholds }
    };
    let is_taught = |language: &Language| examples.iter().any(|example| example.reading.language == *language);
    let mut model = Model {
        languages: [Language::En, Language::Zh].into_iter().filter(is_taught).collect(),
        classes: names.iter().zip(&weights).zip(thresholds).map(class).collect(),
        network,
        features: kept.iter().flat_map(|feature| sentences.hashes[*feature].to_le_bytes()).collect(),
        ..Model::default()
    };
    for feature in kept {
        let row = weights
            .iter()
            .zip(&model.classes)
            .map(|(weights, class)| (weights.of_feature[feature] / class.scale).round() as i8);
        let row: Vec<u8> = row.map(i8::cast_unsigned).chain(std::iter::repeat(0)).take(model.width()).collect();
        model.weights.extend(row);
    }
    model
}

/// Keeps the features that matter most to any class, the commonest first, and zeroes the rest.
fn prune(mut weights: Vec<Weights>, sentences: &Sentences) -> (Vec<usize>, Vec<Weights>) {
    let worth = |feature: usize| {
        weights.iter().map(|class| class.of_feature[feature].powi(2)).sum::<f32>() / sentences.rarity[feature].powi(2)
    };
    let mut ranked: Vec<(f32, usize)> = (0..sentences.hashes.len()).map(|feature| (worth(feature), feature)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, feature) in ranked.drain(MOST_FEATURES.min(ranked.len())..) {
        weights.iter_mut().for_each(|class| class.of_feature[feature] = 0.0);
    }
    let mut kept: Vec<usize> = ranked.into_iter().map(|(_, feature)| feature).collect();
    kept.sort_unstable();
    (kept, weights)
}
