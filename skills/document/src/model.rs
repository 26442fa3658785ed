//! A document as every reader gives it and every later skill takes it.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use skillmesh_sdk::{ErrorCode, Failure};

/// Starts every encoded document. Its last byte rises when the encoding changes.
const MAGIC: &[u8] = b"SMDOC\x01";

/// `[x0, y0, x1, y1]` in points from the top left of the page as it is displayed.
pub type BBox = [f32; 4];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// False for a file without pages (Word, plain text), which has one page and no boxes.
    pub paged: bool,
    pub pages: Vec<Page>,
    /// Tracked changes that nobody has accepted or rejected. The text reads as if they were accepted.
    pub pending_changes: u32,
    pub digitally_signed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// Counts from 1.
    pub number: u32,
    pub width: f32,
    pub height: f32,
    pub source: Source,
    /// In reading order.
    pub blocks: Vec<Block>,
    pub images: Vec<Image>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    #[default]
    Text,
    Ocr,
    Mixed,
    Blank,
    /// It has content that was not read. Any blocks are only the part that was.
    Unread,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlockKind {
    Heading,
    #[default]
    Paragraph,
    ListItem,
    /// Its cells are separated by tabs.
    TableRow,
    Header,
    Footer,
}

/// Ranges are byte offsets into `text`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub kind: BlockKind,
    /// Its lines joined: by a space, or by nothing between Chinese characters.
    pub text: String,
    pub bbox: Option<BBox>,
    pub lines: Vec<Line>,
    /// Bold or underlined, as run-in headings are.
    pub emphasised: Vec<Range<u32>>,
    /// Struck out, as options that were not chosen are.
    pub struck: Vec<Range<u32>>,
    /// Characters that OCR was not sure of, with its confidence in them.
    pub doubtful: Vec<(Range<u32>, f32)>,
    /// In a row of a ruled table, how many columns each cell covers.
    pub spans: Vec<u8>,
}

/// A run of a block's text that lies on one line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub range: Range<u32>,
    pub bbox: BBox,
    /// The way the text runs on the displayed page, in clockwise quarter turns from left-to-right.
    pub quarter_turns: u8,
    /// Where each character starts along the line, from 0 to 255.
    pub starts: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub bbox: Option<BBox>,
    pub md5_hash: String,
    pub is_handwritten: Option<bool>,
}

/// Where some words are in the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Region {
    OnPage {
        page: u32,
        bbox: BBox,
    },
    /// In a file without pages: the block's index, and offsets into its text in characters.
    InBlock {
        block: u32,
        start: u32,
        end: u32,
    },
}

impl Document {
    pub(crate) fn unpaged(blocks: Vec<Block>) -> Self {
        let source = if blocks.iter().all(Block::is_margin) { Source::Blank } else { Source::Text };
        let mut pages = vec![Page { number: 1, source, blocks, ..Page::default() }];
        crate::layout::page_numbers::mark_in_body(&mut pages);
        Self { pages, ..Self::default() }
    }

    pub fn encode(&self) -> Result<Vec<u8>, Failure> {
        postcard::to_extend(self, MAGIC.to_vec()).map_err(|error| {
            Failure::permanent(ErrorCode::InvalidOutput, format!("Cannot encode the document: {error}"))
        })
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, Failure> {
        bytes.strip_prefix(MAGIC).and_then(|body| postcard::from_bytes(body).ok()).ok_or_else(|| {
            let message = "This blob is not a parsed document. Pass the `document` that `document-read` returned.";
            Failure::permanent(ErrorCode::InvalidInput, message)
        })
    }

    pub fn unread_pages(&self) -> Vec<u32> {
        self.pages.iter().filter(|page| page.source == Source::Unread).map(|page| page.number).collect()
    }

    /// Where the bytes `range` of a block's text are: one region for each line that they touch.
    pub fn regions(&self, page_index: usize, block_index: usize, range: Range<usize>) -> Vec<Region> {
        let Some(page) = self.pages.get(page_index) else { return Vec::new() };
        let Some(block) = page.blocks.get(block_index) else { return Vec::new() };
        if !self.paged {
            let characters = |end: usize| block.text.get(..end).map_or(0, |text| text.chars().count() as u32);
            let (start, end) = (characters(range.start), characters(range.end));
            return vec![Region::InBlock { block: block_index as u32, start, end }];
        }
        let boxes = block.lines.iter().filter_map(|line| line.part(&block.text, &range));
        boxes.map(|bbox| Region::OnPage { page: page.number, bbox }).collect()
    }
}

impl Block {
    pub fn is_margin(&self) -> bool {
        matches!(self.kind, BlockKind::Header | BlockKind::Footer)
    }

    /// Notes the style of text that was just added. A range carries on over a space.
    pub(crate) fn style(&mut self, range: Range<u32>, emphasised: bool, struck: bool) {
        for (ranges, applies) in [(&mut self.emphasised, emphasised), (&mut self.struck, struck)] {
            let adjoins =
                |last: &Range<u32>| matches!(self.text.get(last.end as usize..range.start as usize), Some("" | " "));
            match ranges.last_mut() {
                _ if !applies => {}
                Some(last) if adjoins(last) => last.end = range.end,
                _ => ranges.push(range.clone()),
            }
        }
    }
}

impl Line {
    /// The box around the part of `wanted` that is on this line, to a tenth of a point.
    fn part(&self, text: &str, wanted: &Range<usize>) -> Option<BBox> {
        let own = self.range.start as usize..self.range.end as usize;
        let (start, end) = (wanted.start.max(own.start), wanted.end.min(own.end));
        if start >= end {
            return None;
        }
        let along = |offset: usize| {
            let index = text.get(own.start..offset)?.chars().count();
            Some(self.starts.get(index).map_or(1.0, |start| f32::from(*start) / 255.0))
        };
        let (from, to) = (along(start)?, along(end)?);
        let [x0, y0, x1, y1] = self.bbox;
        let (width, height) = (x1 - x0, y1 - y0);
        let part = match self.quarter_turns {
            1 => [x0, y0 + from * height, x1, y0 + to * height],
            2 => [x1 - to * width, y0, x1 - from * width, y1],
            3 => [x0, y1 - to * height, x1, y1 - from * height],
            _ => [x0 + from * width, y0, x0 + to * width, y1],
        };
        Some(part.map(|edge| (edge * 10.0).round() / 10.0))
    }
}
