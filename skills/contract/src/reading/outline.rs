//! Nests sentences into articles and sub-clauses, and tells the contract's own terms from what surrounds them.

use std::ops::Range;

use serde::Serialize;

use super::numbering::{Number, Style};
use super::sentences::Cut;
use super::{Language, Span, Text, contents, headings};
use crate::vocabulary;

const DEEPEST: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// Recitals, and notes on how to use a form.
    Preface,
    Contents,
    Body,
    Signature,
    Annex,
}

pub struct Sentence {
    pub span: Span,
    /// Where its own words start, after any number and heading.
    pub words: usize,
    pub language: Language,
    pub number: Option<Number>,
    /// The innermost section that it is in.
    pub section: Option<usize>,
    pub paragraph: usize,
    pub part: Part,
    /// The heading of the annex that it is in.
    pub annex: Option<Span>,
}

pub struct Section {
    pub number: Number,
    /// Without the number.
    pub heading: Option<Span>,
    pub parent: Option<usize>,
    /// Those of its sub-clauses too.
    pub sentences: Range<usize>,
}

#[derive(Default)]
pub struct Outline {
    pub sentences: Vec<Sentence>,
    pub sections: Vec<Section>,
    open: Vec<usize>,
}

impl Outline {
    pub fn new(text: &Text, lower: &str, cuts: &[Cut]) -> Self {
        let languages: Vec<_> = cuts.iter().map(|cut| Language::of_sentence(&lower[cut.span.clone()])).collect();
        let headings: Vec<_> = cuts.iter().zip(&languages).map(|(cut, l)| headings::find(text, cut, *l)).collect();
        let in_contents = contents::mark(lower, cuts, &languages);
        let mut outline = Self::default();
        let mut parts = Parts { part: Part::Body, annex: None, article: None, prose: 0, total: lower.len() };
        let mut paragraph = 0;
        for (index, cut) in cuts.iter().enumerate() {
            let (language, heading) = (languages[index], headings[index].clone());
            let words = &lower[cut.span.clone()];
            let mut part = Part::Contents;
            if !in_contents[index] {
                if parts.advance(words, cut, language, heading.is_some()) {
                    outline.open.clear();
                }
                outline.place(cut, heading.clone(), index);
                if let [top] = outline.open[..]
                    && cut.number.is_some()
                    && parts.part == Part::Body
                {
                    parts.article = Some(outline.sections[top].number);
                }
                part = if words.starts_with("whereas") { Part::Preface } else { parts.part };
            }
            outline.open.iter().for_each(|open| outline.sections[*open].sentences.end = index + 1);
            paragraph += usize::from(cut.opens_line || cut.number.is_some());
            let after_number = cut.span.start + cut.number.map_or(0, |number| number.length);
            let own = lower[heading.map_or(after_number, |heading| heading.end)..cut.span.end]
                .trim_start_matches(['.', '。', ':', '-', ' ', '\t']);
            outline.sentences.push(Sentence {
                span: cut.span.clone(),
                words: cut.span.end - own.len(),
                language,
                number: cut.number,
                section: outline.open.last().copied().filter(|_| part != Part::Contents),
                paragraph,
                part,
                annex: parts.annex.clone().filter(|_| part == Part::Annex),
            });
        }
        outline
    }

    /// Opens the section that the sentence starts, if it starts one.
    fn place(&mut self, cut: &Cut, heading: Option<Span>, index: usize) {
        let unnumbered = |heading: &Span| {
            let is_alone = cut.ends_line && heading.end + 3 >= cut.span.end;
            Number { style: if is_alone { Style::Titled } else { Style::RunIn }, first: 0, last: 0, length: 0 }
        };
        let Some(number) = cut.number.or(heading.as_ref().map(unnumbered)) else { return };
        // "ARTICLE IV" on one line and its heading on the next.
        if let (None, Some(open), Some(before)) = (cut.number, self.open.last(), self.sentences.last())
            && before.number.is_some_and(|number| number.length == before.span.len())
        {
            self.sections[*open].heading = heading;
            return;
        }
        let depth = self.depth_of(number, heading.is_some()).min(DEEPEST);
        self.open.truncate(depth);
        let parent = self.open.last().copied();
        self.open.push(self.sections.len());
        self.sections.push(Section { number, heading, parent, sentences: index..index + 1 });
    }

