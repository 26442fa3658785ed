//! Where each character starts and ends, and where the spaces are. The recogniser gives only rough centres, and
//! passes over narrow spaces, so both are measured in the ink.

use std::ops::Range;

use crate::geometry::{Strip, weighted_median};
use crate::image::Grey;
use crate::reading::Character;

/// The confidence, at most, in a digit or Chinese character that may have a neighbour which was not read.
const BESIDE_UNREAD_INK: f32 = 0.7;
/// Just low enough to earn a second look.
const CRAMPED: f32 = 0.84;

/// A character other than a space, at a column of the view.
pub struct Mark {
    pub value: char,
    pub confidence: f32,
    pub centre: usize,
    pub after_space: bool,
}

/// Which columns of a line's view hold ink.
pub struct Profile {
    inked: Vec<bool>,
    /// For each column. Anything darker is ink.
    pub thresholds: Vec<u8>,
    /// In columns.
    type_size: f32,
}

/// They follow the paper, which may lie partly in shadow.
fn thresholds(view: &Grey) -> Vec<u8> {
    let mut lightest = vec![0; view.width];
    for row in view.pixels.chunks_exact(view.width) {
        lightest.iter_mut().zip(row).for_each(|(lightest, pixel)| *lightest = (*lightest).max(*pixel));
    }
    let ink = view.pixels.iter().copied().min().unwrap_or(0);
    for stretch in lightest.chunks_mut(view.height) {
        let paper = stretch.iter().copied().max().unwrap_or(u8::MAX);
        stretch.fill(paper - (paper - ink) / 3);
    }
    lightest
}

impl Profile {
    /// Leaves out underlines, and the rows at the edges, where the neighbouring lines are.
    pub fn new(view: &Grey, filled: f32, type_size: f32) -> Self {
        let thresholds = thresholds(view);
        let margin = view.height.saturating_sub((0.94 * filled * view.height as f32) as usize).div_ceil(2);
        let mut inked = vec![false; view.width];
        for y in margin..view.height - margin {
            let row: Vec<_> = view.row(y).iter().zip(&thresholds).map(|(pixel, threshold)| pixel < threshold).collect();
            if !row.split(|inked| !inked).any(|stroke| stroke.len() as f32 > 3.0 * type_size) {
                inked.iter_mut().zip(row).for_each(|(inked, here)| *inked |= here);
            }
        }
        // White on black, in which no gap can be seen.
        if !inked.contains(&true) {
            inked.fill(true);
        }
        Self { inked, thresholds, type_size }
    }

    /// The characters of a word touch, and a space fills the gap between two words.
    pub fn place(&self, marks: &mut [Mark], strip: &Strip) -> Vec<Character> {
        let reach = (0.62 * self.type_size) as usize + 1;
        let blanks: Vec<_> = marks.windows(2).map(|pair| self.widest_blank(pair[0].centre, pair[1].centre)).collect();
        // No character reaches further than this from its centre.
        let gap = |(blank, pair): (&Range<usize>, &[Mark])| {
            blank.start.min(pair[0].centre + reach)..blank.end.max(pair[1].centre.saturating_sub(reach))
        };
        let gaps: Vec<_> = blanks.iter().zip(marks.windows(2)).map(gap).collect();
        let read_spaces = gaps.iter().zip(marks.iter().skip(1)).filter(|(_, mark)| mark.after_space);
        let usual_space = weighted_median(read_spaces.map(|(gap, _)| (gap.len() as f32, 1.0)).collect());
        self.check(marks, &blanks, usual_space);
        let first_ink = self.inked.iter().position(|inked| *inked).unwrap_or(0);
        let last_ink = self.inked.iter().rposition(|inked| *inked).map_or(0, |last| last + 1);

        let along = |column: usize| strip.left + column as f32 / self.inked.len() as f32 * strip.length();
        let mut characters = Vec::new();
        let mut left = marks.first().map_or(0, |mark| first_ink.clamp(mark.centre.saturating_sub(reach), mark.centre));
        for (index, mark) in marks.iter().enumerate() {
            let (right, next_left) = match gaps.get(index) {
                Some(gap) if self.is_space(&marks[index..], gap.len(), blanks[index].len(), usual_space) => {
                    (gap.start, Some(gap.end))
                }
                Some(gap) => (gap.start.midpoint(gap.end), None),
                // Chinese punctuation is as wide as any character, though its ink is not.
                None if "。，、；：）".contains(mark.value) => {
                    ((left + (0.9 * self.type_size) as usize).max(last_ink), None)
                }
                None => (last_ink.clamp(mark.centre + 1, mark.centre + reach), None),
            };
            let Mark { value, confidence, .. } = *mark;
            characters.push(Character { value, confidence, left: along(left), right: along(right) });
            let space = |end| Character { value: ' ', confidence: 1.0, left: along(right), right: along(end) };
            characters.extend(next_left.map(space));
            left = next_left.unwrap_or(right);
        }
        characters
    }

