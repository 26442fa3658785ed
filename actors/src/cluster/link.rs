//! One link: a supervised ractor_cluster session that ends when it breaks or falls silent.
//!
//! Each link has its own supervisor in the place of ractor_cluster's `NodeServer`, which would open a
//! plaintext port, and would allow only one session between two nodes that each work for the other.

use std::io;
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::sync::Arc;
use std::time::Duration;

use ractor::{Actor, ActorProcessingErr, ActorRef, SupervisionEvent};
use ractor_cluster::node::{NodeConnectionMode, NodeServerSessionInformation, SessionCheckReply};
use ractor_cluster::{NetworkStream, NodeServerMessage, NodeSession};
use tokio::sync::mpsc;
use tokio::time::{Interval, MissedTickBehavior};

use super::Network;
use super::handshake::HANDSHAKE_LIMIT;
use super::postbox::Outbox;
use super::tls::Stream;
use super::wire::{MAX_MESSAGE_BYTES, Message};

const PULSE: Duration = Duration::from_millis(250);
/// Counted in pulses rather than by the clock, so that a node that was itself starved blames nobody.
const SILENT_PULSES: u32 = 8;

pub struct Link {
    pub outbox: Outbox,
    inbox: mpsc::Receiver<Message>,
    pulse: Interval,
    silent_pulses: u32,
    session: Session,
}

struct Session {
    supervisor: ActorRef<NodeServerMessage>,
    socket: std::net::TcpStream,
}

impl Drop for Session {
    /// Stopping the session would leak its socket if the peer is frozen. A failing read ends it cleanly.
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

impl Link {
    pub async fn open(
        network: &Network,
        stream: Stream,
        token: &str,
        protocol: u32,
        accepted: bool,
    ) -> io::Result<Self> {
        let inbox = network.postbox.open(token, protocol);
        let socket = stream.get_ref().0.as_fd().try_clone_to_owned()?.into();
        let id = rand::random();
        let supervisor = SessionSupervisor { id, token: token.into(), accepted };
        let (supervisor, _) = Actor::spawn(None, supervisor, stream).await.map_err(io::Error::other)?;
        let session = Session { supervisor, socket };
        let introduced = async {
            loop {
                match Outbox::find(id, token, protocol) {
                    Some(outbox) => return outbox,
                    None => tokio::time::sleep(Duration::from_millis(2)).await,
                }
            }
        };
        let outbox = tokio::select! {
            outbox = tokio::time::timeout(HANDSHAKE_LIMIT, introduced) => outbox?,
            _ = session.supervisor.wait(None) => return Err(io::Error::other("the connection closed")),
        };
        let mut pulse = tokio::time::interval(PULSE);
        pulse.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Self { outbox, inbox, pulse, silent_pulses: 0, session })
    }

    /// The next message, or why the link has ended. It must be polled steadily, as it also sends the pulse.
    pub async fn next(&mut self) -> io::Result<Message> {
        loop {
            tokio::select! {
                biased;
                _ = self.pulse.tick() => {
                    self.outbox.send(&Message::Pulse);
                    self.silent_pulses += 1;
                    if self.silent_pulses > SILENT_PULSES {
                        return Err(io::Error::other("it fell silent"));
                    }
                }
                message = self.inbox.recv() => {
                    self.silent_pulses = 0;
                    match message.ok_or_else(|| io::Error::other("it broke the protocol"))? {
                        Message::Pulse => {}
                        message => return Ok(message),
                    }
                }
                _ = self.session.supervisor.wait(None) => return Err(io::Error::other("the connection closed")),
            }
        }
    }
}

struct SessionSupervisor {
    id: u64,
    token: Arc<str>,
    accepted: bool,
}

impl Actor for SessionSupervisor {
    type Msg = NodeServerMessage;
    type State = ();
    type Arguments = Stream;

    async fn pre_start(&self, myself: ActorRef<Self::Msg>, stream: Stream) -> Result<(), ActorProcessingErr> {
        // TLS has proved who the peer is. A session only needs its two ends to have different names.
        let end = if self.accepted { "coordinator" } else { "worker" };
        // The type of a name is not exported, so a blank one is had from a field that holds it.
        let mut name = None.and_then(|session: NodeServerSessionInformation| session.peer_name).unwrap_or_default();
        (name.name, name.connection_string) = (end.to_owned(), end.to_owned());
        let cookie = self.token.to_string();
        let session =
            NodeSession::new(self.id, self.accepted, cookie, myself.clone(), name, NodeConnectionMode::Isolated);
        let (reader, writer) = tokio::io::split(stream);
        let stream = NetworkStream::External {
            peer_label: None,
            local_label: None,
            reader: Box::new(reader),
            writer: Box::new(writer),
        };
        let session = session.with_max_inbound_frame_size(2 * MAX_MESSAGE_BYTES as u64);
        Actor::spawn_linked(None, session, stream, myself.get_cell()).await?;
        Ok(())
    }

    async fn handle(&self, _: ActorRef<Self::Msg>, message: Self::Msg, (): &mut ()) -> Result<(), ActorProcessingErr> {
        if let NodeServerMessage::CheckSession { reply, .. } = message {
            let _ = reply.send(SessionCheckReply::NoOtherConnection);
        }
        Ok(())
    }

    async fn handle_supervisor_evt(
        &self,
        myself: ActorRef<Self::Msg>,
        event: SupervisionEvent,
        (): &mut (),
    ) -> Result<(), ActorProcessingErr> {
        if matches!(event, SupervisionEvent::ActorTerminated(..) | SupervisionEvent::ActorFailed(..)) {
            myself.stop(Some("the session ended".to_owned()));
        }
        Ok(())
    }
}
