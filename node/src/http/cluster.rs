//! The cluster's state, and the operator's controls.

use std::collections::{BTreeMap, BTreeSet};

use axum::Json;
use axum::extract::Path;
use axum::extract::rejection::JsonRejection;
use axum::http::Method;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillmesh_actors::journal::JobState;
use skillmesh_actors::{Availability, Entry, NodeStatus, Waiting, disk};
use skillmesh_sdk::{ErrorCode, Failure};

use super::{Problem, Shared};

const EXPIRY_WARNING: SignedDuration = SignedDuration::from_hours(30 * 24);
const LOW_DISK_MB: u64 = 2048;

#[derive(Serialize, Deserialize)]
pub struct ClusterStatus {
    /// The one that answered. Nodes and waiting steps are as it sees them.
    pub coordinator: String,
    pub coordinators: BTreeSet<String>,
    pub nodes: Vec<NodeStatus>,
    pub jobs: BTreeMap<JobState, i64>,
    pub waiting: Vec<Waiting>,
    pub warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Revocation {
    pub serials: Vec<String>,
}

pub async fn skills(api: Shared) -> Json<Vec<Value>> {
    Json(api.coordinator.registry().entries().map(Entry::describe).collect())
}

/// Answers even while the journal does not, as that is when it is needed.
pub async fn status(api: Shared) -> Result<Json<ClusterStatus>, Problem> {
    let (journal, mut runtime) = (api.coordinator.journal()?, api.coordinator.status().await?);
    let mut warnings = BTreeSet::from_iter(api.coordinator.trouble().map(|(error, _)| error.message));
    let (jobs, coordinators) = tokio::try_join!(journal.counts(), journal.coordinators()).unwrap_or_else(|error| {
        warnings.insert(Failure::from(error).error.message);
        Default::default()
    });

    let own_expiry = api.tls.as_ref().map(|tls| tls.identity().expires);
    let own_disk_mb = disk::free_bytes(api.coordinator.blobs().cache.dir()).unwrap_or(0) >> 20;
    warnings.extend(node_warnings(&api.name, own_expiry, own_disk_mb));
    warnings.extend(api.coordinator.check_disk().err().map(|failure| failure.error.message));
    for node in runtime.nodes.iter_mut().filter(|node| node.connected) {
        if node.name == api.name {
            node.certificate_expires = own_expiry;
        } else {
            warnings.extend(node_warnings(&node.name, node.certificate_expires, node.offer.free_disk_mb));
        }
        for (skill, offer) in &node.offer.skills {
            if let Availability::Unavailable(error) = &offer.availability {
                warnings.insert(format!("{} cannot run {skill}: {}", node.name, error.message));
            }
        }
    }
    let (coordinator, warnings) = (api.name.clone(), warnings.into_iter().collect());
    Ok(Json(ClusterStatus {
        coordinator,
        coordinators,
        nodes: runtime.nodes,
        jobs,
        waiting: runtime.waiting,
        warnings,
    }))
}

fn node_warnings(name: &str, expires: Option<Timestamp>, free_disk_mb: u64) -> impl Iterator<Item = String> {
    let expiring = expires.filter(|expires| expires.duration_since(Timestamp::now()) < EXPIRY_WARNING);
    let expiry = expiring.map(|at| {
        format!("The certificate of {name} expires on {}. Run `skillmesh cluster renew`.", at.strftime("%F"))
    });
    let disk = (free_disk_mb < LOW_DISK_MB).then(|| format!("{name} is low on disk: {free_disk_mb} MB free."));
    expiry.into_iter().chain(disk)
}

/// POST drains the node, and DELETE lets it serve again.
pub async fn drain(api: Shared, method: Method, Path(name): Path<String>) -> Result<Json<()>, Problem> {
    if !api.coordinator.set_draining(name, method == Method::POST).await? {
        return Err(Failure::permanent(
            ErrorCode::NotFound,
            "There is no worker of that name. See `skillmesh cluster status`.",
        )
        .into());
    }
    Ok(Json(()))
}

pub async fn revoke(api: Shared, revocation: Result<Json<Revocation>, JsonRejection>) -> Result<Json<()>, Problem> {
    let Json(Revocation { serials }) = revocation?;
    let invalid = |message: &str| Failure::permanent(ErrorCode::InvalidInput, message);
    if !serials
        .iter()
        .all(|serial| serial.len() == 32 && serial.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')))
    {
        return Err(invalid("A serial number is 32 lower-case hex digits. Use `skillmesh cluster revoke`.").into());
    }
    if api.tls.as_ref().is_some_and(|tls| serials.contains(&tls.identity().serial)) {
        return Err(
            invalid("That is this coordinator's own certificate. Renew it first, or ask another coordinator.").into()
        );
    }
    let network =
        api.network.as_ref().ok_or_else(|| invalid("This node has no certificates. See `skillmesh cluster init`."))?;
    Ok(Json(network.revoke(&api.coordinator, serials).await?))
}
