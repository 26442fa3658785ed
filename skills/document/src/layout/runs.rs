//! Joins glyphs into runs: stretches of one line with no wide gap, however the file ordered or repeated them.
//! From here on the plane is turned so that text runs left to right, and lengths are in type sizes.

use std::ops::Range;

use super::Glyph;
use crate::characters::is_wide;
use crate::geometry::{quantile, upright};

/// The narrowest gap that can be the gutter between two columns.
const RUN_GAP: f32 = 0.75;

#[derive(Clone, Copy, Debug)]
pub struct Letter {
    pub character: char,
    pub x0: f32,
    pub x1: f32,
    pub top: f32,
    pub bottom: f32,
    pub confidence: f32,
    pub after_space: bool,
    pub emphasised: bool,
    pub struck: bool,
}

impl Letter {
    pub fn size(&self) -> f32 {
        self.bottom - self.top
    }

    pub fn centre(&self) -> f32 {
        (self.x0 + self.x1) / 2.0
    }

    /// Chinese is stretched to justify it, and set a little apart from digits, without that meaning a space.
    pub fn starts_word(&self, previous: &Self) -> bool {
        let gap = self.x0 - previous.x1;
        // A footnote mark must not become one more digit of an amount.
        let is_mark = self.size() < 0.8 * previous.size()
            && self.character.is_ascii_digit()
            && previous.character.is_ascii_digit();
        self.after_space
            || is_mark
            || (gap > 0.13 * self.size()
                && (gap > 0.42 * self.size() || !(is_wide(self.character) || is_wide(previous.character))))
    }

    /// Fake bold draws a character again, a hair to one side.
    fn repeats(&self, other: &Self) -> bool {
        self.character == other.character && (self.x0 - other.x0).abs() < 0.35 * (self.x1 - self.x0)
    }
}

pub fn spelled(letters: &[Letter]) -> String {
    let mut text = String::with_capacity(2 * letters.len());
    for (index, letter) in letters.iter().enumerate() {
        if index > 0 && (letter.starts_word(&letters[index - 1]) || letter.x0 < letters[index - 1].x0) {
            text.push(' ');
        }
        text.push(letter.character);
    }
    text
}

#[derive(Clone, Debug)]
pub struct Run {
    pub letters: Range<usize>,
    pub x0: f32,
    pub x1: f32,
    /// With the page's skew taken out.
    pub top: f32,
    pub bottom: f32,
    /// Set on a run with no letters that keeps a table row's place in the reading order.
    pub table_row: Option<usize>,
}

impl Run {
    pub fn size(&self) -> f32 {
        self.bottom - self.top
    }

    pub fn width(&self) -> f32 {
        self.x1 - self.x0
    }

    pub fn middle(&self) -> f32 {
        (self.top + self.bottom) / 2.0
    }

    fn is_level_with(&self, other: &Self) -> bool {
        let (small, large) = (self.size().min(other.size()), self.size().max(other.size()));
        let overlap = self.bottom.min(other.bottom) - self.top.max(other.top);
        overlap > 0.5 * small && large < 3.0 * small && self.table_row.is_none() && other.table_row.is_none()
    }
}

/// Sorts runs from top to bottom and left to right, and gives each row.
pub fn rows(runs: &mut [Run]) -> Vec<&[Run]> {
    runs.sort_by(|a, b| a.middle().total_cmp(&b.middle()));
    let (mut rows, mut rest) = (Vec::new(), runs);
    while !rest.is_empty() {
        let (mut widest, mut end) = (0, 1);
        while end < rest.len() && rest[end].is_level_with(&rest[widest]) {
            if rest[end].width() > rest[widest].width() {
                widest = end;
            }
            end += 1;
        }
        let (row, later) = rest.split_at_mut(end);
        row.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        rows.push(&*row);
        rest = later;
    }
    rows
}

pub fn gather(glyphs: &[Glyph], quarter_turns: u8) -> (Vec<Letter>, Vec<Run>) {
    let (drawn, ranges) = in_drawing_order(glyphs, quarter_turns);
    let slope = skew(&drawn, &ranges);
    let mut pieces: Vec<Run> = ranges.into_iter().map(|range| measure(&drawn, range, slope)).collect();
    let (mut letters, mut runs) = (Vec::with_capacity(drawn.len()), Vec::<Run>::with_capacity(pieces.len()));
    for row in rows(&mut pieces) {
        let row_start = runs.len();
        for piece in row {
            let (new, start) = (&drawn[piece.letters.clone()], letters.len());
            let near = runs[row_start..].last_mut().filter(|run| piece.x0 - run.x1 < RUN_GAP * piece.size());
            if let Some(run) = near
                && absorb(&mut letters, run.letters.start, new)
            {
                if piece.width() > run.width() {
                    (run.top, run.bottom) = (piece.top, piece.bottom);
                }
                (run.letters.end, run.x1) = (letters.len(), run.x1.max(piece.x1));
            } else {
                letters.extend_from_slice(new);
                runs.push(Run { letters: start..letters.len(), ..*piece });
            }
        }
    }
    (letters, runs)
}

