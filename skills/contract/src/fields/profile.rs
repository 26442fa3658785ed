//! What sort of document this is.

use serde::{Deserialize, Serialize};

use super::parties::{OPENING, Parties};
use super::{Found, RemarkKind};
use crate::batch::fingerprint::Fingerprint;
use crate::reading::{Language, Part, Passage, Quote, Reading, Span};
use crate::values::date;
use crate::vocabulary;

pub const AMENDMENT: &str = "amendment";
pub const NOT_A_CONTRACT: &str = "not_a_contract";
const OTHER: &str = "other";
/// In sentences: about two pages.
const LONGEST_EXCERPT: usize = 60;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub title: Option<String>,
    /// The contract's own reference number.
    pub number: Option<String>,
    /// One of [`kinds`].
    pub kind: String,
    pub stage: Option<Stage>,
    /// The words that the stage was told from. A digital signature or a tracked change has none.
    pub stage_evidence: Option<Quote>,
    /// What an amendment amends.
    pub base: Option<Base>,
    /// Nearly equal for two copies of one text.
    pub fingerprint: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Template,
    Draft,
    Signed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Base {
    pub title: Option<String>,
    pub number: Option<String>,
    pub date: Option<String>,
    #[serde(flatten)]
    pub quote: Quote,
}

pub fn kinds() -> Vec<&'static str> {
    let titled = vocabulary::table(Language::En, "kind").iter().map(|(kind, _)| kind.as_str());
    titled.chain([OTHER, NOT_A_CONTRACT]).collect()
}

fn opening(reading: &Reading) -> impl Iterator<Item = Passage<'_>> {
    reading.passages().take_while(|passage| passage.span().start < OPENING).take(80)
}

pub fn title(reading: &Reading) -> Option<Span> {
    let candidates = opening(reading).take(40).enumerate().filter_map(|(place, passage)| {
        passage.has("title.about").then_some(())?;
        let at = passage.names_in("title", passage.span()).find(|at| !passage.has_in("title.bare", at))?;
        let start = passage.all_in("title.lead", at.clone()).next().map_or(at.start, |lead| lead.end);
        Some((passage.weigh("title", &at) - place as f32 * 0.08, start..at.end))
    });
    let (_, best) = candidates.filter(|(evidence, _)| *evidence > -2.0).min_by(|a, b| b.0.total_cmp(&a.0))?;
    let passage = reading.passage_at(best.start)?;
    let is_line_of_title =
        |line: &Passage| line.names_in("title.line", line.span()).next().is_some() && !line.has("title.not_line");
    if !is_line_of_title(&passage) {
        return Some(best);
    }
    // A long title runs over several lines.
    let above =
        std::iter::successors(Some(passage), |line| line.previous()).take(3).take_while(is_line_of_title).last()?;
    Some(above.span().start..passage.span().end.max(best.end))
}

pub fn profile(found: &Found) -> Profile {
    let reading = found.reading;
    let title = title(reading);
    let kind = kind(found, title.as_ref());
    let base = (kind == AMENDMENT).then(|| base(reading)).flatten();
    let number = opening(reading).take(20).find_map(|passage| reference(passage, "number"));
    let (stage, evidence) = stage(found).filter(|_| kind != NOT_A_CONTRACT).unzip();
    Profile {
        title: title.map(|title| reading.text.written(&title)),
        number: number.filter(|number| base.as_ref().is_none_or(|base| base.number.as_ref() != Some(number))),
        kind: kind.to_owned(),
        stage,
        stage_evidence: evidence.flatten().map(|span| reading.quote(&span)),
        base,
        fingerprint: Fingerprint::of(&reading.lower).to_hex(),
    }
}

fn reference(passage: Passage, pattern: &'static str) -> Option<String> {
    let label = passage.find(pattern)?;
    passage.all_in("number.value", passage.after(&label)).next().map(|at| passage.reading.text.written(&at))
}

fn kind(found: &Found, title: Option<&Span>) -> &'static str {
    let reading = found.reading;
    if is_unknown(reading, title) {
        return OTHER;
    }
    if !is_contract(reading, title, || found.parties.are_several()) {
        return NOT_A_CONTRACT;
    }
    let by_title = title.and_then(|title| reading.passage_at(title.start)?.label("kind", title));
    by_title.unwrap_or(OTHER)
}

