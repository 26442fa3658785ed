//! Writes out a block: its text, and where each part of that lies.

use super::kind::classify;
use super::paragraphs::Row;
use super::runs::{Letter, Run, rows};
use super::tables::TableRow;
use crate::characters::{is_letter_spacing, is_wide};
use crate::geometry::{displayed, union};
use crate::model::{Block, BlockKind, Line};

pub struct Composer<'a> {
    pub letters: &'a [Letter],
    pub quarter_turns: u8,
    pub body_size: f32,
}

impl Composer<'_> {
    pub fn paragraph(&self, rows: &[Row]) -> Block {
        let length: usize = rows.iter().flat_map(|row| &row.runs).map(|run| run.letters.len()).sum();
        let mut block = Block { text: String::with_capacity(length + length / 4), ..Block::default() };
        // A line with a wide gap that wraps back to the margin is running text after all.
        let is_table =
            !rows[0].cell_starts.is_empty() && rows.get(1).is_none_or(|next| rows[0].last_cell_wraps_to(next));
        for row in rows {
            let mut start = 0;
            for end in row.cell_starts.iter().copied().filter(|_| is_table) {
                self.add_line(&mut block, &row.runs[start..end]);
                block.text.push('\t');
                start = end;
            }
            self.add_line(&mut block, &row.runs[start..]);
        }
        block.kind =
            if is_table { BlockKind::TableRow } else { classify(&block, rows[0].size > 1.15 * self.body_size) };
        block
    }

    pub fn table_row(&self, cells: &TableRow) -> Block {
        let mut block = Block { kind: BlockKind::TableRow, ..Block::default() };
        for (index, cell) in cells.iter().enumerate() {
            if index > 0 {
                block.text.push('\t');
            }
            rows(&mut cell.clone()).into_iter().for_each(|runs| self.add_line(&mut block, runs));
        }
        block
    }

    fn add_line(&self, block: &mut Block, runs: &[Run]) {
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
        if needs_space(&block.text, first.character) {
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

/// Whether the gap before `line[index]` lies inside a Chinese word.
fn is_spread_out(line: &[Letter], index: usize) -> bool {
    if !is_wide(line[index].character) {
        return false;
    }
    let joined = |at: usize| at > 0 && at < line.len() && !line[at].starts_word(&line[at - 1]);
    let before = [Some(index - 1), joined(index - 1).then(|| index - 2)];
    let after = [Some(index), joined(index + 1).then_some(index + 1)];
    let characters = |word: [Option<usize>; 2]| word.into_iter().flatten().map(|at| line[at].character);
    is_letter_spacing(characters(before), characters(after))
}

/// Whether a line that starts with `next` is parted by a space from the text before it.
pub(crate) fn needs_space(text: &str, next: char) -> bool {
    let mut ending = text.chars().rev();
    match ending.next() {
        None | Some('\t') => false,
        Some('-') => !ending.next().is_some_and(char::is_alphanumeric),
        Some(last) => !is_wide(last) && !is_wide(next),
    }
}
