//! Finds the values that a contract states. Each file offers candidates with their evidence; `rank` picks among them.

mod account;
mod amount;
pub mod calibration;
mod consistency;
pub mod dates;
mod dispute;
mod instalments;
mod law;
mod liability;
pub mod parties;
mod payment;
mod preamble;
pub mod profile;
pub mod rank;
mod term;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::reading::{Language, Part, Passage, Reading, Span};
use parties::Parties;

/// The name of every field, in the order in which they are reported.
pub const NAMES: &[&str] = &[
    "party",
    "contract_amount",
    "payment_method",
    "payment_due_days",
    "instalment",
    "late_interest",
    "bank_account",
    "penalty",
    "liability_cap",
    "dispute_method",
    "dispute_forum",
    "governing_law",
    "agreement_date",
    "effective_date",
    "expiration_date",
    "term",
    "renewal_term",
    "renewal_notice_days",
    "renewal_notice_deadline",
    "termination_notice_days",
];

/// The fields that [`Found::terms`] finds.
pub const TERMS: [&str; 5] = ["payment_method", "payment_due_days", "late_interest", "dispute_method", "dispute_forum"];
/// The fields that say who owes whom.
const OWED: [&str; 4] = ["contract_amount", "payment_due_days", "instalment", "late_interest"];

#[derive(Clone, Debug)]
pub struct Candidate {
    pub name: &'static str,
    pub value: Value,
    /// The value's own words.
    pub at: Span,
    pub quote: Span,
    /// The sum of its clues. Only a candidate above 0 is reported.
    pub evidence: f32,
    /// False if it fails its format check, or its words and figures disagree.
    pub sound: bool,
    pub details: Map<String, Value>,
}

impl Candidate {
    fn detail(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        let value = value.into();
        if !value.is_null() {
            self.details.insert(key.to_owned(), value);
        }
        self
    }
}

/// What the text says where a value was expected, or what is wrong with the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RemarkKind {
    Excluded,
    Redacted,
    Blank,
    /// The passage that came closest to giving a value.
    Nearest,
    Risk,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Remark {
    /// A field, or the name of a check.
    pub about: String,
    pub kind: RemarkKind,
    pub span: Span,
    /// Figures or names, in no language.
    pub detail: Option<String>,
}

pub struct Found<'a> {
    pub reading: &'a Reading,
    pub parties: Parties,
    pub candidates: Vec<Candidate>,
    pub remarks: Vec<Remark>,
}

impl<'a> Found<'a> {
    /// Only the parties and the dates.
    pub fn basics(reading: &'a Reading) -> Self {
        let mut found = Self { reading, parties: Parties::find(reading), candidates: vec![], remarks: vec![] };
        dates::find(&mut found);
        found
    }

    /// Only the terms of payment and of disputes, which also show where those clauses are.
    pub fn terms(reading: &'a Reading) -> Self {
        let mut found = Self { reading, parties: Parties::default(), candidates: vec![], remarks: vec![] };
        payment::find(&mut found);
        dispute::find(&mut found);
        found
    }

    pub fn all(reading: &'a Reading) -> Self {
        let mut found = Self::basics(reading);
        let finders = [
            parties::report,
            amount::find,
            payment::find,
            instalments::find,
            account::find,
            liability::find,
            dispute::find,
            law::find,
            term::find,
            consistency::find,
        ];
        finders.iter().for_each(|find| find(&mut found));
        let [payer, payee] = [found.parties.payer, found.parties.payee].map(|party| found.parties.name(reading, party));
        for owed in
            found.candidates.iter_mut().filter(|candidate| candidate.evidence > 0.0 && OWED.contains(&candidate.name))
        {
            owed.detail("payer", payer.clone()).detail("payee", payee.clone());
        }
        found
    }

    /// Weighs the value by the clues of its field, and `extra`.
    fn offer(
        &mut self,
        passage: Passage,
        name: &'static str,
        value: impl Into<Value>,
        at: &Span,
        extra: f32,
    ) -> &mut Candidate {
        let evidence = passage.weigh(name, at) + extra + standing(passage);
        let (value, details) = (value.into(), Map::new());
        let mut candidate =
            Candidate { name, value, at: at.clone(), quote: passage.span(), evidence, sound: true, details };
        candidate.detail("annex", passage.sentence().annex.as_ref().map(|annex| self.reading.text.written(annex)));
        self.candidates.push_mut(candidate)
    }

    fn remark(&mut self, about: &str, kind: RemarkKind, span: Span, detail: Option<String>) {
        self.remarks.push(Remark { about: about.to_owned(), kind, span, detail });
    }

    /// Notes a blank, a 无 or a redaction that stands where the value of `name` would.
    fn note_gap(&mut self, passage: Passage, name: &'static str, pattern: &'static str) {
        if let Some(gap) = passage.all(pattern).find(|gap| passage.weigh(name, gap) + standing(passage) > 0.0) {
            let kind = match passage.label("gap", &gap) {
                Some("redacted") => RemarkKind::Redacted,
                Some("excluded") => RemarkKind::Excluded,
                _ => RemarkKind::Blank,
            };
            self.remark(name, kind, passage.span(), None);
        }
    }

    /// The candidate that will be reported first.
    pub fn best(&self, name: &str) -> Option<&Candidate> {
        let named = self.candidates.iter().filter(|candidate| candidate.name == name && candidate.evidence > 0.0);
        named.min_by(|a, b| rank::order(a, b))
    }
}

/// How much a value counts for less because of the part of the document that it is in.
fn standing(passage: Passage) -> f32 {
    match passage.part() {
        Part::Annex if passage.language() == Language::Zh => -1.5,
        Part::Annex => -0.8,
        Part::Preface => -1.0,
        _ => 0.0,
    }
}
