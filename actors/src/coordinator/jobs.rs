//! Following and steering jobs that have been accepted.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use skillmesh_sdk::Failure;
use tokio::time::Instant;

use super::Coordinator;
use crate::journal::{AttemptRecord, JobRecord, Selection};

/// Another coordinator's commits wake nobody here, so a shared journal is polled too.
const SHARED_POLL: Duration = Duration::from_millis(250);

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Ended {
    pub jobs: Vec<JobRecord>,
    /// Ids that the journal does not have, such as those of deleted jobs.
    pub unknown: Vec<String>,
}

impl Coordinator {
    /// Returns as soon as any of these jobs has ended, or after `patience` with none.
    pub async fn wait(&self, team: &str, ids: &[String], patience: Duration) -> Result<Ended, Failure> {
        let keeper = self.keeper()?;
        let (mut endings, deadline) = (keeper.endings.clone(), Instant::now() + patience);
        loop {
            endings.mark_unchanged();
            let jobs = keeper.journal.ended_among(team, ids).await?;
            if !jobs.is_empty() {
                return Ok(Ended { jobs, unknown: Vec::new() });
            }
            if Instant::now() >= deadline {
                return Ok(Ended { jobs, unknown: keeper.journal.unknown_among(team, ids).await? });
            }
            let wake = if keeper.journal.is_shared() { deadline.min(Instant::now() + SHARED_POLL) } else { deadline };
            tokio::select! {
                Ok(()) = endings.changed() => {}
                () = tokio::time::sleep_until(wake) => {}
                failure = self.ended() => return Err(failure),
            }
        }
    }

    /// Those that have ended, and then those that this coordinator is running.
    pub async fn attempts(&self, job: &str) -> Result<Vec<AttemptRecord>, Failure> {
        let mut attempts = self.journal()?.attempts(job).await?;
        attempts.extend(
            self.status()
                .await?
                .running
                .into_iter()
                .filter(|running| running.job == job)
                .map(|running| running.attempt),
        );
        Ok(attempts)
    }

    /// Stops the work too, on whichever node it is. Returns how many jobs were cancelled.
    pub async fn cancel(&self, team: &str, selection: &Selection) -> Result<u64, Failure> {
        let count = self.journal()?.cancel(team, Some(selection)).await?;
        self.keeper()?.jobs_changed();
        Ok(count)
    }

    pub async fn retry(&self, team: &str, selection: &Selection) -> Result<u64, Failure> {
        let count = self.journal()?.retry(team, selection).await?;
        self.keeper()?.jobs_changed();
        Ok(count)
    }

    pub async fn delete(&self, team: &str, selection: &Selection) -> Result<u64, Failure> {
        Ok(self.journal()?.delete(team, selection, self.blobs()).await?)
    }

    /// Deletes the jobs that ended longer ago than `retention`, and uploads that no job came for.
    pub async fn sweep(&self, retention: Option<Duration>) -> Result<(), Failure> {
        Ok(self.journal()?.sweep(retention, self.blobs()).await?)
    }
}