    /// Holds what was read against the room that it takes up.
    fn check(&self, marks: &mut [Mark], blanks: &[Range<usize>], usual_space: Option<f32>) {
        let overfull = self.overfull(marks, blanks);
        let digits: Vec<_> = marks.iter().map(|mark| mark.value.is_ascii_digit()).collect();
        for index in 0..marks.len() {
            let beside = |flags: &[bool]| [index.wrapping_sub(1), index + 1].map(|near| flags.get(near) == Some(&true));
            let blank = blanks.get(index).map_or(f32::MAX, |blank| blank.len() as f32);
            let precedes_space = marks.get(index + 1).is_some_and(|next| next.after_space);
            let mark = &mut marks[index];
            // In Chinese text the separator within a number is taken for the wide comma, which has a blank after it.
            if mark.value == '，' && blank < 0.35 * self.type_size && beside(&digits) == [true; 2] {
                mark.value = ',';
            }
            let is_near_extra_ink = overfull[index] || (digits[index] && beside(&overfull).contains(&true));
            if is_near_extra_ink && (digits[index] || mark.value >= '\u{3000}') {
                mark.confidence = mark.confidence.min(BESIDE_UNREAD_INK);
            }
            // A space that is read where there is no room for one is usually a thin letter.
            if "il".contains(mark.value) && precedes_space && usual_space.is_some_and(|usual| blank < 0.3 * usual) {
                mark.confidence = mark.confidence.min(CRAMPED);
            }
        }
    }

    /// Which characters have more ink to themselves than they can account for, as when a blotted digit was passed over.
    fn overfull(&self, marks: &[Mark], blanks: &[Range<usize>]) -> Vec<bool> {
        let width = |index: usize| {
            let start = index.checked_sub(1).map_or(0, |before| blanks[before].end);
            let own = &self.inked[start..blanks.get(index).map_or(self.inked.len(), |blank| blank.start)];
            own.iter().filter(|inked| **inked).count() as f32 / self.type_size
        };
        // Digits are all of one width, and so are Chinese characters, however wide the type.
        let widest = |is_kind: fn(&char) -> bool, at_least: f32| {
            let kind = (0..marks.len()).filter(|index| is_kind(&marks[*index].value));
            let widths: Vec<_> = kind.map(|index| (width(index), 1.0)).collect();
            let usual = if widths.len() >= 3 { weighted_median(widths) } else { None };
            at_least.max(1.35 * usual.unwrap_or(0.0))
        };
        let (digit, other) = (widest(char::is_ascii_digit, 0.78), widest(|value| *value >= '\u{3400}', 1.25));
        let is_overfull = |(index, mark): (usize, &Mark)| match mark.value {
            // The widest blank before this sign may be within it.
            _ if marks.get(index + 1).is_some_and(|next| next.value == '‰') => false,
            '‰' | '…' | '_' | '—' => false,
            '.' | ',' => width(index) > 0.55,
            '0'..='9' | '$' | '£' | '¥' => width(index) > digit,
            _ => width(index) > other,
        };
        marks.iter().enumerate().map(is_overfull).collect()
    }

    /// Whether there is one between the first two of `marks`.
    fn is_space(&self, marks: &[Mark], gap: usize, blank: usize, usual_space: Option<f32>) -> bool {
        let [before, after, later @ ..] = marks else { return false };
        let (gap, pair) = (gap as f32 / self.type_size, [before.value, after.value]);
        if pair.iter().any(|value| *value >= '\u{2e80}') {
            // Chinese punctuation is mostly blank.
            let punctuation = pair.iter().filter(|value| !value.is_alphanumeric()).count();
            return gap > 0.7 + 0.45 * punctuation as f32;
        }
        // Figures are left as they were read, as a 1 has room on both sides and a space would part a number.
        let are_letters = pair.iter().all(char::is_ascii_alphabetic);
        // A thin letter's centre may be given on the wrong side of the space beside it.
        let is_inside_word =
            !before.after_space && later.first().is_some_and(|next| !next.after_space && next.value.is_alphabetic());
        let narrowest = usual_space.map_or(0.22, |usual| (0.75 * usual / self.type_size).max(0.2));
        after.after_space
            || gap > 0.9
            || (are_letters
                && (is_inside_word || (after.value.is_uppercase() && before.value != 'I'))
                && blank as f32 >= narrowest * self.type_size
                && self.stands_out(blank))
    }

    /// In type that is spaced out, or of a fixed pitch, wide gaps are common.
    fn stands_out(&self, blank: usize) -> bool {
        let blanks = self.inked.split(|inked| *inked).filter(|blank| !blank.is_empty());
        let usual = weighted_median(blanks.map(|blank| (blank.len() as f32, 1.0)).collect());
        usual.is_some_and(|usual| blank as f32 >= 2.2 * usual)
    }

    /// The widest stretch without ink between two centres, or else their middle.
    fn widest_blank(&self, from: usize, to: usize) -> Range<usize> {
        let (mut widest, mut start) = (from.midpoint(to)..from.midpoint(to), from);
        for (column, inked) in (from..to).zip(&self.inked[from..to]) {
            if *inked {
                start = column + 1;
            } else if column + 1 - start > widest.len() {
                widest = start..column + 1;
            }
        }
        widest
    }
}
