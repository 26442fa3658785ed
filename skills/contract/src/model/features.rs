//! A sentence as hashed words, pairs of words, and words of its headings.

use crate::reading::{Passage, fold};

/// Words are cut to this many letters, which does most of what a stemmer would.
const STEM: usize = 7;
const FIGURES: u64 = b'0' as u64;
const HEADING: u64 = 0x68 << 56;
const PLACE: u64 = 0x70 << 56;

/// Calls `visit` with each word of lower-case `text` as a number. A Chinese character is a word.
pub fn words(text: &str, mut visit: impl FnMut(u64)) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'a'..=b'z' => {
                let mut word = u64::from(byte);
                while let Some(letter @ b'a'..=b'z') = bytes.get(at) {
                    if at - start < STEM {
                        word = word << 8 | u64::from(*letter);
                    }
                    at += 1;
                }
                let is_plural = word & 0xff == u64::from(b's') && (4..=STEM).contains(&(at - start));
                visit(if is_plural { word >> 8 } else { word });
            }
            b'0'..=b'9' => {
                at += bytes[at..].iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b',')).count();
                visit(FIGURES);
            }
            b'$' | b'%' | b'*' => visit(u64::from(byte)),
            0xe4..=0xe9 => text[start..]
                .chars()
                .next()
                .filter(|letter| fold::is_han(*letter))
                .map_or((), |han| visit(han as u64 | 1 << 60)),
            _ => {}
        }
    }
}

pub fn hash(first: u64, second: u64) -> u32 {
    let mixed =
        (first.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ second).wrapping_mul(0xd6e8_feb8_6659_fd93);
    (mixed >> 32) as u32
}

/// Fills `hashes`, which may repeat, and returns the factor that evens out the sentence's length.
pub fn of(passage: Passage, hashes: &mut Vec<u32>) -> f32 {
    let (lower, sentence) = (&passage.reading.lower, passage.sentence());
    hashes.clear();
    let mut previous = 0;
    words(&lower[sentence.words..sentence.span.end], |word| {
        hashes.extend([hash(1, word), hash(previous, word)]);
        previous = word;
    });
    let length = hashes.len();
    for heading in passage.sections().filter_map(|section| section.heading.clone()).take(2) {
        words(&lower[heading], |word| hashes.push(hash(HEADING, word)));
    }
    hashes.push(hash(PLACE, if passage.index < 8 { 0 } else { 1 + sentence.part as u64 }));
    1.0 / (length as f32 + 20.0).sqrt()
}
