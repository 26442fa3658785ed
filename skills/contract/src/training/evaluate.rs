//! Scores a playbook on labelled contracts.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Example;
use super::align::Aligner;
use super::labels::is_right;
use crate::playbook::Playbook;
use crate::reading::{Span, fold};
use crate::{clause_extract, clause_locate};

#[derive(Debug, Default, Serialize)]
pub struct Score {
    pub contracts: usize,
    pub clauses: BTreeMap<String, ClauseScore>,
    pub fields: BTreeMap<String, FieldScore>,
}

/// `labelled`, `found` and `invented` count contracts.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct ClauseScore {
    pub labelled: usize,
    pub found: usize,
    pub invented: usize,
    pub quotes: usize,
    pub quotes_covered: usize,
    /// Passages that a correction struck, and that are still reported.
    pub still_wrong: usize,
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct FieldScore {
    pub stated: usize,
    pub reported: usize,
    pub right: usize,
    pub confirmed: usize,
    pub confirmed_wrong: usize,
}

impl Score {
    pub fn add(&mut self, playbook: &Playbook, Example { reading, labels }: &Example) {
        self.contracts += 1;
        let (places, aligner) = (clause_locate::locate(reading, playbook), Aligner::new(reading));
        for name in playbook.source.clauses.keys() {
            let (complete, missed, wrong) = (labels.clauses.get(name), labels.missed.get(name), labels.wrong.get(name));
            if complete.or(missed).or(wrong).is_none() {
                continue;
            }
            let spans: Vec<&Span> =
                places.iter().filter(|place| place.kind == *name && place.is_clause()).map(|p| &p.span).collect();
            let reported: String = spans.iter().map(|span| fold::letters(&reading.lower[(*span).clone()])).collect();
            let is_covered = |quote: &&String| {
                let inside = |at: &Span| {
                    spans
                        .iter()
                        .map(|span| span.end.min(at.end).saturating_sub(span.start.max(at.start)))
                        .sum::<usize>()
                };
                reported.contains(&fold::letters(quote))
                    || aligner.find(quote).is_some_and(|at| inside(&at) * 10 >= at.len() * 9)
            };
            let quotes: Vec<&String> = complete.into_iter().chain(missed).flatten().collect();
            let score = self.clauses.entry(name.clone()).or_default();
            score.labelled += usize::from(!quotes.is_empty());
            score.found += usize::from(!quotes.is_empty() && !spans.is_empty());
            score.invented += usize::from(quotes.is_empty() && complete.is_some() && !spans.is_empty());
            score.quotes += quotes.len();
            score.quotes_covered += quotes.into_iter().filter(is_covered).count();
            score.still_wrong += wrong.into_iter().flatten().filter(is_covered).count();
        }
        let fields = clause_extract::extract(reading, playbook).fields;
        for (name, answers) in &labels.fields {
            let score = self.fields.entry(name.clone()).or_default();
            score.stated += usize::from(!answers.is_empty());
            if let Some(main) = fields.iter().find(|field| field.name == *name) {
                let was_right = is_right(name, &main.value, answers);
                score.reported += 1;
                score.right += usize::from(was_right);
                score.confirmed += usize::from(main.confirmed);
                score.confirmed_wrong += usize::from(main.confirmed && !was_right);
            }
        }
    }
}
