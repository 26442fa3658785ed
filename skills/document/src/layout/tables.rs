//! Finds the cells of ruled tables, so that text which wraps inside a cell stays together.

use super::rules::{Rule, Rules};
use super::runs::{Letter, Run};

/// Vertical rules closer than this, in points, are one double border.
const NARROWEST_CELL: f32 = 6.0;
/// A frame around more runs than this holds a page's text, not a cell's.
const MOST_RUNS_IN_ROW: usize = 120;

pub struct TableRow {
    /// The runs of each cell, from left to right.
    pub cells: Vec<Vec<Run>>,
    /// The x of each cell's left side, and of the last one's right.
    pub sides: Vec<f32>,
    pub spans: Vec<u8>,
    /// Where the table's left border starts, which its rows have in common.
    table_top: f32,
}

struct Placed {
    run: Run,
    cell_top: f32,
    cell_left: f32,
}

/// Takes the runs that lie in cells out, and leaves one run in the place of each row.
pub fn extract(letters: &[Letter], runs: Vec<Run>, rules: &Rules) -> (Vec<Run>, Vec<TableRow>) {
    if rules.vertical.len() < 3 {
        return (runs, Vec::new());
    }
    let (mut free, mut placed) = (Vec::new(), Vec::new());
    for run in runs {
        let sides = sides_at(rules, run.middle());
        if sides.len() < 3 {
            free.push(run);
            continue;
        }
        for run in cut(letters, run, &sides) {
            let centre = (run.x0 + run.x1) / 2.0;
            let right = sides.partition_point(|side| side.at < centre);
            if right == 0 || right == sides.len() {
                free.push(run);
                continue;
            }
            let above = &rules.horizontal[..rules.horizontal.partition_point(|rule| rule.at < run.middle())];
            let (left, right) = (sides[right - 1], sides[right]);
            let is_lid = |rule: &&Rule| rule.from < left.at + 3.0 && rule.to > right.at - 3.0;
            // A row that carries on from the page before may have no rule above it.
            let lid = above.iter().rev().find(is_lid).map_or(f32::MIN, |rule| rule.at);
            placed.push(Placed { run, cell_top: lid.max(left.from.max(right.from)), cell_left: left.at });
        }
    }
    placed.sort_by(|a, b| a.cell_top.total_cmp(&b.cell_top));
    let mut rows = Vec::new();
    for row in placed.chunk_by(|a, b| b.cell_top - a.cell_top < 3.0) {
        let top = row[0].cell_top;
        let sides = sides_at(rules, top + 4.0);
        if sides.len() < 3 || row.len() > MOST_RUNS_IN_ROW {
            free.extend(row.iter().map(|placed| placed.run.clone()));
            continue;
        }
        let mut cells = vec![Vec::new(); sides.len() - 1];
        for placed in row {
            let column = sides.partition_point(|side| side.at < placed.cell_left + 1.0).clamp(1, cells.len());
            cells[column - 1].push(placed.run.clone());
        }
        let (x0, x1, bottom) = (sides[0].at, sides[cells.len()].at, top + row[0].run.size());
        free.push(Run { letters: 0..0, x0, x1, top, bottom, table_row: Some(rows.len()) });
        let (table_top, sides) = (sides[0].from, sides.iter().map(|side| side.at).collect());
        rows.push(TableRow { cells, sides, spans: Vec::new(), table_top });
    }
    rows.chunk_by_mut(|a, b| a.table_top == b.table_top).for_each(count_spans);
    (free, rows)
}

fn count_spans(table: &mut [TableRow]) {
    let mut grid: Vec<f32> = table.iter().flat_map(|row| row.sides.iter().copied()).collect();
    grid.sort_by(f32::total_cmp);
    grid.dedup_by(|next, kept| *next - *kept < NARROWEST_CELL);
    let column = |x: f32| grid.partition_point(|line| *line <= x);
    for row in table {
        row.spans = row.sides.windows(2).map(|pair| (column(pair[1]) - column(pair[0])).clamp(1, 255) as u8).collect();
    }
}

fn sides_at(rules: &Rules, y: f32) -> Vec<Rule> {
    let is_side = |rule: &&Rule| rule.spans(y) && rule.to - rule.from > NARROWEST_CELL;
    let mut sides: Vec<Rule> = rules.vertical.iter().filter(is_side).copied().collect();
    sides.dedup_by(|next, kept| next.at - kept.at < NARROWEST_CELL);
    // Tick boxes and the frames of form fields have sides too, but no rule leads from one to the next.
    let Some(inner) = sides.get(1) else { return sides };
    let start = rules.horizontal.partition_point(|rule| rule.at < inner.from - 2.0);
    let mut touching = rules.horizontal[start..].iter().take_while(|rule| rule.at < inner.to + 2.0);
    if !touching.any(|rule| rule.from < inner.at - NARROWEST_CELL + 1.0 && rule.to > inner.at + NARROWEST_CELL - 1.0) {
        sides.clear();
    }
    sides
}

/// Text in neighbouring cells can be close enough to have been taken for one run.
fn cut(letters: &[Letter], mut run: Run, sides: &[Rule]) -> Vec<Run> {
    let mut parts = Vec::new();
    for side in sides {
        let at = run.letters.start + letters[run.letters.clone()].partition_point(|letter| letter.centre() < side.at);
        if run.letters.start < at && at < run.letters.end {
            parts.push(Run { letters: run.letters.start..at, x1: letters[at - 1].x1, ..run });
            (run.letters.start, run.x0) = (at, letters[at].x0);
        }
    }
    parts.push(run);
    parts
}
