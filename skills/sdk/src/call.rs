//! What a skill may touch during one attempt.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::{Blob, ErrorCode, Failure};

/// One attempt's surroundings: the caller's context and a scratch folder.
///
/// The worker puts every blob of the input in that folder, under its id, and takes the new ones from
/// it afterwards, so a skill never opens the store.
pub struct Call {
    context: Value,
    scratch: PathBuf,
    written: usize,
    pub(crate) side_effects: Vec<String>,
    pub(crate) hint: Option<String>,
}

impl Call {
    pub fn new(scratch: impl Into<PathBuf>, context: Value) -> Self {
        Self { context, scratch: scratch.into(), written: 0, side_effects: Vec::new(), hint: None }
    }

    /// What the caller sent beside the input, such as `passwords`. Never put it in an output or an error.
    pub fn context(&self) -> &Value {
        &self.context
    }

    /// A folder for temporary files. It is emptied after the attempt.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Where the blob's bytes are. The file must not be changed.
    pub fn path(&self, blob: &Blob) -> Result<PathBuf, Failure> {
        let plain = blob.id().bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if !plain || blob.id().is_empty() {
            let message = "A blob handle is malformed. Use the handle that the upload or the earlier step returned.";
            return Err(Failure::permanent(ErrorCode::InvalidInput, message));
        }
        Ok(self.scratch.join(blob.id()))
    }

    pub fn read(&self, blob: &Blob) -> Result<Vec<u8>, Failure> {
        fs::read(self.path(blob)?).map_err(|error| {
            Failure::permanent(ErrorCode::FileNotFound, format!("A blob cannot be read ({error}). Upload it again."))
        })
    }

    /// A new handle, and the path at which the skill is to write its bytes.
    pub fn create(&mut self) -> (Blob, PathBuf) {
        self.written += 1;
        let name = format!("new-{}", self.written);
        let path = self.scratch.join(&name);
        (Blob::unstored(name), path)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<Blob, Failure> {
        let (blob, path) = self.create();
        fs::write(path, bytes).map_err(Failure::storage)?;
        Ok(blob)
    }

    /// Records a change that the skill made outside its output.
    pub fn side_effect(&mut self, description: impl Into<String>) {
        self.side_effects.push(description.into());
    }

    /// Suggests what the next step should do.
    pub fn hint(&mut self, hint: impl Into<String>) {
        self.hint = Some(hint.into());
    }
}
