//! Finds running headers, footers and page numbers, which takes all the pages at once.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::kind::marker_length;
use crate::geometry::upright;
use crate::model::{Block, BlockKind, Page};

const PAGE_NUMBERS: &str = include_str!("page_numbers.txt");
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
    /// From the top and bottom of the page to the block's far side, as shares of the page's height.
    depths: [f32; 2],
    /// How far across the page its centre is, from 0 to 1.
    across: f32,
}

/// Where one shape of text was seen at the top or bottom of a page.
struct Sighting<'a> {
    page: usize,
    candidate: &'a Candidate,
}

/// Gives headers and footers their kind, and moves them to the start and end of their pages.
/// It may be run again after some pages have been replaced.
pub fn mark_margins(pages: &mut [Page]) {
    let candidates: Vec<Vec<Option<Candidate>>> = pages.iter().map(candidates).collect();
    let ends: Vec<[Vec<&Candidate>; 2]> = pages
        .iter()
        .zip(&candidates)
        .map(|(page, candidates)| [0, 1].map(|end| outermost(page, candidates, end)))
        .collect();
    // Copies of one page share all their text, so they count once.
    let mut seen = HashSet::new();
    let mut sightings: HashMap<(usize, &str), Vec<Sighting>> = HashMap::new();
    for (page, ends) in ends.iter().enumerate().filter(|(page, _)| seen.insert(fingerprint(&pages[*page]))) {
        for (end, candidate) in (0..2).flat_map(|end| ends[end].iter().map(move |candidate| (end, *candidate))) {
            sightings.entry((end, &candidate.shape)).or_default().push(Sighting { page, candidate });
        }
    }
    for (number, page) in pages.iter_mut().enumerate() {
        for candidate in candidates[number].iter().flatten() {
            if is_page_number_in_body(candidate, &candidates, number)
                && page.blocks[candidate.index].kind != BlockKind::Header
            {
                page.blocks[candidate.index].kind = BlockKind::Footer;
            }
        }
        for (end, kind) in [(0, BlockKind::Header), (1, BlockKind::Footer)] {
            for candidate in &ends[number][end] {
                let block = &mut page.blocks[candidate.index];
                let others = sightings.get(&(end, candidate.shape.as_str())).map_or(&[][..], Vec::as_slice);
                let is_own_end = end == 1 || candidate.depths[0] < MARGIN;
                let is_known = is_page_number(&candidate.shape) && is_own_end || end == 1 && is_source_line(candidate);
                if is_known || is_running(block, candidate, end, number, others, seen.len()) {
                    block.kind = kind;
                } else if !block.is_margin() && candidate.depths[end] > 0.5 * MARGIN {
                    break;
                }
            }
        }
        page.blocks.sort_by_key(|block| (block.kind != BlockKind::Header, block.kind == BlockKind::Footer));
    }
}

fn depths(page: &Page, block: &Block) -> ([f32; 2], f32) {
    let turns = block.lines.first().map_or(0, |line| line.quarter_turns);
    let [left, top, right, bottom] = upright([0.0, 0.0, page.width, page.height], turns);
    let [x0, y0, x1, y1] = upright(block.bbox.unwrap_or_default(), turns);
    ([(y1 - top) / (bottom - top), (bottom - y0) / (bottom - top)], ((x0 + x1) / 2.0 - left) / (right - left))
}

fn candidates(page: &Page) -> Vec<Option<Candidate>> {
    let count = page.blocks.len();
    let candidate = |(index, block): (usize, &Block)| {
        let (depths, across) = depths(page, block);
        let near_an_end = index < DEPTH || index + DEPTH >= count || depths[0].min(depths[1]) < MARGIN;
        (block.text.len() <= if near_an_end { LONGEST } else { 24 }).then(|| {
            let (shape, numbers) = shape(&block.text);
            Candidate { index, shape, numbers, depths, across }
        })
    };
    page.blocks.iter().enumerate().map(candidate).collect()
}

fn shape(text: &str) -> (String, Vec<u32>) {
    let (mut shape, mut numbers, mut in_number) = (String::with_capacity(text.len()), Vec::<u32>::new(), false);
    for character in text.chars() {
        match (character.to_digit(10), numbers.last_mut()) {
            (Some(digit), Some(number)) if in_number => *number = number.saturating_mul(10).saturating_add(digit),
            (Some(digit), _) => {
                numbers.push(digit);
                shape.push('9');
            }
            (None, _) if character.is_whitespace() => {}
            (None, _) => shape.push(character.to_ascii_lowercase()),
        }
        in_number = character.is_ascii_digit();
    }
    // An amount that stands alone is no page number.
    if shape == "9" && (numbers[0] > 9999 || text.contains('\t')) {
        shape.push('.');
    }
    (shape, numbers)
}

/// The candidates nearest one end of the page, from the edge inwards, up to the first block that is none.
fn outermost<'a>(page: &Page, candidates: &'a [Option<Candidate>], end: usize) -> Vec<&'a Candidate> {
    let mut order: Vec<(f32, usize)> = page.blocks.iter().map(|block| depths(page, block).0[end]).zip(0..).collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    order.iter().take(DEPTH).map_while(|(_, index)| candidates[*index].as_ref()).collect()
}

fn fingerprint(page: &Page) -> u64 {
    let mut hasher = DefaultHasher::new();
    for block in &page.blocks {
        block.text.bytes().filter(|byte| !byte.is_ascii_digit()).take(24).collect::<Vec<_>>().hash(&mut hasher);
    }
    hasher.finish()
}

fn is_page_number(shape: &str) -> bool {
    let bare = shape.trim_matches('-');
    let is_roman = (1..=4).contains(&bare.len()) && bare.bytes().all(|byte| b"ivx".contains(&byte));
    let is_annex_page = matches!(bare.as_bytes(), [b'a'..=b'z', b'-', b'9']);
    is_roman
        || is_annex_page
        || shape.contains('9') && shape.len() < 24 && PAGE_NUMBERS.lines().any(|line| line == shape)
}

/// The line that filing services add: "Source: ACME INC, 10-K, 3/1/2019".
fn is_source_line(candidate: &Candidate) -> bool {
    candidate.shape.starts_with("source:") && candidate.shape.ends_with("9/9/9")
}

/// A document that was paged again keeps its old page numbers in mid-page, where they still count up.
fn is_page_number_in_body(candidate: &Candidate, pages: &[Vec<Option<Candidate>>], page: usize) -> bool {
    let Some(number) = candidate.numbers.first() else { return false };
    let follows = |other: &Candidate| {
        other.shape == candidate.shape
            && other.numbers.first().is_some_and(|other| other.abs_diff(*number) == 1)
            && (other.across - candidate.across).abs() < 0.02
    };
    let mut near = (page.saturating_sub(2)..pages.len().min(page + 3)).filter(|other| *other != page);
    (candidate.across > 0.3 || candidate.shape != "9")
        && is_page_number(&candidate.shape)
        && near.any(|other| pages[other].iter().flatten().any(follows))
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
    let in_place = same.iter().filter(|other| (other.candidate.depths[end] - own.depths[end]).abs() < 0.006).count();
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
    let in_margin = own.depths[end] < margin && (in_place >= 2 || in_place == 1 && pages <= 3);
    in_margin || is_frequent && !is_table && own.shape.len() > 15
}
