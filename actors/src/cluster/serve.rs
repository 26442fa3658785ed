//! A worker's side of a link: it takes one coordinator's attempts, and reports on them.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use serde_json::Value;
use skillmesh_sdk::{Blob, Failure};
use tokio_util::task::AbortOnDropHandle;

use super::link::Link;
use super::transfer::BlobClient;
use super::wire::{Json, Message, Payload};
use super::{Identity, Network};
use crate::attempt::{Attempt, Report};
use crate::host::Host;

struct Order {
    attempt: u64,
    skill: String,
    input: Payload,
    context: Json,
}

impl Network {
    /// When this returns, the attempts that it took are stopped: the coordinator has taken them back.
    pub(super) async fn work_for(
        &self,
        mut link: Link,
        peer: &Identity,
        host: &Host,
        blobs: Arc<BlobClient>,
    ) -> io::Result<()> {
        let mut running: HashMap<u64, AbortOnDropHandle<()>> = HashMap::new();
        let (mut offer, mut revoked) = (host.offer(), self.revoked.subscribe());
        let serial = self.tls.identity().serial;
        offer.mark_changed();
        loop {
            tokio::select! {
                Ok(()) = offer.changed() => {
                    // An idle moment, of which the offer's upkeep brings one every few seconds.
                    if self.tls.identity().serial != serial && running.values().all(|task| task.is_finished()) {
                        return Err(io::Error::other("linking again with the renewed certificate"));
                    }
                    link.outbox.send(&Message::Offer(Json::of(&*offer.borrow_and_update())));
                }
                Ok(()) = revoked.changed() => self.check_not_revoked(peer)?,
                message = link.next() => match message? {
                    Message::Run { attempt, skill, input, context } => {
                        let (host, blobs, outbox) = (host.clone(), blobs.clone(), link.outbox.clone());
                        let task = self.attempts.spawn(async move {
                            outbox.send(&carry_out(Order { attempt, skill, input, context }, &host, &blobs).await);
                        });
                        running.retain(|_, task| !task.is_finished());
                        running.insert(attempt, AbortOnDropHandle::new(task));
                    }
                    Message::Cancel { attempt } => drop(running.remove(&attempt)),
                    Message::SetDraining(draining) => host.set_draining(draining),
                    Message::Revoked(serials) => self.learn_revoked(serials),
                    _ => return Err(io::Error::other("it sent a worker's message")),
                },
            }
        }
    }
}

async fn carry_out(order: Order, host: &Host, blobs: &BlobClient) -> Message {
    let attempt = order.attempt;
    let (outcome, mut pins) = match run(order, host, blobs).await.unwrap_or_else(Report::from) {
        Report::Answered(outcome, pins) => (outcome, pins),
        Report::HandedBack(error) => return Message::HandedBack { attempt, error: Json::of(&error) },
    };
    // Outputs go up before the report, so that losing this node afterwards loses nothing.
    let delivery = async {
        let (outcome, spilled) = Payload::pack(&outcome, host.cache()).await.map_err(Failure::storage)?;
        pins.extend(spilled);
        for pin in &pins {
            blobs.put(attempt, pin).await?;
        }
        Ok(Message::Answered { attempt, outcome })
    };
    delivery.await.unwrap_or_else(|failure: Failure| Message::HandedBack { attempt, error: Json::of(&failure.error) })
}

async fn run(order: Order, host: &Host, client: &BlobClient) -> Result<Report, Failure> {
    let mut pins = Vec::new();
    if let Payload::Blob(blob) = &order.input {
        pins.push(client.get(order.attempt, blob, host.cache()).await?);
    }
    let input: Value = order.input.unpack(host.cache()).await.map_err(Failure::storage)?;
    let context = order.context.parse().map_err(Failure::storage)?;
    let blobs = Blob::all_in(&input);
    for blob in &blobs {
        pins.push(client.get(order.attempt, blob, host.cache()).await?);
    }
    Ok(host.run(Attempt { skill: order.skill, input: Arc::new(input), context: Arc::new(context), blobs }).await)
}
