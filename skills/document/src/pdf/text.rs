//! The operators that place text.

use super::content::Interpreter;
use super::fonts::is_unmapped;
use super::legibility::SAMPLE_LENGTH;
use super::lexer::Token;
use super::objects::Transform;
use crate::characters::plain;
use crate::geometry::{holds_centre, union};
use crate::layout::Glyph;

/// How far a glyph's box reaches above and below the baseline, in ems. Fonts' own figures are often wrong.
pub const ASCENT: f32 = 0.86;
pub const DESCENT: f32 = 0.22;
/// Text that slopes more than this (about 15°) is a watermark or a seal.
const STEEPEST: f32 = 0.27;

#[derive(Clone, Copy)]
pub struct TextState {
    pub font: Option<usize>,
    pub size: f32,
    pub character_spacing: f32,
    pub word_spacing: f32,
    pub stretch: f32,
    pub leading: f32,
    pub rise: f32,
    pub mode: u8,
}

impl Default for TextState {
    fn default() -> Self {
        Self {
            font: None,
            size: 0.0,
            character_spacing: 0.0,
            word_spacing: 0.0,
            stretch: 1.0,
            leading: 0.0,
            rise: 0.0,
            mode: 0,
        }
    }
}

/// The line along which one operator sets its glyphs, on the displayed page.
struct Baseline {
    origin: (f32, f32),
    /// One unit of text space along the line.
    step: (f32, f32),
    /// The box of a glyph with no width at the point (0, 0).
    extent: [f32; 4],
    quarter_turns: u8,
    is_slanted: bool,
}

impl Baseline {
    fn new(matrix: Transform, text: &TextState, height: f32, is_vertical: bool) -> Self {
        let [a, b, c, d, ..] = matrix.0;
        let size = text.size * height;
        let (step, up, above, below) = if is_vertical {
            ((c, d), (a, b), 0.5, 0.5)
        } else {
            ((a * text.stretch, b * text.stretch), (c, d), ASCENT, DESCENT)
        };
        let sign = if is_vertical { -text.size.signum() } else { text.size.signum() };
        let (x, y) = (step.0 * sign, step.1 * sign);
        let across = |reach: f32| [reach * above * size, -reach * below * size];
        let (quarter_turns, extent) = if x.abs() >= y.abs() {
            let [from, to] = across(up.1);
            (if x >= 0.0 { 0 } else { 2 }, [0.0, from.min(to), 0.0, from.max(to)])
        } else {
            let [from, to] = across(up.0);
            (if y > 0.0 { 1 } else { 3 }, [from.min(to), 0.0, from.max(to), 0.0])
        };
        let is_slanted = x.abs().min(y.abs()) > STEEPEST * x.abs().max(y.abs());
        Self { origin: matrix.point(0.0, text.rise), step, extent, quarter_turns, is_slanted }
    }

    #[inline]
    fn bbox(&self, from: f32, to: f32) -> [f32; 4] {
        let (x, y) = (self.origin.0 + from * self.step.0, self.origin.1 + from * self.step.1);
        let [left, top, right, bottom] = self.extent;
        let length = (to - from) * if self.quarter_turns.is_multiple_of(2) { self.step.0 } else { self.step.1 };
        let (back, forth) = if length < 0.0 { (length, 0.0) } else { (0.0, length) };
        if self.quarter_turns.is_multiple_of(2) {
            [x + back, y + top, x + forth, y + bottom]
        } else {
            [x + left, y + back, x + right, y + forth]
        }
    }
}

