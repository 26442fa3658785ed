//! The orchestrator: a thin actor around one state machine per job. It carries out their commands, and
//! feeds back what happens.

mod job;
mod keeper;
mod messages;
mod node_table;
mod scheduler;
mod status;
mod storage;

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::time::Duration;

use ractor::{Actor, ActorProcessingErr, ActorRef};
use skillmesh_sdk::{Blob, ErrorCode, Failure};
use tokio::time::Instant;

pub(crate) use job::{Origin, Start};
pub(crate) use keeper::{Keeper, KeeperHandle};
pub(crate) use messages::OrchestratorMessage;
pub(crate) use node_table::{Member, REMEMBER_AWAY};
pub use status::{NodeStatus, RunningAttempt, RuntimeStatus, Waiting};
pub(crate) use storage::Storage;

use crate::attempt::{Attempt, Report};
use crate::journal::{Verdict, Write};
use crate::metric;
use crate::workflow::{Command, Event, Machine, Ticket};
use job::{Job, Open};
use node_table::{COOL_OFF, NodeId};
use scheduler::{Key, Scheduler};

type Myself = ActorRef<OrchestratorMessage>;

pub(crate) struct Orchestrator {
    pub storage: Storage,
    /// How long after the start a node with a skill may still be on its way.
    pub patience: Duration,
}

pub(crate) struct State {
    myself: Myself,
    storage: Storage,
    jobs: HashMap<u64, Job>,
    last_job: u64,
    scheduler: Scheduler,
    patient_until: Instant,
}

impl Actor for Orchestrator {
    type Msg = OrchestratorMessage;
    type State = State;
    type Arguments = ();

    async fn pre_start(&self, myself: Myself, (): ()) -> Result<State, ActorProcessingErr> {
        myself.send_interval(Duration::from_secs(1), || OrchestratorMessage::Tick);
        let (storage, patient_until) = (self.storage.clone(), Instant::now() + self.patience);
        Ok(State { myself, storage, jobs: HashMap::new(), last_job: 0, scheduler: Scheduler::default(), patient_until })
    }

    async fn handle(
        &self,
        _: Myself,
        message: OrchestratorMessage,
        state: &mut State,
    ) -> Result<(), ActorProcessingErr> {
        use OrchestratorMessage as M;
        match message {
            M::Start(start) => state.start(*start),
            M::Revoke(claims) => state.drop_jobs(|job| job.claim().is_some_and(|claim| claims.contains(claim))),
            M::Reported(key, report) => state.reported(key, report),
            M::Settled(key, Some(outcome)) => state.feed(key.0, Event::Answered(key.1, outcome)),
            M::Settled(key, None) => state.enqueue(key),
            M::Waited((job, ticket)) => state.feed(job, Event::Waited(ticket)),
            M::NodeOffered(id, node, offer) => state.scheduler.nodes.offered(id, &node, offer),
            M::NodeExpected(name, offer) => state.scheduler.nodes.expect(name, offer),
            M::Forget(name, reply) => _ = reply.send(state.scheduler.nodes.forget(&name)),
            M::NodeLeft(id) => state.scheduler.nodes.left(id),
            M::SetDraining(name, draining, reply) => {
                _ = reply.send(state.scheduler.nodes.set_draining(&name, draining));
            }
            M::Status(reply) => drop(reply.send(state.status())),
            M::Tick => state.tick(),
        }
        state.dispatch();
        Ok(())
    }
}

impl State {
    fn start(&mut self, start: Start) {
        let (machine, commands) = Machine::start(&start.plan, start.input, start.failures);
        self.last_job += 1;
        self.jobs.insert(
            self.last_job,
            Job::new(machine, start.plan.name.clone(), start.batch, start.context, start.origin),
        );
        self.obey(self.last_job, commands);
    }

    fn feed(&mut self, serial: u64, event: Event) {
        let Some(job) = self.jobs.get_mut(&serial) else { return };
        job.open.remove(&event.ticket());
        let commands = job.machine.handle(event);
        self.obey(serial, commands);
    }

    fn obey(&mut self, serial: u64, commands: Vec<Command>) {
        for command in commands {
            let Some(job) = self.jobs.get_mut(&serial) else { return };
            match command {
                Command::Run(ticket, run) => {
                    let key = (serial, ticket);
                    let checkpoint = job.checkpoint_hash(&run);
                    job.open.insert(ticket, Open { run, checkpoint: checkpoint.clone(), sent: None });
                    let Some(hash) = checkpoint else {
                        self.enqueue(key);
                        continue;
                    };
                    let (myself, storage) = (self.myself.clone(), self.storage.clone());
                    tokio::spawn(async move {
                        myself.cast(OrchestratorMessage::Settled(key, storage.restore(&hash).await)).is_ok()
                    });
                }
                Command::Wait(ticket, delay) => {
                    drop(self.myself.send_after(delay, move || OrchestratorMessage::Waited((serial, ticket))))
                }
                Command::Abandon(ticket) => {
                    job.open.remove(&ticket);
                    self.scheduler.remove((serial, ticket), &job.batch);
                }
                Command::Finish { outcome, degraded } => {
                    if let Some(job) = self.jobs.remove(&serial) {
                        job.finish(outcome, degraded, &self.storage);
                    }
                }
            }
        }
    }

