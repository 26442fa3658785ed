//! Knows page numbers, also where they stand in mid-page because the document was paged again.

use std::collections::HashMap;

use crate::model::{Block, BlockKind, Page};

const FORMS: &str = include_str!("page_numbers.txt");
/// In bytes.
const LONGEST: usize = 32;

/// The text in lower case, without spaces and with `9` for each number, and those numbers.
pub fn shape(text: &str) -> (String, Vec<u32>) {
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
    (shape, numbers)
}

/// The number, if the block could be nothing but a page number. Roman numerals give 0.
pub fn page_number(block: &Block) -> Option<u32> {
    if block.text.len() > LONGEST || !block.spans.is_empty() {
        return None;
    }
    let bare = block.text.trim_matches(['-', ' ']);
    if (1..=4).contains(&bare.len()) && bare.bytes().all(|byte| b"ivx".contains(&byte)) {
        return Some(0);
    }
    let (shape, numbers) = shape(&block.text);
    let number = *numbers.first().filter(|number| **number < 10_000)?;
    let is_annex_page = matches!(shape.trim_matches('-').as_bytes(), [b'a'..=b'z', b'-', b'9']);
    (is_annex_page || FORMS.lines().any(|form| form == shape)).then_some(number)
}

/// Marks numbers that stand alone and count up a page's worth of text apart, and a confidentiality legend beside them.
pub fn mark_in_body(pages: &mut [Page]) {
    let mut blocks: Vec<&mut Block> = pages.iter_mut().flat_map(|page| &mut page.blocks).collect();
    let (mut found, mut offset) = (Vec::new(), 0);
    for (index, block) in blocks.iter().enumerate() {
        found.extend(page_number(block).map(|number| (index, offset, number)));
        offset += block.text.len();
    }
    let mut numbers = Vec::new();
    for (position, (index, offset, number)) in found.iter().enumerate() {
        let near = &found[position.saturating_sub(3)..found.len().min(position + 4)];
        let is_in_sequence = near.iter().any(|(_, other_offset, other)| {
            other.abs_diff(*number) == 1
                && (other > number) == (other_offset > offset)
                && (600..12_000).contains(&other_offset.abs_diff(*offset))
        });
        numbers.extend(is_in_sequence.then_some(*index));
    }
    let beside: Vec<usize> = numbers
        .iter()
        .flat_map(|index| [index.wrapping_sub(1), index + 1])
        .filter(|index| *index < blocks.len())
        .collect();
    let mut counts = HashMap::<&str, usize>::new();
    beside.iter().for_each(|index| *counts.entry(&blocks[*index].text).or_default() += 1);
    let is_legend = |index: &usize| {
        let text = blocks[*index].text.as_str();
        (16..500).contains(&text.len())
            && counts[text] >= (numbers.len() / 3).max(4)
            && text.to_ascii_lowercase().contains("confidential")
    };
    let legends: Vec<usize> = beside.iter().copied().filter(is_legend).collect();
    for index in numbers.into_iter().chain(legends) {
        if !blocks[index].is_margin() {
            blocks[index].kind = BlockKind::Footer;
        }
    }
}
