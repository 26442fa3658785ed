//! The node supervisor owns the pools, and keeps the node's offer true.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use ractor::{Actor, ActorProcessingErr, ActorRef, Message, SupervisionEvent};
use skillmesh_sdk::{ErrorCode, Isolation, SkillError};
use tokio::sync::{oneshot, watch};
use tokio_util::task::TaskTracker;

use super::children::Children;
use super::pool::{Pool, PoolMessage};
use super::worker::{Task, WorkerOptions};
use crate::attempt::{Attempt, Availability, Offer, Report, Serving, SkillOffer};
use crate::blobs::Cache;
use crate::{disk, metric};

/// How often a stopped pool or a skill without its models gets another chance.
const UPKEEP: Duration = Duration::from_secs(10);

pub enum SupervisorMessage {
    Run(Task),
    Restarted(String),
    WarmedUp(String, Availability),
    SetDraining(bool),
    Emptied,
    Upkeep,
}

impl Message for SupervisorMessage {}

pub struct Supervisor {
    pub pools: Vec<Arc<WorkerOptions>>,
    pub children: Arc<Children>,
    pub cache: Cache,
    pub offer: watch::Sender<Offer>,
    pub warm_up: bool,
}

#[derive(Default)]
pub struct SupervisorState {
    pools: HashMap<String, ActorRef<PoolMessage>>,
    in_flight: TaskTracker,
}

type Myself = ActorRef<SupervisorMessage>;

impl Actor for Supervisor {
    type Msg = SupervisorMessage;
    type State = SupervisorState;
    type Arguments = ();

    async fn pre_start(&self, myself: Myself, (): ()) -> Result<SupervisorState, ActorProcessingErr> {
        let skills = self.pools.iter().map(|options| {
            let offer = SkillOffer {
                version: options.manifest.version.clone(),
                pool_size: options.pool_size,
                takes_slot: options.limits.isolation == Isolation::Process,
                availability: Availability::Warming,
                restarts: 0,
            };
            (options.manifest.id.clone(), offer)
        });
        self.offer.send_modify(|offer| offer.skills = skills.collect());
        let mut state = SupervisorState::default();
        self.upkeep(&myself, &mut state).await?;
        myself.send_interval(UPKEEP, || SupervisorMessage::Upkeep);
        Ok(state)
    }

    async fn handle(
        &self,
        myself: Myself,
        message: SupervisorMessage,
        state: &mut SupervisorState,
    ) -> Result<(), ActorProcessingErr> {
        match message {
            SupervisorMessage::Run(task) => match state.pools.get(&task.attempt.skill) {
                Some(pool) if !state.in_flight.is_closed() => {
                    let _ = pool.cast(PoolMessage::Run(Task { _in_flight: Some(state.in_flight.token()), ..task }));
                }
                _ => drop(task.reply.send(Report::handed_back("The node is draining, or does not run this skill."))),
            },
            SupervisorMessage::Restarted(skill) => {
                self.update(&skill, |offer| offer.restarts += 1);
                metrics::counter!(metric::WORKER_RESTARTS, "skill" => skill).increment(1);
            }
            SupervisorMessage::WarmedUp(skill, availability) if state.pools.contains_key(&skill) => {
                self.update(&skill, |offer| offer.availability = availability);
            }
            SupervisorMessage::SetDraining(true) => {
                if state.in_flight.close() {
                    self.offer.send_modify(|offer| offer.serving = Serving::Draining);
                    let in_flight = state.in_flight.clone();
                    tokio::spawn(async move {
                        in_flight.wait().await;
                        let _ = myself.cast(SupervisorMessage::Emptied);
                    });
                }
            }
            SupervisorMessage::SetDraining(false) => {
                state.in_flight.reopen();
                self.offer.send_modify(|offer| offer.serving = Serving::Serving);
            }
            SupervisorMessage::Emptied if state.in_flight.is_closed() && state.in_flight.is_empty() => {
                self.offer.send_modify(|offer| offer.serving = Serving::Drained);
            }
            SupervisorMessage::Upkeep => self.upkeep(&myself, state).await?,
            SupervisorMessage::WarmedUp(..) | SupervisorMessage::Emptied => {}
        }
        Ok(())
    }

    async fn handle_supervisor_evt(
        &self,
        _: Myself,
        event: SupervisionEvent,
        state: &mut SupervisorState,
    ) -> Result<(), ActorProcessingErr> {
        let SupervisionEvent::ActorFailed(cell, fault) = event else { return Ok(()) };
        for (skill, _) in state.pools.extract_if(|_, pool| pool.get_id() == cell.get_id()) {
            tracing::error!(skill, %fault, "a pool passed its restart limit");
            let message =
                format!("The pool of `{skill}` stopped after repeated faults: {fault}. Mend that, and try again.");
            let error = SkillError::new(ErrorCode::SkillUnavailable, message);
            self.update(&skill, |offer| offer.availability = Availability::Unavailable(error));
        }
        Ok(())
    }

    async fn post_stop(&self, _: Myself, _: &mut SupervisorState) -> Result<(), ActorProcessingErr> {
        self.children.reap_all().await;
        Ok(())
    }
}

impl Supervisor {
    async fn upkeep(&self, myself: &Myself, state: &mut SupervisorState) -> Result<(), ActorProcessingErr> {
        self.children.reap_idle();
        let free_bytes = disk::free_bytes(self.cache.dir()).unwrap_or(0);
        metrics::gauge!(metric::DISK_FREE_BYTES).set(free_bytes as f64);
        self.offer.send_modify(|offer| offer.free_disk_mb = free_bytes >> 20);
        for options in &self.pools {
            let skill = &options.manifest.id;
            let is_new = !state.pools.contains_key(skill);
            if is_new {
                let pool = Pool { options: options.clone(), supervisor: myself.clone() };
                state.pools.insert(skill.clone(), Actor::spawn_linked(None, pool, (), myself.get_cell()).await?.0);
            }
            if !is_new && !matches!(self.offer.borrow().skills[skill].availability, Availability::Unavailable(_)) {
                continue;
            }
            if self.warm_up && options.limits.isolation == Isolation::Process {
                tokio::spawn(warm_up(skill.clone(), state.pools[skill].clone(), myself.clone()));
            } else {
                self.update(skill, |offer| offer.availability = Availability::Ready);
            }
        }
        Ok(())
    }

    fn update(&self, skill: &str, change: impl FnOnce(&mut SkillOffer)) {
        self.offer.send_modify(|offer| offer.skills.get_mut(skill).map_or((), change));
    }
}

async fn warm_up(skill: String, pool: ActorRef<PoolMessage>, supervisor: Myself) {
    let attempt = Attempt { skill: skill.clone(), input: Arc::default(), context: Arc::default(), blobs: Vec::new() };
    let (reply, report) = oneshot::channel();
    let _ = pool.cast(PoolMessage::Run(Task { attempt, warm_up: true, reply, _in_flight: None }));
    let availability = match report.await {
        Ok(Report::Answered(outcome, _)) => outcome.error.map_or(Availability::Ready, Availability::Unavailable),
        Ok(Report::HandedBack(error)) => Availability::Unavailable(error),
        Err(_) => return,
    };
    let _ = supervisor.cast(SupervisorMessage::WarmedUp(skill, availability));
}
