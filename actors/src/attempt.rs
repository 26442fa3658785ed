//! What passes between the orchestrator and a node that runs skills, near or far.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::future::BoxFuture;
use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillmesh_sdk::{Blob, ErrorCode, Failure, Outcome, SkillError};

use crate::blobs::Pin;

/// One try at one step.
pub struct Attempt {
    pub skill: String,
    pub input: Arc<Value>,
    pub context: Arc<Value>,
    /// The blobs that `input` refers to.
    pub blobs: Vec<Blob>,
}

pub enum Report {
    /// The pins keep the output's blobs in this node's cache.
    Answered(Outcome, Vec<Pin>),
    /// The node could not do it, through no fault of the input. It costs no attempt.
    HandedBack(SkillError),
}

impl Report {
    pub fn handed_back(reason: impl Into<String>) -> Self {
        Self::HandedBack(SkillError::new(ErrorCode::SkillUnavailable, reason))
    }
}

impl From<Failure> for Report {
    fn from(failure: Failure) -> Self {
        match failure.error.code {
            ErrorCode::StorageUnavailable => Self::HandedBack(failure.error),
            _ => Self::Answered(failure.into(), Vec::new()),
        }
    }
}

/// A node as the orchestrator uses it.
pub trait Executor: Send + Sync {
    /// Dropping the future stops the work.
    fn run(self: Arc<Self>, attempt: Attempt) -> BoxFuture<'static, Report>;

    fn set_draining(&self, draining: bool);
}

/// What a node can do just now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// How many child processes it runs at once, over all its pools.
    pub slots: usize,
    pub serving: Serving,
    pub skills: BTreeMap<String, SkillOffer>,
    pub free_disk_mb: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Serving {
    #[default]
    Serving,
    /// It takes no new work, and is finishing what it has.
    Draining,
    Drained,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SkillOffer {
    pub version: Version,
    pub pool_size: usize,
    pub takes_slot: bool,
    pub availability: Availability,
    pub restarts: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Availability {
    Warming,
    Ready,
    Unavailable(SkillError),
}
