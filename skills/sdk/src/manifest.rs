//! `skill.yaml`: what a skill is, takes, gives and may use.

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::{ErrorCode, Schema, yaml};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub id: String,
    /// Stored results are reused only for the same version, so it must rise whenever results change.
    pub version: Version,
    pub description: String,
    pub author: String,
    pub category: String,
    #[serde(default)]
    pub tags: Vec<String>,
    pub input: Schema,
    pub output: Schema,
    #[serde(default)]
    pub runtime: Limits,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Limits {
    /// The deadline of one attempt.
    pub timeout_ms: u64,
    /// The code that a missed deadline is reported with.
    pub timeout_code: ErrorCode,
    /// Further attempts after a temporary failure.
    pub retries: u32,
    /// The wait before the first retry. It doubles each time.
    pub backoff_ms: u64,
    /// Resident memory of the child process.
    pub memory_mb: u64,
    pub isolation: Isolation,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            timeout_ms: 60_000,
            timeout_code: ErrorCode::Timeout,
            retries: 2,
            backoff_ms: 100,
            memory_mb: 512,
            isolation: Isolation::Process,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Isolation {
    /// In a child process that can be killed. It takes one of the node's CPU slots.
    Process,
    /// On the worker itself, with no limits and no blobs. Only for built-in skills that cannot block.
    Inline,
}

impl Manifest {
    pub fn from_yaml(text: &str) -> Result<Self, String> {
        let manifest: Self = yaml::parse(text)?;
        check_id(&manifest.id)?;
        if manifest.runtime.timeout_ms == 0 || manifest.runtime.memory_mb == 0 {
            return Err("runtime.timeout_ms and runtime.memory_mb must be above 0".to_owned());
        }
        Ok(manifest)
    }
}

/// Ids are also folder names and tool names, so they follow the strictest of those rules.
pub fn check_id(id: &str) -> Result<(), String> {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
    if id.len() <= 64 && id.split('-').all(is_word) {
        return Ok(());
    }
    Err(format!("`{id}` is not a valid name: use 1 to 64 lower-case letters, digits and single hyphens"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINIMAL: &str =
        "id: add\nversion: 1.2.3\ndescription: d\nauthor: a\ncategory: c\ninput: {type: object}\noutput: true\n";

    #[test]
    fn limits_have_safe_defaults() {
        let limits = Manifest::from_yaml(MINIMAL).unwrap().runtime;
        assert_eq!((limits.memory_mb, limits.isolation), (512, Isolation::Process));
    }

    #[test]
    fn mistakes_are_named() {
        for (text, expected) in [
            (MINIMAL.replace("add", "Add"), "not a valid name"),
            (MINIMAL.replace("add", "a--b"), "not a valid name"),
            (MINIMAL.replace("1.2.3", "one"), "version"),
            (format!("{MINIMAL}runtime: {{retrys: 1}}"), "Did you mean `retries`?"),
            (format!("{MINIMAL}runtime: {{timeout_ms: 0}}"), "above 0"),
        ] {
            let error = Manifest::from_yaml(&text).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }
}
