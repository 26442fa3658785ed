//! A pool supervises the workers of one skill. Workers start when they are needed.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use ractor::{Actor, ActorProcessingErr, ActorRef, Message, SupervisionEvent};
use tokio::time::Instant;

use super::supervisor::SupervisorMessage;
use super::worker::{Task, Worker, WorkerOptions};

/// More faults than this within the window stop the pool. A lost child is not a fault.
const RESTART_LIMIT: usize = 5;
const RESTART_WINDOW: Duration = Duration::from_secs(60);
const FIRST_BACKOFF: Duration = Duration::from_millis(100);

pub enum PoolMessage {
    Run(Task),
    Idle(ActorRef<Task>),
    BackoffOver,
}

impl Message for PoolMessage {}

pub struct Pool {
    pub options: Arc<WorkerOptions>,
    pub supervisor: ActorRef<SupervisorMessage>,
}

#[derive(Default)]
pub struct PoolState {
    /// Bounded, as each coordinator sends at most the pool's size.
    queue: VecDeque<Task>,
    idle: Vec<ActorRef<Task>>,
    workers: usize,
    faults: VecDeque<Instant>,
    backoffs: usize,
}

impl Actor for Pool {
    type Msg = PoolMessage;
    type State = PoolState;
    type Arguments = ();

    async fn pre_start(&self, _: ActorRef<PoolMessage>, (): ()) -> Result<PoolState, ActorProcessingErr> {
        Ok(PoolState::default())
    }

    async fn handle(
        &self,
        myself: ActorRef<PoolMessage>,
        message: PoolMessage,
        state: &mut PoolState,
    ) -> Result<(), ActorProcessingErr> {
        match message {
            PoolMessage::Run(task) => state.queue.push_back(task),
            PoolMessage::Idle(worker) => state.idle.push(worker),
            PoolMessage::BackoffOver => state.backoffs -= 1,
        }
        self.hand_out(&myself, state).await
    }

    async fn handle_supervisor_evt(
        &self,
        myself: ActorRef<PoolMessage>,
        event: SupervisionEvent,
        state: &mut PoolState,
    ) -> Result<(), ActorProcessingErr> {
        let skill = &self.options.manifest.id;
        match event {
            SupervisionEvent::ActorTerminated(_, _, reason) => tracing::info!(skill, reason, "replacing a worker"),
            SupervisionEvent::ActorFailed(_, fault) => {
                tracing::warn!(skill, %fault, "a worker failed");
                state.faults.retain(|at| at.elapsed() < RESTART_WINDOW);
                if state.faults.len() >= RESTART_LIMIT {
                    return Err(fault);
                }
                myself.send_after(FIRST_BACKOFF * (1 << state.faults.len()), || PoolMessage::BackoffOver);
                state.faults.push_back(Instant::now());
                state.backoffs += 1;
            }
            _ => return Ok(()),
        }
        state.workers -= 1;
        let _ = self.supervisor.cast(SupervisorMessage::Restarted(skill.clone()));
        self.hand_out(&myself, state).await
    }
}

impl Pool {
    async fn hand_out(&self, myself: &ActorRef<PoolMessage>, state: &mut PoolState) -> Result<(), ActorProcessingErr> {
        while !state.queue.is_empty() {
            let worker = match state.idle.pop() {
                Some(worker) => worker,
                None if state.backoffs == 0 && state.workers < self.options.pool_size => {
                    let worker = Worker { options: self.options.clone(), pool: myself.clone() };
                    state.workers += 1;
                    Actor::spawn_linked(None, worker, (), myself.get_cell()).await?.0
                }
                None => break,
            };
            if let Some(task) = state.queue.pop_front() {
                let _ = worker.cast(task);
            }
        }
        Ok(())
    }
}
