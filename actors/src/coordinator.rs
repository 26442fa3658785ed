//! The handle through which callers use a coordinator: its orchestrator, journal and blobs.

mod jobs;
mod members;
mod submit;

use std::sync::Arc;
use std::time::Duration;

use ractor::{Actor, ActorRef};
use serde_json::Value;
use skillmesh_sdk::{ErrorCode, Failure, Outcome, SkillError};
use tokio::sync::oneshot;

pub use jobs::Ended;
pub use submit::{MAX_CONTEXT_BYTES, NewJob, Submitted};

use crate::blobs::{Blobs, Pin};
use crate::journal::{Journal, Seal};
use crate::orchestrator::{
    Keeper, KeeperHandle, Orchestrator, OrchestratorMessage, Origin, RuntimeStatus, Start, Storage,
};
use crate::registry::Registry;

pub struct CoordinatorOptions {
    pub name: String,
    pub registry: Arc<Registry>,
    pub blobs: Blobs,
    /// Without one, only [`Coordinator::call`] works.
    pub journal: Option<Journal>,
    pub seal: Seal,
    /// New work is refused below this much free disk, so that accepted work can still finish.
    pub reserve_bytes: u64,
    /// How long after the start a node with a skill may still be on its way.
    pub patience: Duration,
}

#[derive(Clone)]
pub struct Coordinator {
    orchestrator: ActorRef<OrchestratorMessage>,
    registry: Arc<Registry>,
    storage: Storage,
    seal: Arc<Seal>,
    reserve_bytes: u64,
}

/// The answer to a call. Its blobs stay in the cache for as long as it is kept.
pub struct Called {
    pub outcome: Outcome,
    pub pins: Vec<Pin>,
}

impl Coordinator {
    pub async fn start(options: CoordinatorOptions) -> Result<Self, Failure> {
        let CoordinatorOptions { name, registry, blobs, journal, seal, reserve_bytes, patience } = options;
        let seal = Arc::new(seal);
        let (keeper, handle) = journal.map(|journal| Keeper::new(name, journal, seal.clone())).unzip();
        let storage = Storage { blobs, keeper: handle, trouble: Default::default() };
        let (orchestrator, _) =
            Actor::spawn(None, Orchestrator { storage: storage.clone(), patience }, ()).await.map_err(|_| stopped())?;
        if let Some(keeper) = keeper {
            tokio::spawn(keeper.run(orchestrator.clone(), storage.trouble.clone()));
        }
        Ok(Self { orchestrator, registry, storage, seal, reserve_bytes })
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    pub fn blobs(&self) -> &Blobs {
        &self.storage.blobs
    }

    pub fn journal(&self) -> Result<&Journal, Failure> {
        Ok(&self.keeper()?.journal)
    }

    fn keeper(&self) -> Result<&KeeperHandle, Failure> {
        let none = || Failure::permanent(ErrorCode::StorageUnavailable, "This coordinator has no journal. Use a node.");
        self.storage.keeper.as_ref().ok_or_else(none)
    }

    /// Runs a skill or workflow without the journal. The caller must keep the input's blobs pinned.
    pub async fn call(&self, skill: &str, input: Value, context: Value) -> Result<Called, Failure> {
        let plan = self.registry.plan(skill)?;
        let batch = plan.name.as_str().into();
        self.ask(|reply| {
            let start =
                Start { plan, batch, input, context, failures: Default::default(), origin: Origin::Caller(reply) };
            OrchestratorMessage::Start(Box::new(start))
        })
        .await
    }

    pub async fn status(&self) -> Result<RuntimeStatus, Failure> {
        self.ask(OrchestratorMessage::Status).await
    }

    /// The storage error that accepted work is waiting on, and for how long it has lasted.
    pub fn trouble(&self) -> Option<(SkillError, Duration)> {
        self.storage.trouble.current()
    }

    /// Resolves if the orchestrator has ended. The process should then exit, and start again from the journal.
    pub async fn ended(&self) -> Failure {
        let _ = self.orchestrator.wait(None).await;
        stopped()
    }

    /// Stops the running attempts, commits what has ended, and hands the rest back to the journal.
    pub async fn stop(&self) {
        let _ = self.orchestrator.stop_and_wait(None, None).await;
        if let Some(keeper) = &self.storage.keeper {
            keeper.stop().await;
        }
    }

    async fn ask<T>(&self, message: impl FnOnce(oneshot::Sender<T>) -> OrchestratorMessage) -> Result<T, Failure> {
        let (reply, answer) = oneshot::channel();
        let _ = self.orchestrator.cast(message(reply));
        answer.await.map_err(|_| stopped())
    }
}

fn stopped() -> Failure {
    Failure::temporary(
        ErrorCode::ServerUnreachable,
        "The coordinator has stopped. Accepted jobs go on when it starts again.",
    )
}
