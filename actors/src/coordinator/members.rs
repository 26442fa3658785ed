//! The nodes that work for this coordinator: joining, draining and being remembered.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use skillmesh_sdk::Failure;
use tokio::sync::watch;
use tokio::time::Instant;

use super::Coordinator;
use crate::attempt::{Attempt, Executor, Offer, Report};
use crate::blobs::Blobs;
use crate::host::Host;
use crate::journal::Journal;
use crate::orchestrator::{Member, OrchestratorMessage, REMEMBER_AWAY};

const REMEMBER_AGAIN: Duration = Duration::from_secs(600);

impl Coordinator {
    /// Sends work to the pools of this same process.
    pub fn join_host(&self, name: String, host: &Host) {
        let executor = Arc::new(OwnHost { host: host.clone(), blobs: self.blobs().clone() });
        self.join(Member { name, is_own: true, executor, certificate_expires: None }, host.offer());
    }

    /// The node is a member for as long as its offers keep their sender.
    pub(crate) fn join(&self, member: Member, mut offers: watch::Receiver<Offer>) {
        let (orchestrator, member, id) = (self.orchestrator.clone(), Arc::new(member), rand::random());
        if let Some(journal) = self.journal().ok().filter(|_| !member.is_own) {
            tokio::spawn(remember(journal.clone(), member.name.clone(), offers.clone()));
        }
        tokio::spawn(async move {
            offers.mark_changed();
            while offers.changed().await.is_ok() {
                let _ = orchestrator.cast(OrchestratorMessage::NodeOffered(
                    id,
                    member.clone(),
                    offers.borrow_and_update().clone(),
                ));
            }
            let _ = orchestrator.cast(OrchestratorMessage::NodeLeft(id));
        });
    }

    /// Takes the workers that the journal has seen lately to be away, until they link.
    pub(crate) async fn expect_workers(&self) -> Result<(), Failure> {
        for (name, offer) in self.journal()?.workers(REMEMBER_AWAY).await? {
            let _ = self.orchestrator.cast(OrchestratorMessage::NodeExpected(name, offer));
        }
        Ok(())
    }

    /// Draining a node that is away forgets it, so that no job waits for it. Says whether the node is known.
    pub async fn set_draining(&self, node: String, draining: bool) -> Result<bool, Failure> {
        if draining && self.ask(|reply| OrchestratorMessage::Forget(node.clone(), reply)).await? {
            self.journal()?.forget_worker(&node).await?;
            return Ok(true);
        }
        self.ask(|reply| OrchestratorMessage::SetDraining(node, draining, reply)).await
    }
}

/// A node renews its offer every few seconds, so a write that fails is soon tried again.
async fn remember(journal: Journal, name: String, mut offers: watch::Receiver<Offer>) {
    let (mut remembered, mut due) = (BTreeMap::new(), Instant::now());
    offers.mark_changed();
    while offers.changed().await.is_ok() {
        let offer = offers.borrow_and_update().clone();
        if (offer.skills != remembered || Instant::now() >= due) && journal.remember_worker(&name, &offer).await.is_ok()
        {
            (remembered, due) = (offer.skills, Instant::now() + REMEMBER_AGAIN);
        }
    }
}

struct OwnHost {
    host: Host,
    blobs: Blobs,
}

impl Executor for OwnHost {
    fn run(self: Arc<Self>, attempt: Attempt) -> BoxFuture<'static, Report> {
        Box::pin(async move {
            match futures::future::try_join_all(attempt.blobs.iter().map(|blob| self.blobs.open(blob))).await {
                Ok(_pins) => self.host.run(attempt).await,
                Err(failure) => failure.into(),
            }
        })
    }

    fn set_draining(&self, draining: bool) {
        self.host.set_draining(draining);
    }
}
