//! Finds clauses by a playbook's headings and wording together.

use std::ops::Range;

use super::{Place, State};
use crate::fields::profile;
use crate::playbook::matcher::Hits;
use crate::playbook::{Playbook, Type};
use crate::reading::{Language, Part, Reading, Span};

/// A paragraph of up to this many bytes is taken whole with the sentence that matched.
const SHORT_PARAGRAPH: usize = 700;
const LONGEST_LABEL: usize = 24;
const LONGEST_LIST: usize = 14;

/// What one sentence shows of one type.
#[derive(Clone, Copy, Default)]
struct Signs {
    heading: bool,
    /// One of its cells is such a heading, as in a form.
    cell: bool,
    topic: bool,
    wording: bool,
    unless: bool,
}

pub struct Scan<'a> {
    reading: &'a Reading,
    /// By type, then by sentence.
    signs: Vec<Vec<Signs>>,
    /// "Confidentiality Agreement" heads the document, not a clause.
    title: Option<Span>,
}

impl<'a> Scan<'a> {
    pub fn new(reading: &'a Reading, playbook: &Playbook) -> Self {
        let wanted = |language| playbook.matcher.has_phrases(language);
        let is_needed = reading.sentences.iter().any(|sentence| wanted(sentence.language));
        let blank = |kind: &Type| {
            vec![Signs::default(); if is_needed && kind.is_worded() { reading.sentences.len() } else { 0 }]
        };
        let mut signs: Vec<_> = playbook.types.iter().map(blank).collect();
        let worded: Vec<_> = playbook.types.iter().enumerate().filter(|(_, kind)| kind.is_worded()).collect();
        let mut hits = Hits::default();
        for passage in reading.passages().filter(|passage| wanted(passage.language())) {
            let sentence = passage.sentence();
            playbook.matcher.scan(&reading.lower[sentence.words..sentence.span.end], sentence.language, &mut hits);
            for (index, kind) in &worded {
                let (wording, unless) = (kind.wording.passes(&hits), kind.unless.passes(&hits));
                let topic = wording || kind.topic.passes(&hits) || kind.topic.is_empty();
                signs[*index][passage.index] =
                    Signs { topic: topic && !unless, wording: wording && !unless, unless, ..Signs::default() };
            }
            let words = &reading.lower[sentence.words..sentence.span.end];
            for cell in words.split('\t').filter(|cell| cell.len() <= LONGEST_LABEL && cell.len() < words.len()) {
                playbook.matcher.scan(cell, sentence.language, &mut hits);
                worded
                    .iter()
                    .for_each(|(index, kind)| signs[*index][passage.index].cell |= kind.headings.passes(&hits));
            }
        }
        for section in &reading.sections {
            let first = section.sentences.start;
            let Some(heading) = section.heading.clone().filter(|_| wanted(reading.sentences[first].language)) else {
                continue;
            };
            playbook.matcher.scan(&reading.lower[heading], reading.sentences[first].language, &mut hits);
            for (index, kind) in &worded {
                signs[*index][first].heading = kind.headings.passes(&hits) && !kind.unless.passes(&hits);
            }
        }
        Self { reading, signs, title: profile::title(reading).filter(|_| is_needed) }
    }

