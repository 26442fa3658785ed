//! Splits a page into regions that are read one after the other, each from top to bottom.
//!
//! Only running text makes columns. Tables and side-by-side signature blocks are read row by row.

use super::runs::Run;

const FEWEST_LINES: usize = 5;
/// In type sizes.
const NARROWEST_COLUMN: f32 = 11.0;
const DEEPEST: usize = 8;

pub fn regions(mut runs: Vec<Run>) -> Vec<Vec<Run>> {
    runs.sort_by(|a, b| a.middle().total_cmp(&b.middle()));
    let mut regions = Vec::new();
    split(runs, 0, &mut regions);
    regions
}

fn split(mut runs: Vec<Run>, depth: usize, regions: &mut Vec<Vec<Run>>) {
    let found = edges(&runs).into_iter().filter_map(|edge| Some((edge, band(&runs, edge)?)));
    // The first of the tallest, so that three columns are taken from the left.
    let tallest = found.min_by_key(|(_, (start, end))| std::cmp::Reverse(end - start));
    let Some((edge, (start, end))) = tallest.filter(|_| depth < DEEPEST) else {
        return regions.push(runs);
    };
    let below = runs.split_off(end);
    let (left, right) = runs.split_off(start).into_iter().partition(|run| run.x0 < edge);
    for part in [runs, left, right, below] {
        split(part, depth + 1, regions);
    }
}

fn is_long(run: &Run) -> bool {
    run.width() > NARROWEST_COLUMN * run.size() && run.table_row.is_none()
}

/// Places just left of where many long lines start, with room for a column before them.
fn edges(runs: &[Run]) -> Vec<f32> {
    let margin = runs.iter().map(|run| run.x0).fold(f32::MAX, f32::min);
    let inner = runs.iter().filter(|run| is_long(run) && run.x0 - margin > NARROWEST_COLUMN * run.size());
    let mut starts: Vec<f32> = inner.map(|run| run.x0).collect();
    starts.sort_by(f32::total_cmp);
    let groups = starts.chunk_by(|a, b| b - a < 2.5);
    groups.filter(|group| group.len() >= FEWEST_LINES - 2).map(|group| group[0] - 2.0).collect()
}

/// The longest stretch of runs that has running text on both sides of `edge` and nothing across it.
fn band(runs: &[Run], edge: f32) -> Option<(usize, usize)> {
    let crosses = |run: &Run| run.x0 < edge && run.x1 > edge;
    let (mut best, mut offset) = (None::<(usize, usize)>, 0);
    for stretch in runs.split(crosses) {
        let (start, end) = without_margins(stretch);
        let (left, right): (Vec<&Run>, Vec<&Run>) = stretch[start..end].iter().partition(|run| run.x0 < edge);
        if is_running_text(&left) && is_running_text(&right) && best.is_none_or(|(from, to)| end - start > to - from) {
            best = Some((offset + start, offset + end));
        }
        offset += stretch.len() + 1;
    }
    best
}

/// Leaves out a header, title or footer that stands clear of the columns.
fn without_margins(runs: &[Run]) -> (usize, usize) {
    let is_gap = |index: &usize| runs[*index].top - runs[index - 1].bottom > 1.2 * runs[*index].size();
    let reach = 5.min(runs.len() / 3);
    let start = (1..=reach).rev().find(is_gap).unwrap_or(0);
    let end = (runs.len() - reach..runs.len()).find(is_gap).unwrap_or(runs.len());
    (start, end)
}

/// Most lines of running text are about as long as the longest, where a table's or an address's are not.
fn is_running_text(runs: &[&Run]) -> bool {
    let mut widths: Vec<f32> = runs.iter().filter(|run| is_long(run)).map(|run| run.width()).collect();
    widths.sort_by(f32::total_cmp);
    let Some(full) = widths.get(widths.len() * 3 / 4) else { return false };
    let filled = widths.iter().filter(|width| **width > 0.8 * full);
    let (count, length) = filled.fold((0, 0.0), |(count, length), width| (count + 1, length + width));
    count >= FEWEST_LINES && length > 0.6 * runs.iter().map(|run| run.width()).sum::<f32>()
}
