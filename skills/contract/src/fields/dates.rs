//! When the contract was made, takes effect and ends.

use super::parties::OPENING;
use super::{Candidate, Found};
use crate::reading::{Language, Part, Passage};
use crate::values::date;

pub fn find(found: &mut Found) {
    let reading = found.reading;
    let preamble = found.parties.list.iter().flat_map(|party| party.labels.iter().chain(&party.name)).next();
    let preamble = preamble.map_or(0, |name| name.start);
    let mut latest_signature: Option<usize> = None;
    for passage in found.reading.mentioning("date.year") {
        let start = passage.span().start;
        let is_opening = start < preamble + 500 && start < 3 * OPENING || start < 600;
        let is_last = passage.index + 4 >= reading.sentences.len() && passage.part() != Part::Annex;
        let is_signature = passage.part() == Part::Signature
            || (is_last || passage.has("date.signed") && passage.part() != Part::Annex) && passage.span().len() < 120;
        if !is_opening && !is_signature && !passage.has("date.about") {
            continue;
        }
        for dated in date::all(passage).into_iter().take(8) {
            let value = dated.date.to_string();
            let doubt = if dated.ambiguous { -1.0 } else { 0.0 };
            let place = match passage.language() {
                Language::Zh if is_signature => 2.8,
                Language::Zh if is_opening => 0.5,
                _ if is_opening => 1.6 + f32::from(passage.span().end > preamble),
                _ if is_signature => 1.2,
                _ => -2.6,
            };
            for (name, extra) in
                [("effective_date", f32::from(is_opening)), ("expiration_date", 0.0), ("agreement_date", place)]
            {
                found.offer(passage, name, value.clone(), &dated.span, extra + doubt).sound = !dated.ambiguous;
            }
            if is_signature && (!is_opening || passage.part() == Part::Signature) {
                keep_latest(&mut found.candidates, &mut latest_signature);
            }
        }
    }
    for passage in reading.passages().take_while(|passage| passage.span().start < (preamble + 500).min(3 * OPENING)) {
        found.note_gap(passage, "agreement_date", "date.gap");
    }
    // A date left blank in the preamble is not made good by another that happens to stand near it.
    if found.remarks.iter().any(|remark| remark.about == "agreement_date") {
        found.candidates.iter_mut().filter(|c| c.name == "agreement_date").for_each(|c| c.evidence -= 2.5);
    }
    made_when_effective(found);
    effective_on_signing(found);
}

/// A contract is made when the last party signs. The newest candidate is a date beside a signature.
fn keep_latest(candidates: &mut [Candidate], latest: &mut Option<usize>) {
    let newest = candidates.len() - 1;
    if candidates[newest].evidence <= 0.0 {
        return;
    }
    let before = *latest.get_or_insert(newest);
    match candidates[newest].value.as_str().cmp(&candidates[before].value.as_str()) {
        std::cmp::Ordering::Greater => (candidates[before].evidence, *latest) = (0.0, Some(newest)),
        std::cmp::Ordering::Less => candidates[newest].evidence = 0.0,
        std::cmp::Ordering::Equal => {}
    }
}

/// An English contract often has no date but its "Effective Date", and is signed "as of" it.
fn made_when_effective(found: &mut Found) {
    let is_undated =
        found.best("agreement_date").is_none() && !found.remarks.iter().any(|remark| remark.about == "agreement_date");
    if let Some(effective) =
        found.best("effective_date").filter(|_| is_undated && found.reading.language == Language::En)
    {
        let mut derived =
            Candidate { name: "agreement_date", evidence: effective.evidence.min(0.5), ..effective.clone() };
        derived.detail("derived", true).detail("derived_from", vec!["effective_date"]);
        found.candidates.push(derived);
    }
}

/// "Effective on the date first written above", 自签字盖章之日起生效.
fn effective_on_signing(found: &mut Found) {
    let Some(made) = found.best("agreement_date").cloned() else { return };
    let says_so: Option<Passage> = found
        .reading
        .mentioning("effective_date.about")
        .into_iter()
        .find(|p| p.part() != Part::Annex && p.has("effective_date.on_signing"));
    if let Some(passage) = says_so {
        let mut derived =
            Candidate { name: "effective_date", quote: passage.span(), evidence: made.evidence.min(2.8), ..made };
        derived.detail("derived", true).detail("derived_from", vec!["agreement_date"]);
        found.candidates.push(derived);
    }
}
