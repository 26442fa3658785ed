//! Makes small files for tests, and runs skills on them as a worker would.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use serde_json::{Value, json};
use skillmesh_sdk::{Blob, Builtin, Call, Manifest, Skill, SkillError};
use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::model::{Block, Document, Region};

/// A scratch folder and the passwords of its calls.
pub struct Bench {
    folder: TempDir,
    pub passwords: Vec<&'static str>,
}

impl Bench {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), passwords: Vec::new() }
    }

    pub fn put(&self, bytes: &[u8]) -> Value {
        let blob = json!(Blob::of(bytes));
        fs::write(self.path(&blob), bytes).unwrap();
        blob
    }

    pub fn path(&self, blob: &Value) -> PathBuf {
        self.folder.path().join(blob["$blob"].as_str().unwrap())
    }

    pub fn get(&self, blob: &Value) -> Vec<u8> {
        fs::read(self.path(blob)).unwrap()
    }

    /// Holds the input and the output to the skill's schemas.
    pub fn run<S: Skill>(&self, input: Value) -> Result<Value, SkillError> {
        let manifest = Manifest::from_yaml(S::MANIFEST).unwrap();
        manifest.input.check(&input).unwrap();
        let call = Call::new(self.folder.path(), json!({"passwords": self.passwords}));
        let output = Builtin::of::<S>().run(&input.to_string(), call).into_result().map_err(|failure| failure.error)?;
        let output = serde_json::from_str(output.get()).unwrap();
        manifest.output.check(&output).unwrap();
        Ok(output)
    }

    pub fn run_on<S: Skill>(&self, file: &[u8]) -> Result<Value, SkillError> {
        self.run::<S>(json!({"file": self.put(file)}))
    }

    pub fn parse<S: Skill>(&self, file: &[u8]) -> Document {
        Document::decode(&self.get(&self.run_on::<S>(file).unwrap()["document"])).unwrap()
    }
}

pub fn blocks(document: &Document) -> impl Iterator<Item = &Block> {
    document.pages.iter().flat_map(|page| &page.blocks)
}

pub fn texts(document: &Document) -> Vec<&str> {
    blocks(document).map(|block| block.text.as_str()).collect()
}

/// Each block as `Kind: text`.
pub fn outline(document: &Document) -> Vec<String> {
    blocks(document).map(|block| format!("{:?}: {}", block.kind, block.text)).collect()
}

pub fn parts<'a>(block: &'a Block, ranges: &[std::ops::Range<u32>]) -> Vec<&'a str> {
    ranges.iter().map(|range| &block.text[range.start as usize..range.end as usize]).collect()
}

pub fn regions_of(document: &Document, words: &str) -> Vec<Region> {
    let in_page = |(page_index, page): (usize, &crate::model::Page)| {
        page.blocks.iter().enumerate().find_map(|(index, block)| {
            block.text.find(words).map(|start| document.regions(page_index, index, start..start + words.len()))
        })
    };
    document.pages.iter().enumerate().find_map(in_page).unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(members, SimpleFileOptions::DEFAULT)
}

pub fn zip_with(members: &[(&str, &[u8])], options: zip::write::FileOptions<'_, '_, ()>) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn replace_bytes(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes.splice(at..at + old.len(), new.iter().copied());
    }
    bytes
}
