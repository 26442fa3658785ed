//! Reads one line with the PP-OCR recogniser.

use crate::decode::{Guess, decode};
use crate::geometry::Strip;
use crate::image::Grey;
use crate::net::{Memory, Network};
use crate::reading::TextLine;

/// The height that the model was trained on, and a lower one that takes 4/9 of the time and suits a tight, sharp line.
pub const FULL_HEIGHT: usize = 48;
pub const QUICK_HEIGHT: usize = 32;
/// The share of the full height that the type takes up.
pub const FILLED: f32 = 0.8;
/// Columns for each guess.
const STEP: usize = 8;
/// In heights. No line of text is longer.
const MAX_LENGTH: usize = 160;

/// Latin letters, punctuation and currency signs.
fn is_western(character: char) -> bool {
    matches!(character, ..'\u{180}' | '\u{2000}'..'\u{2130}')
}

pub struct Recogniser {
    network: Network,
    /// By class.
    alphabet: Vec<Option<char>>,
    memory: Memory,
}

impl Recogniser {
    /// `characters` has one on each line. The class before them is the blank, and the one after is a space.
    pub fn new(mut network: Network, characters: &str) -> Self {
        let printed = characters.lines().map(|line| line.chars().next());
        let alphabet: Vec<_> = [None].into_iter().chain(printed).chain([Some(' ')]).collect();
        network.set_shortlist((0..alphabet.len()).filter(|class| alphabet[*class].is_none_or(is_western)).collect());
        Self { network, alphabet, memory: Memory::default() }
    }

    /// Whether to try the few classes of English first, which saves a tenth of the time when they are enough.
    pub fn expect_english(&mut self, is_expected: bool) {
        self.memory.expect_shortlist = is_expected;
    }

    /// The width of the view of a line that is `length` heights long.
    pub fn width_for(length: f32, height: usize) -> usize {
        ((length * height as f32) as usize).clamp(2 * STEP, MAX_LENGTH * height).next_multiple_of(STEP)
    }

    pub fn read(&mut self, view: &Grey, strip: &Strip) -> TextLine {
        let character = |class: f32| self.alphabet.get(class as usize).copied().flatten();
        let output = self.network.run(view, &mut self.memory);
        let guess = |[best, sure, rival, doubt]: &[f32; 4]| [(character(*best), *sure), (character(*rival), *doubt)];
        let guesses: Vec<Guess> = output.as_chunks().0.iter().map(guess).collect();
        decode(guesses, view, strip, if view.height == QUICK_HEIGHT { 1.0 } else { FILLED })
    }
}
