//! Builds a block of a file without pages character by character, so that it reads as its printed copy would.

use crate::characters::{is_letter_spacing, is_wide, plain};
use crate::layout::kind::{classify, marker_length};
use crate::model::{Block, BlockKind};

/// A paragraph that is longer than this, in bytes, wraps, so a gap in it does not line anything up.
const LONGEST_LINE: usize = 150;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub bold: bool,
    pub underlined: bool,
    pub struck: bool,
    pub large: bool,
}

/// White space before a character.
#[derive(Clone, Copy, Default)]
struct Gap {
    /// In the widths of a space.
    width: u8,
    has_tab: bool,
    /// It is underlined, to be filled in.
    is_blank: bool,
}

struct Letter<O> {
    character: char,
    style: Style,
    origin: Option<O>,
    gap: Gap,
    gap_origin: Option<O>,
}

/// `O` says where in the file a character came from.
pub struct Draft<O> {
    letters: Vec<Letter<O>>,
    gap: Gap,
    gap_origin: Option<O>,
}

/// A block, with the origin of each of its characters.
pub struct Traced<O> {
    pub block: Block,
    pub origins: Vec<Option<O>>,
}

impl<O: Copy> Draft<O> {
    pub fn new() -> Self {
        Self { letters: Vec::new(), gap: Gap::default(), gap_origin: None }
    }

    pub fn last(&self) -> Option<char> {
        self.letters.last().map(|letter| letter.character)
    }

    pub fn push(&mut self, written: char, style: Style, origin: Option<O>) {
        plain(written, |character| {
            if character == ' ' {
                self.gap.width = self.gap.width.saturating_add(if is_wide(written) { 2 } else { 1 });
                self.gap.has_tab |= written == '\t';
                self.gap.is_blank |= style.underlined;
                self.gap_origin = origin;
            } else {
                let (gap, gap_origin) = (std::mem::take(&mut self.gap), self.gap_origin.take());
                self.letters.push(Letter { character, style, origin, gap, gap_origin });
            }
        });
    }

    /// Adds text that the file does not spell out, such as an automatic number.
    pub fn push_made(&mut self, text: &str, style: Style) {
        text.chars().for_each(|character| self.push(character, style, None));
    }

    /// Gives the block, unless it is empty, and starts the next.
    pub fn finish(&mut self, is_heading: bool) -> Option<Traced<O>> {
        self.gap = Gap::default();
        let mut block = Block { text: String::with_capacity(2 * self.letters.len()), ..Block::default() };
        let (mut origins, mut wide_gaps) = (Vec::with_capacity(self.letters.len() * 5 / 4), Vec::new());
        for (index, Letter { character, style, origin, gap, gap_origin }) in self.letters.iter().enumerate() {
            if index > 0 && gap.width > 0 && (gap.is_blank || !self.is_spread_out(index)) {
                if !gap.is_blank && (gap.has_tab || gap.width >= 4) {
                    wide_gaps.push((block.text.len(), gap.has_tab));
                }
                block.text.push(' ');
                origins.push(*gap_origin);
            }
            let start = block.text.len() as u32;
            block.text.push(*character);
            origins.push(*origin);
            block.style(start..block.text.len() as u32, style.bold || style.underlined, style.struck);
        }
        let is_large = self.letters.drain(..).all(|letter| letter.style.large);
        block.kind = if is_heading && block.text.len() < 2 * LONGEST_LINE {
            BlockKind::Heading
        } else {
            classify(&block, is_large)
        };
        if !is_heading && block.text.len() < LONGEST_LINE {
            part_cells(&mut block, &wide_gaps);
        }
        (!block.text.is_empty()).then_some(Traced { block, origins })
    }

    fn is_spread_out(&self, index: usize) -> bool {
        let joined = |at: usize| at > 0 && self.letters.get(at).is_some_and(|letter| letter.gap.width == 0);
        is_letter_spacing(index, |at| self.letters[at].character, joined)
    }
}

/// Things that are set side by side with tabs or spaces, as two parties' details are, make a table row.
fn part_cells(block: &mut Block, wide_gaps: &[(usize, bool)]) {
    let marker = marker_length(&block.text);
    for (index, &(at, has_tab)) in wide_gaps.iter().enumerate() {
        let end = wide_gaps.get(index + 1).map_or(block.text.len(), |next| next.0);
        let follows_number = Some(at) == marker || block.text[..at].bytes().all(|byte| byte.is_ascii_digit());
        if !follows_number && (has_tab || block.text[at..end].contains([':', '：'])) {
            block.text.replace_range(at..=at, "\t");
            block.kind = BlockKind::TableRow;
        }
    }
}

impl<O> Traced<O> {
    pub fn table_row() -> Self {
        Self { block: Block { kind: BlockKind::TableRow, ..Block::default() }, origins: Vec::new() }
    }

    pub fn push_separator(&mut self, separator: char) {
        self.block.text.push(separator);
        self.origins.push(None);
    }

    /// Adds a paragraph of a cell.
    pub fn append(&mut self, other: Self) {
        let shift = self.block.text.len() as u32;
        let shifted = |range: std::ops::Range<u32>| range.start + shift..range.end + shift;
        self.block.text += &other.block.text.replace('\t', " ");
        self.block.emphasised.extend(other.block.emphasised.into_iter().map(shifted));
        self.block.struck.extend(other.block.struck.into_iter().map(shifted));
        self.origins.extend(other.origins);
    }
}
