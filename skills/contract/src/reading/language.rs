//! Which language a sentence or a document is in.

use serde::{Deserialize, Serialize};

use super::fold;
use crate::vocabulary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    En,
    Zh,
    /// Any other, or no text at all.
    Und,
}

/// A Chinese character says about as much as this many letters.
const LETTERS_PER_CHARACTER: usize = 3;

impl Language {
    /// The patterns that a sentence is read with.
    pub fn of_sentence(words: &str) -> Self {
        let is_chinese = !words.is_ascii() && {
            let characters = words.chars().filter(|letter| fold::is_han(*letter)).count();
            characters > 0 && characters * 20 >= words.len().min(400) / 2
        };
        if is_chinese { Self::Zh } else { Self::En }
    }

    /// Judged on passages from all through the text, since a cover or an annex may be in another language.
    pub fn of_document(lower: &str) -> Self {
        let common = vocabulary::words(Self::En, "common");
        let (mut chinese, mut kana, mut other, mut words, mut english) = (0, 0, 0, 0, 0);
        for start in (0..lower.len()).step_by((lower.len() / 16).max(400)) {
            let sample = &lower[lower.floor_char_boundary(start)..lower.floor_char_boundary(start + 400)];
            for letter in sample.chars().filter(|letter| letter.is_alphabetic()) {
                match letter {
                    '\u{3040}'..='\u{30ff}' => kana += LETTERS_PER_CHARACTER,
                    _ if fold::is_han(letter) => chinese += LETTERS_PER_CHARACTER,
                    _ => other += 1,
                }
            }
            for word in sample.split(|c: char| !c.is_alphabetic() || fold::is_han(c)).filter(|word| word.len() > 1) {
                words += 1;
                english += usize::from(common.iter().any(|known| known == word));
            }
        }
        if kana * 10 > chinese {
            Self::Und
        } else if chinese * 3 > other {
            Self::Zh
        } else if english > 0 && english * 16 >= words {
            Self::En
        } else {
            Self::Und
        }
    }
}
