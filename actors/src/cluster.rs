//! Links between nodes. Workers dial coordinators; each link is a ractor_cluster session over mutual TLS,
//! and blobs travel on connections of their own so that they never delay a message.

mod authority;
mod dialer;
mod gate;
mod handshake;
mod link;
mod listener;
mod postbox;
mod remote;
mod serve;
mod tls;
mod transfer;
mod wire;

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::watch;
use tokio_util::task::TaskTracker;

pub use authority::{Authority, Issued};
pub use gate::Gate;
pub use tls::{Credentials, Identity, Tls};

use crate::{Coordinator, disk, random_id};
use postbox::Postbox;

/// This node's end of all its links.
pub struct Network {
    name: String,
    /// Tells this life of the node from any other, and from itself when its own address is a seed.
    boot: String,
    tls: Arc<Tls>,
    postbox: Postbox,
    /// Certificate serial numbers. The set only grows.
    revoked: watch::Sender<BTreeSet<String>>,
    revoked_file: PathBuf,
    /// Attempts from coordinators, until they have been reported.
    attempts: TaskTracker,
    /// The boot ids of the coordinators that this node works for.
    coordinators: watch::Sender<BTreeSet<String>>,
}

impl Network {
    /// `revoked_file` lets a node refuse a revoked coordinator before it has heard from any other.
    pub async fn start(name: String, tls: Arc<Tls>, revoked_file: PathBuf) -> io::Result<Arc<Self>> {
        let revoked = match std::fs::read_to_string(&revoked_file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => BTreeSet::new(),
            read => read?.lines().map(str::to_owned).collect(),
        };
        Ok(Arc::new(Self {
            name,
            boot: random_id(),
            tls,
            postbox: Postbox::start().await?,
            revoked: watch::Sender::new(revoked),
            revoked_file,
            attempts: TaskTracker::new(),
            coordinators: watch::Sender::default(),
        }))
    }

    pub fn has_coordinator(&self) -> bool {
        !self.coordinators.borrow().is_empty()
    }

    /// Resolves once every attempt that this node took has been reported.
    pub async fn reported(&self) {
        self.attempts.close();
        self.attempts.wait().await;
    }

    /// Cuts these certificates off now, and from the other coordinators within a second.
    pub async fn revoke(&self, coordinator: &Coordinator, serials: Vec<String>) -> Result<(), skillmesh_sdk::Failure> {
        coordinator.journal()?.revoke_certificates(&serials).await?;
        self.learn_revoked(serials);
        Ok(())
    }

    fn learn_revoked(&self, serials: impl IntoIterator<Item = String>) {
        self.revoked.send_if_modified(|revoked| {
            let known = revoked.len();
            revoked.extend(serials);
            let grew = revoked.len() > known;
            if grew
                && let Err(error) =
                    disk::write_private(&self.revoked_file, Vec::from_iter(revoked.clone()).join("\n").as_bytes())
            {
                tracing::warn!(%error, "cannot store the revoked certificates");
            }
            grew
        });
    }

    fn check_not_revoked(&self, peer: &Identity) -> io::Result<()> {
        if self.revoked.borrow().contains(&peer.serial) {
            let remedy = "give the node a new one with `skillmesh cluster renew`";
            return Err(io::Error::other(format!("the certificate of `{}` is revoked; {remedy}", peer.name)));
        }
        Ok(())
    }
}
