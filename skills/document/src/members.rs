//! The files inside a ZIP or a mail.

use serde::{Deserialize, Serialize};
use skillmesh_sdk::{Blob, Call, ErrorCode, Failure, SkillError};

use crate::file_identify::{Format, identify};

const MOST_UNPACKED_BYTES: u64 = 4 << 30;
const DEFAULT_MEMBER_BYTES: u64 = 100 << 20;
const MOST_MEMBERS: usize = 10_000;

#[derive(Deserialize)]
pub struct Container {
    pub file: Blob,
    max_member_bytes: Option<u64>,
    max_unpacked_bytes: Option<u64>,
}

/// The name is as the container gives it, so it is not safe to use as a path.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Member {
    Unpacked {
        name: String,
        file: Blob,
        /// Set if it is a ZIP or a mail itself: what it may unpack to in its turn.
        #[serde(skip_serializing_if = "Option::is_none")]
        max_unpacked_bytes: Option<u64>,
    },
    Failed {
        name: String,
        error: SkillError,
    },
}

impl Member {
    /// Trouble with one member is that member's alone, but trouble with the disk fails the attempt.
    pub fn new(name: String, unpacked: Result<Blob, Failure>) -> Result<Self, Failure> {
        match unpacked {
            Ok(file) => Ok(Self::Unpacked { name, file, max_unpacked_bytes: None }),
            Err(failure) if failure.temporary => Err(failure),
            Err(failure) => Ok(Self::Failed { name, error: failure.error }),
        }
    }
}

impl Container {
    fn allowance(&self) -> u64 {
        self.max_unpacked_bytes.map_or(MOST_UNPACKED_BYTES, |given| given.min(MOST_UNPACKED_BYTES))
    }

    pub fn check_total(&self, bytes: u64) -> Result<(), Failure> {
        if bytes <= self.allowance() {
            return Ok(());
        }
        let limit = MOST_UNPACKED_BYTES >> 30;
        let message =
            format!("With any archives around it, this unpacks to over {limit} GB. Unpack it, and review the folder.");
        Err(Failure::permanent(ErrorCode::ResourceLimit, message))
    }

    /// Shares what is left of the allowance among the inner containers by their sizes, so that the limit holds
    /// over all levels although each is unpacked by a job of its own.
    pub fn share_allowance(&self, members: &mut [Member], call: &Call) -> Result<(), Failure> {
        let (mut left, mut inner) = (self.allowance(), Vec::new());
        for member in members {
            let Member::Unpacked { file, max_unpacked_bytes, .. } = member else { continue };
            let path = call.path(file)?;
            let size = path.metadata().map_err(Failure::storage)?.len();
            left = left.saturating_sub(size);
            if matches!(identify(&path, true), Ok(Format::Zip | Format::Mail)) {
                inner.push((max_unpacked_bytes, u128::from(size)));
            }
        }
        let total: u128 = inner.iter().map(|(_, size)| size).sum();
        for (allowance, size) in inner {
            *allowance = Some((u128::from(left) * size / total.max(1)) as u64);
        }
        Ok(())
    }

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
