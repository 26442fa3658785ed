//! The side channel for blobs. The worker asks, the bytes stream, and whoever receives them checks the hash.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use skillmesh_sdk::{Blob, ErrorCode, Failure};
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::time::{Instant, timeout};

use super::Network;
use super::handshake::Purpose;
use super::remote::RemoteNode;
use super::tls::Stream;
use super::wire::{Json, decode, encode, read_frame, write_frame};
use crate::blobs::{Cache, Pin};
use crate::{lock, metric};

/// Firewalls forget idle connections without saying so.
const REUSE_WITHIN: Duration = Duration::from_secs(30);
/// The coordinator may first have to fetch the blob from its store.
const REPLY_LIMIT: Duration = Duration::from_secs(150);
const SLOWEST_BYTES_PER_SECOND: u64 = 50_000;

#[derive(Serialize, Deserialize)]
enum Request {
    Get {
        attempt: u64,
        blob: Blob,
    },
    /// The bytes follow.
    Put {
        attempt: u64,
        blob: Blob,
        size: u64,
    },
}

/// The size of the bytes that follow, or a [`SkillError`](skillmesh_sdk::SkillError).
type Reply = Result<u64, Json>;

/// The coordinator's side of one connection.
pub async fn serve(mut stream: Stream, node: &RemoteNode) -> io::Result<()> {
    loop {
        match decode(&read_frame(&mut stream).await?)? {
            Request::Get { attempt, blob } if node.may_fetch(attempt, &blob) => {
                let pin = node.blobs.open(&blob).await;
                let reply: Reply = pin.as_ref().map(Pin::size).map_err(|failure| Json::of(&failure.error));
                write_frame(&mut stream, &encode(&reply)?).await?;
                if let Ok(pin) = pin {
                    send_bytes(&mut stream, &pin).await?;
                }
            }
            Request::Get { .. } => return Err(io::Error::other("the blob is not an input of a running attempt")),
            Request::Put { attempt, blob, size } => {
                node.hold_output(attempt, receive_bytes(&mut stream, &blob, size, &node.blobs.cache).await?);
                write_frame(&mut stream, &encode(&Reply::Ok(0))?).await?;
            }
        }
    }
}

/// A worker's blob connections to one coordinator.
pub struct BlobClient {
    network: Arc<Network>,
    address: SocketAddr,
    token: String,
    idle: Mutex<Vec<(Stream, Instant)>>,
}

impl BlobClient {
    pub fn new(network: Arc<Network>, address: SocketAddr, token: String) -> Self {
        Self { network, address, token, idle: Mutex::default() }
    }

    pub async fn get(&self, attempt: u64, blob: &Blob, cache: &Cache) -> Result<Pin, Failure> {
        if let Some(pin) = cache.get(blob) {
            return Ok(pin);
        }
        let fetching = async {
            let mut stream = self.connect().await?;
            write_frame(&mut stream, &encode(&Request::Get { attempt, blob: blob.clone() })?).await?;
            let fetched = match decode::<Reply>(&timeout(REPLY_LIMIT, read_frame(&mut stream)).await??)? {
                Ok(size) => Ok(receive_bytes(&mut stream, blob, size, cache).await?),
                Err(error) => Err(error.parse::<skillmesh_sdk::SkillError>()?),
            };
            lock(&self.idle).push((stream, Instant::now()));
            Ok(fetched)
        };
        let fetched = fetching.await.map_err(transfer_failed)?;
        fetched.map_err(|error| Failure { temporary: error.code == ErrorCode::StorageUnavailable, error })
    }

    pub async fn put(&self, attempt: u64, pin: &Pin) -> Result<(), Failure> {
        let sending = async {
            let mut stream = self.connect().await?;
            write_frame(&mut stream, &encode(&Request::Put { attempt, blob: pin.blob().clone(), size: pin.size() })?)
                .await?;
            send_bytes(&mut stream, pin).await?;
            timeout(REPLY_LIMIT, read_frame(&mut stream)).await??;
            lock(&self.idle).push((stream, Instant::now()));
            Ok(())
        };
        sending.await.map_err(transfer_failed)
    }

    async fn connect(&self) -> io::Result<Stream> {
        let reusable = {
            let mut idle = lock(&self.idle);
            idle.retain(|(_, since)| since.elapsed() < REUSE_WITHIN);
            idle.pop()
        };
        match reusable {
            Some((stream, _)) => Ok(stream),
            None => Ok(self.network.greet(self.address, Purpose::Blobs, &self.token).await?.stream),
        }
    }
}

fn transfer_failed(error: io::Error) -> Failure {
    Failure::storage(format!("a blob did not pass between two nodes: {error}"))
}

fn time_for(size: u64) -> Duration {
    Duration::from_secs(30 + size / SLOWEST_BYTES_PER_SECOND)
}

async fn send_bytes(stream: &mut Stream, pin: &Pin) -> io::Result<()> {
    let mut file = BufReader::with_capacity(256 << 10, tokio::fs::File::open(pin.path()).await?);
    let sent = timeout(time_for(pin.size()), tokio::io::copy_buf(&mut file, stream)).await??;
    metrics::counter!(metric::BLOB_BYTES_SENT).increment(sent);
    stream.flush().await
}

async fn receive_bytes(stream: &mut Stream, blob: &Blob, size: u64, cache: &Cache) -> io::Result<Pin> {
    let pin = timeout(time_for(size), cache.receive(stream.take(size))).await??;
    if pin.blob() != blob {
        return Err(io::Error::other("its bytes do not match its hash"));
    }
    Ok(pin)
}
