//! Finds running headers, footers and page numbers, which takes all the pages at once.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::kind::marker_length;
use super::page_numbers::{mark_in_body, page_number, shape};
use crate::geometry::upright;
use crate::model::{Block, BlockKind, Page};

/// The share of a page's height, at each end, in which headers and footers lie.
const MARGIN: f32 = 0.14;
/// How many blocks deep a header or footer can be.
const DEPTH: usize = 4;
const LONGEST: usize = 500;

/// A block that is short enough to be a header or footer.
struct Candidate {
    index: usize,
    /// Its text in lower case, without spaces, and with `9` for each number.
    shape: String,
    numbers: Vec<u32>,
    /// From the edge of the page to the block's far side, as a share of the page's height.
    depth: f32,
}

/// Where one shape of text was seen at the top or bottom of a page.
struct Sighting<'a> {
    page: usize,
    candidate: &'a Candidate,
}

/// Gives headers and footers their kind, and moves them to the start and end of their pages.
/// It may be run again after some pages have been replaced.
pub fn mark_margins(pages: &mut [Page]) {
    let ends: Vec<[Vec<Candidate>; 2]> = pages.iter().map(|page| [0, 1].map(|end| outermost(page, end))).collect();
    // Copies of one page share all their text, so they count once.
    let mut seen = HashSet::new();
    let mut sightings: HashMap<(usize, &str), Vec<Sighting>> = HashMap::new();
    for (page, ends) in ends.iter().enumerate().filter(|(page, _)| seen.insert(fingerprint(&pages[*page]))) {
        for (end, candidate) in (0..2).flat_map(|end| ends[end].iter().map(move |candidate| (end, candidate))) {
            sightings.entry((end, &candidate.shape)).or_default().push(Sighting { page, candidate });
        }
    }
    for (number, page) in pages.iter_mut().enumerate() {
        for (end, kind) in [(0, BlockKind::Header), (1, BlockKind::Footer)] {
            for candidate in &ends[number][end] {
                let block = &mut page.blocks[candidate.index];
                let others = sightings.get(&(end, candidate.shape.as_str())).map_or(&[][..], Vec::as_slice);
                let is_own_end = end == 1 || candidate.depth < MARGIN;
                let is_known = page_number(block).is_some() && is_own_end || end == 1 && is_source_line(candidate);
                if is_known || is_running(block, candidate, end, number, others, seen.len()) {
                    block.kind = kind;
                } else if !block.is_margin() && candidate.depth > 0.5 * MARGIN {
                    break;
                }
            }
        }
    }
    mark_in_body(pages);
    for page in pages {
        page.blocks.sort_by_key(|block| (block.kind != BlockKind::Header, block.kind == BlockKind::Footer));
    }
}

fn depths(page: &Page, block: &Block) -> [f32; 2] {
    let turns = block.lines.first().map_or(0, |line| line.quarter_turns);
    let [_, top, _, bottom] = upright([0.0, 0.0, page.width, page.height], turns);
    let [_, y0, _, y1] = upright(block.bbox.unwrap_or_default(), turns);
    [(y1 - top) / (bottom - top), (bottom - y0) / (bottom - top)]
}

/// The short blocks nearest one end of the page, from the edge inwards.
fn outermost(page: &Page, end: usize) -> Vec<Candidate> {
    let mut order: Vec<(f32, usize)> = page.blocks.iter().map(|block| depths(page, block)[end]).zip(0..).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    let short = order.into_iter().take(DEPTH).take_while(|(_, index)| page.blocks[*index].text.len() <= LONGEST);
    let candidate = |(depth, index): (f32, usize)| {
        let (shape, numbers) = shape(&page.blocks[index].text);
        Candidate { index, shape, numbers, depth }
    };
    short.map(candidate).collect()
}

fn fingerprint(page: &Page) -> u64 {
    let mut hasher = DefaultHasher::new();
    for block in &page.blocks {
        block.text.bytes().filter(|byte| !byte.is_ascii_digit()).take(24).collect::<Vec<_>>().hash(&mut hasher);
    }
    hasher.finish()
}

/// The line that filing services add: "Source: ACME INC, 10-K, 3/1/2019".
fn is_source_line(candidate: &Candidate) -> bool {
    candidate.shape.starts_with("source:") && candidate.shape.ends_with("9/9/9")
}

/// Whether the same words, but for a page number, stand at this end of enough other pages.
fn is_running(block: &Block, own: &Candidate, end: usize, page: usize, others: &[Sighting], pages: usize) -> bool {
    let start = others.partition_point(|other| other.page + 20 < page);
    let near = others[start..].iter().take_while(|other| other.page <= page + 20);
    let is_same = |other: &&Sighting| {
        let mut numbers = own.numbers.iter().zip(&other.candidate.numbers);
        other.page != page && numbers.all(|(a, b)| a == b || a.abs_diff(*b) as usize == other.page.abs_diff(page))
    };
    let same: Vec<&Sighting> = near.filter(is_same).collect();
    let in_place = same.iter().filter(|other| (other.candidate.depth - own.depth).abs() < 0.006).count();
    let is_frequent = same.len() >= 3 && 3 * same.len() >= pages.min(20);
    // "Annex 1" and "Annex 2" at the top of two pages count up just as page numbers do.
    let counts_up = same.iter().any(|other| other.candidate.numbers != own.numbers);
    if marker_length(&block.text).is_some_and(|length| length > 3 || counts_up)
        || counts_up && end == 0 && own.shape.len() < 12
    {
        return false;
    }
    let is_table = block.kind == BlockKind::TableRow;
    let margin = if is_table || !is_frequent { 0.65 * MARGIN } else { MARGIN };
    let in_margin = own.depth < margin && (in_place >= 2 || in_place == 1 && pages <= 3);
    in_margin
        || is_frequent && !is_table && own.shape.chars().filter(|character| character.is_alphabetic()).count() > 14
}
