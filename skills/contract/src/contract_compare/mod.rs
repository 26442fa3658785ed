//! `contract-compare`: what changed between two versions of a contract, and whether it matters.

mod align;
mod redline;
#[cfg(test)]
mod tests;
mod units;
mod words;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillmesh_sdk::{Blob, Call, Failure, Skill};

use crate::clause_extract::{self, Extracted};
use crate::clause_locate::{self, Place};
use crate::fields::NAMES;
use crate::gap_check::{self, Finding, Kind};
use crate::playbook::{Choice, Playbook};
use crate::reading::{Quote, Reading, fold};
use align::Row;
use units::Unit;
use words::Edit;

pub struct ContractCompare;

#[derive(Deserialize)]
pub struct Input {
    old: Blob,
    new: Blob,
    playbook: Option<Choice>,
    old_name: Option<String>,
    new_name: Option<String>,
}

#[derive(Serialize)]
pub struct Output {
    #[serde(flatten)]
    comparison: Comparison,
    redline: Blob,
}

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub changes: Vec<Change>,
    pub fields: Vec<FieldChange>,
    /// Findings of the new version that the old one did not have, and the other way round.
    pub new_findings: Vec<Finding>,
    pub resolved_findings: Vec<Finding>,
    /// What is on these pages was not compared.
    pub old_unread_pages: Vec<u32>,
    pub new_unread_pages: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Unchanged,
    Renumbered,
    Moved,
    Changed,
    Added,
    Removed,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    /// A changed clause may have moved as well.
    pub moved: bool,
    pub old: Option<Passage>,
    pub new: Option<Passage>,
    pub edits: Vec<Edit>,
    /// The playbook's rules that this change breaks.
    pub breaks: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Passage {
    pub number: String,
    pub clause_types: Vec<String>,
    #[serde(flatten)]
    pub quote: Quote,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct FieldChange {
    pub name: &'static str,
    pub old: Vec<Value>,
    pub new: Vec<Value>,
}

impl Skill for ContractCompare {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Input;
    type Output = Output;

    fn run(input: Input, call: &mut Call) -> Result<Output, Failure> {
        let playbook = Playbook::chosen(input.playbook.as_ref(), call)?;
        let (old, new) = (Reading::of_blob(&input.old, call)?, Reading::of_blob(&input.new, call)?);
        let mut comparison = compare(&old, &new, &playbook);
        let language = playbook.source.findings_in.unwrap_or(new.language);
        let page = redline::page(&comparison, [input.old_name, input.new_name], language)?;
        comparison.changes.retain(|change| change.kind != ChangeKind::Unchanged);
        Ok(Output { comparison, redline: call.write(page.as_bytes())? })
    }
}

/// One version, reviewed.
struct Version<'a> {
    reading: &'a Reading,
    units: Vec<Unit>,
    places: Vec<Place>,
    extracted: Extracted,
    findings: Vec<Finding>,
}

impl<'a> Version<'a> {
    fn new(reading: &'a Reading, playbook: &Playbook) -> Self {
        let (places, extracted) =
            (clause_locate::locate(reading, playbook), clause_extract::extract(reading, playbook));
        let findings = gap_check::check(reading, playbook, &places, &extracted).findings;
        Self { reading, units: units::split(reading), places, extracted, findings }
    }

    fn passage(&self, unit: &Unit) -> Passage {
        let overlaps =
            |place: &&Place| place.is_clause() && place.span.start < unit.span.end && unit.span.start < place.span.end;
        let mut clause_types: Vec<String> =
            self.places.iter().filter(overlaps).map(|place| place.kind.clone()).collect();
        clause_types.sort();
        clause_types.dedup();
        Passage {
            number: self.reading.text.quote(&(unit.span.start..unit.start)),
            clause_types,
            quote: self.reading.quote(&unit.span),
        }
    }

    fn values(&self, name: &str) -> Vec<Value> {
        self.extracted.fields.iter().filter(|field| field.name == name).map(|field| field.value.clone()).collect()
    }

    fn findings_not_in(&self, other: &Self) -> Vec<Finding> {
        let is_new = |finding: &&Finding| {
            let count = |version: &Self| {
                let is_same = |known: &&Finding| {
                    (&known.rule, known.kind, &known.message) == (&finding.rule, finding.kind, &finding.message)
                };
                version.findings.iter().filter(is_same).count()
            };
            let words = |finding: &Finding| finding.quote.as_ref().map(|quote| fold::letters(&quote.quote));
            count(other) == 0
                || count(self) > count(other) && !other.findings.iter().any(|known| words(known) == words(finding))
        };
        self.findings.iter().filter(is_new).cloned().collect()
    }
}

