//! The orchestrator's way to durability: blobs first, then the write that names them.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;
use skillmesh_sdk::{Blob, Failure, Outcome, SkillError};
use tokio::time::Instant;

use super::keeper::KeeperHandle;
use crate::blobs::{Blobs, Pin};
use crate::journal::{Claim, Ending, Write};
use crate::lock;

pub const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// Longer than a retry takes to fail again.
const TROUBLE_LASTS: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Storage {
    pub blobs: Blobs,
    /// `None` where only calls are made.
    pub keeper: Option<KeeperHandle>,
    pub trouble: Trouble,
}

/// The storage error that work is waiting on, when it began and when it was last seen.
#[derive(Clone, Default)]
pub struct Trouble(Arc<Mutex<Option<(SkillError, Instant, Instant)>>>);

impl Trouble {
    pub fn note(&self, error: &SkillError) {
        let lasted = self.current().map(|(_, lasted)| lasted);
        if lasted.is_none() {
            tracing::warn!("{} Accepted work is kept, and goes on by itself.", error.message);
        }
        *lock(&self.0) = Some((error.clone(), Instant::now() - lasted.unwrap_or_default(), Instant::now()));
    }

    /// The error, and for how long it has lasted.
    pub fn current(&self) -> Option<(SkillError, Duration)> {
        let (error, began, seen) = lock(&self.0).clone()?;
        (seen.elapsed() < TROUBLE_LASTS).then(|| (error, began.elapsed()))
    }
}

impl Storage {
    pub fn write(&self, claim: Claim, write: Write) {
        if let Some(keeper) = &self.keeper {
            keeper.write(claim, write);
        }
    }

    /// A checkpoint that cannot be read just now only costs running the step again.
    pub async fn restore(&self, hash: &str) -> Option<Outcome> {
        self.keeper.as_ref()?.journal.checkpoint(hash).await.ok()?
    }

    pub async fn checkpoint(&self, claim: Claim, hash: String, outcome: &Outcome) {
        if outcome.failure().is_none()
            && let Ok(blobs) = self.persist(outcome).await
        {
            self.write(claim, Write::Checkpoint { hash, outcome: json!(outcome).to_string(), blobs });
        }
    }

    /// `_pins` hold the outcome's blobs until they are stored.
    pub async fn end(self, claim: Claim, outcome: Outcome, degraded: bool, _pins: Vec<Pin>) {
        let ending = match self.persist(&outcome).await {
            Ok(blobs) => Ending::of(&outcome, degraded, blobs),
            Err(failure) => Ending::of(&failure.into(), false, Vec::new()),
        };
        self.write(claim, Write::End(ending));
    }

    /// Makes these blobs durable, and safe from a sweep for now.
    pub async fn keep(&self, blobs: &[Blob]) -> Result<(), Failure> {
        if let Some(keeper) = &self.keeper {
            keeper.journal.touch(blobs).await?;
            for blob in blobs {
                self.blobs.persist(blob).await?;
            }
        }
        Ok(())
    }

    /// Outlasts any outage: the result is held here until storage is back.
    async fn persist(&self, outcome: &Outcome) -> Result<Vec<Blob>, Failure> {
        let blobs = outcome.data.as_ref().map(Blob::all_in).unwrap_or_default();
        loop {
            match self.keep(&blobs).await {
                Err(failure) if failure.temporary => self.trouble.note(&failure.error),
                ended => return ended.map(|()| blobs),
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
    }
}
