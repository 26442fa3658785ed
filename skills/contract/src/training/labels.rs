//! What a person says is in a contract. `docs/playbooks.md` defines the file.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use skillmesh_sdk::{ErrorCode, Failure};

use crate::reading::fold;

type Quotes = BTreeMap<String, Vec<String>>;

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Labels {
    /// From the folder of the labels file.
    pub file: String,
    /// Every passage of each type that is named. An empty list says that there is none.
    #[serde(default)]
    pub clauses: Quotes,
    /// Corrections: passages that the review should have reported, and those that it should not.
    #[serde(default)]
    pub missed: Quotes,
    #[serde(default)]
    pub wrong: Quotes,
    /// Every right value of each field that is named.
    #[serde(default)]
    pub fields: BTreeMap<String, Vec<Value>>,
}

impl Labels {
    /// One for each line of JSON.
    pub fn parse(name: &str, text: &str) -> Result<Vec<Self>, Failure> {
        let lines = text.trim_start_matches('\u{feff}').lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let parse = |(line, number): (&str, usize)| {
            let labels =
                serde_json::from_str::<Self>(line).map_err(|error| format!("is wrong near column {}", error.column()));
            let says_something = |labels: &Self| {
                labels.clauses.len() + labels.missed.len() + labels.wrong.len() + labels.fields.len() > 0
            };
            let labels =
                labels.and_then(|labels| says_something(&labels).then_some(labels).ok_or("labels nothing".to_owned()));
            labels.map_err(|problem| {
                let shape = r#"{"file": "a.pdf", "clauses": {"payment": ["a quote"]}}"#;
                let remedy =
                    format!("Write one object a line, like {shape}, with `clauses`, `missed`, `wrong` or `fields`.");
                Failure::permanent(ErrorCode::InvalidInput, format!("Line {number} of {name} {problem}. {remedy}"))
            })
        };
        lines.map(parse).collect()
    }
}

/// Whether `value` is one of the right `answers`. Places may be named at greater length.
pub fn is_right(field: &str, value: &Value, answers: &[Value]) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    answers.iter().any(|answer| match field {
        "governing_law" => fold::letters(&text(value)).starts_with(&fold::letters(&text(answer))),
        "dispute_forum" => fold::letters(&text(value)).contains(&fold::letters(&text(answer))),
        _ => fold::phrase(&text(value)) == fold::phrase(&text(answer)),
    })
}
