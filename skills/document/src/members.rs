//! The files inside a ZIP or a mail.

use serde::{Deserialize, Serialize};
use skillmesh_sdk::{Blob, ErrorCode, Failure, SkillError};

const DEFAULT_MEMBER_BYTES: u64 = 100 << 20;
const MOST_MEMBERS: usize = 10_000;

#[derive(Deserialize)]
pub struct Container {
    pub file: Blob,
    max_member_bytes: Option<u64>,
}

/// The name is as the container gives it, so it is not safe to use as a path.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Member {
    Unpacked { name: String, file: Blob },
    Failed { name: String, error: SkillError },
}

impl Member {
    /// Trouble with one member is that member's alone, but trouble with the disk fails the attempt.
    pub fn new(name: String, unpacked: Result<Blob, Failure>) -> Result<Self, Failure> {
        match unpacked {
            Ok(file) => Ok(Self::Unpacked { name, file }),
            Err(failure) if failure.temporary => Err(failure),
            Err(failure) => Ok(Self::Failed { name, error: failure.error }),
        }
    }
}

impl Container {
    pub fn check_size(&self, bytes: u64) -> Result<(), Failure> {
        let limit = self.max_member_bytes.unwrap_or(DEFAULT_MEMBER_BYTES);
        if bytes <= limit {
            return Ok(());
        }
        let message = format!(
            "Unpacked, the file has {bytes} bytes, and the limit is {limit}. Raise the limit on file size, or split the file."
        );
        Err(Failure::permanent(ErrorCode::FileTooLarge, message))
    }
}

pub fn check_count(count: usize) -> Result<(), Failure> {
    if count <= MOST_MEMBERS {
        return Ok(());
    }
    let message = format!("It holds {count} files, and the limit is {MOST_MEMBERS}. Unpack it, and review the folder.");
    Err(Failure::permanent(ErrorCode::ResourceLimit, message))
}
