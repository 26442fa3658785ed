//! Handles to bytes that are too large to travel inside a message.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

const KEY: &str = "$blob";

/// Written in JSON as `{"$blob": "<id>"}`.
///
/// The id is the SHA-256 of the bytes. Only in a skill's own answer may it instead name a file that the
/// skill has just written; the worker stores that file and puts its hash in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blob {
    #[serde(rename = "$blob")]
    id: String,
}

impl Blob {
    /// The handle that these bytes have once they are stored.
    pub fn of(bytes: &[u8]) -> Self {
        Self::from_hasher(Sha256::new_with_prefix(bytes))
    }

    pub fn from_hasher(hasher: Sha256) -> Self {
        Self { id: hex::encode(hasher.finalize()) }
    }

    /// Accepts a SHA-256 in lower-case hex, and nothing else.
    pub fn parse(id: &str) -> Option<Self> {
        is_hash(id).then(|| Self { id: id.to_owned() })
    }

    pub(crate) fn unstored(name: String) -> Self {
        Self { id: name }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn is_stored(&self) -> bool {
        is_hash(&self.id)
    }

    /// The stored blobs that `value` refers to, each once.
    pub fn all_in(value: &Value) -> Vec<Self> {
        let mut found = Vec::new();
        collect(value, &mut found);
        found.sort();
        found.dedup();
        found
    }

    /// Calls `visit` with the id of every handle in `value`, stored or not.
    pub fn visit_ids(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
        match value {
            Value::Object(map) if map.len() == 1 && map.contains_key(KEY) => {
                if let Some(Value::String(id)) = map.get_mut(KEY) {
                    visit(id);
                }
            }
            Value::Object(map) => map.values_mut().for_each(|inner| Self::visit_ids(inner, visit)),
            Value::Array(items) => items.iter_mut().for_each(|inner| Self::visit_ids(inner, visit)),
            _ => {}
        }
    }
}

fn is_hash(id: &str) -> bool {
    id.len() == 64 && id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn collect(value: &Value, found: &mut Vec<Blob>) {
    match value {
        Value::Object(map) if map.len() == 1 && map.contains_key(KEY) => {
            found.extend(map[KEY].as_str().and_then(Blob::parse));
        }
        Value::Object(map) => map.values().for_each(|inner| collect(inner, found)),
        Value::Array(items) => items.iter().for_each(|inner| collect(inner, found)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn finds_each_stored_handle_once_and_nothing_else() {
        let blob = Blob::of(b"abc");
        assert_eq!(blob.id(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        let value = json!({"a": blob, "b": [{"c": blob}], "path": {"$blob": "../../etc/passwd"}});
        assert_eq!(Blob::all_in(&value), [blob]);
    }
}
