//! The folder through which a child gets its input blobs and gives its output blobs.

use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use serde_json::Value;
use skillmesh_sdk::{Blob, ErrorCode, Failure};
use tempfile::TempDir;

use crate::blobs::{Cache, Pin};
use crate::disk;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new(root: &Path) -> io::Result<Self> {
        TempDir::new_in(root).map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn lay_out(&self, blobs: &[Blob], cache: &Cache) -> io::Result<()> {
        blobs.iter().try_for_each(|blob| {
            let pin = cache.get(blob).ok_or(io::ErrorKind::NotFound)?;
            disk::link_or_copy(&pin.path(), &self.path().join(blob.id()))
        })
    }

    /// Moves the files that `output` names into the cache, and puts their hashes in their place.
    /// A child may name only files that it wrote and blobs that it was given.
    pub async fn collect(&self, output: &mut Value, given: &[Blob], cache: &Cache) -> Result<Vec<Pin>, Failure> {
        let mut pins: HashMap<String, Option<Pin>> = HashMap::new();
        Blob::visit_ids(output, &mut |id| {
            if !given.iter().any(|blob| blob.id() == id) {
                pins.insert(id.clone(), None);
            }
        });
        let unwritten = || {
            Failure::permanent(
                ErrorCode::InvalidOutput,
                "The skill named a blob that it did not write. Mend the skill.",
            )
        };
        for (name, pin) in &mut pins {
            if name.contains('/') || name.starts_with('.') || name.is_empty() {
                return Err(unwritten());
            }
            *pin = Some(cache.link(self.path().join(name)).await.map_err(|error| match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidInput => unwritten(),
                _ => Failure::storage(error),
            })?);
        }
        if !pins.is_empty() {
            Blob::visit_ids(output, &mut |id| {
                if let Some(Some(pin)) = pins.get(id) {
                    pin.blob().id().clone_into(id);
                }
            });
        }
        Ok(pins.into_values().flatten().collect())
    }

    pub fn clear(&self) -> io::Result<()> {
        for entry in fs::read_dir(self.path())? {
            let entry = entry?;
            if entry.file_type()?.is_dir() { fs::remove_dir_all(entry.path())? } else { fs::remove_file(entry.path())? }
        }
        Ok(())
    }
}
