//! A line of `reviews.jsonl`, as far as the reports show it.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use skillmesh_sdk::SkillError;

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub file: String,
    pub sha256: Option<String>,
    pub status: Status,
    pub error: Option<SkillError>,
    pub skip_reason: Option<String>,
    pub review_reasons: Vec<String>,
    pub language: Option<String>,
    pub pages: u64,
    pub unread_pages: Vec<u32>,
    pub degraded: Vec<SkillError>,
    /// The document's title, kind and stage.
    pub profile: Value,
    pub clauses: Vec<Clause>,
    pub fields: Vec<Field>,
    pub findings: Vec<Finding>,
    pub highlighted: Option<String>,
    pub copy_of: Option<String>,
    pub same_words: Option<bool>,
    pub amends: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    ReviewRequired,
    Failed,
    Skipped,
}

#[derive(Serialize, Deserialize)]
pub struct Clause {
    #[serde(rename = "type")]
    pub kind: String,
    pub heading: Option<String>,
    /// The annex that it stands in, if it is not the main contract's.
    pub annex: Option<String>,
    pub text: String,
    pub confidence: f64,
    #[serde(rename(deserialize = "regions"), deserialize_with = "pages")]
    pub pages: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    #[serde(deserialize_with = "as_text")]
    pub value: String,
    pub confidence: f64,
    pub confirmed: bool,
    pub quote: String,
    #[serde(rename(deserialize = "regions"), deserialize_with = "pages")]
    pub pages: Vec<u32>,
    /// Its further keys in a line, such as "role: buyer; label: 甲方".
    #[serde(flatten, deserialize_with = "details", serialize_with = "as_details")]
    pub details: String,
}

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub rule: String,
    pub kind: String,
    pub severity: Severity,
    pub message: String,
    pub advice: Option<String>,
    pub quote: Option<String>,
    #[serde(default, rename(deserialize = "regions"), deserialize_with = "pages")]
    pub pages: Vec<u32>,
    pub nearest: Option<Passage>,
}

#[derive(Serialize, Deserialize)]
pub struct Passage {
    pub quote: String,
    #[serde(rename(deserialize = "regions"), deserialize_with = "pages")]
    pub pages: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    High,
    Medium,
    Low,
}

/// The name that a status or a severity has in JSON.
pub fn name_of(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

fn pages<'de, D: Deserializer<'de>>(regions: D) -> Result<Vec<u32>, D::Error> {
    #[derive(Deserialize)]
    struct Region {
        page: Option<u32>,
    }
    let pages: BTreeSet<u32> =
        Vec::<Region>::deserialize(regions)?.into_iter().filter_map(|region| region.page).collect();
    Ok(pages.into_iter().collect())
}

fn as_text<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(value)? {
        Value::String(text) => text,
        other => other.to_string(),
    })
}

fn details<'de, D: Deserializer<'de>>(keys: D) -> Result<String, D::Error> {
    let keys = serde_json::Map::deserialize(keys)?;
    let details = keys.into_iter().filter_map(|(key, value)| match (key.replace('_', " "), value) {
        (key, Value::Bool(true)) => Some(key),
        (key, Value::String(text)) => Some(format!("{key}: {text}")),
        (key, Value::Number(number)) => Some(format!("{key}: {number}")),
        _ => None,
    });
    Ok(details.collect::<Vec<_>>().join("; "))
}

fn as_details<S: Serializer>(details: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("details", details)])
}

/// Sorted page numbers as "1-3, 7".
pub fn page_ranges(pages: &[u32]) -> String {
    let ranges = pages.chunk_by(|page, next| page.saturating_add(1) == *next).map(|run| match run {
        [first, .., last] => format!("{first}\u{2013}{last}"),
        _ => run[0].to_string(),
    });
    ranges.collect::<Vec<_>>().join(", ")
}
