//! Where a review's jobs run: in this process, or on a cluster. The rest of the command cannot tell.

use std::path::Path;
use std::time::Duration;

use reqwest::Method;
use skillmesh_actors::blobs::Pin;
use skillmesh_actors::journal::Selection;
use skillmesh_actors::{Ended, NewJob, Submitted};
use skillmesh_sdk::{Blob, Failure};
use tempfile::TempPath;

use super::outputs::receive_into;
use crate::client::Client;
use crate::http::{Affected, ClusterStatus};
use crate::local::{Local, TEAM};

const WAIT_SECONDS: u64 = 2;

pub enum Backend {
    Local(Local),
    Remote(Client),
}

impl Backend {
    /// Keep the pin, if there is one, until a job names the blob.
    pub async fn upload(&self, file: &Path) -> anyhow::Result<(Blob, Option<Pin>)> {
        match self {
            Self::Local(local) => Ok(local.add_file(file).await.map(|pin| (pin.blob().clone(), Some(pin)))?),
            Self::Remote(client) => Ok((client.upload(file).await?, None)),
        }
    }

    pub async fn submit(&self, batch: &str, jobs: Vec<NewJob>) -> anyhow::Result<Vec<Submitted>> {
        match self {
            Self::Local(local) => Ok(local.coordinator.submit(TEAM, batch, jobs).await?),
            Self::Remote(client) => client.send(Method::POST, &["batches", batch, "jobs"], &jobs).await,
        }
    }

    /// Some of these jobs that have ended, or none after a short while.
    pub async fn wait(&self, ids: Vec<String>) -> anyhow::Result<Ended> {
        match self {
            Self::Local(local) => tokio::select! {
                ended = local.coordinator.wait(TEAM, &ids, Duration::from_secs(WAIT_SECONDS)) => Ok(ended?),
                failure = local.stalled() => Err(failure.into()),
            },
            Self::Remote(client) => client.wait(ids, WAIT_SECONDS).await,
        }
    }

    /// Copies a blob of a job's result to a new file in `dir`.
    pub async fn fetch(&self, job: &str, blob: &Blob, dir: &Path) -> anyhow::Result<TempPath> {
        match self {
            Self::Local(local) => {
                let pin = local.coordinator.blobs().open(blob).await?;
                let (mut copy, path) = tempfile::NamedTempFile::new_in(dir).map_err(Failure::storage)?.into_parts();
                let copying = tokio::task::spawn_blocking(move || {
                    std::io::copy(&mut std::fs::File::open(pin.path())?, &mut copy)
                });
                Ok(copying.await?.map(|_| path).map_err(Failure::storage)?)
            }
            Self::Remote(client) => {
                client.download(job, blob, async |bytes| receive_into(dir, blob, bytes).await).await
            }
        }
    }

    /// So that the next run does not reuse it. If this fails, that run tries again.
    pub async fn delete(&self, job: &str) {
        match self {
            Self::Local(local) => drop(local.coordinator.delete(TEAM, &Selection::Job(job.to_owned())).await),
            Self::Remote(client) => drop(client.send::<Affected>(Method::DELETE, &["jobs", job], &()).await),
        }
    }

    /// Why nothing is moving, if it is not just that the work is slow.
    pub async fn obstacle(&self) -> Option<String> {
        let Self::Remote(client) = self else { return None };
        let status: ClusterStatus = client.get(&["cluster"], &()).await.ok()?;
        let blocked = status.waiting.into_iter().find(|waiting| waiting.blocked)?;
        Some(format!("Waiting for {}, as {}.", blocked.skill, blocked.reason))
    }

    pub async fn stop(self) {
        if let Self::Local(local) = self {
            local.stop().await;
        }
    }
}
