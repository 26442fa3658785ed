//! A page with both real text and text in pictures. Real text is exact, so it is kept wherever OCR bears it out.

use std::collections::HashSet;

use crate::geometry::holds_centre;
use crate::layout::{self, Glyph};
use crate::model::{BBox, Block, Source};
use crate::page_ocr::place::characters;

pub fn combine(mut own: Vec<Block>, read: Vec<Block>) -> (Source, Vec<Block>) {
    let seen: Vec<_> = read.iter().map(glyphs).collect();
    own.retain(|block| is_borne_out(block, seen.iter().flatten()));
    let mut added = Vec::new();
    for (block, mut glyphs) in read.into_iter().zip(seen) {
        let count = glyphs.len();
        glyphs.retain(|glyph| !own.iter().any(|block| lies_on(block, glyph.bbox)));
        if glyphs.len() == count {
            added.push(block);
        } else if glyphs.iter().filter(|glyph| glyph.character.is_alphanumeric()).count() > 1 {
            added.extend(layout::blocks(&glyphs, &[]));
        }
    }
    let source = match (own.is_empty(), added.is_empty()) {
        (true, true) => Source::Blank,
        (true, false) => Source::Ocr,
        (false, true) => Source::Text,
        (false, false) => Source::Mixed,
    };
    (source, interleave(own, added))
}

fn glyphs(block: &Block) -> Vec<Glyph> {
    let doubt = |offset| block.doubtful.iter().find(|(range, _)| range.contains(&offset)).map(|(_, doubt)| *doubt);
    let of_lines = block.lines.iter().flat_map(|line| {
        characters(line, &block.text).map(move |(offset, character, bbox)| {
            let confidence = doubt(offset).unwrap_or(1.0);
            Glyph { character, bbox, quarter_turns: line.quarter_turns, bold: false, confidence }
        })
    });
    of_lines.collect()
}

fn lies_on(block: &Block, glyph: BBox) -> bool {
    block.bbox.is_some_and(|bbox| holds_centre(bbox, glyph))
        && block.lines.iter().any(|line| holds_centre(line.bbox, glyph))
}

/// Whether the block has what OCR saw in its place, but for a slip. A font with a wrong map gives other letters.
fn is_borne_out<'a>(block: &Block, seen: impl Iterator<Item = &'a Glyph>) -> bool {
    let fold = |character: char| character.is_alphanumeric().then(|| character.to_ascii_lowercase());
    let own: Vec<char> = block.text.chars().filter_map(fold).collect();
    let pairs: HashSet<&[char]> = own.windows(2).collect();
    let seen: Vec<char> =
        seen.filter(|glyph| lies_on(block, glyph.bbox)).filter_map(|glyph| fold(glyph.character)).collect();
    let lacking = seen.windows(2).filter(|pair| !pairs.contains(pair)).count();
    let slips = if block.text.contains(char::REPLACEMENT_CHARACTER) { 0 } else { 2 + seen.len() / 100 };
    lacking <= slips && 2 * lacking < seen.len().max(1)
}

/// Keeps the order of each list, and takes from them by height on the page.
fn interleave(own: Vec<Block>, added: Vec<Block>) -> Vec<Block> {
    let top = |block: &Block| block.bbox.map_or(0.0, |bbox| bbox[1]);
    let (mut blocks, mut added) = (Vec::new(), added.into_iter().peekable());
    for block in own {
        blocks.extend(std::iter::from_fn(|| added.next_if(|next| top(next) < top(&block))));
        blocks.push(block);
    }
    blocks.extend(added);
    blocks
}
