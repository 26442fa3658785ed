//! The part of a node that runs skills: node supervisor → pool → worker → child process.

mod child;
mod children;
mod pool;
mod scratch;
mod supervisor;
#[cfg(test)]
mod tests;
mod worker;

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use ractor::{Actor, ActorRef};
use skillmesh_sdk::Isolation;
use tokio::sync::{oneshot, watch};

pub use child::Program;

use crate::attempt::{Attempt, Offer, Report, Serving};
use crate::blobs::Cache;
use crate::registry::{Entry, Registry};
use children::Children;
use supervisor::{Supervisor, SupervisorMessage};
use worker::{Task, WorkerOptions};

/// Inline skills take no CPU slot, so their pools only bound the messages in flight.
const INLINE_POOL_SIZE: usize = 64;

pub struct HostOptions {
    pub slots: usize,
    /// The skills that this node runs.
    pub skills: BTreeMap<String, SkillOptions>,
    pub program: Program,
    /// On the cache's filesystem.
    pub scratch_dir: PathBuf,
    /// Whether a skill is offered only once it has loaded its models and tools. A command on one machine
    /// has no other node to prefer, and starts faster without.
    pub warm_up: bool,
}

/// Each overrides the manifest.
#[derive(Clone, Copy, Debug, Default)]
pub struct SkillOptions {
    pub pool_size: Option<usize>,
    pub timeout_ms: Option<u64>,
    pub memory_mb: Option<u64>,
}

#[derive(Clone)]
pub struct Host {
    supervisor: ActorRef<SupervisorMessage>,
    offer: watch::Receiver<Offer>,
    cache: Cache,
}

impl Host {
    pub async fn start(options: HostOptions, registry: &Registry, cache: Cache) -> io::Result<Self> {
        let children = Arc::new(Children::new(options.program, options.scratch_dir, options.slots)?);
        let mut pools = Vec::new();
        for entry in registry.entries() {
            let (Entry::Skill(manifest, skill), Some(own)) = (entry, options.skills.get(entry.id())) else { continue };
            let mut limits = manifest.runtime.clone();
            limits.timeout_ms = own.timeout_ms.unwrap_or(limits.timeout_ms);
            limits.memory_mb = own.memory_mb.unwrap_or(limits.memory_mb);
            let usual_size = if limits.isolation == Isolation::Inline { INLINE_POOL_SIZE } else { options.slots };
            pools.push(Arc::new(WorkerOptions {
                manifest: manifest.clone(),
                skill: *skill,
                limits,
                pool_size: own.pool_size.unwrap_or(usual_size),
                children: children.clone(),
                cache: cache.clone(),
            }));
        }
        let (publisher, offer) = watch::channel(Offer { slots: options.slots, ..Offer::default() });
        let supervisor =
            Supervisor { pools, children, cache: cache.clone(), offer: publisher, warm_up: options.warm_up };
        let (supervisor, _) = Actor::spawn(None, supervisor, ()).await.map_err(io::Error::other)?;
        Ok(Self { supervisor, offer, cache })
    }

    /// The attempt's blobs must be pinned in the cache. Dropping the future kills the work.
    pub(crate) async fn run(&self, attempt: Attempt) -> Report {
        let (reply, report) = oneshot::channel();
        let _ = self.supervisor.cast(SupervisorMessage::Run(Task { attempt, warm_up: false, reply, _in_flight: None }));
        report.await.unwrap_or_else(|_| Report::handed_back("The skill's pool has stopped."))
    }

    pub fn offer(&self) -> watch::Receiver<Offer> {
        self.offer.clone()
    }

    pub(crate) fn cache(&self) -> &Cache {
        &self.cache
    }

    /// A draining node finishes the attempts that it has, and hands back any that still arrive.
    pub fn set_draining(&self, draining: bool) {
        let _ = self.supervisor.cast(SupervisorMessage::SetDraining(draining));
    }

    pub async fn drained(&self) {
        let _ = self.offer().wait_for(|offer| offer.serving == Serving::Drained).await;
    }

    /// Kills whatever is still running.
    pub async fn stop(&self) {
        let _ = self.supervisor.stop_and_wait(None, None).await;
    }
}