/// A report or a notice has no clauses, whatever it says of payments and lawsuits. A short excerpt may have some.
pub fn has_no_clauses(reading: &Reading) -> bool {
    let title = title(reading);
    (reading.sentences.len() > LONGEST_EXCERPT || is_titled_otherwise(reading))
        && !is_unknown(reading, title.as_ref())
        && !is_contract(reading, title.as_ref(), || Parties::find(reading).are_several())
}

/// Text that was not read or not understood may be anything.
fn is_unknown(reading: &Reading, title: Option<&Span>) -> bool {
    reading.language == Language::Und && !reading.lower.is_empty()
        || !reading.text.document.unread_pages().is_empty() && title.is_none()
}

fn is_titled_otherwise(reading: &Reading) -> bool {
    opening(reading).take(3).any(|passage| passage.has("contract.other_title"))
}

fn is_contract(reading: &Reading, title: Option<&Span>, has_parties: impl Fn() -> bool) -> bool {
    let binds = |least| {
        reading.passages().take(300).filter(|passage| passage.has("contract.binds")).take(least).count() == least
    };
    match (is_titled_otherwise(reading), title) {
        (true, _) => binds(3) && has_parties(),
        (false, Some(_)) => reading.sections.len() >= 3 || binds(1) || has_parties(),
        (false, None) => binds((reading.sentences.len() / 8).clamp(1, 8)) || has_parties(),
    }
}

fn base(reading: &Reading) -> Option<Base> {
    let names_base = |passage: &Passage| passage.has("base") && passage.span().len() > 50;
    let passage =
        opening(reading).find(names_base).or_else(|| opening(reading).find(|passage| passage.has("base.title")))?;
    let is_own = |at: &Span| passage.label("kind", at) == Some(AMENDMENT) || passage.has_in("title.bare", at);
    let named = passage
        .names_in("base.name", passage.span())
        .map(|at| passage.all_in("base.lead", at.clone()).next().map_or(at.start, |lead| lead.end)..at.end);
    let title = named.into_iter().find(|at| !is_own(at));
    let dates = date::all(passage);
    let after_title = dates.iter().find(|dated| title.as_ref().is_some_and(|title| dated.span.start > title.start));
    let dated = if passage.language() == Language::Zh { dates.first() } else { after_title.or(dates.first()) };
    Some(Base {
        title: title.map(|at| reading.text.written(&at).trim_end_matches('》').to_owned()),
        number: reference(passage, "base.number"),
        date: dated.map(|dated| dated.date.to_string()),
        quote: reading.quote(&passage.span()),
    })
}

fn stage(found: &Found) -> Option<(Stage, Option<Span>)> {
    let reading = found.reading;
    let marked = |pattern| opening(reading).take(12).find(|passage| passage.has(pattern)).map(Passage::span);
    if reading.text.document.digitally_signed {
        return Some((Stage::Signed, None));
    }
    if let Some(signature) = found.reading.mentioning("stage.signed").first() {
        return Some((Stage::Signed, Some(signature.span())));
    }
    if let Some(mark) = marked("stage.draft") {
        return Some((Stage::Draft, Some(mark)));
    }
    let blank = found.remarks.iter().find(|remark| remark.kind == RemarkKind::Blank).map(|remark| remark.span.clone());
    let unnamed =
        found.parties.list.iter().filter(|party| party.name.is_none()).find_map(|party| party.labels.first().cloned());
    if found.best("party").is_none()
        && let Some(mark) = marked("stage.template").or(unnamed.filter(|_| blank.is_some()))
    {
        return Some((Stage::Template, Some(mark)));
    }
    if reading.text.document.pending_changes > 0 {
        return Some((Stage::Draft, None));
    }
    // Names of signatories count only beside a date.
    let mut block = reading.passages().filter(|passage| passage.part() == Part::Signature).take(60);
    let is_dated = block.clone().any(|passage| !date::all(passage).is_empty());
    let signatory = block.find(|passage| is_dated && passage.has("stage.signatory"));
    let undated =
        found.remarks.iter().find(|remark| remark.about == "agreement_date" && remark.kind == RemarkKind::Blank);
    let undated = undated
        .filter(|_| found.best("agreement_date").is_none())
        .map(|remark| (Stage::Draft, Some(remark.span.clone())));
    signatory.map(|passage| (Stage::Signed, Some(passage.span()))).or(undated)
}
