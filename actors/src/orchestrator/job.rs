//! A job while the orchestrator holds it.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use serde_json::{Value, json};
use skillmesh_sdk::{Blob, Outcome};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::node_table::{Node, NodeId};
use super::storage::Storage;
use crate::blobs::Pin;
use crate::coordinator::Called;
use crate::journal::{AttemptRecord, Claim, Verdict};
use crate::metric;
use crate::workflow::{Machine, Plan, Run, Ticket};

pub struct Start {
    pub plan: Arc<Plan>,
    pub batch: Arc<str>,
    pub input: Value,
    pub context: Value,
    pub failures: HashMap<String, u32>,
    pub origin: Origin,
}

pub enum Origin {
    Journal {
        claim: Claim,
        team: String,
    },
    /// A call that skips the journal, as its caller is waiting and can ask again.
    Caller(oneshot::Sender<Called>),
}

pub struct Job {
    pub machine: Machine,
    pub batch: Arc<str>,
    pub context: Arc<Value>,
    /// The attempts that are waiting or running.
    pub open: HashMap<Ticket, Open>,
    /// What its steps have made, which later ones may need.
    pub pins: Vec<Pin>,
    /// Where its last step ran, and so where its blobs are.
    pub last_node: Option<NodeId>,
    skill: String,
    origin: Origin,
}

pub struct Open {
    pub run: Run,
    pub checkpoint: Option<String>,
    pub sent: Option<Sent>,
}

pub struct Sent {
    node: NodeId,
    record: AttemptRecord,
    at: Instant,
    _task: AbortOnDropHandle<()>,
}

impl Job {
    pub fn new(machine: Machine, skill: String, batch: Arc<str>, context: Value, origin: Origin) -> Self {
        Self {
            machine,
            batch,
            context: Arc::new(context),
            open: HashMap::new(),
            pins: Vec::new(),
            last_node: None,
            skill,
            origin,
        }
    }

    pub fn claim(&self) -> Option<&Claim> {
        match &self.origin {
            Origin::Journal { claim, .. } => Some(claim),
            Origin::Caller(_) => None,
        }
    }

    pub fn caller_has_gone(&self) -> bool {
        matches!(&self.origin, Origin::Caller(reply) if reply.is_closed())
    }

    /// By content, so that a job with another playbook finds the pages that an earlier one paid for.
    pub fn checkpoint_hash(&self, run: &Run) -> Option<String> {
        let Origin::Journal { team, .. } = &self.origin else { return None };
        let identity = || json!([team, run.skill.id, run.skill.version, run.input]).to_string();
        run.checkpoint.then(|| Blob::of(identity().as_bytes()).id().to_owned())
    }

    pub fn finish(self, outcome: Outcome, degraded: bool, storage: &Storage) {
        let result = if outcome.error.is_some() {
            "failed"
        } else if degraded {
            "degraded"
        } else {
            "succeeded"
        };
        metrics::counter!(metric::JOBS_FINISHED, "skill" => self.skill, "outcome" => result).increment(1);
        match self.origin {
            Origin::Caller(reply) => drop(reply.send(Called { outcome, pins: self.pins })),
            Origin::Journal { claim, .. } => {
                drop(tokio::spawn(storage.clone().end(claim, outcome, degraded, self.pins)))
            }
        }
    }
}

impl Open {
    pub fn mark_sent(&mut self, id: NodeId, node: &Node, task: JoinHandle<()>) {
        let skill = &self.run.skill;
        let version = node.offer.skills.get(&skill.id).map_or(&skill.version, |offer| &offer.version);
        let record = AttemptRecord {
            step: self.run.step.clone(),
            skill: format!("{}@{version}", skill.id),
            node: node.member.name.clone(),
            started: Timestamp::now(),
            millis: 0,
            verdict: Verdict::Running,
            error: None,
        };
        self.sent = Some(Sent { node: id, record, at: Instant::now(), _task: AbortOnDropHandle::new(task) });
    }

    /// The attempt as it stands now, if it has been sent.
    pub fn record(&self) -> Option<(NodeId, AttemptRecord)> {
        let Sent { node, record, at, .. } = self.sent.as_ref()?;
        Some((*node, AttemptRecord { millis: at.elapsed().as_millis() as u64, ..record.clone() }))
    }
}