    fn enqueue(&mut self, key: Key) {
        if let Some(job) = self.jobs.get(&key.0)
            && let Some(open) = job.open.get(&key.1)
        {
            self.scheduler.enqueue(key, &job.batch, &open.run.skill, job.last_node);
        }
    }

    fn dispatch(&mut self) {
        while let Some((key, node)) = self.scheduler.next(Instant::now()) {
            self.send(key, node);
        }
        if Instant::now() < self.patient_until {
            return;
        }
        for (key, error) in self.scheduler.take_hopeless() {
            let _ =
                self.myself.cast(OrchestratorMessage::Settled(key, Some(Failure { temporary: false, error }.into())));
        }
    }

    fn send(&mut self, key: Key, node_id: NodeId) {
        let (Some(job), Some(node)) = (self.jobs.get_mut(&key.0), self.scheduler.nodes.get(node_id)) else { return };
        let claim = job.claim().cloned();
        let Some(open) = job.open.get_mut(&key.1) else { return };
        let (input, context) = (open.run.input.clone(), job.context.clone());
        let running = node.member.executor.clone().run(Attempt {
            skill: open.run.skill.id.clone(),
            blobs: Blob::all_in(&input),
            input,
            context,
        });
        let (myself, storage, checkpoint) =
            (self.myself.clone(), self.storage.clone(), claim.zip(open.checkpoint.clone()));
        let task = tokio::spawn(async move {
            let report = running.await;
            if let (Some((claim, hash)), Report::Answered(outcome, _)) = (checkpoint, &report) {
                storage.checkpoint(claim, hash, outcome).await;
            }
            let _ = myself.cast(OrchestratorMessage::Reported(key, report));
        });
        open.mark_sent(node_id, node, task);
    }

    fn reported(&mut self, (serial, ticket): (u64, Ticket), report: Report) {
        let Some(job) = self.jobs.get_mut(&serial) else { return };
        let Some((node, mut record)) = job.open.get(&ticket).and_then(Open::record) else { return };
        self.scheduler.remove((serial, ticket), &job.batch);
        let event = match report {
            Report::Answered(outcome, pins) => {
                record.error = outcome.failure().map(|failure| failure.error);
                record.verdict = if record.error.is_some() { Verdict::Failed } else { Verdict::Succeeded };
                job.pins.extend(pins);
                job.last_node = Some(node);
                Event::Answered(ticket, outcome)
            }
            Report::HandedBack(error) => {
                let is_own = self.scheduler.nodes.get(node).is_some_and(|node| node.member.is_own);
                if is_own && error.code == ErrorCode::StorageUnavailable {
                    self.storage.trouble.note(&error);
                }
                (record.verdict, record.error) = (Verdict::HandedBack, Some(error));
                self.scheduler.nodes.cool_off(node, Instant::now());
                self.myself.send_after(COOL_OFF, || OrchestratorMessage::Tick);
                Event::Lost(ticket)
            }
        };
        metrics::counter!(metric::ATTEMPTS, "skill" => record.skill.clone(), "outcome" => record.verdict.as_str())
            .increment(1);
        metrics::histogram!(metric::ATTEMPT_SECONDS, "skill" => record.skill.clone())
            .record(record.millis as f64 / 1000.0);
        if let Some(claim) = job.claim() {
            self.storage.write(claim.clone(), Write::Attempt(ticket, record));
        }
        self.feed(serial, event);
    }

    /// Dropping a job stops its attempts.
    fn drop_jobs(&mut self, unwanted: impl Fn(&Job) -> bool) {
        for (serial, job) in self.jobs.extract_if(|_, job| unwanted(job)) {
            job.open.keys().for_each(|ticket| self.scheduler.remove((serial, *ticket), &job.batch));
        }
    }

    fn tick(&mut self) {
        self.drop_jobs(Job::caller_has_gone);
        self.scheduler.nodes.forget_long_gone();
        self.scheduler.forget_idle_lanes();
        if let Some(keeper) = &self.storage.keeper {
            keeper.slots.store(self.scheduler.nodes.slots(), Ordering::Relaxed);
        }
        metrics::gauge!(metric::JOBS_ACTIVE).set(self.jobs.len() as f64);
        metrics::gauge!(metric::NODES).set(self.scheduler.nodes.connected() as f64);
        metrics::gauge!(metric::STEPS_WAITING)
            .set(self.scheduler.waiting().iter().map(|waiting| waiting.steps).sum::<usize>() as f64);
    }

    fn status(&self) -> RuntimeStatus {
        let running = self.jobs.values().flat_map(|job| {
            let records = job.open.values().filter_map(Open::record);
            records.filter_map(|(_, attempt)| Some(RunningAttempt { job: job.claim()?.job.clone(), attempt }))
        });
        RuntimeStatus {
            nodes: self.scheduler.nodes.status(),
            waiting: self.scheduler.waiting(),
            running: running.collect(),
        }
    }
}
