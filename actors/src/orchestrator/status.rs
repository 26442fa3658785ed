//! What the orchestrator tells an operator.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::attempt::Offer;
use crate::journal::AttemptRecord;

#[derive(Debug, Serialize, Deserialize)]
pub struct RuntimeStatus {
    pub nodes: Vec<NodeStatus>,
    pub waiting: Vec<Waiting>,
    pub running: Vec<RunningAttempt>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct NodeStatus {
    pub name: String,
    pub connected: bool,
    /// The slots that this coordinator's attempts take.
    pub busy_slots: usize,
    pub certificate_expires: Option<Timestamp>,
    /// Its last one, if it is away.
    pub offer: Offer,
}

/// The steps that wait for one skill, and why.
#[derive(Debug, Serialize, Deserialize)]
pub struct Waiting {
    pub skill: String,
    pub steps: usize,
    /// False if they wait only for their turn.
    pub blocked: bool,
    pub reason: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RunningAttempt {
    pub job: String,
    pub attempt: AttemptRecord,
}
