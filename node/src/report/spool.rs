//! Holds a review's lines on disk as they come, and gives them back in the order of their files' names.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::record::Record;
use super::totals::Totals;

pub struct Spool {
    file: File,
    length: u64,
    /// By file name, where its line is.
    places: BTreeMap<String, (u64, usize)>,
    totals: Totals,
}

impl Spool {
    pub fn new(dir: &Path) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(dir)?, length: 0, places: BTreeMap::new(), totals: Totals::default() })
    }

    pub fn add(&mut self, line: &str) -> io::Result<()> {
        let record: Record = serde_json::from_str(line)?;
        self.file.write_all_at(line.as_bytes(), self.length)?;
        self.totals.add(&record);
        self.places.insert(record.file, (self.length, line.len()));
        self.length += line.len() as u64;
        Ok(())
    }

    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = io::Result<String>> {
        self.places.values().map(|(offset, length)| {
            let mut bytes = vec![0; *length];
            self.file.read_exact_at(&mut bytes, *offset)?;
            String::from_utf8(bytes).map_err(io::Error::other)
        })
    }

    pub(super) fn records(&self) -> impl Iterator<Item = io::Result<Record>> {
        self.lines().map(|line| Ok(serde_json::from_str(&line?)?))
    }
}
