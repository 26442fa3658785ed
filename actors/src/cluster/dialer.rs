//! Keeps a worker linked to every coordinator that its seeds lead to, whenever they come and go.

use std::collections::{HashMap, HashSet};
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use super::Network;
use super::handshake::{Greeted, Purpose};
use super::link::Link;
use super::transfer::BlobClient;
use crate::host::Host;
use crate::{metric, random_id};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// How often a name that is served is resolved again, in case it has gained a coordinator.
const RESOLVE_AGAIN: Duration = Duration::from_secs(5);

enum Dialled {
    /// The address is this node, or a coordinator that it already works for.
    Needless,
    /// The link was up, and this is why it ended.
    Ended(io::Error),
}

impl Network {
    /// `seed` is `host:port`. A name may stand for several coordinators. Never returns.
    pub async fn dial(self: Arc<Self>, seed: String, host: Host) {
        let mut links = JoinSet::new();
        let (mut busy, mut last_errors) = (HashSet::new(), HashMap::new());
        let (mut pause, mut due) = (FIRST_PAUSE, Instant::now());
        // Only a change is logged, as a coordinator may be away for days.
        let mut complain = |address: Option<SocketAddr>, error: String| {
            if last_errors.insert(address, error.clone()).as_ref() != Some(&error) {
                tracing::warn!(seed, error, "no link to the coordinator; trying on");
            }
        };
        loop {
            tokio::select! {
                () = sleep_until(due) => {
                    due = Instant::now() + RESOLVE_AGAIN;
                    match tokio::net::lookup_host(&seed).await {
                        Ok(addresses) => {
                            for address in addresses.filter(|address| busy.insert(*address)) {
                                let (network, host) = (self.clone(), host.clone());
                                links.spawn(async move { (address, network.link_to(address, &host).await) });
                            }
                            continue;
                        }
                        Err(error) => complain(None, error.to_string()),
                    }
                }
                Some(Ok((address, dialled))) = links.join_next() => {
                    busy.remove(&address);
                    match dialled {
                        Ok(Dialled::Needless) => continue,
                        Ok(Dialled::Ended(reason)) => {
                            metrics::counter!(metric::LINKS_LOST).increment(1);
                            complain(Some(address), reason.to_string());
                            pause = FIRST_PAUSE;
                        }
                        Err(error) => complain(Some(address), error.to_string()),
                    }
                }
            }
            // Jitter, so that workers that lost one coordinator do not all come back at once.
            due = due.min(Instant::now() + pause.mul_f64(0.5 + rand::random::<f64>()));
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    async fn link_to(self: Arc<Self>, address: SocketAddr, host: &Host) -> io::Result<Dialled> {
        let token = random_id();
        let Greeted { stream, peer, said: welcome, protocol } = self.greet(address, Purpose::Link, &token).await?;
        if welcome.boot == self.boot || !self.coordinators.send_if_modified(|boots| boots.insert(welcome.boot.clone()))
        {
            return Ok(Dialled::Needless);
        }
        let working = async {
            let link = Link::open(&self, stream, &token, protocol, false).await?;
            tracing::info!(coordinator = welcome.name, "linked");
            let ended =
                self.work_for(link, &peer, host, Arc::new(BlobClient::new(self.clone(), address, token.clone()))).await;
            Ok(ended.map_or_else(Dialled::Ended, |()| Dialled::Needless))
        };
        let dialled = working.await;
        self.coordinators.send_if_modified(|boots| boots.remove(&welcome.boot));
        dialled
    }
}
