//! A document as the contract skills read it: plain text, sentences, outline and chosen options.

mod choices;
mod contents;
pub mod fold;
mod headings;
mod language;
pub mod numbering;
mod outline;
mod passage;
mod sentences;
#[cfg(test)]
mod tests;
mod text;

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use skillmesh_document::model::{Document, Region};
use skillmesh_sdk::{Blob, Call, Failure};

pub use language::Language;
pub use outline::{Part, Section, Sentence};
pub use passage::Passage;
pub use text::Text;

use crate::cache::Cache;
use crate::vocabulary;

/// Bytes of [`Text::plain`].
pub type Span = Range<usize>;

/// Starts the name of a clause type or a field that is an annex's, and not the contract's own.
pub const OF_ANNEX: &str = "annex_";

pub struct Reading {
    pub text: Text,
    /// The plain text in lower case, at the same offsets.
    pub lower: String,
    pub language: Language,
    pub sentences: Vec<Sentence>,
    pub sections: Vec<Section>,
    /// Choices that nobody made.
    pub open_choices: Vec<Span>,
    /// `lower` with spaces for the options that were not chosen, if there are any.
    chosen: Option<String>,
}

/// Words of the document and their place in the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quote {
    pub quote: String,
    #[serde(default)]
    pub regions: Vec<Region>,
}

impl Reading {
    pub fn new(document: Document) -> Self {
        let text = Text::new(document);
        let lower = text.plain.to_ascii_lowercase();
        let outline = outline::Outline::new(&text, &lower, &sentences::split(&text.plain));
        let choices = choices::find(&lower, &outline.sentences);
        let chosen = (!choices.rejected.is_empty()).then(|| {
            let mut bytes = lower.clone().into_bytes();
            choices.rejected.iter().for_each(|span| bytes[span.clone()].fill(b' '));
            String::from_utf8(bytes).unwrap_or_else(|_| lower.clone())
        });
        let language = Language::of_document(&lower);
        let (sentences, sections) = (outline.sentences, outline.sections);
        Self { text, lower, language, sentences, sections, open_choices: choices.open, chosen }
    }

    /// The steps of one review mostly run in turn in one process, so the last few readings are kept.
    pub fn of_blob(blob: &Blob, call: &Call) -> Result<Arc<Self>, Failure> {
        static RECENT: Cache<Reading> = Cache::new(8 << 20);
        RECENT.get(blob, || {
            let bytes = call.read(blob)?;
            Ok((Self::new(Document::decode(&bytes)?), bytes.len()))
        })
    }

    /// The lower-case text of `span`, without the options that were not chosen.
    pub fn chosen(&self, span: &Span) -> &str {
        self.chosen.as_ref().unwrap_or(&self.lower).get(span.clone()).unwrap_or_default()
    }

    pub fn quote(&self, span: &Span) -> Quote {
        Quote { quote: self.text.quote(span), regions: self.text.regions(span) }
    }

    pub fn passage(&self, index: usize) -> Passage<'_> {
        Passage { reading: self, index }
    }

    /// Every sentence outside the table of contents.
    pub fn passages(&self) -> impl Iterator<Item = Passage<'_>> + Clone {
        (0..self.sentences.len()).map(|index| self.passage(index)).filter(|passage| passage.part() != Part::Contents)
    }

    pub fn passage_at(&self, offset: usize) -> Option<Passage<'_>> {
        let next = self.sentences.partition_point(|sentence| sentence.span.start <= offset);
        next.checked_sub(1).map(|index| self.passage(index))
    }

    /// The sentences in which a pattern occurs. One search of the whole text is far quicker than one of each.
    pub fn mentioning(&self, pattern: &str) -> Vec<Passage<'_>> {
        let whole = self.chosen(&(0..self.lower.len())).as_bytes();
        let mut found = Vec::new();
        for language in [Language::En, Language::Zh] {
            let is_used = self.sentences.iter().any(|sentence| sentence.language == language);
            let Some(regex) = is_used.then(|| vocabulary::pattern(language, pattern)).flatten() else { continue };
            let mut from = 0;
            while let Some(at) = whole.get(from..).and_then(|_| regex.find_at(whole, from)) {
                let passage = self.passage_at(at.start());
                from = passage.map_or(0, |passage| passage.span().end).max(at.start() + 1);
                found.extend(passage.filter(|p| p.language() == language && p.part() != Part::Contents));
            }
        }
        found.sort_by_key(|passage| passage.index);
        found.dedup_by_key(|passage| passage.index);
        found
    }

    /// From the start of the first of these sentences to the end of the last.
    pub fn span_of(&self, sentences: &Range<usize>) -> Span {
        self.sentences[sentences.start].span.start..self.sentences[sentences.end - 1].span.end
    }

    /// Whether the contract's annexes are among its own terms. English schedules always are. A Chinese annex is
    /// often a third party's notice or price list, so the body must send the reader to it, or be a mere cover.
    pub fn adopts_annexes(&self) -> bool {
        let bytes_in = |part: Part| self.passages().filter(|p| p.part() == part).map(|p| p.span().len()).sum::<usize>();
        self.language != Language::Zh
            || bytes_in(Part::Annex) > bytes_in(Part::Body)
            || self.mentioning("annex.adopted").iter().any(|passage| passage.part() == Part::Body)
    }

    /// A section's number and heading.
    pub fn title(&self, section: &Section) -> Option<Span> {
        section.heading.as_ref().map(|heading| self.sentences[section.sentences.start].span.start..heading.end)
    }
}
