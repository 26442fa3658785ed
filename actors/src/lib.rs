//! The runtime: supervised pools on every node, an orchestrator with its journal and blobs on the
//! coordinators, and the links between them. It knows nothing of documents, HTTP or the command line.

mod attempt;
pub mod blobs;
pub mod cluster;
mod coordinator;
pub mod disk;
mod host;
pub mod journal;
mod metric;
mod orchestrator;
mod registry;
mod workflow;

pub use attempt::{Availability, Offer, Serving, SkillOffer};
pub use coordinator::{Called, Coordinator, CoordinatorOptions, Ended, MAX_CONTEXT_BYTES, NewJob, Submitted};
pub use host::{Host, HostOptions, Program, SkillOptions};
pub use orchestrator::{NodeStatus, RunningAttempt, RuntimeStatus, Waiting};
pub use registry::{Entry, Registry};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// 128 random bits in hex.
pub fn random_id() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}

/// Every critical section here leaves its data whole at each step, so a poisoned lock is still good.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs work that waits on the disk away from the threads that run actors.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> std::io::Result<T> + Send + 'static) -> std::io::Result<T> {
    tokio::task::spawn_blocking(work).await?
}
