//! `clause-locate`: builds a contract's outline and finds a playbook's clauses in it.

mod by_example;
mod by_field;
mod by_wording;
#[cfg(test)]
mod tests;

use std::cell::LazyCell;

use serde::{Deserialize, Serialize};
use skillmesh_document::model::Region;
use skillmesh_sdk::{Blob, Call, Failure, Skill};

use crate::fields::{Found, profile};
use crate::model::NOT;
use crate::playbook::{Choice, Playbook};
use crate::reading::{Language, OF_ANNEX, Part, Reading, Span};

pub struct ClauseLocate;

#[derive(Deserialize)]
pub struct Input {
    document: Blob,
    playbook: Option<Choice>,
    outline: Option<bool>,
}

#[derive(Serialize)]
pub struct Output {
    language: Language,
    clauses: Vec<Clause>,
    places: Vec<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outline: Option<Vec<Entry>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Clause {
    #[serde(rename = "type")]
    pub kind: String,
    pub heading: Option<String>,
    pub text: String,
    pub confidence: f32,
    /// The heading of the annex that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annex: Option<String>,
    pub regions: Vec<Region>,
}

/// Where a clause is or should have been, in a form that costs later steps little to read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    #[serde(rename = "type")]
    pub kind: String,
    pub state: State,
    pub span: Span,
    pub confidence: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Found,
    InAnnex,
    /// In an annex that the contract does not make its own.
    AnnexOnly,
    /// A heading that says 无 or "Not applicable".
    Excluded,
    /// A heading with nothing under it.
    Blank,
    /// The passage that came closest to a type that was not found.
    Nearest,
}

/// One line of the outline.
#[derive(Serialize)]
struct Entry {
    part: Part,
    depth: usize,
    title: String,
    regions: Vec<Region>,
}

impl Place {
    fn new(kind: &str, state: State, span: Span, reading: &Reading) -> Self {
        let in_annex = reading.passage_at(span.start).is_some_and(|passage| passage.part() == Part::Annex);
        let state = if state == State::Found && in_annex { State::InAnnex } else { state };
        Self { kind: kind.to_owned(), state, span, confidence: 0.0 }
    }

    pub fn is_clause(&self) -> bool {
        matches!(self.state, State::Found | State::InAnnex)
    }
}

impl Skill for ClauseLocate {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Input;
    type Output = Output;

    fn run(input: Input, call: &mut Call) -> Result<Output, Failure> {
        let playbook = Playbook::chosen(input.playbook.as_ref(), call)?;
        let reading = Reading::of_blob(&input.document, call)?;
        let places = locate(&reading, &playbook);
        let outline = input.outline.unwrap_or(true).then(|| outline(&reading));
        Ok(Output { language: reading.language, clauses: clauses(&reading, &places), places, outline })
    }
}

