//! Cuts a contract into the clauses that are compared, in a way that does not depend on the file's format.

use crate::reading::{Part, Reading, Span, fold};
use crate::values::number;

pub struct Unit {
    /// With its number.
    pub span: Span,
    /// Where its number ends.
    pub start: usize,
    /// Words, numbers, Chinese characters and punctuation marks. White space does not count.
    pub tokens: Vec<Span>,
    /// The tokens joined.
    pub key: String,
}

impl Unit {
    pub fn new(reading: &Reading, span: Span, start: usize) -> Self {
        let mut tokens: Vec<Span> = Vec::new();
        let (plain, mut in_word) = (&reading.text.plain, false);
        for (at, letter) in plain[start..span.end].char_indices().map(|(at, letter)| (start + at, letter)) {
            let is_word = letter.is_alphanumeric() && !fold::is_han(letter) || number::is_chinese_numeral(letter);
            match tokens.last_mut() {
                Some(last) if is_word && in_word => last.end = at + letter.len_utf8(),
                _ if letter.is_whitespace() => {}
                _ => tokens.push(at..at + letter.len_utf8()),
            }
            in_word = is_word;
        }
        let key = tokens.iter().map(|token| &plain[token.clone()]).collect();
        Self { span, start, tokens, key }
    }

    pub fn number<'a>(&self, reading: &'a Reading) -> &'a str {
        reading.text.plain[self.span.start..self.start].trim()
    }
}

/// A clause runs from one number to the next. Where there are no numbers, it is a paragraph.
pub fn split(reading: &Reading) -> Vec<Unit> {
    let mut spans: Vec<(Span, usize)> = Vec::new();
    for passage in reading.passages() {
        let sentence = passage.sentence();
        let goes_on = sentence.number.is_none()
            && passage.previous().is_some_and(|previous| {
                let is_numbered = spans.last().is_some_and(|(span, start)| *start > span.start);
                let has_ended = previous.sentence().paragraph != sentence.paragraph
                    && reading.lower[previous.span()].ends_with(['.', '。']);
                previous.part() == sentence.part && (!has_ended || is_numbered || sentence.part == Part::Signature)
            });
        match spans.last_mut() {
            Some((span, _)) if goes_on => span.end = sentence.span.end,
            _ => spans.push((passage.span(), sentence.span.start + sentence.number.map_or(0, |number| number.length))),
        }
    }
    spans.into_iter().map(|(span, start)| Unit::new(reading, span, start)).collect()
}
