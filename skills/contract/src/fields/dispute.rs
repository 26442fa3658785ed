//! Arbitration or a court, and which one.

use super::{Found, RemarkKind, standing};
use crate::reading::{Language, Passage, Span};
use crate::vocabulary;

/// Evidence at which a method is plainly agreed on.
const PLAIN: f32 = 2.5;

pub fn find(found: &mut Found) {
    let mut agreed: Vec<(&str, Passage, f32)> = Vec::new();
    for passage in found.reading.mentioning("dispute") {
        if !passage.has("dispute.about") {
            continue;
        }
        let is_unfilled = passage.has("arbitration.blank");
        if is_unfilled {
            found.remark("dispute_forum", RemarkKind::Blank, passage.span(), None);
        }
        for method in
            ["arbitration", "litigation"].into_iter().filter(|method| *method != "arbitration" || !is_unfilled)
        {
            let weighed = passage.all(method).take(6).map(|at| (passage.weigh(method, &at), at));
            if let Some((evidence, at)) = weighed.min_by(|a, b| b.0.total_cmp(&a.0)) {
                found.offer(passage, "dispute_method", method, &at, evidence);
                agreed.push((method, passage, evidence + standing(passage)));
            }
        }
    }
    let best = |method| agreed.iter().filter(|(other, ..)| *other == method).min_by(|a, b| b.2.total_cmp(&a.2));
    if let (Some((_, tribunal, for_tribunal)), Some((_, court, for_court))) = (best("arbitration"), best("litigation"))
        && *for_tribunal >= PLAIN
    {
        let is_beside = tribunal.index.abs_diff(court.index) <= 3;
        let is_either_or =
            tribunal.language() == Language::Zh || tribunal.has("dispute.either") && tribunal.index == court.index;
        if *for_court >= PLAIN && is_either_or {
            let (first, last) = if tribunal.index < court.index { (tribunal, court) } else { (court, tribunal) };
            let span = if is_beside { first.span().start..last.span().end } else { last.span() };
            found.remark("arbitration_and_court", RemarkKind::Risk, span, None);
        } else {
            // Beside an agreement to arbitrate, courts are named for interim relief and enforcement.
            let courts = found.candidates.iter_mut().filter(|c| c.name == "dispute_method" && c.value == "litigation");
            courts.for_each(|court| court.evidence = court.evidence.min(for_tribunal - 1.5));
        }
    }
    let open = found.reading.open_choices.iter();
    let is_about_disputes = |span: &&Span| {
        let pattern = vocabulary::pattern(found.reading.language, "dispute");
        pattern.is_some_and(|regex| regex.is_match(found.reading.lower[(*span).clone()].as_bytes()))
    };
    if let Some(span) = open.clone().find(is_about_disputes) {
        found.remark("dispute_method", RemarkKind::Blank, span.clone(), None);
        found.remark("dispute_forum", RemarkKind::Blank, span.clone(), None);
    }
    let Some(main) = found.best("dispute_method") else { return };
    let (is_arbitration, evidence) = (main.value == "arbitration", main.evidence);
    let Some(passage) = found.reading.passage_at(main.at.start) else { return };
    if is_arbitration { tribunal(found, passage, evidence) } else { court(found, passage, evidence) }
}

fn court(found: &mut Found, passage: Passage, evidence: f32) {
    let (next, previous) = (passage.next(), passage.previous());
    let further = [previous.and_then(Passage::previous), next.and_then(Passage::next)];
    let in_paragraph = |other: &Passage| other.sentence().paragraph == passage.sentence().paragraph;
    let nearby =
        || [Some(passage), next, previous].into_iter().chain(further.map(|p| p.filter(in_paragraph))).flatten();
    let named = |pattern| {
        let all = nearby().flat_map(|passage| passage.all(pattern).map(move |at| (passage, at)));
        all.map(|(passage, at)| (passage, with_place_before(passage, name_in(passage, at))))
            .find(|(passage, at)| is_named(*passage, at))
    };
    match named("court").or_else(|| named("court.venue")) {
        Some((passage, at)) => {
            _ = found.offer(passage, "dispute_forum", passage.reading.text.written(&at), &at, evidence)
        }
        None => unnamed(found, passage),
    }
}

fn unnamed(found: &mut Found, passage: Passage) {
    let kind = if passage.has("redacted") { RemarkKind::Redacted } else { RemarkKind::Nearest };
    found.remark("dispute_forum", kind, passage.span(), None);
}

/// "Santa Clara County" before "Superior Court".
fn with_place_before(passage: Passage, court: Span) -> Span {
    passage.names_in("court.place_before", passage.before(&court)).next().map_or(court.start, |place| place.start)
        ..court.end
}

/// "The competent courts" names none. An English name has a capital that is not just "Court" or "State".
fn is_named(passage: Passage, at: &Span) -> bool {
    let generic = vocabulary::words(passage.language(), "forum_words");
    let is_proper = |word: &str| {
        word.starts_with(char::is_uppercase) && !generic.iter().any(|known| known.eq_ignore_ascii_case(word))
    };
    let mut words = passage.reading.text.plain[at.clone()].split(|letter: char| !letter.is_alphabetic());
    !passage.has_in("forum.unnamed", at)
        && (generic.is_empty() || words.any(is_proper) || passage.has_in("forum.described", at))
}

/// The institution and the seat, which may be a few sentences apart.
fn tribunal(found: &mut Found, passage: Passage, evidence: f32) {
    let later = std::iter::successors(Some(passage), |passage| passage.next()).take(14);
    let earlier = std::iter::successors(passage.previous(), |passage| passage.previous()).take(6);
    let nearby: Vec<Passage> = later.chain(earlier).filter(|passage| passage.has("arbitration")).collect();
    let first = |pattern| {
        let named = nearby.iter().flat_map(|p| p.names_in(pattern, p.span()).map(|at| (*p, name_in(*p, at))));
        named.into_iter().find(|(passage, at)| is_named(*passage, at))
    };
    let (institution, seat) = (first("tribunal"), first("tribunal.seat"));
    let seat = seat
        .filter(|(passage, _)| institution.as_ref().is_none_or(|(other, _)| other.language() == passage.language()));
    let written = |named: &Option<(Passage, Span)>| named.as_ref().map(|(_, at)| found.reading.text.written(at));
    let (name, place) = (written(&institution), written(&seat));
    let Some((holder, at)) = institution.or(seat.clone()) else {
        return unnamed(found, passage);
    };
    let value = [name.clone(), place.clone()].into_iter().flatten().collect::<Vec<_>>().join(", ");
    let candidate = found.offer(holder, "dispute_forum", value, &at, evidence);
    if let Some((other, _)) = seat {
        candidate.quote = candidate.quote.start.min(other.span().start)..candidate.quote.end.max(other.span().end);
    }
    candidate.detail("institution", name).detail("seat", place);
}

/// Drops the words that lead up to a name, such as 提交 or "held in", and those that follow it.
fn name_in(passage: Passage, at: Span) -> Span {
    let start = passage.all_in("forum.lead", at.clone()).next().map_or(at.start, |lead| lead.end);
    let end = passage.all_in("forum.end", start..at.end).next().map_or(at.end, |stop| stop.start);
    let words = passage.reading.lower[start..end].trim_end_matches([' ', ',', '.', '_']);
    start + words.len() - words.trim_start_matches([' ', '_']).len()..start + words.len()
}
