//! The keeper stands between the orchestrator and the journal. In each round, one transaction, it renews the
//! lease, commits the writes that have gathered, and claims jobs to keep every batch's window full.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use ractor::ActorRef;
use serde_json::Value;
use skillmesh_sdk::{ErrorCode, Failure, Outcome};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::Instant;

use super::job::{Origin, Start};
use super::messages::OrchestratorMessage;
use super::storage::{RETRY_PAUSE, Trouble};
use crate::journal::{Claim, Claimed, Ending, Journal, JournalError, Round, Seal, Verdict, Write};
use crate::workflow::Plan;

/// How often the lease is renewed, and the journal read for what other coordinators did.
const TICK: Duration = Duration::from_millis(500);
/// While there is plenty to do, writes gather this long, so that they share a commit.
const LINGER: Duration = Duration::from_millis(20);
/// A database that does not answer is treated like one that is down.
const ROUND_LIMIT: Duration = Duration::from_secs(20);
/// The jobs of one batch that are held at once: this many, and four for each slot.
const WINDOW_BASE: usize = 32;
const MAX_HELD: usize = 8192;

enum Note {
    Write(Claim, Write),
    /// Jobs were added, cancelled or retried.
    Changed,
    Stop(oneshot::Sender<()>),
}

#[derive(Clone)]
pub struct KeeperHandle {
    pub journal: Journal,
    /// The cluster's slots, which size the window.
    pub slots: Arc<AtomicUsize>,
    /// Changes whenever jobs may have ended.
    pub endings: watch::Receiver<()>,
    /// Bounded by the window: each held job has few writes outstanding.
    notes: mpsc::UnboundedSender<Note>,
}

impl KeeperHandle {
    pub fn write(&self, claim: Claim, write: Write) {
        let _ = self.notes.send(Note::Write(claim, write));
    }

    pub fn jobs_changed(&self) {
        let _ = self.notes.send(Note::Changed);
    }

    /// Commits what has gathered, and hands the unfinished jobs back to the journal.
    pub async fn stop(&self) {
        let (reply, stopped) = oneshot::channel();
        let _ = self.notes.send(Note::Stop(reply));
        let _ = stopped.await;
    }
}

pub struct Keeper {
    name: String,
    journal: Journal,
    seal: Arc<Seal>,
    slots: Arc<AtomicUsize>,
    endings: watch::Sender<()>,
    notes: mpsc::UnboundedReceiver<Note>,
    epoch: Option<i64>,
    /// The jobs that the orchestrator has, with their batches.
    held: HashMap<Claim, Arc<str>>,
    writes: Vec<(Claim, Write)>,
    plans: HashMap<String, Result<Arc<Plan>, Failure>>,
}

/// What a round found. It counts only once the round has committed.
#[derive(Default)]
struct Findings {
    revoked: HashSet<Claim>,
    claimed: Vec<(Arc<str>, Claimed)>,
}

impl Keeper {
    pub fn new(name: String, journal: Journal, seal: Arc<Seal>) -> (Self, KeeperHandle) {
        let ((sender, notes), (endings, watcher), slots) =
            (mpsc::unbounded_channel(), watch::channel(()), Arc::default());
        let handle =
            KeeperHandle { journal: journal.clone(), slots: Arc::clone(&slots), endings: watcher, notes: sender };
        let (held, writes, plans) = Default::default();
        (Self { name, journal, seal, slots, endings, notes, epoch: None, held, writes, plans }, handle)
    }

    pub async fn run(mut self, orchestrator: ActorRef<OrchestratorMessage>, trouble: Trouble) {
        let mut audit_at = Instant::now();
        loop {
            let (changed, stop) = self.gather(audit_at).await;
            let audit = changed || Instant::now() >= audit_at;
            if audit {
                audit_at = Instant::now() + TICK;
            }
            let round = tokio::time::timeout(ROUND_LIMIT, self.round(audit, stop.is_some())).await;
            match round.unwrap_or(Err(sqlx::Error::PoolTimedOut.into())) {
                Ok(findings) => self.act_on(findings, &orchestrator),
                Err(JournalError::Fenced) => {
                    tracing::warn!("this coordinator was away for too long, and its jobs have passed to another");
                    self.epoch = None;
                    self.writes.clear();
                    let _ = orchestrator
                        .cast(OrchestratorMessage::Revoke(self.held.drain().map(|(claim, _)| claim).collect()));
                }
                Err(error) => {
                    trouble.note(&Failure::from(error).error);
                    tokio::time::sleep(RETRY_PAUSE).await;
                    audit_at = Instant::now();
                }
            }
            if let Some(reply) = stop {
                return reply.send(()).unwrap_or_default();
            }
        }
    }

