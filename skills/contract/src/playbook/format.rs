//! A playbook as a lawyer writes it. `docs/playbooks.md` explains each key.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::fields::profile::Stage;
use crate::reading::Language;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Source {
    pub name: String,
    pub description: String,
    /// A built-in name, or a path from this file's folder.
    pub extends: Option<String>,
    /// The languages that it covers. Both, if none is named.
    pub languages: Vec<Language>,
    /// The language of findings. The contract's own, if none is named.
    pub findings_in: Option<Language>,
    pub we_are: Option<Side>,
    /// Files that `playbook train` wrote, or the built-in model's name. `load` puts each file's bytes in its place.
    pub models: Vec<String>,
    pub clauses: BTreeMap<String, ClauseType>,
    pub rules: BTreeMap<String, Rule>,
}

/// Our side: the party with one of these names, or failing that the one with this role or label.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Side {
    pub role: Option<String>,
    pub names: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ClauseType {
    pub title: Option<Wording>,
    /// The languages in which it can be found. The playbook's, if none is named.
    pub languages: Vec<Language>,
    /// A section with such a heading is this clause, if its body has one of the `topic` words.
    pub headings: Vec<String>,
    pub topic: Vec<String>,
    /// A sentence with such wording is this clause under any heading.
    pub wording: Vec<String>,
    /// A sentence with such wording never is.
    pub unless: Vec<String>,
    /// Sentences like these are this clause.
    pub examples: Vec<String>,
    /// How alike they must be, from 0 to 1.
    pub similarity: Option<f32>,
    /// A sentence that states one of these fields is this clause.
    pub holds: Vec<String>,
    /// The clause is this field's own words.
    pub field: Option<String>,
    pub off: bool,
}

/// Text for the reader, in one language or in both.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "write plain text, or `{ en: …, zh: … }`")]
pub enum Wording {
    Plain(String),
    Both { en: Option<String>, zh: Option<String> },
}

impl Wording {
    pub fn text(&self, language: Language) -> &str {
        match self {
            Self::Plain(text) => text,
            Self::Both { en, zh } => {
                let (wanted, other) = if language == Language::Zh { (zh, en) } else { (en, zh) };
                wanted.as_deref().or(other.as_deref()).unwrap_or_default()
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Low,
    #[default]
    Medium,
    High,
}

/// A rule makes one test. With none, it changes the rule of the same name in the playbook that this one extends.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Rule {
    pub require_clause: Option<String>,
    pub forbid_clause: Option<String>,
    pub require_field: Option<String>,
    pub require_wording: Vec<String>,
    pub forbid_wording: Vec<String>,
    /// The field that the four limits below apply to.
    pub field: Option<String>,
    pub at_most: Option<Limit>,
    pub at_least: Option<Limit>,
    pub one_of: Vec<String>,
    pub none_of: Vec<String>,
    pub check: Option<Check>,
    /// The clause type that wording is looked for in, or that a field belongs to.
    pub in_clause: Option<String>,
    pub when: Option<Condition>,
    pub severity: Option<Severity>,
    pub message: Option<Wording>,
    pub advice: Option<Wording>,
    pub off: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "write a number, or a value such as `0.05%/day`, `CNY 500000` or `2 years`")]
pub enum Limit {
    Number(f64),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    WordsAndFigures,
    InstalmentsAddUp,
    ArbitrationAndCourt,
    OneSidedPenalties,
    AutomaticRenewal,
    PendingChanges,
    OpenChoices,
}

/// Each list that is not empty must have an entry that holds; of a `not_` list, none may.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Condition {
    pub kind: Vec<String>,
    pub not_kind: Vec<String>,
    pub stage: Vec<Stage>,
    pub not_stage: Vec<Stage>,
    pub language: Vec<Language>,
    pub has_clause: Vec<String>,
    pub has_field: Vec<String>,
    /// `payer`, `payee`, a role such as `buyer`, or a label such as 甲方.
    pub we_are: Vec<String>,
}

impl Rule {
    /// The keys of the tests that it makes.
    pub fn tests(&self) -> Vec<&'static str> {
        let keys = [
            ("require_clause", self.require_clause.is_some()),
            ("forbid_clause", self.forbid_clause.is_some()),
            ("require_field", self.require_field.is_some()),
            ("require_wording", !self.require_wording.is_empty()),
            ("forbid_wording", !self.forbid_wording.is_empty()),
            ("field", self.field.is_some()),
            ("check", self.check.is_some()),
        ];
        keys.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| key).collect()
    }
}

impl Source {
    /// This playbook laid over the one that it extends.
    pub fn over(self, mut base: Self) -> Self {
        for (name, added) in self.clauses {
            let known = base.clauses.entry(name).or_default();
            known.headings.extend(added.headings);
            known.topic.extend(added.topic);
            known.wording.extend(added.wording);
            known.unless.extend(added.unless);
            known.examples.extend(added.examples);
            known.holds.extend(added.holds);
            known.title = added.title.or(known.title.take());
            known.field = added.field.or(known.field.take());
            (known.similarity, known.off) = (added.similarity.or(known.similarity), added.off);
            if !added.languages.is_empty() {
                known.languages = added.languages;
            }
        }
        for (name, rule) in self.rules {
            let rule = match base.rules.remove(&name).filter(|_| rule.tests().is_empty()) {
                Some(known) => Rule {
                    at_most: rule.at_most.or(known.at_most),
                    at_least: rule.at_least.or(known.at_least),
                    one_of: if rule.one_of.is_empty() { known.one_of } else { rule.one_of },
                    none_of: if rule.none_of.is_empty() { known.none_of } else { rule.none_of },
                    in_clause: rule.in_clause.or(known.in_clause),
                    when: rule.when.or(known.when),
                    severity: rule.severity.or(known.severity),
                    message: rule.message.or(known.message),
                    advice: rule.advice.or(known.advice),
                    off: rule.off,
                    ..known
                },
                None => rule,
            };
            base.rules.insert(name, rule);
        }
        base.models.extend(self.models);
        Self {
            extends: None,
            languages: if self.languages.is_empty() { base.languages } else { self.languages },
            findings_in: self.findings_in.or(base.findings_in),
            we_are: self.we_are.or(base.we_are),
            models: base.models,
            clauses: base.clauses,
            rules: base.rules,
            ..self
        }
    }
}
