//! `gap-check`: holds what was found against a playbook's rules, and says whether a person must look.

pub mod messages;
mod rules;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillmesh_sdk::{Blob, Call, Failure, Skill};

use crate::clause_extract::Extracted;
use crate::clause_locate::{Place, State};
use crate::fields::profile::{AMENDMENT, NOT_A_CONTRACT};
use crate::fields::rank::Field;
use crate::playbook::format::{Condition, Severity};
use crate::playbook::{Choice, Playbook};
use crate::reading::{Language, OF_ANNEX, Quote, Reading, Span, fold};
use messages::say;

/// A finding quotes no more bytes than this. The clause itself has the rest.
const LONGEST_QUOTE: usize = 1500;

pub struct GapCheck;

#[derive(Deserialize)]
pub struct Input {
    document: Blob,
    playbook: Option<Choice>,
    places: Vec<Place>,
    extracted: Extracted,
}

#[derive(Debug, Serialize)]
pub struct Verdict {
    /// `ok` or `review_required`.
    pub status: &'static str,
    pub review_reasons: Vec<&'static str>,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Missing,
    Blank,
    Excluded,
    Risk,
    Undetermined,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub rule: String,
    pub kind: Kind,
    pub severity: Severity,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clause_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(flatten)]
    pub quote: Option<Quote>,
    /// Of something missing, the passage that came closest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<Quote>,
}

impl Skill for GapCheck {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Input;
    type Output = Verdict;

    fn run(input: Input, call: &mut Call) -> Result<Verdict, Failure> {
        let playbook = Playbook::chosen(input.playbook.as_ref(), call)?;
        Ok(check(&*Reading::of_blob(&input.document, call)?, &playbook, &input.places, &input.extracted))
    }
}

pub fn check(reading: &Reading, playbook: &Playbook, places: &[Place], extracted: &Extracted) -> Verdict {
    let language = playbook.source.findings_in.unwrap_or(reading.language);
    let case = Case { reading, playbook, places, extracted, language };
    let mut findings = case.findings();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let unconfirmed = || {
        extracted
            .fields
            .iter()
            .filter(|field| !field.confirmed && !field.name.starts_with(OF_ANNEX))
            .map(|field| field.name.as_str())
    };
    let reasons = [
        ("high_severity_finding", findings.iter().any(|finding| finding.severity == Severity::High)),
        ("unconfirmed_fields", unconfirmed().count() >= 2),
        ("unconfirmed_amount", unconfirmed().any(|name| name == "contract_amount")),
        ("unconfirmed_account", unconfirmed().any(|name| name == "bank_account")),
        ("unread_pages", case.doubt(None) == Some("unread")),
        ("undetermined", findings.iter().any(|finding| finding.kind == Kind::Undetermined)),
    ];
    let review_reasons: Vec<_> = reasons.into_iter().filter(|(_, holds)| *holds).map(|(reason, _)| reason).collect();
    Verdict { status: if review_reasons.is_empty() { "ok" } else { "review_required" }, review_reasons, findings }
}

/// All that is known of one contract.
struct Case<'a> {
    reading: &'a Reading,
    playbook: &'a Playbook,
    places: &'a [Place],
    extracted: &'a Extracted,
    /// Of the findings.
    language: Language,
}

