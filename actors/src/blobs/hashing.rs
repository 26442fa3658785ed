//! Finds the handle of a stream of bytes, without holding them all.

use std::io::{self, BufRead, Read};
use std::path::Path;

use sha2::{Digest, Sha256};
use skillmesh_sdk::Blob;
use tempfile::TempPath;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

const CHUNK_BYTES: usize = 256 << 10;

/// The handle that `source` would be stored under, and its size.
pub fn hash(source: impl Read) -> io::Result<(Blob, u64)> {
    let (mut source, mut hasher, mut size) = (io::BufReader::with_capacity(64 << 10, source), Sha256::new(), 0);
    loop {
        let chunk = source.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok((Blob::from_hasher(hasher), size));
        }
        hasher.update(chunk);
        size += length as u64;
        source.consume(length);
    }
}

/// Writes all that `source` gives to a new file in `dir`. Returns the file, its handle and its size.
pub async fn save(dir: &Path, mut source: impl AsyncRead + Unpin) -> io::Result<(TempPath, Blob, u64)> {
    let (file, path) = tempfile::NamedTempFile::new_in(dir)?.into_parts();
    let mut file = tokio::fs::File::from_std(file);
    let (mut hasher, mut size, mut chunk) = (Sha256::new(), 0, Vec::with_capacity(CHUNK_BYTES));
    loop {
        // Whole chunks, as each write is a trip to another thread.
        while chunk.len() < CHUNK_BYTES && source.read_buf(&mut chunk).await? > 0 {}
        if chunk.is_empty() {
            break;
        }
        hasher.update(&chunk);
        size += chunk.len() as u64;
        file.write_all(&chunk).await?;
        chunk.clear();
    }
    file.flush().await?;
    Ok((path, Blob::from_hasher(hasher), size))
}
