//! The one actor of a node that other nodes can reach. It sorts their envelopes by link.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};

use ractor::{Actor, ActorId, ActorProcessingErr, ActorRef};
use tokio::sync::mpsc;

use super::wire::{self, Message};
use crate::lock;

/// Remote actors are found only through a process group.
const GROUP: &str = "skillmesh";
/// Far more than the attempts that a link can have in flight.
const INBOX_CAPACITY: usize = 16_384;

/// The protocol version, the link's token and the encoded message. This shape never changes.
type Envelope = (u32, String, serde_bytes::ByteBuf);
type Inboxes = Arc<Mutex<HashMap<String, (u32, mpsc::Sender<Message>)>>>;

#[derive(Clone)]
pub struct Postbox(Inboxes);

impl Postbox {
    pub async fn start() -> io::Result<Self> {
        let postbox = Self(Inboxes::default());
        // Unnamed, as a dying proxy unregisters a local actor of the same name.
        let (actor, _) = Actor::spawn(None, postbox.clone(), ()).await.map_err(io::Error::other)?;
        ractor::pg::join(GROUP.to_owned(), vec![actor.get_cell()]);
        Ok(postbox)
    }

    /// The inbox ends if the peer sends nonsense, or floods it.
    pub fn open(&self, token: &str, protocol: u32) -> mpsc::Receiver<Message> {
        let (sender, inbox) = mpsc::channel(INBOX_CAPACITY);
        let mut inboxes = lock(&self.0);
        inboxes.retain(|_, (_, sender)| !sender.is_closed());
        inboxes.insert(token.to_owned(), (protocol, sender));
        inbox
    }
}

impl Actor for Postbox {
    // Bytes, because ractor silently drops a message that it cannot decode.
    type Msg = Vec<u8>;
    type State = ();
    type Arguments = ();

    async fn pre_start(&self, _: ActorRef<Vec<u8>>, (): ()) -> Result<(), ActorProcessingErr> {
        Ok(())
    }

    async fn handle(&self, _: ActorRef<Vec<u8>>, bytes: Vec<u8>, (): &mut ()) -> Result<(), ActorProcessingErr> {
        let Ok((protocol, token, body)) = wire::decode::<Envelope>(&bytes) else {
            tracing::warn!("a peer sent something that is not an envelope");
            return Ok(());
        };
        let mut inboxes = lock(&self.0);
        let Some((agreed, inbox)) = inboxes.get(&token) else { return Ok(()) };
        if protocol != *agreed || !wire::decode(&body).is_ok_and(|message| inbox.try_send(message).is_ok()) {
            inboxes.remove(&token);
        }
        Ok(())
    }
}

/// Sends to the postbox at the other end of one link.
#[derive(Clone)]
pub struct Outbox {
    peer: ActorRef<Vec<u8>>,
    token: Arc<str>,
    protocol: u32,
}

impl Outbox {
    /// `None` until the session with this id has learnt of the peer's postbox.
    pub fn find(session: u64, token: &str, protocol: u32) -> Option<Self> {
        let members = ractor::pg::get_members(&GROUP.to_owned());
        let peer = members
            .into_iter()
            .find(|cell| matches!(cell.get_id(), ActorId::Remote { node_id, .. } if node_id == session))?;
        Some(Self { peer: peer.into(), token: token.into(), protocol })
    }

    /// A message is lost only with its link, and then both ends give up on what was in flight.
    pub fn send(&self, message: &Message) {
        match wire::encode(message)
            .and_then(|body| wire::encode(&(self.protocol, &*self.token, serde_bytes::Bytes::new(&body))))
        {
            Ok(envelope) => drop(self.peer.cast(envelope)),
            Err(error) => tracing::error!(%error, "cannot encode a message"),
        }
    }
}
