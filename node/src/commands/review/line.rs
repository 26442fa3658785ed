//! One line of `reviews.jsonl`. The bulk of a review passes through as text, without being parsed.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use skillmesh_actors::journal::JobRecord;
use skillmesh_sdk::{Blob, ErrorCode, Outcome, SkillError};

use crate::commands::inputs::{Input, Member};

/// The keys that every line has, in their order, with their values where there is no review.
const KEYS: [(&str, &str); 14] = [
    ("file", "null"),
    ("sha256", "null"),
    ("status", "null"),
    ("error", "null"),
    ("review_reasons", "[]"),
    ("language", "null"),
    ("pages", "0"),
    ("unread_pages", "[]"),
    ("degraded", "[]"),
    ("profile", "null"),
    ("clauses", "[]"),
    ("fields", "[]"),
    ("findings", "[]"),
    ("highlighted", "null"),
];

/// The result of `contract-review`.
pub struct Review<'j> {
    pub job: &'j str,
    pub members: Vec<Member>,
    pub highlighted: Option<Blob>,
    pub highlighted_extension: Option<String>,
    rest: BTreeMap<&'j str, &'j RawValue>,
}

impl<'j> Review<'j> {
    /// The inner error is the job's own. `None` is a job that was deleted.
    pub fn of(job: Option<&'j JobRecord>) -> serde_json::Result<Result<Self, SkillError>> {
        let Some((job, outcome)) = job.and_then(|job| Some((job.id.as_str(), job.outcome.as_ref()?))) else {
            return Ok(Err(SkillError::new(
                ErrorCode::Cancelled,
                "The job was deleted from the cluster. Run the command again.",
            )));
        };
        let outcome: Outcome<BTreeMap<&str, &RawValue>> = serde_json::from_str(outcome.get())?;
        let mut rest = match outcome.into_result() {
            Ok(data) => data,
            Err(failure) => return Ok(Err(failure.error)),
        };
        let (members, highlighted) = (take(&mut rest, "members")?, take(&mut rest, "highlighted")?);
        let highlighted_extension =
            take::<Option<String>>(&mut rest, "highlighted_extension")?.filter(|text| !text.contains('/'));
        Ok(Ok(Self { job, members, highlighted, highlighted_extension, rest }))
    }

    /// False for an archive, and for a mail with no text of its own.
    pub fn has_document(&self) -> bool {
        self.rest.get("status").is_some_and(|status| status.get() != "null")
    }
}

fn take<T: DeserializeOwned + Default>(keys: &mut BTreeMap<&str, &RawValue>, key: &str) -> serde_json::Result<T> {
    keys.remove(key).map_or_else(|| Ok(T::default()), |value| serde_json::from_str(value.get()))
}

/// Its values are JSON text.
pub struct Line<'j>(BTreeMap<&'j str, Cow<'j, str>>);

impl<'j> Line<'j> {
    pub fn with_review(input: &Input, file: &Blob, review: &Review<'j>) -> Self {
        let mut line = Self(review.rest.iter().map(|(key, value)| (*key, value.get().into())).collect());
        line.set("file", &input.name);
        line.set("sha256", file.id());
        line
    }

    pub fn without_review(input: &Input, file: Option<&Blob>, error: SkillError) -> Self {
        let mut line = Self(BTreeMap::new());
        line.set("file", &input.name);
        line.set("sha256", file.map(Blob::id));
        if input.is_skipped_by(&error) {
            line.set("status", "skipped");
            line.set("skip_reason", error.message);
        } else {
            line.set("status", "failed");
            line.set("error", error);
        }
        line
    }

    pub fn set_highlighted(&mut self, path: &str) {
        self.set("highlighted", path);
    }

    /// A step of the command's own has failed, and the review stands all the same.
    pub fn degrade(&mut self, step: &str, error: SkillError) {
        self.set("status", "review_required");
        self.append("review_reasons", json!("degraded"));
        self.append("degraded", json!({"step": step, "code": error.code, "message": error.message}));
    }

    pub fn to_json(&self) -> String {
        let usual = KEYS.iter().map(|(key, absent)| (*key, self.0.get(key).map_or(*absent, |value| value)));
        let further = self
            .0
            .iter()
            .filter(|(key, _)| !KEYS.iter().any(|(usual, _)| usual == *key))
            .map(|(key, value)| (*key, &**value));
        let entries = Vec::from_iter(usual.chain(further).map(|(key, value)| format!("{}:{value}", json!(key))));
        format!("{{{}}}", entries.join(","))
    }

    fn set(&mut self, key: &'j str, value: impl Serialize) {
        self.0.insert(key, json!(value).to_string().into());
    }

    fn append(&mut self, key: &'j str, item: Value) {
        let mut items: Vec<Value> =
            self.0.get(key).and_then(|list| serde_json::from_str(list).ok()).unwrap_or_default();
        if !items.contains(&item) {
            items.push(item);
        }
        self.set(key, items);
    }
}
