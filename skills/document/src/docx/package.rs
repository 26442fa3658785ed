//! The ZIP that a Word file is, and how its parts refer to each other.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use skillmesh_sdk::{ErrorCode, Failure};
use zip::ZipArchive;

use super::xml::Xml;
use crate::failures::missing_blob;

/// The most that is unpacked from one file, which keeps a worker within its memory.
const MOST_XML_BYTES: u64 = 96 << 20;

pub struct Package {
    pub archive: ZipArchive<BufReader<File>>,
    unpacked: u64,
}

pub struct Relationship {
    pub id: String,
    /// The last word of its type, such as `styles`.
    pub kind: String,
    /// The name of the part that it leads to.
    pub target: String,
}

pub fn damaged() -> Failure {
    crate::failures::damaged("Word file")
}

/// The name of the part that lists the relationships of `part`.
pub fn relationships_name(part: &str) -> String {
    let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}_rels/{name}.rels")
}

impl Package {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let file = BufReader::new(File::open(path).map_err(missing_blob)?);
        Ok(Self { archive: ZipArchive::new(file).map_err(|_| damaged())?, unpacked: 0 })
    }

    /// None if there is no such part.
    pub fn xml(&mut self, name: &str) -> Result<Option<Xml>, Failure> {
        let Some(index) = self.archive.index_for_name(name) else { return Ok(None) };
        let part = self.archive.by_index(index).map_err(|_| damaged())?;
        let size = part.size();
        self.unpacked = self.unpacked.saturating_add(size);
        if self.unpacked > MOST_XML_BYTES {
            let message =
                format!("The Word file holds over {} MB of text and formatting. Save it as PDF.", MOST_XML_BYTES >> 20);
            return Err(Failure::permanent(ErrorCode::ResourceLimit, message));
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        part.take(size + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        drop(bytes);
        Xml::parse(text).map(Some).ok_or_else(damaged)
    }

    /// Those of the whole file, if `part` is empty. Links to anything outside the file are left out.
    pub fn relationships(&mut self, part: &str) -> Result<Vec<Relationship>, Failure> {
        let Some(list) = self.xml(&relationships_name(part))? else { return Ok(Vec::new()) };
        let inside =
            list.root().children().filter(|entry| entry.attribute("TargetMode").as_deref() != Some("External"));
        let relationships = inside.filter_map(|entry| {
            let kind = entry.attribute("Type")?.rsplit('/').next()?.to_owned();
            Some(Relationship {
                id: entry.attribute("Id")?.into_owned(),
                kind,
                target: resolve(part, &entry.attribute("Target")?),
            })
        });
        Ok(relationships.collect())
    }
}

pub fn resolve(from: &str, target: &str) -> String {
    let mut steps: Vec<&str> = if target.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    steps.pop();
    for step in target.split('/') {
        match step {
            ".." => _ = steps.pop(),
            "" | "." => {}
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
