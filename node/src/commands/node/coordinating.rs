//! A node's coordinator role: its journal and blob store, from the settings.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use skillmesh_actors::blobs::{Blobs, Cache, S3Options, Store};
use skillmesh_actors::journal::{Journal, JournalError, Seal};
use skillmesh_actors::{Coordinator, CoordinatorOptions, Registry};

use crate::settings::{Settings, megabytes};

/// Workers redial every second or so, and then warm up.
const WORKERS_ARRIVE_WITHIN: Duration = Duration::from_secs(5);
const SWEEP_AT_LEAST_EVERY: Duration = Duration::from_secs(600);

pub async fn start(settings: &Settings, registry: Arc<Registry>, cache: Cache) -> anyhow::Result<Coordinator> {
    let retention = settings
        .retention_days
        .map(|days| Duration::try_from_secs_f64(days * 86_400.0).ok().filter(|span| !span.is_zero()));
    let retention = retention
        .map(|span| span.context("`retention_days` must be above 0; leave it out to keep everything"))
        .transpose()?;
    let store = open_store(settings)?;
    if settings.database_url.is_some() {
        ensure!(
            settings.s3_endpoint.is_some(),
            "coordinators that share a database must share their blobs too; set `s3_endpoint`"
        );
        ensure!(settings.secret_file.is_some(), "coordinators that share a database need the same `secret_file`");
    }
    let seal =
        Seal::new(super::secret(settings.secret_file.as_deref(), &settings.data_dir.join("secret.key"))?.as_bytes());
    let coordinator = Coordinator::start(CoordinatorOptions {
        name: settings.name.clone(),
        registry,
        blobs: Blobs { cache, store: Some(store) },
        journal: Some(open_journal(settings).await?),
        seal,
        reserve_bytes: megabytes(settings.reserve_disk_mb),
        patience: if settings.cluster_listen.is_some() { WORKERS_ARRIVE_WITHIN } else { Duration::ZERO },
    })
    .await?;
    tokio::spawn(sweep(coordinator.clone(), retention));
    Ok(coordinator)
}

fn open_store(settings: &Settings) -> anyhow::Result<Store> {
    let Some(endpoint) = settings.s3_endpoint.clone() else {
        return Ok(Store::folder(settings.data_dir.join("blobs"))?);
    };
    ensure!(
        endpoint.starts_with("http://") || endpoint.starts_with("https://"),
        "`s3_endpoint` must start with https:// or http://"
    );
    let (Some(access_key), Some(secret_key)) = (settings.s3_access_key.clone(), settings.s3_secret_key.clone()) else {
        bail!("`s3_endpoint` needs `s3_access_key` and `s3_secret_key`");
    };
    let (bucket, region) = (settings.s3_bucket.clone(), settings.s3_region.clone());
    Store::bucket(&S3Options { endpoint, bucket, region, access_key, secret_key }).context("the S3 settings are wrong")
}

/// Waits for a database that is not up yet, so that machines can start in any order.
async fn open_journal(settings: &Settings) -> anyhow::Result<Journal> {
    let Some(url) = &settings.database_url else {
        return Ok(Journal::sqlite(&settings.data_dir.join("journal.db")).await?);
    };
    ensure!(
        url.starts_with("postgres://") || url.starts_with("postgresql://"),
        "`database_url` must start with postgres://"
    );
    loop {
        match Journal::postgres(url).await {
            Err(error) if JournalError::is_unreachable(&error) => tracing::warn!(%error, "waiting for the database"),
            opened => return opened.context("cannot use the database; check `database_url`"),
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

async fn sweep(coordinator: Coordinator, retention: Option<Duration>) {
    let pause = retention.unwrap_or(Duration::MAX).clamp(Duration::from_secs(1), SWEEP_AT_LEAST_EVERY);
    loop {
        tokio::time::sleep(pause).await;
        if let Err(failure) = coordinator.sweep(retention).await {
            tracing::warn!(%failure, "old jobs and blobs were not removed this time");
        }
    }
}
