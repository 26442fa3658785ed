//! Reads Word files, keeping track of where each character came from so that a copy can be marked up.

mod numbering;
mod numerals;
pub mod package;
mod pictures;
#[cfg(test)]
pub mod samples;
mod story;
mod styles;
pub mod xml;

use std::collections::HashSet;
use std::path::Path;

use skillmesh_sdk::Failure;

use crate::draft::Traced;
use crate::model::{BlockKind, Document, Source};
use numbering::Numbering;
use package::{Package, Relationship, damaged};
pub use story::Origin;
use story::Story;
use styles::Styles;
use xml::Xml;

/// The kinds of part that hold text, in the order in which they are read.
const READING_ORDER: [&str; 5] = ["header", MAIN, "footnotes", "endnotes", "footer"];
const MAIN: &str = "officeDocument";

pub struct Part {
    pub name: String,
    kind: &'static str,
    pub xml: Xml,
}

pub struct WordFile {
    pub package: Package,
    /// Those of the main part.
    pub relationships: Vec<Relationship>,
    pub parts: Vec<Part>,
    /// The index of the main part.
    pub main: usize,
    styles: Option<Xml>,
    numbering: Option<Xml>,
}

impl WordFile {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let mut package = Package::open(path)?;
        let main = package.relationships("")?.into_iter().find(|link| link.kind == MAIN).ok_or_else(damaged)?;
        let relationships = package.relationships(&main.target)?;
        let mut parts = Vec::new();
        for kind in READING_ORDER {
            for link in relationships.iter().chain([&main]).filter(|link| link.kind == kind) {
                parts.extend(package.xml(&link.target)?.map(|xml| Part { name: link.target.clone(), kind, xml }));
            }
        }
        let mut load = |kind: &str| {
            relationships.iter().find(|link| link.kind == kind).map_or(Ok(None), |link| package.xml(&link.target))
        };
        let (styles, numbering) = (load("styles")?, load("numbering")?);
        let is_main = |part: &Part| part.kind == MAIN && part.xml.root().child("body").is_some();
        let main = parts.iter().position(is_main).ok_or_else(damaged)?;
        Ok(Self { package, relationships, parts, main, styles, numbering })
    }

    /// Every block with the index of its part, and the number of tracked changes.
    pub fn blocks(&self) -> (Vec<(usize, Traced<Origin>)>, u32) {
        let mut story = Story::new(Styles::new(self.styles.as_ref()), Numbering::new(self.numbering.as_ref()));
        let (mut blocks, mut margin_texts) = (Vec::new(), HashSet::new());
        for (index, part) in self.parts.iter().enumerate() {
            let root = part.xml.root();
            let read = match part.kind {
                MAIN => story.read(root, ""),
                "header" | "footer" => {
                    let mut read = story.read(root, "");
                    read.retain(|traced| margin_texts.insert(traced.block.text.clone()));
                    let kind = if part.kind == "header" { BlockKind::Header } else { BlockKind::Footer };
                    read.iter_mut().for_each(|traced| traced.block.kind = kind);
                    read
                }
                _ => {
                    let notes =
                        root.children().filter(|note| note.attribute("type").is_none_or(|kind| kind == "normal"));
                    notes.zip(1..).flat_map(|(note, number)| story.read(note, &format!("[{number}] "))).collect()
                }
            };
            blocks.extend(read.into_iter().map(|traced| (index, traced)));
        }
        (blocks, story.pending_changes)
    }

    pub fn into_document(mut self) -> Document {
        let (blocks, pending_changes) = self.blocks();
        let mut document = Document::unpaged(blocks.into_iter().map(|(_, traced)| traced.block).collect());
        let (body, page) = (self.parts[self.main].xml.root(), &mut document.pages[0]);
        page.images = pictures::list(body, &self.relationships, &mut self.package);
        if pictures::hides_text(body) || page.source == Source::Blank && !page.images.is_empty() {
            page.source = Source::Unread;
        }
        let digitally_signed =
            self.package.archive.file_names_raw().any(|name| name.starts_with(b"_xmlsignatures/sig"));
        Document { pending_changes, digitally_signed, ..document }
    }
}