impl Case<'_> {
    fn findings(&self) -> Vec<Finding> {
        let (profile, source) = (&self.extracted.profile, &self.playbook.source);
        let note = |rule: &str, kind, severity, key: &str, value: &str| {
            let message = say(key, self.language, &[value]);
            Finding {
                rule: rule.to_owned(),
                kind,
                severity,
                message,
                advice: None,
                clause_type: None,
                field: None,
                quote: None,
                nearest: None,
            }
        };
        if profile.kind == NOT_A_CONTRACT && self.doubt(None) != Some("unread") {
            let quote = self.reading.passages().next().map(|first| self.quote(&first.span()));
            return vec![Finding { quote, ..note(NOT_A_CONTRACT, Kind::Risk, Severity::High, NOT_A_CONTRACT, "") }];
        }
        let mut findings = Vec::new();
        if self.doubt(None) == Some("uncovered") {
            findings.push(note("language", Kind::Undetermined, Severity::High, "uncovered_document", ""));
        }
        if profile.kind == AMENDMENT {
            let base = profile.base.as_ref();
            let title =
                base.and_then(|base| base.title.clone()).unwrap_or_else(|| say("another_contract", self.language, &[]));
            findings.push(Finding {
                quote: base.map(|base| base.quote.clone()),
                ..note(AMENDMENT, Kind::Risk, Severity::Low, AMENDMENT, &title)
            });
        }
        let is_sided = source.rules.values().any(|rule| rule.when.as_ref().is_some_and(|when| !when.we_are.is_empty()));
        if is_sided && self.our_party().is_none() && source.we_are.as_ref().is_none_or(|side| side.role.is_none()) {
            findings.push(note("we_are", Kind::Undetermined, Severity::Medium, "unknown_side", ""));
        }
        for (name, rule) in
            source.rules.iter().filter(|(_, rule)| rule.when.as_ref().is_none_or(|when| self.meets(when)))
        {
            findings.extend(rules::Trial { case: self, name, rule }.findings());
        }
        // A type that cannot be looked for in this language is not simply absent, even if no rule asks for it.
        for name in source.clauses.keys().filter(|name| self.doubt(None).is_none() && self.doubt(Some(name)).is_some())
        {
            if self.clauses(name).next().is_none()
                && !findings.iter().any(|finding| finding.clause_type.as_ref() == Some(name))
            {
                let finding = note(name, Kind::Undetermined, Severity::Low, "uncovered", &self.clause_title(name));
                findings.push(Finding { clause_type: Some(name.clone()), ..finding });
            }
        }
        findings
    }

    /// The key of the message that says why absence cannot be shown, if it cannot.
    fn doubt(&self, clause: Option<&str>) -> Option<&'static str> {
        if !self.reading.text.document.unread_pages().is_empty() {
            return Some("unread");
        }
        (!self.playbook.covers(self.reading.language, clause)).then_some("uncovered")
    }

    fn meets(&self, when: &Condition) -> bool {
        fn any<T>(list: &[T], holds: impl Fn(&T) -> bool) -> bool {
            list.is_empty() || list.iter().any(holds)
        }
        let profile = &self.extracted.profile;
        // What was not read may hold the clause or field that a rule depends on.
        let is_partial = self.doubt(None).is_some();
        any(&when.kind, |kind| *kind == profile.kind)
            && !when.not_kind.contains(&profile.kind)
            && any(&when.stage, |stage| Some(*stage) == profile.stage)
            && !profile.stage.is_some_and(|stage| when.not_stage.contains(&stage))
            && any(&when.language, |language| *language == self.reading.language)
            && any(&when.has_clause, |clause| is_partial || self.clauses(clause).next().is_some())
            && any(&when.has_field, |field| is_partial || self.fields(field).next().is_some())
            && any(&when.we_are, |side| self.we_are(side))
    }

    fn we_are(&self, side: &str) -> bool {
        let declared = self.playbook.source.we_are.as_ref().and_then(|side| side.role.as_deref());
        self.our_party().map_or(declared == Some(side), |party| plays(party, side))
    }

    fn our_party(&self) -> Option<&Field> {
        let side = self.playbook.source.we_are.as_ref()?;
        let is_named = |party: &&Field| {
            let name = fold::letters(party.value.as_str().unwrap_or_default());
            side.names.iter().map(|ours| fold::letters(ours)).any(|ours| !ours.is_empty() && name.contains(&ours))
        };
        self.fields("party")
            .find(is_named)
            .or_else(|| self.fields("party").find(|party| side.role.as_ref().is_some_and(|role| plays(party, role))))
    }

    fn fields(&self, name: &str) -> impl Iterator<Item = &Field> {
        self.extracted.fields.iter().filter(move |field| field.name == name)
    }

    fn clauses(&self, kind: &str) -> impl Iterator<Item = &Span> {
        self.places.iter().filter(move |place| place.kind == kind && place.is_clause()).map(|place| &place.span)
    }

    fn place(&self, kind: &str, state: State) -> Option<&Span> {
        self.places.iter().find(|place| place.kind == kind && place.state == state).map(|place| &place.span)
    }

    fn clause_title(&self, kind: &str) -> String {
        let title = self.playbook.source.clauses.get(kind).and_then(|clause| clause.title.as_ref());
        title.map_or_else(|| kind.replace('_', " "), |title| title.text(self.language).to_owned())
    }

    /// Spans come from the caller, so they are cut to fit the text.
    fn quote(&self, span: &Span) -> Quote {
        let fit = |offset: usize| self.reading.lower.floor_char_boundary(offset);
        self.reading.quote(&(fit(span.start)..fit(span.end.min(span.start.saturating_add(LONGEST_QUOTE)))))
    }
}

/// Whether `side` is the party's role, its side of the payment, or one of its labels.
fn plays(party: &Field, side: &str) -> bool {
    let labels = party.details.get("labels").and_then(Value::as_array).into_iter().flatten();
    let mut names =
        labels.chain(["role", "side"].iter().filter_map(|key| party.details.get(*key))).filter_map(Value::as_str);
    names.any(|name| fold::letters(name) == fold::letters(side))
}
