//! Accepting work. Input and job are on disk before the caller hears yes.

use std::collections::BTreeSet;

use futures::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skillmesh_sdk::{Blob, ErrorCode, Failure, SkillError};
use tokio::io::AsyncRead;

use super::Coordinator;
use crate::blobs::Pin;
use crate::journal::Admitted;
use crate::{disk, random_id};

/// A context travels inside every attempt's message.
pub const MAX_CONTEXT_BYTES: usize = 32 << 10;
const MAX_NAME_CHARS: usize = 200;
const PARALLEL_STORES: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewJob {
    /// `id` or `id@version`, of a skill or a workflow.
    pub skill: String,
    pub input: Value,
    #[serde(default)]
    pub context: Value,
    /// Shown in lists, such as the file's name.
    #[serde(default)]
    pub label: String,
    /// Within a batch, the same input and versions are the same job, and a full result of it is not made again.
    #[serde(default)]
    pub reuse: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "status")]
pub enum Submitted {
    Accepted {
        id: String,
    },
    /// It has its result already.
    Reused {
        id: String,
    },
    /// Upload these, and submit the job again.
    MissingBlobs {
        blobs: Vec<Blob>,
    },
    Refused {
        error: SkillError,
    },
}

impl Coordinator {
    /// Takes a blob into the cache. Submitting a job that names it makes it durable.
    pub async fn receive(&self, source: impl AsyncRead + Unpin) -> Result<Pin, Failure> {
        self.check_disk()?;
        self.blobs().cache.receive(source).await.map_err(Failure::storage)
    }

    /// Makes a received blob durable at once, so that any coordinator can accept a job that names it.
    pub async fn keep(&self, pin: &Pin) -> Result<(), Failure> {
        self.storage.keep(std::slice::from_ref(pin.blob())).await
    }

    /// One answer for each job. An error means that storage is not usable, and none was accepted.
    pub async fn submit(&self, team: &str, batch: &str, jobs: Vec<NewJob>) -> Result<Vec<Submitted>, Failure> {
        if batch.is_empty() || batch != printable(batch) {
            let message = format!("A batch's name must be 1 to {MAX_NAME_CHARS} printable characters.");
            return Err(Failure::permanent(ErrorCode::InvalidInput, message));
        }
        let keeper = self.keeper()?;
        let jobs = Vec::from_iter(jobs.into_iter().map(|job| self.prepare(team, batch, job)));
        let complete =
            keeper.journal.complete_among(Vec::from_iter(jobs.iter().flatten().map(|job| job.id.as_str()))).await?;
        let needed = jobs.iter().flatten().filter(|job| !complete.contains(&job.id)).flat_map(|job| job.blobs.clone());
        let missing = self.store_all(BTreeSet::from_iter(needed)).await?;

        let (mut answers, mut admitted) = (Vec::new(), Vec::new());
        for job in jobs {
            answers.push(match job {
                Err(failure) => Submitted::Refused { error: failure.error },
                Ok(job) if complete.contains(&job.id) => Submitted::Reused { id: job.id },
                Ok(job) if job.blobs.iter().any(|blob| missing.contains(blob)) => Submitted::MissingBlobs {
                    blobs: job.blobs.into_iter().filter(|blob| missing.contains(blob)).collect(),
                },
                Ok(job) => {
                    let id = job.id.clone();
                    admitted.push(job);
                    Submitted::Accepted { id }
                }
            });
        }
        if !admitted.is_empty() {
            self.check_disk()?;
            keeper.journal.admit(team, batch, &admitted).await?;
            keeper.jobs_changed();
        }
        Ok(answers)
    }

    fn prepare(&self, team: &str, batch: &str, job: NewJob) -> Result<Admitted, Failure> {
        let plan = self.registry.plan(&job.skill)?;
        let checked = self.registry.find(&job.skill)?.input().check(&job.input);
        checked.map_err(|problem| Failure::mismatch(ErrorCode::InvalidInput, &plan.name, &problem))?;
        let input = job.input.to_string();
        let id = match job.reuse {
            true => Blob::of(json!([team, batch, plan.hash, input]).to_string().as_bytes()).id()[..32].to_owned(),
            false => random_id(),
        };
        if job.context.to_string().len() > MAX_CONTEXT_BYTES {
            let message = format!("The context is over {} KB. Put bulk data in the input.", MAX_CONTEXT_BYTES >> 10);
            return Err(Failure::permanent(ErrorCode::InvalidInput, message));
        }
        let sealed_context = if job.context.is_null() { None } else { self.seal.close(&id, &job.context) };
        Ok(Admitted { id, label: printable(&job.label), plan, input, sealed_context, blobs: Blob::all_in(&job.input) })
    }

    /// Returns those that are neither stored nor in the cache.
    async fn store_all(&self, blobs: BTreeSet<Blob>) -> Result<BTreeSet<Blob>, Failure> {
        let blobs = Vec::from_iter(blobs);
        self.journal()?.touch(&blobs).await?;
        let storing = blobs.into_iter().map(|blob| async move { (self.blobs().persist(&blob).await, blob) });
        let mut stored = stream::iter(storing).buffer_unordered(PARALLEL_STORES);
        let mut missing = BTreeSet::new();
        while let Some((result, blob)) = stored.next().await {
            match result {
                Err(failure) if failure.temporary => return Err(failure),
                Err(_) => drop(missing.insert(blob)),
                Ok(()) => {}
            }
        }
        Ok(missing)
    }

    /// An error while new work would be refused for want of disk.
    pub fn check_disk(&self) -> Result<(), Failure> {
        let free = disk::free_bytes(self.blobs().cache.dir()).map_err(Failure::storage)?;
        if free < self.reserve_bytes {
            let cause = format!(
                "the disk is full: {} MB free, and `reserve_disk_mb` is {}",
                free >> 20,
                self.reserve_bytes >> 20
            );
            return Err(Failure::storage(cause));
        }
        Ok(())
    }
}

fn printable(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_control()).take(MAX_NAME_CHARS).collect()
}