    /// Collects notes until a round is due. Says whether jobs changed, and whether to stop.
    async fn gather(&mut self, mut due: Instant) -> (bool, Option<oneshot::Sender<()>>) {
        let (mut changed, mut ended) = (false, 0);
        loop {
            let note = match self.notes.try_recv() {
                Ok(note) => note,
                Err(_) if Instant::now() >= due => return (changed, None),
                Err(_) => match tokio::time::timeout_at(due, self.notes.recv()).await {
                    Ok(Some(note)) => note,
                    Ok(None) => Note::Stop(oneshot::channel().0),
                    Err(_) => return (changed, None),
                },
            };
            match note {
                // From a job that was cancelled or taken over while the write was on its way.
                Note::Write(claim, _) if !self.held.contains_key(&claim) => {}
                Note::Write(claim, write) => {
                    ended += usize::from(matches!(write, Write::End(_)));
                    // The record of an attempt that went well is only history, and rides with the next round.
                    if !matches!(&write, Write::Attempt(_, record) if record.verdict == Verdict::Succeeded) {
                        let running_low = self.held.len().saturating_sub(ended) <= self.window() / 2;
                        due = due.min(Instant::now() + if running_low { Duration::ZERO } else { LINGER });
                    }
                    self.writes.push((claim, write));
                }
                Note::Changed => (changed, due) = (true, Instant::now()),
                Note::Stop(reply) => return (changed, Some(reply)),
            }
        }
    }

    async fn round(&mut self, audit: bool, last: bool) -> Result<Findings, JournalError> {
        let journal = self.journal.clone();
        let epoch = match self.epoch {
            Some(epoch) => epoch,
            None => *self.epoch.insert(journal.enlist(&self.name).await?),
        };
        let mut round = journal.round(epoch).await?;
        let mut findings = Findings::default();
        for (claim, write) in &self.writes {
            round.apply(claim, write).await?;
        }
        let mut held = self.held.clone();
        self.ended().for_each(|claim| drop(held.remove(claim)));
        if audit {
            round.take_over().await?;
            let journalled = round.claims().await?;
            findings.revoked =
                held.extract_if(|claim, _| !journalled.contains(claim)).map(|(claim, _)| claim).collect();
            // Claimed in a round whose commit went through although it reported an error.
            for claim in journalled.iter().filter(|claim| !held.contains_key(claim)) {
                round.release(claim).await?;
            }
        }
        if last {
            round.resign().await?;
        } else {
            findings.claimed = self.claim(&mut round, &held).await?;
        }
        round.commit().await?;
        Ok(findings)
    }

    async fn claim(
        &mut self,
        round: &mut Round<'_>,
        held: &HashMap<Claim, Arc<str>>,
    ) -> Result<Vec<(Arc<str>, Claimed)>, JournalError> {
        let mut held_by_batch: HashMap<&str, usize> = HashMap::new();
        held.values().for_each(|batch| *held_by_batch.entry(batch).or_default() += 1);
        let (mut claimed, mut batch) = (Vec::new(), Arc::from(""));
        while held.len() + claimed.len() < MAX_HELD
            && let Some(next) = round.next_batch(&batch).await?
        {
            batch = next.into();
            let room = self.window().saturating_sub(held_by_batch.get(&*batch).copied().unwrap_or(0));
            if room == 0 {
                continue;
            }
            for job in round.claim(&batch, room).await? {
                if !self.plans.contains_key(&job.plan_hash) {
                    let plan = Plan::from_json(&round.plan_source(&job.plan_hash).await?).map(Arc::new);
                    self.plans.insert(job.plan_hash.clone(), plan);
                }
                claimed.push((batch.clone(), job));
            }
        }
        Ok(claimed)
    }

    fn act_on(&mut self, findings: Findings, orchestrator: &ActorRef<OrchestratorMessage>) {
        let mut any_ended = !findings.revoked.is_empty();
        for (claim, write) in self.writes.drain(..) {
            any_ended |= matches!(write, Write::End(_)) && self.held.remove(&claim).is_some();
        }
        if any_ended {
            self.endings.send_replace(());
        }
        if !findings.revoked.is_empty() {
            self.held.retain(|claim, _| !findings.revoked.contains(claim));
            let _ = orchestrator.cast(OrchestratorMessage::Revoke(findings.revoked));
        }
        for (batch, job) in findings.claimed {
            let claim = job.claim.clone();
            self.held.insert(claim.clone(), batch.clone());
            match self.unpack(batch, job) {
                Ok(start) => drop(orchestrator.cast(OrchestratorMessage::Start(Box::new(start)))),
                Err(failure) => {
                    self.writes.push((claim, Write::End(Ending::of(&Outcome::from(failure), false, Vec::new()))))
                }
            }
        }
    }

    fn unpack(&self, batch: Arc<str>, job: Claimed) -> Result<Start, Failure> {
        let unreadable =
            |what: &str| Failure::permanent(ErrorCode::InvalidInput, format!("The job's {what}. Submit it again."));
        let plan = self.plans.get(&job.plan_hash).ok_or_else(|| unreadable("plan is gone"))?.clone()?;
        let input = serde_json::from_str(&job.input).map_err(|_| unreadable("input is damaged"))?;
        let context = match &job.sealed_context {
            Some(sealed) => {
                self.seal.open(&job.claim.job, sealed).ok_or_else(|| unreadable("context has another `secret_file`"))?
            }
            None => Value::Null,
        };
        Ok(Start {
            plan,
            batch,
            input,
            context,
            failures: job.failures,
            origin: Origin::Journal { claim: job.claim, team: job.team },
        })
    }

    fn ended(&self) -> impl Iterator<Item = &Claim> {
        self.writes.iter().filter(|(_, write)| matches!(write, Write::End(_))).map(|(claim, _)| claim)
    }

    fn window(&self) -> usize {
        WINDOW_BASE + 4 * self.slots.load(Ordering::Relaxed)
    }
}
