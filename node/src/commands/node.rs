//! `skillmesh node`: starts the roles that the settings ask for, and stops them in good order.

use std::net::SocketAddr;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use skillmesh_actors::blobs::Cache;
use skillmesh_actors::cluster::{Credentials, Network, Tls};
use skillmesh_actors::{Coordinator, Host, HostOptions, disk};
use tokio::net::TcpListener;

use crate::http::{self, Api, Health, TOKEN_FILE, TokenHash};
use crate::settings::{Role, Settings, megabytes};
use crate::{builtins, child};

mod coordinating;

const LATENCY_BUCKETS: &[f64] = &[0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 15.0, 60.0];

pub async fn run(settings: Settings, stop_asked: impl Future<Output = ()>) -> anyhow::Result<ExitCode> {
    let tls = load_tls(&settings)?;
    check(&settings, tls.as_deref())?;
    let data_dir = &settings.data_dir;
    let held =
        disk::hold_dir(data_dir).with_context(|| format!("cannot use the data folder {}", data_dir.display()))?;
    let _held = held
        .with_context(|| format!("another node is using {}; give this one its own `data_dir`", data_dir.display()))?;
    allow_many_connections()?;
    let metrics = record_metrics()?;
    let http_listener = bind(settings.http_listen, "http_listen").await?;

    let registry = Arc::new(builtins::registry()?);
    let cache = Cache::open(data_dir.join("cache"), megabytes(settings.cache_mb))?;
    let mut network = None;
    if let Some(tls) = &tls {
        network = Some(Network::start(settings.name.clone(), tls.clone(), data_dir.join("revoked")).await?);
    }
    let mut host = None;
    if settings.roles.contains(&Role::Worker) {
        let skills = settings.skill_options(&registry, settings.only_skills.as_deref())?;
        let (program, scratch_dir) = (child::program(&settings, true), data_dir.join("scratch"));
        let options = HostOptions { slots: settings.slots, skills, program, scratch_dir, warm_up: true };
        host = Some(Host::start(options, &registry, cache.clone()).await?);
    }
    tokio::pin!(stop_asked);
    let mut coordinator = None;
    if settings.roles.contains(&Role::Coordinator) {
        coordinator = tokio::select! {
            started = coordinating::start(&settings, registry, cache) => Some(started?),
            () = &mut stop_asked => return Ok(ExitCode::SUCCESS),
        };
    }
    connect(&settings, coordinator.as_ref(), host.as_ref(), network.as_ref()).await?;

    let api = coordinator.clone().map(|coordinator| {
        let token = TokenHash::of(&secret(settings.token_file.as_deref(), &data_dir.join(TOKEN_FILE))?);
        let (name, max_upload_bytes) = (settings.name.clone(), settings.max_archive_bytes());
        anyhow::Ok(Api { name, coordinator, network: network.clone(), tls: tls.clone(), token, max_upload_bytes })
    });
    let health = Arc::new(Health {
        coordinator,
        host,
        network,
        metrics,
        reserve_disk_mb: settings.reserve_disk_mb,
        stopping: false.into(),
    });
    let scheme = if settings.serves_https() { "https" } else { "http" };
    tracing::info!("{} is up at {scheme}://{}", settings.name, http_listener.local_addr()?);
    let serving = tokio::spawn(http::serve(
        http_listener,
        tls.filter(|_| settings.serves_https()),
        health.clone(),
        api.transpose()?,
    ));

    let orchestrator_ended = futures::future::OptionFuture::from(health.coordinator.as_ref().map(Coordinator::ended));
    tokio::select! {
        () = stop_asked => {}
        Some(failure) = orchestrator_ended => return Err(failure.into()),
        ended = serving => bail!("the HTTP server ended: {ended:?}"),
    }
    stop(&health, Duration::from_secs(settings.drain_seconds)).await;
    Ok(ExitCode::SUCCESS)
}

fn load_tls(settings: &Settings) -> anyhow::Result<Option<Arc<Tls>>> {
    match (settings.ca_file.clone(), settings.cert_file.clone(), settings.key_file.clone()) {
        (Some(authority), Some(certificate), Some(key)) => {
            Ok(Some(Arc::new(Tls::load(Credentials { authority, certificate, key })?)))
        }
        (_, None, None) => Ok(None),
        _ => bail!("set all of `ca_file`, `cert_file` and `key_file`, as `skillmesh cluster init` does"),
    }
}

