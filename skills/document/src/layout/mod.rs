//! Turns characters at positions into blocks in reading order, whether a PDF or OCR supplied them.
//!
//! Call [`blocks`] for each page, then [`mark_margins`] on all the pages of the document.

mod columns;
mod compose;
pub(crate) mod kind;
mod margins;
pub(crate) mod page_numbers;
mod paragraphs;
mod rules;
mod runs;
mod tables;

pub use margins::mark_margins;

use crate::geometry::{displayed, quantile, upright};
use crate::model::{BBox, Block};
use compose::Composer;
use paragraphs::Part;
use rules::Rules;

/// One character on the displayed page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    pub character: char,
    /// As high as the line's type, not as the character's ink. The boxes of a word touch: a gap reads as a space.
    pub bbox: BBox,
    /// The way the text runs, in clockwise quarter turns from left-to-right.
    pub quarter_turns: u8,
    pub bold: bool,
    /// Anything below 1 is listed in the block's `doubtful`.
    pub confidence: f32,
}

impl Glyph {
    /// The glyphs of a word or line of which only the whole box is known.
    pub fn spread(text: &str, bbox: BBox, quarter_turns: u8) -> impl Iterator<Item = Self> {
        let [x0, y0, x1, y1] = upright(bbox, quarter_turns);
        let step = (x1 - x0) / text.chars().count().max(1) as f32;
        text.chars().enumerate().map(move |(index, character)| {
            let start = x0 + step * index as f32;
            let bbox = displayed([start, y0, start + step, y1], quarter_turns);
            Self { character, bbox, quarter_turns, bold: false, confidence: 1.0 }
        })
    }
}

/// Lays one page out. The glyphs of a word come in order; words and lines may come in any.
/// `rules` are the boxes of thin straight lines: table borders, underlines and strike-outs.
pub fn blocks(glyphs: &[Glyph], rules: &[BBox]) -> Vec<Block> {
    let mut directions = [0, 1, 2, 3].map(|turns| (turns, 0_usize));
    glyphs.iter().for_each(|glyph| directions[usize::from(glyph.quarter_turns % 4)].1 += 1);
    directions.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let used = directions.into_iter().filter(|(_, count)| *count > 0);
    used.flat_map(|(turns, _)| blocks_in_direction(glyphs, &Rules::new(rules, turns), turns)).collect()
}

fn blocks_in_direction(glyphs: &[Glyph], rules: &Rules, quarter_turns: u8) -> Vec<Block> {
    let (mut letters, runs) = runs::gather(glyphs, quarter_turns);
    rules.decorate(&mut letters, &runs);
    let sizes = runs.iter().flat_map(|run| std::iter::repeat_n(run.size(), 1 + run.letters.len() / 16));
    let body_size = quantile(sizes.collect(), 0.5).unwrap_or_default();
    let (runs, table_rows) = tables::extract(&letters, runs, rules);
    let composer = Composer::new(&letters, quarter_turns, body_size);
    let mut blocks = Vec::new();
    for region in columns::regions(runs) {
        blocks.extend(paragraphs::split(&letters, region, rules).into_iter().map(|part| match part {
            Part::Paragraph(rows) => composer.paragraph(&rows),
            Part::TableRow(index) => composer.table_row(&table_rows[index]),
        }));
    }
    blocks
}