/// The letters, and the stretches of them that were drawn one after the other along a line.
fn in_drawing_order(glyphs: &[Glyph], quarter_turns: u8) -> (Vec<Letter>, Vec<Range<usize>>) {
    let (mut letters, mut ranges) = (Vec::<Letter>::with_capacity(glyphs.len()), Vec::new());
    let (mut start, mut after_space) = (0, false);
    for glyph in glyphs.iter().filter(|glyph| glyph.quarter_turns % 4 == quarter_turns) {
        if glyph.character == ' ' {
            after_space = true;
            continue;
        }
        let [x0, top, x1, bottom] = upright(glyph.bbox, quarter_turns);
        let Glyph { character, confidence, bold: emphasised, .. } = *glyph;
        let mut letter = Letter { character, x0, x1, top, bottom, confidence, after_space, emphasised, struck: false };
        after_space = false;
        let count = letters.len();
        if let Some(previous) = letters.last_mut() {
            let size = letter.size();
            let level = (bottom - previous.bottom).abs() < 0.3 * size;
            if level && letter.repeats(previous) {
                previous.emphasised = true;
                continue;
            }
            if !level || x0 < previous.x0 || x0 - previous.x1 > RUN_GAP * size {
                ranges.push(start..count);
                start = count;
                letter.after_space &= level && x0 >= previous.x0;
            }
        }
        letters.push(letter);
    }
    if start < letters.len() {
        ranges.push(start..letters.len());
    }
    (letters, ranges)
}

/// How far a line falls for each point along it, as on a page that was scanned askew.
fn skew(letters: &[Letter], ranges: &[Range<usize>]) -> f32 {
    let slopes = ranges.iter().filter_map(|range| {
        let (first, last) = (&letters[range.start], &letters[range.end - 1]);
        (last.x0 - first.x0 > 8.0 * first.size()).then(|| (last.bottom - first.bottom) / (last.x0 - first.x0))
    });
    quantile(slopes.collect(), 0.5).unwrap_or_default()
}

fn measure(letters: &[Letter], range: Range<usize>, slope: f32) -> Run {
    let middle = &letters[range.start + range.len() / 2];
    let fall = slope * middle.x0;
    let (x0, x1) = (letters[range.start].x0, letters[range.end - 1].x1);
    Run { letters: range, x0, x1, top: middle.top - fall, bottom: middle.bottom - fall, table_row: None }
}

/// Adds `new` to the run that starts at `start` and ends `letters`, unless it is other text printed on top.
fn absorb(letters: &mut Vec<Letter>, start: usize, new: &[Letter]) -> bool {
    let Some(first) = new.first() else { return true };
    let overlap = start + letters[start..].partition_point(|letter| letter.x1 <= first.centre());
    if overlap == letters.len() {
        letters.extend_from_slice(new);
        return true;
    }
    let under = |old: &[Letter], letter: &Letter| {
        let index = old.partition_point(|old| old.x1 <= letter.centre());
        old.get(index).filter(|old| old.x0 < letter.centre()).map(|_| index)
    };
    let old = &letters[overlap..];
    let (mut repeats, mut clashes) = (0, 0);
    for (letter, old) in new.iter().filter_map(|letter| Some((letter, &old[under(old, letter)?]))) {
        repeats += usize::from(letter.repeats(old));
        clashes += usize::from(!letter.repeats(old) && old.character != '_' && letter.character != '_');
    }
    // One character on another is an accent or a tick. A word that starts too early is still a word of its own.
    if new.len() > 1 && (4 * clashes > repeats || repeats == 1) {
        return false;
    }
    let mut merged = letters.split_off(overlap);
    let mut added = Vec::new();
    for letter in new {
        match under(&merged, letter) {
            Some(index) if letter.repeats(&merged[index]) => merged[index].emphasised = true,
            Some(_) if letter.character == '_' => {}
            _ => added.push(*letter),
        }
    }
    // A value typed onto a blank takes the place of its underscores.
    if let (Some(first), Some(last)) = (added.first(), added.last()) {
        merged.retain(|old| old.character != '_' || old.x1 <= first.x0 || old.x0 >= last.x1);
    }
    merged.append(&mut added);
    merged.sort_by(|a, b| a.x0.total_cmp(&b.x0));
    letters.append(&mut merged);
    true
}
