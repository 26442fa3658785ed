//! The model files that the default engine needs.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

pub struct ModelFile {
    pub name: &'static str,
    /// The folder that holds it on its makers' hub.
    pub hub_folder: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

pub const DETECTOR: ModelFile = ModelFile {
    name: "PP-OCRv6_det_small.onnx",
    hub_folder: "det",
    bytes: 9_929_594,
    sha256: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
};

pub const RECOGNISER: ModelFile = ModelFile {
    name: "PP-OCRv6_rec_small.onnx",
    hub_folder: "rec",
    bytes: 21_234_383,
    sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
};

pub const MODEL_FILES: [ModelFile; 2] = [DETECTOR, RECOGNISER];

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    #[error("The OCR model {} is missing", .0.display())]
    Missing(PathBuf),
    #[error("The OCR model {} cannot be used ({})", .0.display(), .1)]
    Unusable(PathBuf, String),
}

impl ModelFile {
    pub fn matches(&self, bytes: &[u8]) -> bool {
        hex::encode(Sha256::digest(bytes)) == self.sha256
    }

    /// Its bytes, if they are the right ones.
    pub fn read(&self, folder: &Path) -> Result<Vec<u8>, ModelError> {
        let path = folder.join(self.name);
        match fs::read(&path) {
            Ok(bytes) if self.matches(&bytes) => Ok(bytes),
            Ok(_) => Err(ModelError::Unusable(path, "it is damaged: its SHA-256 is wrong".to_owned())),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(ModelError::Missing(path)),
            Err(error) => Err(ModelError::Unusable(path, error.to_string())),
        }
    }
}