impl Interpreter<'_> {
    pub fn start_line(&mut self, matrix: Transform) {
        (self.text_matrix, self.line_matrix) = (matrix, matrix);
    }

    pub fn next_line(&mut self) {
        self.start_line(self.line_matrix.shifted(0.0, -self.state.text.leading));
    }

    /// Sets strings, moving back by the thousandths of an em between them.
    pub fn show(&mut self, operands: &[Token]) {
        let (text, clip, marks) = (self.state.text, self.state.clip, &mut *self.marks);
        let Some(font) = text.font.and_then(|index| self.cache.fonts.all.get_mut(index)) else {
            marks.has_lost_text |= self.hidden == 0
                && operands
                    .iter()
                    .any(|operand| operand.decode(&mut self.string) && !self.string.trim_ascii().is_empty());
            return;
        };
        let baseline = Baseline::new(self.text_matrix.then(self.state.transform), &text, font.height, font.is_vertical);
        // Letters that are spaced out a little are still one word, so the spacing counts as part of them.
        let tracking = if text.character_spacing.abs() < 0.4 * text.size.abs() { text.character_spacing } else { 0.0 };
        let (bold, quarter_turns) = (font.is_bold || text.mode == 2, baseline.quarter_turns);
        let glyphs = if baseline.is_slanted { &mut marks.slanted } else { &mut marks.glyphs };
        let (first, unmapped_before, mut pen) = (glyphs.len(), marks.unmapped.len(), 0.0);
        for operand in operands {
            if let Token::Number(thousandths) = operand {
                pen -= thousandths * text.size / 1000.0;
            }
            operand.decode(&mut self.string);
            let mut bytes = self.string.as_slice();
            while !bytes.is_empty() {
                let (code, length) = font.next_code(bytes);
                bytes = bytes.get(length..).unwrap_or_default();
                let meaning = font.meaning(code);
                let (width, count) = (meaning.advance * text.size, usize::from(meaning.count));
                let bbox = baseline.bbox(pen, pen + width + tracking);
                pen += width + text.character_spacing + if code == 32 && length == 1 { text.word_spacing } else { 0.0 };
                if self.hidden > 0 || !holds_centre(self.page, bbox) {
                    continue;
                }
                match font.characters[meaning.start as usize..][..count] {
                    [character] => {
                        if is_unmapped(character) {
                            marks.unmapped.push((glyphs.len(), code));
                        }
                        glyphs.push(Glyph { character, bbox, quarter_turns, bold, confidence: 1.0 });
                    }
                    ref several => {
                        let text = String::from_iter(several);
                        glyphs.extend(Glyph::spread(&text, bbox, quarter_turns).map(|glyph| Glyph { bold, ..glyph }));
                    }
                }
            }
        }
        // A line that runs past the side of its frame is kept whole: the lost letters would change its words.
        if !glyphs[first..].iter().any(|glyph| holds_centre(clip, glyph.bbox)) {
            #[cfg(test)]
            marks.clipped.extend_from_slice(&glyphs[first..]);
            glyphs.truncate(first);
            marks.unmapped.truncate(unmapped_before);
        }
        let room = SAMPLE_LENGTH.saturating_sub(font.sample.len());
        font.sample.extend(glyphs[first..].iter().take(room).map(|glyph| glyph.character));
        if text.mode % 4 == 3 {
            marks.invisible += glyphs.len() - first;
        }
        self.text_matrix = if font.is_vertical {
            self.text_matrix.shifted(0.0, pen)
        } else {
            self.text_matrix.shifted(pen * text.stretch, 0.0)
        };
    }
}

/// Puts `text` in the place of the glyphs from `start` on, if they lie on one line.
pub fn replace_text(glyphs: &mut Vec<Glyph>, start: usize, text: &str) {
    let Some(old @ [first, ..]) = glyphs.get(start..) else { return };
    let mut new = String::new();
    text.chars().for_each(|character| plain(character, |character| new.push(character)));
    let (first, bbox) = (*first, old.iter().fold(first.bbox, |bbox, glyph| union(bbox, glyph.bbox)));
    let height = |bbox| {
        let [_, top, _, bottom] = crate::geometry::upright(bbox, first.quarter_turns);
        bottom - top
    };
    if height(bbox) < 1.6 * height(first.bbox) && !old.iter().map(|glyph| glyph.character).eq(new.chars()) {
        glyphs.truncate(start);
        glyphs.extend(Glyph::spread(&new, bbox, first.quarter_turns).map(|glyph| Glyph { bold: first.bold, ..glyph }));
    }
}
