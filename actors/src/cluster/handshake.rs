//! The first words on a connection, after TLS. They are JSON in every version, so that nodes that share no
//! protocol can still say so.

use std::io;
use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;

use super::Network;
use super::tls::{Identity, Stream};
use super::wire::{PROTOCOLS, parse_json, read_frame, write_frame};

pub const HANDSHAKE_LIMIT: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub protocols: RangeInclusive<u32>,
    pub name: String,
    pub purpose: Purpose,
    /// Chosen by the worker and known only to the two ends, it ties messages and blobs to their link.
    pub token: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Link,
    Blobs,
}

#[derive(Serialize, Deserialize)]
pub struct Welcome {
    pub protocol: u32,
    pub name: String,
    pub boot: String,
}

/// Or why not.
type Answer = Result<Welcome, String>;

pub struct Greeted<T> {
    pub stream: Stream,
    pub peer: Identity,
    pub said: T,
    pub protocol: u32,
}

impl Network {
    /// The worker's side.
    pub(super) async fn greet(
        &self,
        address: SocketAddr,
        purpose: Purpose,
        token: &str,
    ) -> io::Result<Greeted<Welcome>> {
        let greeting = async {
            let (mut stream, peer) = self.tls.connect(TcpStream::connect(address).await?).await?;
            self.check_not_revoked(&peer)?;
            if !peer.coordinator {
                return Err(io::Error::other(format!("`{}` has no coordinator's certificate", peer.name)));
            }
            let hello = Hello { protocols: PROTOCOLS, name: self.name.clone(), purpose, token: token.to_owned() };
            write_frame(&mut stream, &serde_json::to_vec(&hello)?).await?;
            let welcome = parse_json::<Answer>(&read_frame(&mut stream).await?)?;
            let welcome = welcome.map_err(|reason| io::Error::other(format!("refused: {reason}")))?;
            Ok(Greeted { stream, peer, protocol: welcome.protocol, said: welcome })
        };
        tokio::time::timeout(HANDSHAKE_LIMIT, greeting).await?
    }

    /// The coordinator's side. A stranger fails in TLS, and is told nothing.
    pub(super) async fn be_greeted(&self, socket: TcpStream) -> io::Result<Greeted<Hello>> {
        let (mut stream, peer) = self.tls.accept(socket).await?;
        let hello: Hello = parse_json(&read_frame(&mut stream).await?)?;
        let protocol =
            self.check_not_revoked(&peer).map_err(|error| error.to_string()).and_then(|()| agree(&PROTOCOLS, &hello));
        let answer: Answer =
            protocol.clone().map(|protocol| Welcome { protocol, name: self.name.clone(), boot: self.boot.clone() });
        write_frame(&mut stream, &serde_json::to_vec(&answer)?).await?;
        let protocol = protocol.map_err(|reason| io::Error::new(io::ErrorKind::PermissionDenied, reason))?;
        Ok(Greeted { stream, peer, said: hello, protocol })
    }
}

fn agree(ours: &RangeInclusive<u32>, hello: &Hello) -> Result<u32, String> {
    let theirs = &hello.protocols;
    let newest = *ours.end().min(theirs.end());
    if ours.contains(&newest) && theirs.contains(&newest) {
        return Ok(newest);
    }
    let older = if theirs.end() < ours.start() { hello.name.as_str() } else { "the coordinator" };
    Err(format!(
        "`{}` speaks protocols {} to {}, and the coordinator {} to {}; upgrade {older}",
        hello.name,
        theirs.start(),
        theirs.end(),
        ours.start(),
        ours.end()
    ))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tokio::net::TcpListener;

    use super::*;
    use crate::cluster::{Authority, Credentials, Tls};

    async fn network(dir: &std::path::Path, authority: &Authority, name: &str, coordinator: bool) -> Arc<Network> {
        let issued = authority.issue(name, coordinator, &[], 1).unwrap();
        let write = |kind: &str, text: &str| {
            let path = dir.join(format!("{name}.{kind}"));
            std::fs::write(&path, text).unwrap();
            path
        };
        let (certificate, key) = (write("crt", &issued.certificate), write("key", &issued.key));
        let tls = Tls::load(Credentials { authority: write("ca", &authority.certificate), certificate, key }).unwrap();
        assert_eq!(tls.identity().serial, issued.serial);
        Network::start(name.into(), Arc::new(tls), dir.join("revoked")).await.unwrap()
    }

    async fn answer_once(network: Arc<Network>) -> SocketAddr {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(async move { network.be_greeted(listener.accept().await.unwrap().0).await.is_ok() });
        address
    }

    #[tokio::test]
    async fn only_a_coordinator_of_the_same_authority_and_protocol_is_joined() {
        let (dir, ours, theirs) =
            (tempfile::tempdir().unwrap(), Authority::generate().unwrap(), Authority::generate().unwrap());
        let coordinator = network(dir.path(), &ours, "boss", true).await;
        let worker = network(dir.path(), &ours, "hand", false).await;
        let greet =
            async |other: &Arc<Network>| worker.greet(answer_once(other.clone()).await, Purpose::Link, "token").await;

        assert_eq!(greet(&coordinator).await.unwrap().said.name, "boss");
        assert!(greet(&worker).await.err().unwrap().to_string().contains("no coordinator's certificate"));
        assert!(greet(&network(dir.path(), &theirs, "foreign", true).await).await.is_err());

        let socket = TcpStream::connect(answer_once(coordinator).await).await.unwrap();
        let (mut stream, _) = worker.tls.connect(socket).await.unwrap();
        let hello = Hello { protocols: 7..=9, name: "hand".into(), purpose: Purpose::Link, token: "token".into() };
        write_frame(&mut stream, &serde_json::to_vec(&hello).unwrap()).await.unwrap();
        let refusal = parse_json::<Answer>(&read_frame(&mut stream).await.unwrap()).unwrap().err().unwrap();
        assert_eq!(refusal, "`hand` speaks protocols 7 to 9, and the coordinator 1 to 1; upgrade the coordinator");
    }

    #[test]
    fn a_link_uses_the_newest_shared_protocol() {
        let hello = |protocols| Hello { protocols, name: "old".into(), purpose: Purpose::Link, token: String::new() };
        assert_eq!(agree(&(2..=3), &hello(1..=2)), Ok(2));
        assert_eq!(agree(&(2..=3), &hello(3..=4)), Ok(3));
        assert!(agree(&(2..=3), &hello(1..=1)).unwrap_err().ends_with("upgrade old"));
    }
}
