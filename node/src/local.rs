//! A cluster of one inside a command: the same orchestrator, pools and journal, with no port open.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use skillmesh_actors::blobs::{Blobs, Cache, Pin, Store};
use skillmesh_actors::journal::{Journal, Seal};
use skillmesh_actors::{Called, Coordinator, CoordinatorOptions, Host, HostOptions};
use skillmesh_sdk::Failure;
use tempfile::TempDir;

use crate::settings::{Settings, megabytes};
use crate::{builtins, child};

/// The one team there is, until tokens have teams.
pub const TEAM: &str = "default";
/// Small, so that what steps pass to each other is gone before the system has written it to disk.
const CACHE_MB: u64 = 64;

pub struct Local {
    pub coordinator: Coordinator,
    host: Host,
    _temporary: TempDir,
}

impl Local {
    /// For calls. Nothing is kept afterwards.
    pub async fn start(settings: &Settings) -> anyhow::Result<Self> {
        let temporary = tempfile::Builder::new().prefix("skillmesh-").permissions(owner_only()).tempdir()?;
        Self::start_with(settings, temporary, None).await
    }

    /// For jobs, with a journal and blobs in `dir`, which the caller must hold.
    pub async fn start_durable(settings: &Settings, dir: &Path) -> anyhow::Result<Self> {
        let work = dir.join("work");
        skillmesh_actors::disk::reset_dir(&work)?;
        let journal = Journal::sqlite(&dir.join("journal.db")).await.map_err(|error| {
            anyhow::anyhow!("cannot open {error}. If the disk has room, remove {} to start afresh", dir.display())
        })?;
        // What an interrupted run left is taken up again as this one submits it, with this one's passwords.
        journal.cancel(TEAM, None).await.map_err(Failure::from)?;
        Self::start_with(settings, TempDir::new_in(work)?, Some((journal, Store::folder(dir.join("blobs"))?))).await
    }

    async fn start_with(
        settings: &Settings,
        temporary: TempDir,
        durable: Option<(Journal, Store)>,
    ) -> anyhow::Result<Self> {
        let registry = Arc::new(builtins::registry()?);
        let cache = Cache::open(temporary.path().join("cache"), megabytes(CACHE_MB.min(settings.cache_mb)))?;
        let options = HostOptions {
            slots: settings.slots,
            skills: settings.skill_options(&registry, None)?,
            program: child::program(settings, false),
            scratch_dir: temporary.path().join("scratch"),
            warm_up: false,
        };
        let host = Host::start(options, &registry, cache.clone()).await?;
        let (journal, store) = durable.unzip();
        let coordinator = Coordinator::start(CoordinatorOptions {
            name: "local".to_owned(),
            registry,
            blobs: Blobs { cache, store },
            journal,
            seal: Seal::ephemeral(),
            reserve_bytes: megabytes(settings.reserve_disk_mb),
            patience: Duration::ZERO,
        })
        .await?;
        coordinator.join_host("local".to_owned(), &host);
        Ok(Self { coordinator, host, _temporary: temporary })
    }

    /// The file is a blob for as long as the pin is kept.
    pub async fn add_file(&self, path: &Path) -> Result<Pin, Failure> {
        let file = tokio::fs::File::open(path).await.map_err(|error| crate::commands::unreadable(&error))?;
        self.coordinator.receive(file).await
    }

    pub async fn call(&self, skill: &str, input: Value, context: Value) -> Result<Called, Failure> {
        tokio::select! {
            called = self.coordinator.call(skill, input, context) => called,
            failure = self.stalled() => Err(failure),
        }
    }

    /// A node waits out a full disk. A command has somebody waiting, who should be told.
    pub async fn stalled(&self) -> Failure {
        loop {
            tokio::time::sleep(Duration::from_millis(500)).await;
            if let Some((error, _)) = self.coordinator.trouble().filter(|(_, lasted)| *lasted > Duration::from_secs(8))
            {
                return Failure { temporary: true, error };
            }
        }
    }

    pub async fn stop(self) {
        self.coordinator.stop().await;
        self.host.stop().await;
        if let Ok(journal) = self.coordinator.journal() {
            journal.close().await;
        }
    }
}

fn owner_only() -> std::fs::Permissions {
    std::os::unix::fs::PermissionsExt::from_mode(0o700)
}

impl Drop for Local {
    /// Workers must not go on while their folders are being removed.
    fn drop(&mut self) {
        self.host.set_draining(true);
    }
}
