//! Puts the pages that OCR read into their document.

pub(super) mod mixed;

use serde::{Deserialize, Serialize};
use skillmesh_sdk::{Blob, Call, Failure, Skill};

use super::PageReading;
use crate::geometry::holds_centre;
use crate::layout::mark_margins;
use crate::model::{Document, Page, Source};

pub struct OcrMerge;

#[derive(Deserialize)]
pub struct Input {
    pub(super) document: Blob,
    /// `None` for a page whose OCR failed.
    pub(super) readings: Vec<Option<PageReading>>,
}

#[derive(Serialize)]
pub struct Output {
    pub(super) document: Blob,
    pub(super) unread_pages: Vec<u32>,
}

impl Skill for OcrMerge {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Input;
    type Output = Output;

    fn run(input: Input, call: &mut Call) -> Result<Output, Failure> {
        let mut document = Document::decode(&call.read(&input.document)?)?;
        for reading in input.readings.iter().flatten() {
            for read in Document::decode(&call.read(&reading.document)?)?.pages {
                if let Some(page) = document.pages.iter_mut().find(|page| page.number == read.number) {
                    merge(page, read, reading);
                }
            }
        }
        mark_margins(&mut document.pages);
        Ok(Output { unread_pages: document.unread_pages(), document: call.write(&document.encode()?)? })
    }
}

fn merge(page: &mut Page, read: Page, reading: &PageReading) {
    let lines = || read.blocks.iter().flat_map(|block| &block.lines);
    for image in &mut page.images {
        let within = lines().filter(|line| image.bbox.is_some_and(|bbox| holds_centre(bbox, line.bbox))).count();
        // The judgement is of the page's text, so it holds for the picture that has most of that.
        if 2 * within > lines().count() {
            image.is_handwritten = reading.is_handwritten;
        }
    }
    let is_unread = read.source == Source::Unread;
    if is_unread && read.blocks.is_empty() {
        return;
    }
    let own = std::mem::take(&mut page.blocks);
    (page.source, page.blocks) =
        if reading.shows_own_text { mixed::combine(own, read.blocks) } else { (read.source, read.blocks) };
    if is_unread {
        page.source = Source::Unread;
    }
}
