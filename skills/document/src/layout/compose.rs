//! Writes out a block: its text, and where each part of that lies.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::kind::classify;
use super::paragraphs::Row;
use super::runs::{Letter, Run, rows, spelled};
use super::tables::TableRow;
use crate::characters::{is_letter_spacing, needs_space};
use crate::geometry::{displayed, union};
use crate::model::{Block, BlockKind, Line};

pub struct Composer<'a> {
    letters: &'a [Letter],
    quarter_turns: u8,
    body_size: f32,
    /// All the page's text in lower case, made only if a word is broken.
    page_text: OnceCell<String>,
}

impl<'a> Composer<'a> {
    pub fn new(letters: &'a [Letter], quarter_turns: u8, body_size: f32) -> Self {
        Self { letters, quarter_turns, body_size, page_text: OnceCell::new() }
    }

    pub fn paragraph(&self, rows: &[Row]) -> Block {
        // A line with a wide gap that wraps back to the margin is running text after all.
        if rows[0].cell_edges().next().is_some() && rows.get(1).is_none_or(|next| rows[0].last_cell_wraps_to(next)) {
            return self.row_without_rules(rows);
        }
        let length: usize = rows.iter().flat_map(|row| &row.runs).map(|run| run.letters.len()).sum();
        let mut block = Block { text: String::with_capacity(length + length / 4), ..Block::default() };
        let mut is_mid_word = false;
        for (index, row) in rows.iter().enumerate() {
            let mut runs = Cow::from(&row.runs);
            let breaks_word = rows.get(index + 1).is_some_and(|next| self.breaks_word(row, next));
            if breaks_word && let Some(last) = runs.to_mut().last_mut() {
                last.letters.end -= 1;
            }
            self.add_line(&mut block, &runs, is_mid_word);
            is_mid_word = breaks_word;
        }
        block.kind = classify(&block, rows[0].size > 1.15 * self.body_size);
        block
    }

    fn row_without_rules(&self, rows: &[Row]) -> Block {
        let mut block = Block { kind: BlockKind::TableRow, ..Block::default() };
        let mut left = f32::NEG_INFINITY;
        for right in rows[0].cell_edges().map(|edge| edge - rows[0].size).chain([f32::INFINITY]) {
            for row in rows {
                let [start, end] = [left, right].map(|edge| row.runs.partition_point(|run| run.x0 < edge));
                self.add_line(&mut block, row.runs.get(start..end).unwrap_or_default(), false);
            }
            block.text.push('\t');
            left = right;
        }
        block.text.pop();
        block
    }

    pub fn table_row(&self, row: &TableRow) -> Block {
        let mut block = Block { kind: BlockKind::TableRow, spans: row.spans.clone(), ..Block::default() };
        for (index, (cell, sides)) in row.cells.iter().zip(row.sides.windows(2)).enumerate() {
            if index > 0 {
                block.text.push('\t');
            }
            let mut ended_early = false;
            for runs in rows(&mut cell.clone()) {
                // Chinese wraps without a space, but a line that was not full did not wrap.
                if ended_early {
                    block.text.push(' ');
                }
                self.add_line(&mut block, runs, false);
                let width = runs[runs.len() - 1].x1 - runs[0].x0;
                ended_early = sides[1] - sides[0] - width > 12.0 + 2.0 * runs[0].size();
            }
        }
        block
    }

    /// Whether a hyphen at the end of `row` is only there to break a word. "Non-exclusive" may break at its own,
    /// so it is dropped only if the page has the word unbroken too.
    fn breaks_word(&self, row: &Row, next: &Row) -> bool {
        let (Some(last), Some(first)) = (row.runs.last(), next.runs.first()) else { return false };
        let [ending @ .., Letter { character: '-', .. }] = &self.letters[last.letters.clone()] else { return false };
        let (ending, opening) =
            (spelled(&ending[ending.len().saturating_sub(20)..]), spelled(&self.letters[first.letters.clone()]));
        let is_other = |character: char| !character.is_ascii_alphabetic();
        let (head, tail) =
            (ending.rsplit(is_other).next().unwrap_or_default(), opening.split(is_other).next().unwrap_or_default());
        let word = format!("{head}{}", &tail[..tail.len().min(4)]).to_ascii_lowercase();
        head.len() >= 2
            && tail.len() >= 2
            && self.page_text.get_or_init(|| spelled(self.letters).to_ascii_lowercase()).contains(&word)
    }

    fn add_line(&self, block: &mut Block, runs: &[Run], is_mid_word: bool) {
        let joined: Vec<Letter>;
        let letters = if let [run] = runs {
            &self.letters[run.letters.clone()]
        } else {
            let spaced = |run: &Run| {
                let letters = self.letters[run.letters.clone()].iter().enumerate();
                letters.map(|(index, letter)| Letter { after_space: letter.after_space || index == 0, ..*letter })
            };
            joined = runs.iter().flat_map(spaced).collect();
            &joined
        };
        let Some(first) = letters.first() else { return };
        if !is_mid_word && needs_space(&block.text, first.character) {
            block.text.push(' ');
        }
        // One box around a sloping line would cover its neighbours, so it is cut where it has drifted.
        let mut start = 0;
        while let Some(first) = letters.get(start) {
            let has_drifted =
                |letter: &Letter| (letter.bottom - first.bottom).abs() > 0.5 * first.size().max(letter.size());
            let end =
                letters[start + 1..].iter().position(has_drifted).map_or(letters.len(), |count| start + 1 + count);
            self.add_letters(block, letters, start, end);
            start = end;
        }
    }

    fn add_letters(&self, block: &mut Block, line: &[Letter], start: usize, end: usize) {
        let letters = &line[start..end];
        let boxes = letters.iter().map(|letter| [letter.x0, letter.top, letter.x1, letter.bottom]);
        let Some(bbox) = boxes.reduce(union) else { return };
        let scale = 255.0 / (bbox[2] - bbox[0]).max(0.01);
        let along = |x: f32| ((x - bbox[0]) * scale + 0.5) as u8;
        let (from, mut starts) = (block.text.len() as u32, Vec::with_capacity(letters.len() + letters.len() / 3));
        for (index, letter) in (start..).zip(letters) {
            if index > 0 && letter.starts_word(&line[index - 1]) && !is_spread_out(line, index) {
                block.text.push(' ');
                starts.push(along(line[index - 1].x1));
            }
            let offset = block.text.len() as u32;
            block.text.push(letter.character);
            starts.push(along(letter.x0));
            if letter.emphasised || letter.struck || letter.confidence < 1.0 {
                let range = offset..block.text.len() as u32;
                block.style(range.clone(), letter.emphasised, letter.struck);
                if letter.confidence < 1.0 {
                    block.doubtful.push((range, letter.confidence));
                }
            }
        }
        let bbox = displayed(bbox, self.quarter_turns);
        block.bbox = Some(block.bbox.map_or(bbox, |others| union(others, bbox)));
        block.lines.push(Line {
            range: from..block.text.len() as u32,
            bbox,
            quarter_turns: self.quarter_turns,
            starts,
        });
    }
}

fn is_spread_out(line: &[Letter], index: usize) -> bool {
    let is_joined = |at: usize| at > 0 && at < line.len() && !line[at].starts_word(&line[at - 1]);
    is_letter_spacing(index, |at| line[at].character, is_joined)
}
