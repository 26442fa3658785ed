//! Finds clauses by the fields that they state. A name or a date is reported as its own few words.

use crate::fields::{Candidate, Found, RemarkKind, profile};
use crate::reading::{Reading, Span};

/// About how often such a span is the right one.
pub const CONFIDENCE: f32 = 0.9;
/// Evidence at which a value is likely enough to mark its sentence.
const LIKELY: f32 = 2.0;

/// Raises the `confidence` of the sentences that state `field`.
pub fn mark(found: &Found, field: &str, confidence: &mut [f32]) {
    let stated = found.candidates.iter().filter(|candidate| candidate.name == field && candidate.evidence >= LIKELY);
    for passage in stated.filter_map(|candidate| found.reading.passage_at(candidate.at.start)) {
        confidence[passage.index] = confidence[passage.index].max(CONFIDENCE);
    }
}

pub fn spans(found: &Found, field: &str) -> Vec<Span> {
    let reading = found.reading;
    let mut spans: Vec<Span> = match field {
        "title" => Vec::from_iter(profile::title(reading)),
        "party" => {
            let names =
                found.parties.list.iter().flat_map(|party| party.name.iter().chain(&party.labels).chain(&party.asides));
            names.chain(&found.parties.collective).cloned().collect()
        }
        _ => {
            // A date that is left blank still has its place in the contract.
            let main = found.best(field);
            let is_same = |other: &&Candidate| {
                other.name == field && other.evidence > 1.0 && main.is_some_and(|main| main.value == other.value)
            };
            let stated = main.into_iter().chain(found.candidates.iter().filter(is_same).take(3));
            let mut spans: Vec<Span> = stated.map(|date| with_article(reading, &date.at)).collect();
            spans.extend(main.filter(|main| main.details.contains_key("derived")).map(|main| main.quote.clone()));
            let gap = found.remarks.iter().find(|remark| remark.about == field && remark.kind != RemarkKind::Nearest);
            spans.extend(gap.and_then(|gap| reading.passage_at(gap.span.start)?.find("date.blank")));
            spans
        }
    };
    spans.sort_by_key(|span| (span.start, usize::MAX - span.end));
    spans.dedup_by(|inner, outer| inner.end <= outer.end);
    spans.retain(|span| !span.is_empty());
    spans
}

/// "this 5th day of May" reads better than "5th day of May".
fn with_article(reading: &Reading, date: &Span) -> Span {
    let article =
        reading.passage_at(date.start).and_then(|passage| passage.all_in("date.article", passage.before(date)).next());
    article.map_or(date.start, |article| article.start)..date.end
}
