//! What a batch adds up to.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use skillmesh_sdk::SkillError;

use super::record::{Record, Severity, Status};

#[derive(Default, Serialize)]
pub struct Totals {
    pub files: u64,
    pub ok: u64,
    pub review_required: u64,
    pub failed: u64,
    pub skipped: u64,
    pub pages: u64,
    pub unread_pages: u64,
    pub failures: BTreeMap<String, SkillError>,
    /// By code, how many files a step was degraded for, and one of the messages.
    pub degradations: BTreeMap<String, (u64, String)>,
    /// By severity, rule and kind, how many files have such a finding.
    #[serde(skip)]
    pub(super) findings: BTreeMap<(Severity, String, String), u64>,
    #[serde(skip)]
    pub(super) field_names: BTreeSet<String>,
    #[serde(skip)]
    pub(super) clause_types: BTreeSet<String>,
}

impl Totals {
    pub(super) fn add(&mut self, record: &Record) {
        self.files += 1;
        *match record.status {
            Status::Ok => &mut self.ok,
            Status::ReviewRequired => &mut self.review_required,
            Status::Failed => &mut self.failed,
            Status::Skipped => &mut self.skipped,
        } += 1;
        self.pages += record.pages;
        self.unread_pages += record.unread_pages.len() as u64;
        self.failures.extend(record.error.clone().map(|error| (record.file.clone(), error)));
        for (code, message) in
            BTreeMap::from_iter(record.degraded.iter().map(|error| (error.code.to_string(), &error.message)))
        {
            let (files, shown) = self.degradations.entry(code).or_insert_with(|| (0, message.clone()));
            // The least, so that it does not depend on the order in which jobs ended.
            (*files, *shown) = (*files + 1, message.min(shown).clone());
        }
        for key in BTreeSet::from_iter(
            record.findings.iter().map(|finding| (finding.severity, finding.rule.clone(), finding.kind.clone())),
        ) {
            *self.findings.entry(key).or_default() += 1;
        }
        self.field_names.extend(record.fields.iter().map(|field| field.name.clone()));
        self.clause_types.extend(record.clauses.iter().map(|clause| clause.kind.clone()));
    }
}
