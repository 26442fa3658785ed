//! Decides where one paragraph ends and the next begins.

use super::kind::marker_length;
use super::rules::Rules;
use super::runs::{Letter, Run, rows, spelled};
use crate::characters::{is_han, is_wide};
use crate::geometry::quantile;

/// A gap of this many type sizes parts two cells of a table without rules.
const CELL_GAP: f32 = 1.8;

pub enum Part {
    Paragraph(Vec<Row>),
    TableRow(usize),
}

/// One line of a region.
pub struct Row {
    pub runs: Vec<Run>,
    /// The runs, other than the first, that stand far enough apart to start a cell.
    cell_starts: Vec<usize>,
    pub size: f32,
    x0: f32,
    x1: f32,
    bottom: f32,
    first_word_width: f32,
    has_marker: bool,
    /// A label and a colon, as the lines of a form start.
    has_label: bool,
    first: Letter,
    last: Letter,
    ends_item: bool,
    /// It ends in a comma or a word in lower case, as a sentence does that goes on.
    breaks_off: bool,
}

impl Row {
    fn new(letters: &[Letter], runs: &[Run], rules: &Rules) -> Option<Self> {
        let of = |run: &Run| &letters[run.letters.clone()];
        let widest = runs.iter().max_by(|a, b| a.width().total_cmp(&b.width()))?;
        let (opening, closing) = (of(runs.first()?), of(runs.last()?));
        let (first, last) = (*opening.first()?, *closing.last()?);
        let start = spelled(&opening[..opening.len().min(12)]);
        let marker = marker_length(&start);
        let is_number = start.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b' '))
            && (start.len() <= 2 || start.ends_with('.'));
        let only_marker = marker == Some(start.len()) || runs.len() == 2 && (is_number || start == "o");
        let starts_cell = |index: &usize| {
            let (before, after) = (&runs[index - 1], &runs[*index]);

            let is_spread_out =
                before.letters.len() == 1 && is_han(of(before)[0].character) && is_han(of(after)[0].character);
            let is_explained = *index == 1 && only_marker || is_spread_out || rules.underlines_gap(before, after);
            after.x0 - before.x1 > CELL_GAP * widest.size() && !is_explained
        };
        let is_break = |pair: &[Letter]| is_wide(pair[0].character) || pair[1].starts_word(&pair[0]);
        let first_word = opening.windows(2).find(|pair| is_break(pair)).map_or(runs[0].x1, |pair| pair[0].x1);
        let end = spelled(&closing[closing.len().saturating_sub(16)..]);
        let last_word = end.rsplit(' ').next().unwrap_or_default();
        let breaks_off = end.ends_with([',', '-']) || last_word.bytes().all(|byte| byte.is_ascii_lowercase());
        let end = end.trim_end_matches(['"', '”', '’', ')', '）']);
        Some(Self {
            runs: runs.to_vec(),
            cell_starts: (1..runs.len()).filter(starts_cell).collect(),
            size: widest.size(),
            x0: first.x0,
            x1: last.x1,
            bottom: widest.bottom,
            first_word_width: first_word - first.x0,
            has_marker: marker.is_some(),
            has_label: start.split_once('：').is_some_and(|(label, _)| !label.contains(['，', '。', '；', '、'])),
            first,
            last,
            breaks_off,
            ends_item: end.ends_with(['.', ';', ':', '。', '；', '：', '!', '?'])
                || ["; and", "; or", ", and", ", or"].iter().any(|ending| end.ends_with(ending)),
        })
    }

    /// Where each cell after the first starts.
    pub fn cell_edges(&self) -> impl Iterator<Item = f32> {
        self.cell_starts.iter().map(|index| self.runs[*index].x0)
    }

    /// Whether a sentence in the last cell goes on below, beside more of the other cells.
    fn cells_wrap_to(&self, next: &Self) -> bool {
        let is_below =
            |edge: f32| self.runs.iter().any(|run| (run.x0 - edge).abs() < 1.0 && self.x1 - edge > 14.0 * self.size);
        self.breaks_off && !self.ends_item && next.cell_edges().last().is_some_and(is_below)
    }

    /// Whether `next`, the line below, carries this one's last cell on.
    pub fn last_cell_wraps_to(&self, next: &Self) -> bool {
        self.cell_edges().last().is_some_and(|edge| {
            next.runs.iter().any(|run| run.x0 > edge - self.size && (run.x0 == next.x0 || run.x0 < edge + 1.0))
        })
    }
}

/// What is usual in one region.
struct Measure {
    left: f32,
    right: f32,
    /// From one line of a paragraph to the next, in type sizes.
    pitch: f32,
}

