//! Holds a review's lines on disk as they come, and gives them back in the order of their files' names.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use serde_json::json;
use skillmesh_contract::batch::{Summary, relate};

use super::record::Record;
use super::totals::Totals;

pub struct Spool {
    file: File,
    length: u64,
    /// By file name, where its line is.
    places: BTreeMap<String, Place>,
    totals: Totals,
}

struct Place {
    offset: u64,
    length: usize,
    summary: Option<Summary>,
    /// Keys that depend on the other files, as JSON to put before the line's closing brace.
    relations: String,
}

impl Spool {
    pub fn new(dir: &Path) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(dir)?, length: 0, places: BTreeMap::new(), totals: Totals::default() })
    }

    pub fn add(&mut self, line: &str) -> io::Result<()> {
        let record: Record = serde_json::from_str(line)?;
        self.file.write_all_at(line.as_bytes(), self.length)?;
        self.totals.add(&record);
        let fields =
            Vec::from_iter(record.fields.iter().map(|field| json!({"name": field.name, "value": field.value})));
        let summary = Summary::of(&json!({"profile": record.profile, "fields": fields}));
        self.places
            .insert(record.file, Place { offset: self.length, length: line.len(), summary, relations: String::new() });
        self.length += line.len() as u64;
        Ok(())
    }

    /// Once every line is in: groups the copies of a contract, and links amendments to their bases.
    pub fn relate(&mut self) {
        let related = self.places.iter_mut().filter_map(|(name, place)| Some((place.summary.take()?, (name, place))));
        let (summaries, mut files): (Vec<_>, Vec<_>) = related.unzip();
        for (index, relation) in relate(&summaries).into_iter().enumerate() {
            let name = |other: usize| json!(files[other].0);
            let copy = relation
                .copy_of
                .map(|first| format!(r#","copy_of":{},"same_words":{}"#, name(first), relation.same_words));
            let base = relation.amends.map(|base| format!(r#","amends":{}"#, name(base)));
            files[index].1.relations = copy.into_iter().chain(base).collect();
        }
    }

    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = io::Result<String>> {
        self.places.values().map(|place| {
            let mut bytes = vec![0; place.length];
            self.file.read_exact_at(&mut bytes, place.offset)?;
            let brace = bytes.pop();
            bytes.extend(place.relations.bytes().chain(brace));
            String::from_utf8(bytes).map_err(io::Error::other)
        })
    }

    pub(super) fn records(&self) -> impl Iterator<Item = io::Result<Record>> {
        self.lines().map(|line| Ok(serde_json::from_str(&line?)?))
    }
}
