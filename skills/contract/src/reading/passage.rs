//! One sentence in its place, and the questions that rules ask of it.

use super::outline::{Section, Sentence};
use super::{Language, Part, Reading, Span};
use crate::vocabulary::{self, Scope};

/// How far a clue may stand from its value, in bytes.
const NEAR: usize = 170;

#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub reading: &'a Reading,
    pub index: usize,
}

impl<'a> Passage<'a> {
    pub fn sentence(self) -> &'a Sentence {
        &self.reading.sentences[self.index]
    }

    pub fn span(self) -> Span {
        self.sentence().span.clone()
    }

    pub fn language(self) -> Language {
        self.sentence().language
    }

    pub fn part(self) -> Part {
        self.sentence().part
    }

    pub fn previous(self) -> Option<Self> {
        self.index.checked_sub(1).map(|index| Self { index, ..self })
    }

    pub fn next(self) -> Option<Self> {
        Some(Self { index: self.index + 1, ..self }).filter(|next| next.index < self.reading.sentences.len())
    }

    /// The sections around it, the innermost first.
    pub fn sections(self) -> impl Iterator<Item = &'a Section> {
        let sections = &self.reading.sections;
        std::iter::successors(self.sentence().section, |index| sections[*index].parent).map(|index| &sections[index])
    }

    pub fn has(self, pattern: &str) -> bool {
        self.has_in(pattern, &self.span())
    }

    pub fn has_in(self, pattern: &str, span: &Span) -> bool {
        let words = self.reading.chosen(span).as_bytes();
        vocabulary::pattern(self.language(), pattern).is_some_and(|regex| regex.is_match(words))
    }

    pub fn find(self, pattern: &'static str) -> Option<Span> {
        self.all(pattern).next()
    }

    pub fn all(self, pattern: &'static str) -> impl Iterator<Item = Span> {
        self.all_in(pattern, self.span())
    }

    pub fn all_in(self, pattern: &'static str, span: Span) -> impl Iterator<Item = Span> {
        self.matches(pattern, self.reading.chosen(&span), span.start)
    }

    /// Like `all_in`, for patterns that tell names by their capitals.
    pub fn names_in(self, pattern: &'static str, span: Span) -> impl Iterator<Item = Span> {
        let is_chosen = move |name: &Span| !self.reading.chosen(name).trim().is_empty();
        self.matches(pattern, &self.reading.text.plain[span.clone()], span.start).filter(is_chosen)
    }

    fn matches(self, pattern: &'static str, words: &'a str, offset: usize) -> impl Iterator<Item = Span> {
        let found =
            vocabulary::pattern(self.language(), pattern).into_iter().flat_map(|r| r.find_iter(words.as_bytes()));
        found.map(move |at| offset + words.floor_char_boundary(at.start())..offset + words.ceil_char_boundary(at.end()))
    }

    /// The first label of `table` whose pattern occurs in `span`.
    pub fn label(self, table: &str, span: &Span) -> Option<&'static str> {
        vocabulary::label(self.language(), table, self.reading.chosen(span))
    }

    pub fn before(self, value: &Span) -> Span {
        let start = self.reading.lower.floor_char_boundary(value.start.saturating_sub(NEAR));
        start.max(self.span().start).min(value.start)..value.start
    }

    pub fn after(self, value: &Span) -> Span {
        value.end..self.reading.lower.floor_char_boundary(value.end + NEAR).min(self.span().end).max(value.end)
    }

    /// The sentence that introduces the list or table that this one is in.
    pub fn lead(self) -> Option<Self> {
        let earlier = std::iter::successors(self.previous(), |passage| passage.previous());
        for passage in earlier.take(12) {
            let words = &self.reading.lower[passage.span()];
            if words.ends_with(':') {
                return Some(passage);
            }
            let is_item = words.contains('\t') || words.ends_with(';') || !words.ends_with(['.', '。']);
            let is_peer =
                passage.sentence().number.zip(self.sentence().number).is_some_and(|(a, b)| a.style == b.style);
            if !is_item && !is_peer || passage.sentence().words > passage.span().start + 12 {
                return None;
            }
        }
        None
    }

    /// The sum of the weights of the clues of `name` that hold for `value`.
    pub fn weigh(self, name: &str, value: &Span) -> f32 {
        let holds = |clue: &&vocabulary::Clue| {
            let found = |span: &Span| clue.pattern.regex().is_match(self.reading.chosen(span).as_bytes());
            match clue.scope {
                Scope::Before => found(&self.before(value)),
                Scope::After => found(&self.after(value)),
                Scope::Value => found(value),
                Scope::Sentence => found(&self.span()),
                Scope::Heading => self.sections().filter_map(|section| section.heading.as_ref()).any(found),
                Scope::Lead => self.lead().is_some_and(|lead| found(&lead.span())),
                Scope::Previous => self.previous().is_some_and(|previous| found(&previous.span())),
                Scope::Next => self.next().is_some_and(|next| found(&next.span())),
            }
        };
        vocabulary::clues(self.language(), name).iter().filter(holds).map(|clue| clue.weight).sum()
    }
}