impl Measure {
    fn of(rows: &[&Row]) -> Self {
        let left = quantile(rows.iter().map(|row| row.x0).collect(), 0.1).unwrap_or_default();
        let right = quantile(rows.iter().map(|row| row.x1).collect(), 0.9).unwrap_or_default();
        let mut measure = Self { left, right, pitch: 0.0 };
        let wrapped = rows.windows(2).filter(|pair| measure.is_full(pair[0], pair[1]) && !pair[0].ends_item);
        let pitches = wrapped.map(|pair| (pair[1].bottom - pair[0].bottom) / pair[0].size);
        let pitches: Vec<f32> = pitches.filter(|pitch| *pitch < 2.8).collect();
        let widest = if pitches.len() < 3 { 2.0 } else { f32::MAX };
        measure.pitch = quantile(pitches, 0.5).unwrap_or(1.4).min(widest);
        measure
    }

    /// Whether `row` ended because the first word of `next` did not fit on it.
    fn is_full(&self, row: &Row, next: &Row) -> bool {
        let slack = if row.ends_item { 0.6 } else { 2.5 };
        let width = row.x1 - row.x0;
        let is_long = width > 9.0 * row.size && (row.breaks_off || width > 0.42 * (self.right - self.left));
        is_long && row.x1 + next.first_word_width + slack * row.size > self.right
    }

    /// Typewritten text is ragged, and a table or header can be wider than the text, so a long line that leaves
    /// its sentence unfinished goes on even if it is not full.
    fn is_unfinished(&self, row: &Row, next: &Row, is_first: bool) -> bool {
        let share = (row.x1 - row.x0) / (self.right - self.left);
        let is_long = if is_wide(row.last.character) {
            share > 0.8
        } else {
            share > 0.6 || row.breaks_off && share > 0.35 || !is_first
        };
        is_long && !row.ends_item && row.last.emphasised == next.first.emphasised && row.x1 - row.x0 > 16.0 * row.size
    }

    /// Whether `next` begins as something new does: with a number, a label, cells or an indent.
    fn starts_anew(&self, row: &Row, next: &Row, is_first: bool) -> bool {
        let is_aligned = (next.x0 - row.x0).abs() < 1.0;
        let follows_item = !row.breaks_off && (row.has_marker && is_aligned || !self.is_full(row, next));
        let ends_in_short_cell = row.cell_edges().last().is_some_and(|edge| row.x1 - edge < 15.0 * row.size);
        let hangs = is_first && (row.has_marker || !row.ends_item || row.last_cell_wraps_to(next));
        let both_indented = is_first && is_aligned && next.x0 > self.left + row.size && is_wide(next.first.character);
        let is_heading = row.has_marker && row.first.emphasised && row.last.emphasised && !next.first.emphasised;
        next.has_marker && (row.ends_item || follows_item)
            || next.has_label && (row.has_label || row.ends_item)
            || !next.cell_starts.is_empty()
            || ends_in_short_cell && !row.last_cell_wraps_to(next)
            || next.x0 > row.x0 + 0.9 * row.size && !hangs
            || row.ends_item && (both_indented || is_heading)
    }

    fn continues(&self, paragraph: &[Row], next: &Row) -> bool {
        let Some(row) = paragraph.last() else { return false };
        let is_first = paragraph.len() == 1;
        let mid_sentence = !row.ends_item && next.first.character.is_lowercase() && !next.has_marker;
        let widest_step = if mid_sentence { (1.5 * self.pitch).max(2.0) } else { 1.22 * self.pitch.max(1.1) };
        let is_near = next.bottom - row.bottom <= widest_step * row.size && next.x0 <= row.x1;
        let in_cells = !paragraph[0].cell_starts.is_empty() && self.is_full(row, next) && row.cells_wrap_to(next);
        let wraps = || self.is_full(row, next) || self.is_unfinished(row, next, is_first);
        is_near
            && (next.size / row.size - 1.0).abs() <= 0.25
            && (mid_sentence && next.cell_starts.is_empty()
                || in_cells
                || wraps() && !self.starts_anew(row, next, is_first))
    }
}

pub fn split(letters: &[Letter], mut region: Vec<Run>, rules: &Rules) -> Vec<Part> {
    let rows: Vec<_> =
        rows(&mut region).into_iter().map(|runs| (runs[0].table_row, Row::new(letters, runs, rules))).collect();
    let measure = Measure::of(&rows.iter().filter_map(|(_, row)| row.as_ref()).collect::<Vec<_>>());
    let mut parts = Vec::new();
    for (table_row, row) in rows {
        match (row, parts.last_mut()) {
            (Some(row), Some(Part::Paragraph(paragraph))) if measure.continues(paragraph, &row) => paragraph.push(row),
            (Some(row), _) => parts.push(Part::Paragraph(vec![row])),
            (None, _) => parts.extend(table_row.map(Part::TableRow)),
        }
    }
    parts
}
