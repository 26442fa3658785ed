//! The one way in which an attempt, a step or a job ends.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Every code has an entry in `docs/errors.md`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorCode {
    Cancelled,
    CircularCall,
    DocumentCorrupt,
    FileNotFound,
    FileTooLarge,
    FileUnreadable,
    InvalidInput,
    InvalidOutput,
    NotADocument,
    NotFound,
    OcrTimeout,
    OcrUnavailable,
    PdfEncrypted,
    ResourceLimit,
    ServerUnreachable,
    SkillUnavailable,
    StorageUnavailable,
    Timeout,
    Unauthorized,
    UnsupportedFormat,
    WorkerCrashed,
    /// A code of one skill's own, or of a newer version.
    #[serde(untagged)]
    Other(String),
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Other(code) => formatter.write_str(code),
            known => known.serialize(formatter),
        }
    }
}

/// The message names the cause and the remedy, and holds no text of the document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{code}: {message}")]
pub struct SkillError {
    pub code: ErrorCode,
    pub message: String,
}

impl SkillError {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

/// An error, and whether another attempt could end differently.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{error}")]
pub struct Failure {
    pub temporary: bool,
    pub error: SkillError,
}

impl Failure {
    pub fn permanent(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { temporary: false, error: SkillError::new(code, message) }
    }

    pub fn temporary(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { temporary: true, error: SkillError::new(code, message) }
    }

    /// The input or output of the skill or workflow `id` does not fit its schema.
    pub fn mismatch(code: ErrorCode, id: &str, problem: &str) -> Self {
        let message = match code {
            ErrorCode::InvalidInput => {
                format!("The input of `{id}` is wrong: {problem}. See `skillmesh skill show {id}`.")
            }
            _ => format!("The output of `{id}` breaks its own schema: {problem}. Report this to its author."),
        };
        Self::permanent(code, message)
    }

    /// The machine's disk or database let us down. That is never held against the input.
    pub fn storage(cause: impl fmt::Display) -> Self {
        let message =
            format!("Storage is not usable ({cause}). Free some disk space, or restore the database or bucket.");
        Self::temporary(ErrorCode::StorageUnavailable, message)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Success,
    TemporaryFailure,
    PermanentFailure,
}

/// The hint of a success that lacks a part which another run could supply, as with another password.
/// Its job counts as degraded, and so is run again rather than reused.
pub const PARTIAL: &str = "partial";

/// `D` is JSON, parsed or still as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome<D = Value> {
    pub status: Status,
    pub data: Option<D>,
    pub error: Option<SkillError>,
    #[serde(default)]
    pub side_effects: Vec<String>,
    pub hint: Option<String>,
}

impl<D> Outcome<D> {
    pub fn success(data: D) -> Self {
        Self { status: Status::Success, data: Some(data), error: None, side_effects: Vec::new(), hint: None }
    }

    pub fn failure(&self) -> Option<Failure> {
        let unexplained =
            || SkillError::new(ErrorCode::InvalidOutput, "The skill failed without an error. Mend the skill.");
        (self.status != Status::Success).then(|| Failure {
            temporary: self.status == Status::TemporaryFailure,
            error: self.error.clone().unwrap_or_else(unexplained),
        })
    }
}

impl<D: Default> Outcome<D> {
    pub fn into_result(self) -> Result<D, Failure> {
        self.failure().map_or_else(|| Ok(self.data.unwrap_or_default()), Err)
    }
}

impl<D> From<Failure> for Outcome<D> {
    fn from(failure: Failure) -> Self {
        let status = if failure.temporary { Status::TemporaryFailure } else { Status::PermanentFailure };
        Self { status, data: None, error: Some(failure.error), side_effects: Vec::new(), hint: None }
    }
}

impl<D> From<Result<D, Failure>> for Outcome<D> {
    fn from(result: Result<D, Failure>) -> Self {
        result.map_or_else(Self::from, Self::success)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_and_unknown_codes_keep_their_spelling() {
        for (text, code) in [
            ("NOT_A_DOCUMENT", ErrorCode::NotADocument),
            ("PDF_ENCRYPTED", ErrorCode::PdfEncrypted),
            ("ERP_DOWN", ErrorCode::Other("ERP_DOWN".into())),
        ] {
            assert_eq!(code.to_string(), text);
            assert_eq!(serde_json::to_value(&code).unwrap(), text);
            assert_eq!(serde_json::from_value::<ErrorCode>(text.into()).unwrap(), code);
        }
    }
}
