//! Where blobs are durable: a folder for one coordinator, a bucket for several.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures::TryStreamExt;
use object_store::aws::AmazonS3Builder;
use object_store::buffered::BufWriter;
use object_store::{ClientOptions, ObjectStore, ObjectStoreExt, RetryConfig};
use skillmesh_sdk::Blob;
use tokio::io::AsyncWriteExt;
use tokio_util::io::StreamReader;

use super::{Cache, Pin};
use crate::{blocking, disk};

/// Keys are required, so that the client never looks for credentials at a metadata address.
pub struct S3Options {
    pub endpoint: String,
    pub bucket: String,
    pub region: String,
    pub access_key: String,
    pub secret_key: String,
}

#[derive(Clone)]
pub enum Store {
    /// Best on the cache's filesystem, so that a blob moves between them as a hard link.
    Folder(PathBuf),
    Bucket(Arc<dyn ObjectStore>),
}

impl Store {
    pub fn folder(dir: PathBuf) -> io::Result<Self> {
        disk::create_private_dir(&dir)?;
        Ok(Self::Folder(dir))
    }

    pub fn bucket(options: &S3Options) -> io::Result<Self> {
        // The runtime tries again by itself, and meanwhile callers should hear of an outage quickly.
        let retry = RetryConfig { max_retries: 2, retry_timeout: Duration::from_secs(5), ..RetryConfig::default() };
        let client = ClientOptions::new().with_allow_http(options.endpoint.starts_with("http://"));
        let bucket = AmazonS3Builder::new()
            .with_client_options(client.with_timeout(Duration::from_secs(120)))
            .with_endpoint(&options.endpoint)
            .with_bucket_name(&options.bucket)
            .with_region(&options.region)
            .with_access_key_id(&options.access_key)
            .with_secret_access_key(&options.secret_key)
            .with_retry(retry)
            .build()?;
        Ok(Self::Bucket(Arc::new(bucket)))
    }

    pub(crate) async fn contains(&self, blob: &Blob) -> io::Result<bool> {
        match self {
            Self::Folder(dir) => file(dir, blob).try_exists(),
            Self::Bucket(bucket) => Ok(found(bucket.head(&key(blob)).await.map_err(io::Error::from))?.is_some()),
        }
    }

    pub(crate) async fn put(&self, pin: Pin) -> io::Result<()> {
        match self {
            Self::Folder(dir) => {
                let dir = dir.clone();
                blocking(move || {
                    // The bytes first, so that a name in the store always has its whole content.
                    let stored = disk::link_into(&dir, &pin.path())?;
                    File::open(&stored)?.sync_all()?;
                    // Not `persist`: renaming onto another link to the same file would leave both names.
                    fs::rename(&stored, file(&dir, pin.blob()))?;
                    File::open(dir)?.sync_all()
                })
                .await
            }
            Self::Bucket(bucket) => {
                let mut upload = BufWriter::new(bucket.clone(), key(pin.blob())).with_max_concurrency(2);
                let source = tokio::fs::File::open(pin.path()).await?;
                tokio::io::copy_buf(&mut tokio::io::BufReader::with_capacity(1 << 20, source), &mut upload).await?;
                upload.shutdown().await
            }
        }
    }

    /// A damaged blob is removed and counts as absent, so that a new upload can replace it.
    pub(crate) async fn fetch(&self, blob: &Blob, cache: &Cache) -> io::Result<Option<Pin>> {
        let pin = match self {
            Self::Folder(dir) => found(cache.link(file(dir, blob)).await)?,
            Self::Bucket(bucket) => match found(bucket.get(&key(blob)).await.map_err(io::Error::from))? {
                Some(object) => {
                    Some(cache.receive(StreamReader::new(object.into_stream().map_err(io::Error::from))).await?)
                }
                None => None,
            },
        };
        if pin.as_ref().is_some_and(|pin| pin.blob() != blob) {
            tracing::error!(blob = blob.id(), "a stored blob is damaged; submit its file again");
            self.delete(blob).await?;
            return Ok(None);
        }
        Ok(pin)
    }

    pub(crate) async fn delete(&self, blob: &Blob) -> io::Result<()> {
        disk::ignore_missing(match self {
            Self::Folder(dir) => fs::remove_file(file(dir, blob)),
            Self::Bucket(bucket) => bucket.delete(&key(blob)).await.map_err(io::Error::from),
        })
    }
}

fn file(dir: &Path, blob: &Blob) -> PathBuf {
    dir.join(blob.id())
}

fn key(blob: &Blob) -> object_store::path::Path {
    format!("blobs/{}", blob.id()).into()
}

fn found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
