//! Bytes by their SHA-256: a cache on every node, and a durable store behind the coordinators' caches.

mod cache;
mod hashing;
mod store;

pub use cache::{Cache, Pin};
pub use hashing::{hash, save};
pub use store::{S3Options, Store};

use skillmesh_sdk::{Blob, ErrorCode, Failure};

/// A coordinator's view of all blobs. With no store, nothing outlives the process.
#[derive(Clone)]
pub struct Blobs {
    pub cache: Cache,
    pub store: Option<Store>,
}

impl Blobs {
    /// Brings the blob into the cache if it is not there.
    pub async fn open(&self, blob: &Blob) -> Result<Pin, Failure> {
        let found = match (self.cache.get(blob), &self.store) {
            (None, Some(store)) => store.fetch(blob, &self.cache).await.map_err(Failure::storage)?,
            (cached, _) => cached,
        };
        found.ok_or_else(|| missing(blob))
    }

    /// Makes the blob durable. Tell the journal first, so that no sweep takes it away again.
    pub(crate) async fn persist(&self, blob: &Blob) -> Result<(), Failure> {
        let store = self.store.as_ref().ok_or_else(|| missing(blob))?;
        if store.contains(blob).await.map_err(Failure::storage)? {
            return Ok(());
        }
        store.put(self.cache.get(blob).ok_or_else(|| missing(blob))?).await.map_err(Failure::storage)
    }
}

fn missing(blob: &Blob) -> Failure {
    Failure::permanent(ErrorCode::FileNotFound, format!("The blob {} is not stored. Upload the file again.", blob.id()))
}
