//! Finds a labelled quote in the document, although page numbers and the like may have crept into either.

use crate::reading::{Reading, Span, fold};

/// A long quote is looked for in pieces of this many letters.
const PIECE: usize = 24;

pub struct Aligner<'a> {
    reading: &'a Reading,
    letters: String,
    /// Where each byte of `letters` is in the plain text.
    offsets: Vec<usize>,
}

impl<'a> Aligner<'a> {
    pub fn new(reading: &'a Reading) -> Self {
        let (mut letters, mut offsets) = (String::new(), Vec::new());
        for (at, letter) in reading.lower.char_indices().filter(|(_, letter)| letter.is_alphanumeric()) {
            letters.push(letter);
            offsets.extend(at..at + letter.len_utf8());
        }
        Self { reading, letters, offsets }
    }

    /// The first place that the quote is at.
    pub fn find(&self, quote: &str) -> Option<Span> {
        let quote = fold::letters(quote);
        let found =
            self.letters.find(&quote).map(|start| start..start + quote.len()).or_else(|| self.in_pieces(&quote))?;
        (!found.is_empty()).then(|| self.offsets[found.start]..self.offsets[found.end - 1] + 1)
    }

    fn in_pieces(&self, quote: &str) -> Option<Span> {
        let starts: Vec<usize> = quote.char_indices().map(|(at, _)| at).step_by(PIECE).collect();
        let pieces: Vec<&str> = starts.windows(2).map(|pair| &quote[pair[0]..pair[1]]).collect();
        let unique = |piece: &&str| self.letters.find(piece).filter(|at| Some(*at) == self.letters.rfind(piece));
        let (index, anchor) = pieces.iter().enumerate().find_map(|(index, piece)| Some((index, unique(piece)?)))?;
        let from = self.letters.floor_char_boundary(anchor.saturating_sub(starts[index] + 200));
        let window = &self.letters[from..self.letters.floor_char_boundary(anchor + quote.len() - starts[index] + 300)];
        let found: Vec<usize> = pieces.iter().filter_map(|piece| window.find(piece)).collect();
        let (first, last) = (found.iter().min()?, found.iter().max()?);
        (found.len() * 2 >= pieces.len()).then(|| from + first..self.letters.ceil_char_boundary(from + last + PIECE))
    }

    /// The sentences that hold a real part of the quote.
    pub fn sentences(&self, quote: &str) -> Option<Vec<usize>> {
        let span = self.find(quote)?;
        let (first, last) = (self.reading.passage_at(span.start)?.index, self.reading.passage_at(span.end - 1)?.index);
        let holds_part = |at: &usize| {
            let sentence = &self.reading.sentences[*at];
            let shared = span.end.min(sentence.span.end).saturating_sub(span.start.max(sentence.words));
            shared > 0 && (shared * 2 >= sentence.span.end - sentence.words || shared * 4 >= span.len())
        };
        Some((first..=last).filter(holds_part).collect())
    }
}
