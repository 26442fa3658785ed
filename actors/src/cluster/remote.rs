//! A coordinator's side of a link: a worker node as the orchestrator uses it.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use futures::future::BoxFuture;
use skillmesh_sdk::{Blob, Failure};
use tokio::sync::{oneshot, watch};
use tokio_util::sync::CancellationToken;

use super::link::Link;
use super::postbox::Outbox;
use super::wire::{Json, Message, Payload};
use super::{Identity, Network};
use crate::attempt::{Attempt, Executor, Offer, Report};
use crate::blobs::{Blobs, Pin};
use crate::orchestrator::Member;
use crate::{Coordinator, lock};

pub struct RemoteNode {
    pub blobs: Blobs,
    pub lost: CancellationToken,
    outbox: Outbox,
    last_attempt: AtomicU64,
    attempts: Mutex<HashMap<u64, InFlight>>,
}

struct InFlight {
    reply: oneshot::Sender<(Message, Vec<Pin>)>,
    /// All that the node may fetch for it.
    inputs: Vec<Blob>,
    outputs: Vec<Pin>,
}

/// Tells the node to stop, if the attempt is dropped before its report has come.
struct CancelOnDrop<'n>(&'n RemoteNode, u64);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        if lock(&self.0.attempts).remove(&self.1).is_some() {
            self.0.outbox.send(&Message::Cancel { attempt: self.1 });
        }
    }
}

impl RemoteNode {
    pub fn new(outbox: Outbox, blobs: Blobs) -> Self {
        Self {
            blobs,
            lost: CancellationToken::new(),
            outbox,
            last_attempt: AtomicU64::new(0),
            attempts: Mutex::default(),
        }
    }

    /// Keeps the node a member of the cluster until its link ends.
    pub async fn follow(
        self: &Arc<Self>,
        link: &mut Link,
        network: &Network,
        coordinator: &Coordinator,
        name: &str,
        peer: &Identity,
    ) -> io::Result<()> {
        let mut offers: Option<watch::Sender<Offer>> = None;
        let mut revoked = network.revoked.subscribe();
        revoked.mark_changed();
        loop {
            let message = tokio::select! {
                message = link.next() => message?,
                Ok(()) = revoked.changed() => {
                    network.check_not_revoked(peer)?;
                    self.outbox.send(&Message::Revoked(revoked.borrow().clone()));
                    continue;
                }
            };
            match (message, &offers) {
                (Message::Offer(offer), Some(offers)) => drop(offers.send_replace(offer.parse()?)),
                (Message::Offer(offer), None) => {
                    tracing::info!(node = name, "a node joined");
                    let member = Member {
                        name: name.to_owned(),
                        is_own: false,
                        executor: self.clone(),
                        certificate_expires: Some(peer.expires),
                    };
                    coordinator.join(member, offers.insert(watch::Sender::new(offer.parse()?)).subscribe());
                }
                (report @ (Message::Answered { attempt, .. } | Message::HandedBack { attempt, .. }), _) => {
                    // An attempt that is not here was cancelled, and its report is late.
                    if let Some(InFlight { reply, outputs, .. }) = lock(&self.attempts).remove(&attempt) {
                        let _ = reply.send((report, outputs));
                    }
                }
                _ => return Err(io::Error::other("it sent a coordinator's message")),
            }
        }
    }

    pub fn may_fetch(&self, attempt: u64, blob: &Blob) -> bool {
        lock(&self.attempts).get(&attempt).is_some_and(|in_flight| in_flight.inputs.contains(blob))
    }

    /// Holds an output in the cache until the attempt's report arrives.
    pub fn hold_output(&self, attempt: u64, pin: Pin) {
        if let Some(in_flight) = lock(&self.attempts).get_mut(&attempt) {
            in_flight.outputs.push(pin);
        }
    }

    async fn exchange(&self, attempt: Attempt) -> io::Result<Report> {
        let (input, input_pin) = Payload::pack(&attempt.input, &self.blobs.cache).await?;
        let inputs = attempt.blobs.into_iter().chain(input_pin.as_ref().map(|pin| pin.blob().clone())).collect();
        let (id, (reply, report)) = (self.last_attempt.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        lock(&self.attempts).insert(id, InFlight { reply, inputs, outputs: Vec::new() });
        let _guard = CancelOnDrop(self, id);
        self.outbox.send(&Message::Run {
            attempt: id,
            skill: attempt.skill,
            input,
            context: Json::of(&attempt.context),
        });
        let report = tokio::select! {
            biased;
            report = report => report.ok(),
            () = self.lost.cancelled() => None,
        };
        match report {
            Some((Message::Answered { outcome, .. }, pins)) => {
                Ok(Report::Answered(outcome.unpack(&self.blobs.cache).await?, pins))
            }
            Some((Message::HandedBack { error, .. }, _)) => Ok(Report::HandedBack(error.parse()?)),
            _ => Ok(Report::handed_back("The link to the node was lost.")),
        }
    }
}

impl Executor for RemoteNode {
    fn run(self: Arc<Self>, attempt: Attempt) -> BoxFuture<'static, Report> {
        Box::pin(async move { self.exchange(attempt).await.unwrap_or_else(|error| Failure::storage(error).into()) })
    }

    fn set_draining(&self, draining: bool) {
        self.outbox.send(&Message::SetDraining(draining));
    }
}
