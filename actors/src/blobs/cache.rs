//! A node's own copies of blobs, within a size limit. Nothing here is synced, so it starts empty.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use skillmesh_sdk::Blob;
use tempfile::TempPath;
use tokio::io::AsyncRead;

use super::hashing::{hash, save};
use crate::{blocking, disk, lock, metric};

#[derive(Clone)]
pub struct Cache(Arc<Shared>);

struct Shared {
    dir: PathBuf,
    limit_bytes: u64,
    index: Mutex<Index>,
}

#[derive(Default)]
struct Index {
    entries: HashMap<Blob, Entry>,
    /// The entries that nobody holds, least recently used first.
    unpinned: BTreeMap<u64, Blob>,
    clock: u64,
    total_bytes: u64,
}

struct Entry {
    size: u64,
    pins: usize,
    released_at: u64,
}

/// Keeps a blob in the cache. Pinned blobs are in use, and may take the cache past its limit.
pub struct Pin {
    cache: Cache,
    blob: Blob,
    size: u64,
}

impl Cache {
    pub fn open(dir: PathBuf, limit_bytes: u64) -> io::Result<Self> {
        disk::reset_dir(&dir)?;
        Ok(Self(Arc::new(Shared { dir, limit_bytes, index: Mutex::default() })))
    }

    pub fn dir(&self) -> &Path {
        &self.0.dir
    }

    pub fn get(&self, blob: &Blob) -> Option<Pin> {
        self.pin(&mut lock(&self.0.index), blob)
    }

    /// Stores all that `source` gives.
    pub async fn receive(&self, source: impl AsyncRead + Unpin) -> io::Result<Pin> {
        let (path, blob, size) = save(self.dir(), source).await?;
        self.insert(path, blob, size)
    }

    /// Takes in a file, if possible without copying it.
    pub async fn link(&self, source: PathBuf) -> io::Result<Pin> {
        let cache = self.clone();
        blocking(move || {
            // A child process could leave a symbolic link or a pipe in place of its output.
            if !source.symlink_metadata()?.is_file() {
                return Err(io::Error::new(io::ErrorKind::NotFound, "not a regular file"));
            }
            let path = disk::link_into(cache.dir(), &source)?;
            let (blob, size) = hash(File::open(&path)?)?;
            cache.insert(path, blob, size)
        })
        .await
    }

    /// Drops every blob that is not in use.
    pub(crate) fn clear(&self) {
        self.evict(&mut lock(&self.0.index), 0);
    }

    fn insert(&self, file: TempPath, blob: Blob, size: u64) -> io::Result<Pin> {
        // Against a skill's slip. Some filesystems have no permissions.
        let _ = fs::set_permissions(&file, fs::Permissions::from_mode(0o400));
        let mut index = lock(&self.0.index);
        if let Some(pin) = self.pin(&mut index, &blob) {
            return Ok(pin);
        }
        file.persist(self.dir().join(blob.id()))?;
        index.entries.insert(blob.clone(), Entry { size, pins: 1, released_at: 0 });
        index.total_bytes += size;
        self.evict(&mut index, self.0.limit_bytes);
        Ok(Pin { cache: self.clone(), blob, size })
    }

    fn pin(&self, index: &mut Index, blob: &Blob) -> Option<Pin> {
        let entry = index.entries.get_mut(blob)?;
        entry.pins += 1;
        index.unpinned.remove(&entry.released_at);
        Some(Pin { cache: self.clone(), blob: blob.clone(), size: entry.size })
    }

    fn evict(&self, index: &mut Index, limit_bytes: u64) {
        while index.total_bytes > limit_bytes
            && let Some((_, blob)) = index.unpinned.pop_first()
        {
            index.total_bytes -= index.entries.remove(&blob).map_or(0, |entry| entry.size);
            if let Err(error) = disk::ignore_missing(fs::remove_file(self.dir().join(blob.id()))) {
                tracing::warn!(%error, "cannot remove a cached blob");
            }
        }
        metrics::gauge!(metric::CACHE_BYTES).set(index.total_bytes as f64);
    }
}

impl Pin {
    pub fn blob(&self) -> &Blob {
        &self.blob
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn path(&self) -> PathBuf {
        self.cache.dir().join(self.blob.id())
    }
}

impl Drop for Pin {
    fn drop(&mut self) {
        let index = &mut *lock(&self.cache.0.index);
        let Some(entry) = index.entries.get_mut(&self.blob) else { return };
        entry.pins -= 1;
        if entry.pins == 0 {
            index.clock += 1;
            entry.released_at = index.clock;
            index.unpinned.insert(index.clock, self.blob.clone());
            self.cache.evict(index, self.cache.0.limit_bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn evicts_the_least_recently_used_and_never_a_pinned_blob() {
        let dir = tempfile::tempdir().unwrap();
        let cache = Cache::open(dir.path().join("cache"), 12).unwrap();
        let held = cache.receive(&b"held"[..]).await.unwrap();
        for bytes in [b"old.", b"used"] {
            cache.receive(&bytes[..]).await.unwrap();
        }
        cache.get(&Blob::of(b"used")).unwrap();
        cache.receive(&b"new."[..]).await.unwrap();

        let kept = [b"held", b"old.", b"used", b"new."].map(|bytes| cache.get(&Blob::of(bytes)).is_some());
        assert_eq!(kept, [true, false, true, true]);
        assert_eq!(fs::read(held.path()).unwrap(), b"held");
        assert_eq!(fs::read_dir(cache.dir()).unwrap().count(), 3);
    }

    #[tokio::test]
    async fn a_symbolic_link_is_not_taken_in() {
        let dir = tempfile::tempdir().unwrap();
        let cache = Cache::open(dir.path().join("cache"), 12).unwrap();
        fs::write(dir.path().join("private"), "x").unwrap();
        std::os::unix::fs::symlink(dir.path().join("private"), dir.path().join("output")).unwrap();
        assert!(cache.link(dir.path().join("output")).await.is_err());
        assert_eq!(cache.link(dir.path().join("private")).await.unwrap().blob(), &Blob::of(b"x"));
    }
}