    /// How many of the open sections stay open.
    fn depth_of(&self, number: Number, has_heading: bool) -> usize {
        let open = || self.open.iter().map(|open| &self.sections[*open]);
        let is_peer = |section: &Section| section.number.style == number.style;
        let follows = |section: &Section| {
            let last = section.number.last;
            // (i), (v) and (x) are letters when they come after (h), (u) and (w).
            let is_letter = matches!((last, number.last), (8, 101) | (101, 10) | (21, 105) | (23, 110));
            is_peer(section) && (last + 1 == number.last || is_letter)
        };
        let same_look = open().rposition(|section| follows(section) && section.heading.is_some() == has_heading);
        let restarts = matches!(number.last, 1 | 101) && !matches!(number.style, Style::Part | Style::Article);
        let peer = same_look.or_else(|| open().rposition(follows)).or_else(|| {
            open().rposition(is_peer).filter(|_| !restarts || has_heading && number.style != Style::Letter)
        });
        let may_hold = |section: &&Section| match (section.number.style, number.style) {
            (Style::RunIn, inner) => matches!(inner, Style::Letter | Style::DigitInBrackets),
            (Style::Titled, Style::Decimal(1) | Style::Chinese | Style::Section | Style::Roman) => !has_heading,
            (outer, Style::Part) => outer == Style::Part,
            (Style::Titled, Style::Article | Style::Capital) => false,
            (outer, Style::Article) => matches!(outer, Style::Part | Style::Article | Style::Chinese | Style::Section),
            (Style::Decimal(outer), Style::Decimal(inner @ 2..)) => {
                outer < inner && section.number.first == number.first
            }
            (Style::Article | Style::Section, Style::Decimal(2..)) => {
                section.number.first == number.first || number.first == 1 && section.number.first > 2
            }
            (Style::Letter | Style::DigitInBrackets, Style::Decimal(2..) | Style::Titled | Style::Chinese) => false,
            (Style::Decimal(_), Style::Chinese) => false,
            (_, Style::Titled | Style::RunIn) => section.heading.is_some(),
            _ => true,
        };
        open().take(peer.unwrap_or(usize::MAX)).take_while(may_hold).count()
    }
}

/// Follows which part of the document each sentence is in.
struct Parts {
    part: Part,
    annex: Option<Span>,
    /// The last article of the body. When the next one turns up, the body has not ended after all.
    article: Option<Number>,
    /// Bytes of running text so far. Annexes and signatures come only after some.
    prose: usize,
    total: usize,
}

impl Parts {
    /// True when the sentence starts another part.
    fn advance(&mut self, words: &str, cut: &Cut, language: Language, has_heading: bool) -> bool {
        let has = |name| vocabulary::pattern(language, name).is_some_and(|regex| regex.is_match(words.as_bytes()));
        let is_under_way = self.prose > (self.total / 12).min(4000);
        let is_short = cut.opens_line && words.len() < 200;
        let resumes = cut.number.zip(self.article).is_some_and(|(next, last)| {
            next.style == last.style && next.last == last.last + 1 && cut.span.start < self.annex_limit()
        });
        let next = match self.part {
            _ if cut.opens_line && is_under_way && has("part.annex") => {
                self.annex = Some(cut.span.start..cut.span.start + words.floor_char_boundary(90));
                self.part = Part::Annex;
                return true;
            }
            Part::Signature | Part::Annex if resumes => Part::Body,
            Part::Signature if cut.number.is_some() && has_heading => Part::Body,
            Part::Body if is_under_way && cut.number.is_none() && has("part.signature") => Part::Signature,
            Part::Body if is_short && self.article.is_none() && has("part.preface") => Part::Preface,
            Part::Preface if has("part.preface_end") || self.ends_preface(cut, has_heading) => Part::Body,
            same => same,
        };
        if words.len() > 60 && next == Part::Body {
            self.prose += words.len();
        }
        std::mem::replace(&mut self.part, next) != next
    }

    /// An article counts as the body's only soon after a list of annexes; later it is an annex's own.
    fn annex_limit(&self) -> usize {
        self.annex.as_ref().filter(|_| self.part == Part::Annex).map_or(usize::MAX, |annex| annex.end + 1500)
    }

    fn ends_preface(&self, cut: &Cut, has_heading: bool) -> bool {
        let is_article = |number: Number| {
            matches!(number.style, Style::Article | Style::Part | Style::Decimal(2..))
                || has_heading && number.style != Style::UpperLetter
        };
        cut.number.is_some_and(is_article) || cut.span.start > self.total / 3
    }
}