fn check(settings: &Settings, tls: Option<&Tls>) -> anyhow::Result<()> {
    let coordinates = settings.roles.contains(&Role::Coordinator);
    ensure!(!settings.roles.is_empty(), "`roles` is empty; name `coordinator`, `worker` or both");
    ensure!(
        coordinates || !settings.seeds.is_empty(),
        "a worker needs `seeds`: the `cluster_listen` addresses of its coordinators"
    );
    for seed in &settings.seeds {
        let has_port =
            seed.rsplit_once(':').is_some_and(|(host, port)| !host.contains('/') && port.parse::<u16>().is_ok());
        ensure!(has_port, "the seed `{seed}` is not `host:port`");
    }
    let Some(identity) = tls.map(Tls::identity) else {
        let remedy = "make certificates and settings with `skillmesh cluster init`";
        ensure!(
            settings.seeds.is_empty() && settings.cluster_listen.is_none(),
            "nodes talk only over mutual TLS; {remedy}"
        );
        ensure!(
            !settings.serves_https(),
            "off loopback the API uses HTTPS; {remedy}, or set `https = false` behind your own proxy"
        );
        return Ok(());
    };
    ensure!(
        identity.expires > jiff::Timestamp::now(),
        "this node's certificate has expired; run `skillmesh cluster renew`"
    );
    ensure!(
        identity.coordinator || !coordinates,
        "a worker's certificate cannot coordinate; run `skillmesh cluster add --coordinator`"
    );
    Ok(())
}

/// The usual soft limit of 1,024 descriptors is soon used up by idle clients.
fn allow_many_connections() -> std::io::Result<()> {
    let limit = getrlimit(Resource::Nofile);
    Ok(setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit })?)
}

fn record_metrics() -> anyhow::Result<PrometheusHandle> {
    let handle = PrometheusBuilder::new().set_buckets(LATENCY_BUCKETS)?.install_recorder()?;
    let upkept = handle.clone();
    // Samples pile up between scrapes, and nobody may be scraping.
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            upkept.run_upkeep();
        }
    });
    Ok(handle)
}

async fn bind(address: SocketAddr, setting: &str) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; free it, or change `{setting}`"))
}

async fn connect(
    settings: &Settings,
    coordinator: Option<&Coordinator>,
    host: Option<&Host>,
    network: Option<&Arc<Network>>,
) -> anyhow::Result<()> {
    if let (Some(coordinator), Some(host)) = (coordinator, host) {
        coordinator.join_host(settings.name.clone(), host);
    }
    if let (Some(coordinator), Some(network), Some(address)) = (coordinator, network, settings.cluster_listen) {
        tokio::spawn(network.clone().listen(bind(address, "cluster_listen").await?, coordinator.clone()));
    }
    if let (Some(host), Some(network)) = (host, network) {
        for seed in &settings.seeds {
            tokio::spawn(network.clone().dial(seed.clone(), host.clone()));
        }
    }
    Ok(())
}

/// Reads the secret in `configured`. With none configured it is in `fallback`, and made on the first start.
fn secret(configured: Option<&Path>, fallback: &Path) -> anyhow::Result<String> {
    if configured.is_none() && !fallback.exists() {
        super::cluster::write_secret(fallback)?;
        tracing::info!("made {}", fallback.display());
    }
    let file = configured.unwrap_or(fallback);
    let secret = crate::text_file::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let secret = secret.trim();
    ensure!(secret.len() >= 32, "the secret in {} is too short; use 32 or more random characters", file.display());
    Ok(secret.to_owned())
}

/// What has not finished within `grace` is handed back, and runs elsewhere or after the restart.
async fn stop(node: &Health, grace: Duration) {
    tracing::info!("stopping; running attempts have {} s to finish", grace.as_secs());
    node.stopping.store(true, Ordering::Relaxed);
    if let Some(host) = &node.host {
        host.set_draining(true);
        let finished = async {
            host.drained().await;
            if let Some(network) = &node.network {
                network.reported().await;
            }
            // The last reports are still on their way through the actors.
            tokio::time::sleep(Duration::from_millis(100)).await;
        };
        let _ = tokio::time::timeout(grace, finished).await;
    }
    if let Some(coordinator) = &node.coordinator {
        let _ = tokio::time::timeout(Duration::from_secs(5), coordinator.stop()).await;
    }
    if let Some(host) = &node.host {
        host.stop().await;
    }
}