/// `changes` has every clause, the unchanged ones too.
pub fn compare(old: &Reading, new: &Reading, playbook: &Playbook) -> Comparison {
    let (old, new) = (Version::new(old, playbook), Version::new(new, playbook));
    let rows = align::rows((old.reading, &old.units), (new.reading, &new.units));
    let differs = |row: &Row| row.old.zip(row.new).is_none_or(|(from, to)| old.units[from].key != new.units[to].key);
    let mut changes = Vec::new();
    for run in rows.chunk_by(|a, b| differs(a) && differs(b)) {
        match rewrapped(run, &old, &new) {
            Some((from, to)) => changes.push(change((&old, Some(&from)), (&new, Some(&to)), false)),
            None => changes.extend(run.iter().map(|row| {
                change((&old, row.old.map(|at| &old.units[at])), (&new, row.new.map(|at| &new.units[at])), row.moved)
            })),
        }
    }
    let new_findings = new.findings_not_in(&old);
    for change in changes
        .iter_mut()
        .filter(|change| matches!(change.kind, ChangeKind::Changed | ChangeKind::Added | ChangeKind::Removed))
    {
        change.breaks = new_findings
            .iter()
            .filter(|finding| is_caused_by(finding, change, &old))
            .map(|finding| finding.rule.clone())
            .collect();
        change.breaks.dedup();
    }
    let fields = NAMES.iter().map(|name| FieldChange { name, old: old.values(name), new: new.values(name) });
    let is_reordered = |field: &FieldChange| {
        field.old.len() == field.new.len()
            && field.name != "instalment"
            && field.old.iter().all(|value| field.new.contains(value))
    };
    Comparison {
        changes,
        fields: fields.filter(|field| field.old != field.new && !is_reordered(field)).collect(),
        new_findings,
        resolved_findings: old.findings_not_in(&new),
        old_unread_pages: old.reading.text.document.unread_pages(),
        new_unread_pages: new.reading.text.document.unread_pages(),
    }
}

/// The same words cut into other paragraphs, as another format may have them, are no change.
fn rewrapped(run: &[Row], old: &Version, new: &Version) -> Option<(Unit, Unit)> {
    let joined = |version: &Version, indices: Vec<usize>| {
        let (first, last) = (&version.units[*indices.iter().min()?], &version.units[*indices.iter().max()?]);
        let is_whole = indices.iter().max()? - indices.iter().min()? + 1 == indices.len();
        is_whole.then(|| Unit::new(version.reading, first.span.start..last.span.end, first.span.start))
    };
    let from = joined(old, run.get(1).map(|_| run.iter().filter_map(|row| row.old).collect())?)?;
    let to = joined(new, run.iter().filter_map(|row| row.new).collect())?;
    (from.key == to.key).then_some((from, to))
}

fn change((old, from): (&Version, Option<&Unit>), (new, to): (&Version, Option<&Unit>), moved: bool) -> Change {
    let whole = |version: &Version, unit: &Unit| version.reading.text.quote(&(unit.start..unit.span.end));
    let (kind, edits) = match (from, to) {
        (Some(from), Some(to)) if from.key != to.key => {
            (ChangeKind::Changed, words::edits((old.reading, from), (new.reading, to)))
        }
        (Some(from), Some(to)) => {
            let is_renumbered = from.number(old.reading) != to.number(new.reading);
            let kind = if moved {
                ChangeKind::Moved
            } else if is_renumbered {
                ChangeKind::Renumbered
            } else {
                ChangeKind::Unchanged
            };
            (kind, vec![Edit::Keep(whole(new, to))])
        }
        (Some(from), None) => (ChangeKind::Removed, vec![Edit::Delete(whole(old, from))]),
        (None, _) => (ChangeKind::Added, Vec::from_iter(to.map(|to| Edit::Insert(whole(new, to))))),
    };
    Change {
        kind,
        moved,
        old: from.map(|unit| old.passage(unit)),
        new: to.map(|unit| new.passage(unit)),
        edits,
        breaks: Vec::new(),
    }
}

/// A finding with a quote comes of the change that wrote those words; one without, of the change that took them away.
fn is_caused_by(finding: &Finding, change: &Change, old: &Version) -> bool {
    let shares_words = |passage: &Passage, quote: &Quote| {
        passage.quote.quote.contains(&quote.quote) || quote.quote.contains(&passage.quote.quote)
    };
    match (&finding.quote, &change.new, &change.old) {
        (Some(quote), Some(new), _) => shares_words(new, quote),
        (None, _, Some(was)) if finding.kind == Kind::Missing => match &finding.field {
            Some(name) => {
                old.extracted.fields.iter().any(|field| field.name == *name && shares_words(was, &field.quote))
            }
            None => finding.clause_type.as_ref().is_some_and(|kind| was.clause_types.contains(kind)),
        },
        _ => false,
    }
}
