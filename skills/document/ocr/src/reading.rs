//! What an engine says of a page.

use crate::geometry::{Frame, Strip};
use crate::image::Grey;

/// A line whose mean confidence is below this is no reading at all.
const MIN_LINE_CONFIDENCE: f32 = 0.6;
/// A page is legible if its characters have this mean confidence, and lines of this share of its text were read.
const MIN_PAGE_CONFIDENCE: f32 = 0.85;
const MIN_SHARE_READ: f32 = 0.8;
/// In heights. Anything longer that was not read is a line of text, and no signature.
const LOST_LINE: f32 = 10.0;
/// The share of a page, margins aside, that dust may cover.
const MAX_DUST: f32 = 0.0005;

#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    pub value: char,
    /// From 0 to 1. It is also low beside a place where a character may have been missed.
    pub confidence: f32,
    /// Along its line's frame.
    pub left: f32,
    pub right: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextLine {
    pub strip: Strip,
    pub characters: Vec<Character>,
}

impl TextLine {
    pub fn text(&self) -> String {
        self.characters.iter().map(|character| character.value).collect()
    }

    /// The mean over its characters, or 0 if it has none.
    pub fn confidence(&self) -> f32 {
        mean_confidence([self])
    }

    pub(crate) fn is_read(&self) -> bool {
        self.confidence() >= MIN_LINE_CONFIDENCE
    }
}

pub(crate) fn mean_confidence<'a>(lines: impl IntoIterator<Item = &'a TextLine>) -> f32 {
    let printed = lines.into_iter().flat_map(|line| &line.characters).filter(|character| character.value != ' ');
    let (sum, count) =
        printed.fold((0.0, 0.0_f32), |(sum, count), character| (sum + character.confidence, count + 1.0));
    sum / count.max(1.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Read,
    /// The lines can be relied on, but at least one more could not be read.
    Partial,
    Blank,
    /// It has content that was not read with confidence. The lines must not be relied on.
    Illegible,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub verdict: Verdict,
    /// The way that the page's text runs.
    pub frame: Frame,
    /// In no particular order.
    pub lines: Vec<TextLine>,
    /// Thin straight lines: borders, underlines and strike-outs.
    pub rules: Vec<Strip>,
    /// Whether most of the text is handwriting, if there is enough of it to tell.
    pub is_handwritten: Option<bool>,
}

impl Reading {
    /// `lines` are all that seemed to be text, whatever was read in them.
    pub(crate) fn judge(page: &Grey, frame: Frame, lines: Vec<TextLine>, rules: Vec<Strip>) -> Self {
        // In characters, roughly. Short marks that were not read are signatures, logos and dirt.
        let extent = |line: &TextLine| line.strip.length() / line.strip.height();
        let (lines, lost): (Vec<_>, Vec<_>) = lines.into_iter().partition(TextLine::is_read);
        let read: f32 = lines.iter().map(|line| extent(line).min(2.0 * line.characters.len() as f32)).sum();
        let all: f32 = lines.iter().map(extent).chain(lost.iter().map(extent).filter(|extent| *extent > 4.0)).sum();
        let is_legible = mean_confidence(&lines) >= MIN_PAGE_CONFIDENCE && read >= MIN_SHARE_READ * all;
        let has_hole = lost.iter().any(|line| extent(line) > LOST_LINE);
        let verdict = if is_legible && has_hole {
            Verdict::Partial
        } else if is_legible {
            Verdict::Read
        } else if all < 4.0 && is_bare(page) {
            Verdict::Blank
        } else {
            Verdict::Illegible
        };
        let is_handwritten = crate::handwriting::judge(page, &lines);
        Self { verdict, frame, lines, rules, is_handwritten }
    }
}

/// The margins do not count: they hold punch holes and the shadow of the sheet's edge.
fn is_bare(page: &Grey) -> bool {
    let tones = page.tones();
    let (left, top) = (page.width / 11, page.height / 16);
    let inner = (top..page.height - top).flat_map(|y| &page.row(y)[left..page.width - left]);
    let ink = inner.filter(|pixel| **pixel < tones.threshold()).count();
    tones.paper > 128 && ink as f32 <= MAX_DUST * page.pixels.len() as f32
}
