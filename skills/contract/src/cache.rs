//! Keeps what was made from the last few blobs, for as long as the process lives.

use std::sync::{Arc, Mutex, PoisonError};

use skillmesh_sdk::{Blob, Failure};

pub struct Cache<T> {
    /// The most bytes of source that are kept. The newest entry stays whatever its size.
    budget: usize,
    entries: Mutex<Vec<(Blob, Arc<T>, usize)>>,
}

const MOST_ENTRIES: usize = 16;

impl<T> Cache<T> {
    pub const fn new(budget: usize) -> Self {
        Self { budget, entries: Mutex::new(Vec::new()) }
    }

    /// `make` also gives the size of the source.
    pub fn get(&self, blob: &Blob, make: impl FnOnce() -> Result<(T, usize), Failure>) -> Result<Arc<T>, Failure> {
        // Only a hash stands for the same bytes every time.
        if !blob.is_stored() {
            return make().map(|(value, _)| Arc::new(value));
        }
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value, _)) = entries.iter().find(|(key, ..)| key == blob) {
            return Ok(Arc::clone(value));
        }
        while entries.len() >= MOST_ENTRIES || entries.iter().map(|(.., size)| size).sum::<usize>() > self.budget {
            entries.remove(0);
        }
        let (value, size) = make()?;
        let value = Arc::new(value);
        entries.push((blob.clone(), Arc::clone(&value), size));
        Ok(value)
    }
}