/// In the order of the document.
pub fn locate(reading: &Reading, playbook: &Playbook) -> Vec<Place> {
    if profile::has_no_clauses(reading) {
        return Vec::new();
    }
    let scan = by_wording::Scan::new(reading, playbook);
    let (terms, basics) = (LazyCell::new(|| by_example::Index::new(reading)), LazyCell::new(|| Found::basics(reading)));
    let stated = LazyCell::new(|| Found::terms(reading));
    let predictions = playbook.models.iter().flat_map(|model| model.classes.iter().zip(model.predict(reading)));
    let predictions: Vec<_> = predictions.collect();
    let mut places = Vec::new();
    for (index, kind) in playbook.types.iter().enumerate() {
        let mut confidence = vec![0.0; reading.sentences.len()];
        places.extend(scan.mark(index, kind, &mut confidence));
        let mut nearest = scan.nearest(index);
        kind.source.holds.iter().for_each(|field| by_field::mark(&stated, field, &mut confidence));
        if !kind.source.examples.is_empty() {
            let similarities = terms.similarities(reading, &kind.source.examples);
            nearest = by_example::mark(&similarities, kind.source.similarity, &mut confidence).or(nearest);
        }
        for (class, prediction) in &predictions {
            if class.name == kind.name {
                prediction
                    .sentences
                    .iter()
                    .for_each(|at| confidence[at.sentence] = at.chance.max(confidence[at.sentence]));
                nearest = prediction.likeliest.or(nearest);
            } else if class.name.strip_prefix(NOT) == Some(&kind.name) {
                prediction.sentences.iter().for_each(|at| confidence[at.sentence] = 0.0);
            }
        }
        let mut found = runs(reading, &kind.name, &confidence);
        if let Some(field) = &kind.source.field {
            let place = |span| Place {
                confidence: by_field::CONFIDENCE,
                ..Place::new(&kind.name, State::Found, span, reading)
            };
            let mut values: Vec<Place> = by_field::spans(&basics, field).into_iter().map(place).collect();
            let overlap = |a: &Place, b: &Place| a.span.start < b.span.end && b.span.start < a.span.end;
            // Beside the value itself, only a sentence that is plainly about it is worth quoting.
            found.retain(|sentence| values.is_empty() || sentence.confidence >= 0.3);
            values.retain(|value| !found.iter().any(|sentence| overlap(sentence, value)));
            found.extend(values);
        }
        let nearest = nearest.filter(|_| found.is_empty());
        places.extend(nearest.map(|at| Place::new(&kind.name, State::Nearest, reading.passage(at).span(), reading)));
        places.extend(found);
    }
    if places.iter().any(|place| place.state == State::InAnnex) && !reading.adopts_annexes() {
        places
            .iter_mut()
            .filter(|place| place.state == State::InAnnex)
            .for_each(|place| place.state = State::AnnexOnly);
    }
    places.sort_by_key(|place| place.span.start);
    places
}

/// Neighbouring sentences make one clause, unless a new article or part begins between them.
fn runs(reading: &Reading, kind: &str, confidence: &[f32]) -> Vec<Place> {
    let article =
        |at: usize| (reading.sentences[at].part, reading.passage(at).sections().last().map(|top| top.sentences.start));
    let mut places: Vec<Place> = Vec::new();
    for (at, sure) in confidence.iter().enumerate().filter(|(_, sure)| **sure > 0.0) {
        let span = reading.passage(at).span();
        let place = match places.last_mut() {
            Some(last) if confidence[at - 1] > 0.0 && article(at - 1) == article(at) => last,
            _ => places.push_mut(Place::new(kind, State::Found, span.clone(), reading)),
        };
        (place.span.end, place.confidence) = (span.end, place.confidence.max((sure * 100.0).round() / 100.0));
    }
    places
}

pub fn clauses(reading: &Reading, places: &[Place]) -> Vec<Clause> {
    let clause = |place: &Place| {
        let passage = reading.passage_at(place.span.start);
        let title = passage.and_then(|passage| passage.sections().find_map(|section| reading.title(section)));
        Clause {
            kind: [if place.state == State::AnnexOnly { OF_ANNEX } else { "" }, &place.kind].concat(),
            heading: title.map(|title| reading.text.quote(&title)),
            text: reading.text.quote(&place.span),
            confidence: place.confidence,
            annex: passage.and_then(|passage| passage.sentence().annex.as_ref()).map(|at| reading.text.written(at)),
            regions: reading.text.regions(&place.span),
        }
    };
    places.iter().filter(|place| place.is_clause() || place.state == State::AnnexOnly).map(clause).collect()
}

/// Each section by its number and heading, and each other part by its first words.
fn outline(reading: &Reading) -> Vec<Entry> {
    let entry = |(index, sentence): (usize, &crate::reading::Sentence)| {
        let passage = reading.passage(index);
        let section = passage.sections().next().filter(|section| section.sentences.start == index);
        let opens_part = passage.previous().is_none_or(|previous| previous.part() != sentence.part);
        let first_words =
            || sentence.span.start..reading.lower.floor_char_boundary(sentence.span.start + 60).min(sentence.span.end);
        let span = section
            .and_then(|section| reading.title(section))
            .or((section.is_some() || opens_part).then(first_words))?;
        let depth = passage.sections().count().max(1);
        Some(Entry {
            part: sentence.part,
            depth,
            title: reading.text.quote(&span),
            regions: reading.text.regions(&span),
        })
    };
    reading.sentences.iter().enumerate().filter_map(entry).collect()
}
