//! A worker runs one attempt at a time, and checks its input and output.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ractor::{Actor, ActorProcessingErr, ActorRef, Message};
use serde_json::Value;
use skillmesh_sdk::pipe::Request;
use skillmesh_sdk::{Builtin, Call, ErrorCode, Failure, Isolation, Limits, Manifest, Outcome};
use tokio::sync::oneshot;
use tokio_util::task::task_tracker::TaskTrackerToken;

use super::children::Children;
use super::pool::PoolMessage;
use crate::attempt::{Attempt, Report};
use crate::blobs::{Cache, Pin};

pub struct WorkerOptions {
    pub manifest: Arc<Manifest>,
    pub skill: Builtin,
    /// The manifest's, with this node's settings applied.
    pub limits: Limits,
    pub pool_size: usize,
    pub children: Arc<Children>,
    pub cache: Cache,
}

pub struct Task {
    pub attempt: Attempt,
    /// Load the skill's models and tools, and ignore the input.
    pub warm_up: bool,
    /// The task is cancelled by dropping the other end.
    pub reply: oneshot::Sender<Report>,
    /// Keeps a draining node from counting as drained.
    pub _in_flight: Option<TaskTrackerToken>,
}

impl Message for Task {}

pub struct Worker {
    pub options: Arc<WorkerOptions>,
    pub pool: ActorRef<PoolMessage>,
}

/// The ways in which an attempt ends without the skill's own answer.
enum Trouble {
    /// The worker is unharmed.
    Refused(Failure),
    /// The child crashed, hung or overran. The input may be to blame, so the pool does not hold it against the skill.
    ChildLost(Failure),
    /// The skill cannot run on this node, whatever the input.
    CannotStart(io::Error),
    Panicked,
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        Self::Refused(failure)
    }
}

impl Actor for Worker {
    type Msg = Task;
    type State = ();
    type Arguments = ();

    async fn pre_start(&self, _: ActorRef<Task>, (): ()) -> Result<(), ActorProcessingErr> {
        Ok(())
    }

    async fn handle(&self, myself: ActorRef<Task>, mut task: Task, (): &mut ()) -> Result<(), ActorProcessingErr> {
        let ended = tokio::select! {
            biased;
            () = task.reply.closed() => Ok(Report::handed_back("The attempt was cancelled.")),
            ended = self.run(&task.attempt, task.warm_up) => ended,
        };
        let id = &self.options.manifest.id;
        let (report, fault) = match ended {
            Ok(report) => (report, None),
            Err(Trouble::Refused(failure)) => (failure.into(), None),
            Err(Trouble::ChildLost(failure)) => {
                myself.stop(Some(failure.error.code.to_string()));
                let _ = task.reply.send(failure.into());
                return Ok(());
            }
            Err(Trouble::CannotStart(error)) => {
                let reason = format!("a process for `{id}` cannot start ({error})");
                (Report::handed_back(&reason), Some(reason))
            }
            Err(Trouble::Panicked) => {
                let failure = Failure::temporary(
                    ErrorCode::WorkerCrashed,
                    format!("`{id}` panicked. Report this to its author."),
                );
                (failure.into(), Some(format!("`{id}` panicked")))
            }
        };
        if fault.is_none() {
            let _ = self.pool.cast(PoolMessage::Idle(myself));
        }
        let _ = task.reply.send(report);
        fault.map_or(Ok(()), |reason| Err(reason.into()))
    }
}

impl Worker {
    async fn run(&self, attempt: &Attempt, warm_up: bool) -> Result<Report, Trouble> {
        let Manifest { id, input, output, .. } = &*self.options.manifest;
        if !warm_up {
            input.check(&attempt.input).map_err(|problem| Failure::mismatch(ErrorCode::InvalidInput, id, &problem))?;
        }
        let (outcome, pins) = match self.options.limits.isolation {
            Isolation::Inline => (self.run_inline(attempt)?, Vec::new()),
            Isolation::Process => self.run_in_child(attempt, warm_up).await?,
        };
        match outcome.failure() {
            Some(failure) if failure.error.code == ErrorCode::StorageUnavailable => return Err(failure.into()),
            None if !warm_up => {
                let checked = output.check(outcome.data.as_ref().unwrap_or(&Value::Null));
                checked.map_err(|problem| Failure::mismatch(ErrorCode::InvalidOutput, id, &problem))?;
            }
            _ => {}
        }
        Ok(Report::Answered(outcome, pins))
    }

    fn run_inline(&self, attempt: &Attempt) -> Result<Outcome, Trouble> {
        let call = Call::new("/dev/null", (*attempt.context).clone());
        let run = AssertUnwindSafe(|| self.options.skill.run(&attempt.input.to_string(), call));
        let outcome = catch_unwind(run).map_err(|_| Trouble::Panicked)?;
        Ok(serde_json::to_value(outcome).and_then(serde_json::from_value).map_err(|error| self.garbled(&error))?)
    }

    async fn run_in_child(&self, attempt: &Attempt, warm_up: bool) -> Result<(Outcome, Vec<Pin>), Trouble> {
        let WorkerOptions { limits, children, cache, .. } = &*self.options;
        let (mut child, _slot) =
            children.take(&attempt.skill, limits.memory_mb).await.map_err(|error| match error.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Failure::storage(error).into(),
                _ => Trouble::CannotStart(error),
            })?;
        child.scratch.lay_out(&attempt.blobs, cache).map_err(Failure::storage)?;
        let request = Request {
            skill: attempt.skill.clone(),
            input: (!warm_up).then_some(&*attempt.input),
            context: (*attempt.context).clone(),
            scratch: child.scratch.path().to_owned(),
        };
        let mut line = serde_json::to_vec(&request).map_err(|error| Trouble::CannotStart(error.into()))?;
        line.push(b'\n');
        let answer = child.ask(&line, &attempt.skill, limits).await.map_err(Trouble::ChildLost)?;
        let mut outcome: Outcome =
            serde_json::from_slice(&answer).map_err(|error| Trouble::ChildLost(self.garbled(&error)))?;
        let pins = match &mut outcome.data {
            Some(data) => child.scratch.collect(data, &attempt.blobs, cache).await?,
            None => Vec::new(),
        };
        children.give_back(child);
        Ok((outcome, pins))
    }

    fn garbled(&self, error: &serde_json::Error) -> Failure {
        let problem = format!("its answer is not an outcome (near byte {})", error.column());
        Failure::mismatch(ErrorCode::InvalidOutput, &self.options.manifest.id, &problem)
    }
}
