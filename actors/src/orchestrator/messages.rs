//! What the orchestrator is told.

use std::collections::HashSet;
use std::sync::Arc;

use skillmesh_sdk::Outcome;
use tokio::sync::oneshot;

use super::job::Start;
use super::node_table::{Member, NodeId};
use super::scheduler::Key;
use super::status::RuntimeStatus;
use crate::attempt::{Offer, Report};
use crate::journal::Claim;

pub enum OrchestratorMessage {
    Start(Box<Start>),
    /// These jobs were cancelled, or have passed to another coordinator.
    Revoke(HashSet<Claim>),
    Reported(Key, Report),
    /// The attempt's outcome was found without running it, or with `None`, it has to run after all.
    Settled(Key, Option<Outcome>),
    Waited(Key),
    NodeOffered(NodeId, Arc<Member>, Offer),
    NodeLeft(NodeId),
    NodeExpected(String, Offer),
    /// Answers whether a node of that name was away.
    Forget(String, oneshot::Sender<bool>),
    /// Answers whether a node of that name is connected.
    SetDraining(String, bool, oneshot::Sender<bool>),
    Status(oneshot::Sender<RuntimeStatus>),
    Tick,
}

impl ractor::Message for OrchestratorMessage {}
