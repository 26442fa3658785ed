//! What nodes say to each other, and the only place that knows it is bincode.
//!
//! bincode has no field names: any change to a type here, or to one that it holds, needs a new protocol
//! version.

use std::collections::BTreeSet;
use std::io;
use std::ops::RangeInclusive;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use skillmesh_sdk::Blob;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use crate::blobs::{Cache, Pin};

/// The protocol versions that this program speaks. A link uses the newest that both ends do.
pub const PROTOCOLS: RangeInclusive<u32> = 1..=1;

pub const MAX_MESSAGE_BYTES: usize = 256 << 10;
/// Leaves room in a message for a context.
const MAX_INLINE_BYTES: usize = 192 << 10;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    /// Sent when there is nothing else to say, so that silence means trouble.
    Pulse,
    /// An [`Offer`](crate::Offer).
    Offer(Json),
    Run {
        attempt: u64,
        skill: String,
        input: Payload,
        context: Json,
    },
    Cancel {
        attempt: u64,
    },
    /// An [`Outcome`](skillmesh_sdk::Outcome).
    Answered {
        attempt: u64,
        outcome: Payload,
    },
    /// A [`SkillError`](skillmesh_sdk::SkillError).
    HandedBack {
        attempt: u64,
        error: Json,
    },
    SetDraining(bool),
    Revoked(BTreeSet<String>),
}

/// Values that may gain fields without a new protocol version, and that bincode could not decode anyway.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Json(String);

impl Json {
    pub fn of(value: &impl Serialize) -> Self {
        Self(serde_json::to_string(value).unwrap_or_default())
    }

    pub fn parse<T: DeserializeOwned>(&self) -> io::Result<T> {
        parse_json(self.0.as_bytes())
    }
}

/// JSON of any size.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Payload {
    Inline(Json),
    Blob(Blob),
}

impl Payload {
    /// The pin, if there is one, must be held until the other node has the blob.
    pub async fn pack(value: &impl Serialize, cache: &Cache) -> io::Result<(Self, Option<Pin>)> {
        let json = Json::of(value);
        if json.0.len() <= MAX_INLINE_BYTES {
            return Ok((Self::Inline(json), None));
        }
        let pin = cache.receive(json.0.as_bytes()).await?;
        Ok((Self::Blob(pin.blob().clone()), Some(pin)))
    }

    /// Its blob must be in the cache.
    pub async fn unpack<T: DeserializeOwned>(&self, cache: &Cache) -> io::Result<T> {
        match self {
            Self::Inline(json) => json.parse(),
            Self::Blob(blob) => {
                let pin = cache.get(blob).ok_or(io::ErrorKind::NotFound)?;
                parse_json(&tokio::fs::read(pin.path()).await?)
            }
        }
    }
}

/// serde's own message may quote a value, which may be contract text.
pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    serde_json::from_slice(bytes)
        .map_err(|error| io::Error::other(format!("unexpected JSON near byte {}", error.column())))
}

fn config() -> impl bincode::config::Config {
    // Without a limit, a bad length aborts the process.
    bincode::config::standard().with_limit::<{ 2 * MAX_MESSAGE_BYTES }>()
}

pub fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    bincode::serde::encode_to_vec(value, config()).map_err(io::Error::other)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    match bincode::serde::decode_from_slice(bytes, config()).map_err(io::Error::other)? {
        (value, consumed) if consumed == bytes.len() => Ok(value),
        _ => Err(io::Error::other("a message has bytes left over")),
    }
}

pub async fn write_frame(stream: &mut (impl AsyncWrite + Unpin), bytes: &[u8]) -> io::Result<()> {
    stream.write_all(&[&(bytes.len() as u32).to_be_bytes(), bytes].concat()).await?;
    stream.flush().await
}

pub async fn read_frame(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<Vec<u8>> {
    let length = stream.read_u32().await? as usize;
    if length > MAX_MESSAGE_BYTES {
        return Err(io::Error::other("a frame is too long"));
    }
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).await?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn run() -> Message {
        Message::Run { attempt: 7, skill: "a".into(), input: Payload::Inline(Json::of(&1)), context: Json::of(&()) }
    }

    #[test]
    fn protocol_one_keeps_its_bytes() {
        assert_eq!(encode(&run()).unwrap(), b"\x02\x07\x01a\x00\x011\x04null");
        assert_eq!(decode::<Message>(b"\x02\x07\x01a\x00\x011\x04null").unwrap(), run());
    }

    #[test]
    fn damaged_messages_are_errors() {
        let whole = encode(&run()).unwrap();
        assert!((0..whole.len()).all(|length| decode::<Message>(&whole[..length]).is_err()));
        assert!(decode::<Message>(&[&whole[..], b"x"].concat()).is_err());
        assert!(decode::<Message>(b"\x01\xfd\xff\xff\xff\xff\xff\xff\xff\x7f").is_err(), "a huge length");
        let mut random = StdRng::seed_from_u64(1);
        for _ in 0..20_000 {
            let mut bytes = whole.clone();
            bytes[random.random_range(0..whole.len())] = random.random();
            assert!(bytes == whole || decode::<Message>(&bytes).ok() != Some(run()));
        }
    }

    #[tokio::test]
    async fn large_json_travels_as_a_blob() {
        let dir = tempfile::tempdir().unwrap();
        let cache = Cache::open(dir.path().join("cache"), 0).unwrap();
        let large = "x".repeat(MAX_MESSAGE_BYTES);
        let (payload, _pin) = Payload::pack(&large, &cache).await.unwrap();
        assert!(encode(&payload).unwrap().len() < 100);
        assert_eq!(payload.unpack::<String>(&cache).await.unwrap(), large);
    }
}