    /// Raises the `confidence` of each sentence of the type, and returns the headings that have nothing under them.
    pub fn mark(&self, index: usize, kind: &Type, confidence: &mut [f32]) -> Vec<Place> {
        let (reading, signs) = (self.reading, &self.signs[index]);
        let mut raise = |sentences: Range<usize>, to: f32| {
            for at in sentences.filter(|at| !signs[*at].unless && reading.sentences[*at].part != Part::Contents) {
                confidence[at] = confidence[at].max(to);
            }
        };
        let mut empty = Vec::new();
        for (number, section) in reading.sections.iter().enumerate().filter(|_| !signs.is_empty()) {
            let first = &reading.sentences[section.sentences.start];
            let is_title = self.title.as_ref().is_some_and(|title| first.span.contains(&title.start));
            if !signs[section.sentences.start].heading || is_title || first.part == Part::Preface {
                continue;
            }
            if let Some(state) = self.emptiness(&section.sentences) {
                empty.push(Place::new(&kind.name, state, reading.span_of(&section.sentences), reading));
                continue;
            }
            let body = &signs[section.sentences.clone()];
            if !body.iter().any(|sign| sign.topic) {
                // In a form, the rows under a label with an empty box are about other things.
                if first.words == first.span.end && reading.text.is_table_row(first.span.start) {
                    empty.push(Place::new(&kind.name, State::Blank, first.span.clone(), reading));
                }
                continue;
            }
            let sure = if body.iter().any(|sign| sign.wording) { 0.97 } else { 0.85 };
            // A sub-clause with a heading of its own may be about something else.
            let mut from = section.sentences.start;
            for inner in
                reading.sections[number + 1..].iter().take_while(|inner| inner.sentences.start < section.sentences.end)
            {
                let is_apart =
                    inner.heading.is_some() && !signs[inner.sentences.clone()].iter().any(|s| s.topic || s.heading);
                if is_apart && inner.sentences.start >= from && first.language != Language::Zh {
                    raise(from..inner.sentences.start, sure);
                    from = inner.sentences.end;
                }
            }
            raise(from..section.sentences.end, sure);
        }
        for (at, _) in
            signs.iter().enumerate().filter(|(at, sign)| sign.wording && reading.sentences[*at].part != Part::Preface)
        {
            let around = self.around(at);
            let support = signs[around.clone()].iter().filter(|sign| sign.topic).count();
            raise(around, if support > 1 { 0.88 } else { 0.8 });
        }
        let labels =
            signs.iter().enumerate().filter(|(at, sign)| sign.cell && reading.sentences[*at].language == Language::Zh);
        empty.extend(
            labels.take(1).map(|(at, _)| Place::new(&kind.name, State::Blank, reading.passage(at).span(), reading)),
        );
        empty
    }

    /// The sentence that came closest, for a type that was not found.
    pub fn nearest(&self, index: usize) -> Option<usize> {
        let closeness = |sign: &Signs| u8::from(sign.topic) + 2 * u8::from(sign.heading) + 2 * u8::from(sign.wording);
        let signs = self.signs[index].iter().map(closeness).enumerate();
        signs.filter(|(_, closeness)| *closeness > 0).min_by_key(|(_, closeness)| u8::MAX - closeness).map(|(at, _)| at)
    }

    /// Whether a section holds nothing but blanks, or says that there is nothing.
    fn emptiness(&self, sentences: &Range<usize>) -> Option<State> {
        let mut state = State::Blank;
        for passage in sentences.clone().map(|at| self.reading.passage(at)) {
            let words = passage.sentence().words..passage.span().end;
            if passage.has_in("nothing", &words) {
                state = State::Excluded;
            } else if self.reading.lower[words].contains(|letter: char| letter.is_alphabetic() || letter == '*') {
                return None;
            }
        }
        Some(state)
    }

    /// The sentence with its paragraph if that is short, and the list that it introduces.
    fn around(&self, at: usize) -> Range<usize> {
        let sentences = &self.reading.sentences;
        let in_paragraph = |other: &usize| sentences[*other].paragraph == sentences[at].paragraph;
        let first = (0..=at).rev().take(LONGEST_LIST).take_while(in_paragraph).last().unwrap_or(at);
        let last = (at..sentences.len()).take(LONGEST_LIST).take_while(in_paragraph).last().unwrap_or(at);
        let is_short = self.reading.span_of(&(first..last + 1)).len() <= SHORT_PARAGRAPH;
        let (first, last) = if is_short { (first, last) } else { (at, at) };
        let is_item = |item: &usize| self.reading.passage(*item).lead().is_some_and(|lead| lead.index == last);
        first..(last + 1..sentences.len()).take(LONGEST_LIST).take_while(is_item).last().unwrap_or(last) + 1
    }
}
