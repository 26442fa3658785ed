//! A coordinator's port for other nodes.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::net::TcpListener;

use super::handshake::{Greeted, Hello, Purpose};
use super::link::Link;
use super::remote::RemoteNode;
use super::{Gate, Network, transfer};
use crate::{Coordinator, lock, metric};

const REVOCATION_POLL: Duration = Duration::from_secs(1);

/// By their links' tokens.
type RemoteNodes = Arc<Mutex<HashMap<String, Arc<RemoteNode>>>>;

impl Network {
    pub async fn listen(self: Arc<Self>, listener: TcpListener, coordinator: Coordinator) {
        // Nobody is let in before it is known who is revoked.
        while !self.read_revoked(&coordinator).await || coordinator.expect_workers().await.is_err() {
            tokio::time::sleep(REVOCATION_POLL).await;
        }
        let watch_revoked = async {
            loop {
                tokio::time::sleep(REVOCATION_POLL).await;
                self.read_revoked(&coordinator).await;
            }
        };
        let accept = async {
            let (mut gate, nodes) = (Gate::new(listener), RemoteNodes::default());
            loop {
                let greeted = gate.next(|socket| {
                    let network = self.clone();
                    async move { network.be_greeted(socket).await }
                });
                tokio::spawn(self.clone().admit(greeted.await.0, coordinator.clone(), nodes.clone()));
            }
        };
        tokio::join!(watch_revoked, accept);
    }

    async fn read_revoked(&self, coordinator: &Coordinator) -> bool {
        let Ok(journal) = coordinator.journal() else { return false };
        journal.revoked_certificates().await.map(|serials| self.learn_revoked(serials)).is_ok()
    }

    async fn admit(self: Arc<Self>, greeted: Greeted<Hello>, coordinator: Coordinator, nodes: RemoteNodes) {
        let Greeted { stream, peer, said: Hello { name, purpose, token, .. }, protocol } = greeted;
        if let Purpose::Blobs = purpose {
            let Some(node) = lock(&nodes).get(&token).cloned() else { return };
            let ended = node.lost.run_until_cancelled(transfer::serve(stream, &node)).await;
            return tracing::debug!(node = name, ?ended, "a blob connection ended");
        }
        let served: io::Result<()> = async {
            let mut link = Link::open(&self, stream, &token, protocol, true).await?;
            let node = Arc::new(RemoteNode::new(link.outbox.clone(), coordinator.blobs().clone()));
            lock(&nodes).insert(token.clone(), node.clone());
            let ended = node.follow(&mut link, &self, &coordinator, &name, &peer).await;
            lock(&nodes).remove(&token);
            node.lost.cancel();
            ended
        }
        .await;
        if let Err(reason) = served {
            metrics::counter!(metric::LINKS_LOST).increment(1);
            tracing::info!(node = name, %reason, "a node's link ended");
        }
    }
}
