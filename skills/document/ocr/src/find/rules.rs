//! Removes underlines and the lines of tables from the ink, so that they join nothing.

use super::cut::Area;
use crate::blots::{Run, blots, runs};
use crate::image::Grey;

/// `sideways` is `upright` transposed, and `side` is the page's longer side. Gives the rules.
pub fn erase(upright: &mut Grey, sideways: &Grey, side: usize) -> Vec<Area> {
    let (reach, fringe) = (side / 350 + 2, side / 1100 + 1);
    let level = thin_runs(upright, side / 28, reach);
    let mut plumb = thin_runs(sideways, side / 90, reach);
    let mut on_rule = Grey::filled(upright.width, if level.is_empty() { 0 } else { upright.height }, 0);
    level.iter().for_each(|run| fill(&mut on_rule, [run.start, run.y, run.end, run.y + 1], fringe, 1));
    // The wall of a table's cell can be as short as a large letter's stem, but it has a rule at each end.
    let meets_rule = |x: u32, y: u32| on_rule.pixels.get(y as usize * on_rule.width + x as usize) == Some(&1);
    plumb.retain(|run| run.length() >= side / 32 || (meets_rule(run.y, run.start) && meets_rule(run.y, run.end - 1)));
    level.iter().for_each(|run| fill(upright, [run.start, run.y, run.end, run.y + 1], fringe, 0));
    plumb.iter().for_each(|run| fill(upright, [run.y, run.start, run.y + 1, run.end], fringe, 0));
    let level = blots(&level).into_iter().map(|rule| Area { x: rule.left..rule.right, y: rule.top..rule.bottom });
    level
        .chain(blots(&plumb).into_iter().map(|rule| Area { x: rule.top..rule.bottom, y: rule.left..rule.right }))
        .collect()
}

/// Long runs that are not part of something thick, such as a bar with white text on it.
fn thin_runs(ink: &Grey, min_length: usize, reach: usize) -> Vec<Run> {
    let mut runs = runs(ink, |pixel| pixel > 0);
    // A faint rule breaks here and there. So does the foot of a word, but into shorter pieces.
    runs.dedup_by(|next, run| {
        let are_strokes = next.length().min(run.length()) >= 3 * reach;
        let continues = are_strokes && next.y == run.y && (next.start - run.end) as usize <= reach / 2;
        if continues {
            run.end = next.end;
        }
        continues
    });
    let is_inked = |run: &Run, y: usize| {
        let count = || ink.row(y)[run.start as usize..run.end as usize].iter().filter(|pixel| **pixel > 0).count();
        y < ink.height && count() * 8 > run.length() * 7
    };
    runs.retain(|run| {
        let y = run.y as usize;
        run.length() >= min_length && !is_inked(run, y + reach) && !is_inked(run, y.wrapping_sub(reach))
    });
    runs
}

fn fill(image: &mut Grey, edges: [u32; 4], fringe: usize, value: u8) {
    let [left, top, right, bottom] = edges.map(|edge| edge as usize);
    let columns = left.saturating_sub(fringe)..(right + fringe).min(image.width);
    for y in top.saturating_sub(fringe)..(bottom + fringe).min(image.height) {
        image.row_mut(y)[columns.clone()].fill(value);
    }
}
