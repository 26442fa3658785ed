//! The rows and columns of the spreadsheets.

use std::collections::BTreeSet;

use super::record::{Record, Severity, name_of, page_ranges};
use super::totals::Totals;

/// These fields come first, and are there even if no contract has them. The rest follow by name.
const MAIN_FIELDS: [&str; 12] = [
    "party",
    "contract_amount",
    "agreement_date",
    "effective_date",
    "expiration_date",
    "payment_method",
    "payment_due_days",
    "late_interest",
    "bank_account",
    "dispute_method",
    "dispute_forum",
    "governing_law",
];

pub enum Cell {
    Text(String),
    /// A value that a person should check.
    Unconfirmed(String),
    Number(f64),
}

pub struct Table<'t> {
    pub name: &'static str,
    /// With their widths in characters.
    pub columns: Vec<(String, u16)>,
    pub rows: Box<RowsOf<'t>>,
}

type RowsOf<'t> = dyn Fn(&Record) -> Vec<Vec<Cell>> + 't;

fn text(value: impl Into<String>) -> Cell {
    Cell::Text(value.into())
}

fn optional(value: Option<&String>) -> Cell {
    text(value.cloned().unwrap_or_default())
}

/// Each once, in the order in which they come.
fn joined<'a>(items: impl Iterator<Item = &'a str>) -> String {
    let mut seen = BTreeSet::new();
    items.filter(|item| seen.insert(*item)).collect::<Vec<_>>().join("; ")
}

fn columns(fixed: &[(&str, u16)]) -> Vec<(String, u16)> {
    fixed.iter().map(|(name, width)| ((*name).to_owned(), *width)).collect()
}

/// One row for each input file.
pub fn contracts(totals: &Totals) -> Table<'_> {
    let further_fields = totals.field_names.iter().map(String::as_str).filter(|name| !MAIN_FIELDS.contains(name));
    let fields = Vec::from_iter(MAIN_FIELDS.into_iter().chain(further_fields));
    let mut all = columns(&[
        ("file", 36),
        ("status", 16),
        ("reasons", 30),
        ("high_findings", 40),
        ("other_findings", 40),
        ("language", 10),
    ]);
    all.extend(columns(&[("pages", 8), ("unread_pages", 14), ("unconfirmed", 22)]));
    all.extend(columns(&[("title", 30), ("kind", 12), ("stage", 10), ("copy_of", 24), ("amends", 24)]));
    all.extend(fields.iter().map(|name| ((*name).to_owned(), 22)));
    all.extend(totals.clause_types.iter().map(|kind| (format!("{kind}_clause"), 18)));
    all.extend(columns(&[("highlighted", 36), ("sha256", 66)]));
    let rows = move |record: &Record| {
        let mut row = opening_cells(record);
        row.extend(["title", "kind", "stage"].map(|key| text(record.profile[key].as_str().unwrap_or_default())));
        row.extend([optional(record.copy_of.as_ref()), optional(record.amends.as_ref())]);
        row.extend(fields.iter().map(|name| field_cell(record, name)));
        row.extend(totals.clause_types.iter().map(|kind| clause_cell(record, kind)));
        row.extend([optional(record.highlighted.as_ref()), optional(record.sha256.as_ref())]);
        vec![row]
    };
    Table { name: "Contracts", columns: all, rows: Box::new(rows) }
}

fn opening_cells(record: &Record) -> Vec<Cell> {
    let errors = Vec::from_iter(record.error.iter().chain(&record.degraded).map(ToString::to_string));
    let reasons = record.review_reasons.iter().chain(&record.skip_reason).chain(&errors).map(String::as_str);
    let findings = |high: bool| {
        let chosen = record.findings.iter().filter(|finding| (finding.severity == Severity::High) == high);
        text(joined(chosen.map(|finding| finding.message.as_str())))
    };
    vec![
        text(&record.file),
        text(name_of(record.status)),
        text(joined(reasons)),
        findings(true),
        findings(false),
        optional(record.language.as_ref()),
        Cell::Number(record.pages as f64),
        text(page_ranges(&record.unread_pages)),
        text(joined(record.fields.iter().filter(|field| !field.confirmed).map(|field| field.name.as_str()))),
    ]
}

fn field_cell(record: &Record, name: &str) -> Cell {
    let named = || record.fields.iter().filter(|field| field.name == name);
    let values = joined(named().map(|field| field.value.as_str()));
    if named().all(|field| field.confirmed) { Cell::Text(values) } else { Cell::Unconfirmed(values) }
}

fn clause_cell(record: &Record, kind: &str) -> Cell {
    let clauses = || record.clauses.iter().filter(|clause| clause.kind == kind);
    let pages = Vec::from_iter(BTreeSet::from_iter(clauses().flat_map(|clause| clause.pages.iter().copied())));
    match clauses().next() {
        None => text(""),
        Some(_) if clauses().all(|clause| clause.annex.is_some()) => text("in an annex only"),
        Some(_) if pages.is_empty() => text("found"),
        Some(_) => text(format!("p. {}", page_ranges(&pages))),
    }
}

/// One row for each finding, field and clause, with its quote.
pub fn details() -> [Table<'static>; 3] {
    let findings = |record: &Record| {
        Vec::from_iter(record.findings.iter().map(|finding| {
            let mut row =
                vec![text(&record.file), text(name_of(finding.severity)), text(&finding.kind), text(&finding.rule)];
            row.extend([
                text(&finding.message),
                optional(finding.advice.as_ref()),
                text(page_ranges(&finding.pages)),
                optional(finding.quote.as_ref()),
            ]);
            row
        }))
    };
    let fields = |record: &Record| {
        Vec::from_iter(record.fields.iter().map(|field| {
            let (value, confirmed) = if field.confirmed {
                (text(&field.value), "yes")
            } else {
                (Cell::Unconfirmed(field.value.clone()), "no")
            };
            let confidence = Cell::Number(field.confidence);
            vec![
                text(&record.file),
                text(&field.name),
                value,
                text(&field.details),
                text(confirmed),
                confidence,
                text(page_ranges(&field.pages)),
                text(&field.quote),
            ]
        }))
    };
    let clauses = |record: &Record| {
        Vec::from_iter(record.clauses.iter().map(|clause| {
            let (heading, confidence) = (optional(clause.heading.as_ref()), Cell::Number(clause.confidence));
            vec![
                text(&record.file),
                text(&clause.kind),
                heading,
                optional(clause.annex.as_ref()),
                confidence,
                text(page_ranges(&clause.pages)),
                text(&clause.text),
            ]
        }))
    };
    let (file, pages, confidence) = (("file", 36), ("pages", 10), ("confidence", 12));
    let of_findings =
        [file, ("severity", 10), ("kind", 14), ("rule", 24), ("message", 60), ("advice", 50), pages, ("quote", 80)];
    let of_fields =
        [file, ("field", 22), ("value", 32), ("details", 40), ("confirmed", 12), confidence, pages, ("quote", 100)];
    let of_clauses = [file, ("type", 22), ("heading", 32), ("annex", 16), confidence, pages, ("text", 120)];
    [
        Table { name: "Findings", columns: columns(&of_findings), rows: Box::new(findings) },
        Table { name: "Fields", columns: columns(&of_fields), rows: Box::new(fields) },
        Table { name: "Clauses", columns: columns(&of_clauses), rows: Box::new(clauses) },
    ]
}
