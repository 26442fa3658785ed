//! The direction of a page's lines: the one along which its characters pile up in the fewest rows.

use crate::blots::Blot;
use crate::geometry::{Frame, Point};

/// With fewer characters than this, any direction may win by chance.
const MIN_CHARACTERS: usize = 12;
/// How much better another direction must be than one that is nearly level.
const LEVEL_BONUS: f32 = 1.5;

/// From -45° to 135°.
pub fn estimate(ink: &[Blot], side: usize) -> Frame {
    let characters: Vec<_> = ink.iter().filter(|blot| blot.width().max(blot.height()) < side / 20).collect();
    if characters.len() < MIN_CHARACTERS {
        return Frame::UPRIGHT;
    }
    let centres: Vec<_> = characters.iter().step_by(characters.len() / 1500 + 1).map(|blot| blot.centre()).collect();
    let rough = best((-90..270).map(|half| half as f32 / 2.0), |degrees| {
        let bonus = if degrees.abs() <= 5.0 { LEVEL_BONUS } else { 1.0 };
        bonus * sharpness(&centres, degrees, side, side as f32 / 300.0)
    });
    let stride = characters.iter().map(|blot| blot.area).sum::<usize>() / 12_000 + 1;
    let pixels: Vec<_> = characters.iter().flat_map(|blot| blot.pixels()).step_by(stride).collect();
    let nearby = (-16..=16).map(|step| rough + step as f32 * 0.05);
    Frame::at(best(nearby, |degrees| sharpness(&pixels, degrees, side, side as f32 / 1100.0)))
}

fn best(candidates: impl Iterator<Item = f32>, score: impl Fn(f32) -> f32) -> f32 {
    candidates.map(|degrees| (degrees, score(degrees))).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |best| best.0)
}

/// How abruptly the number of points changes from row to row. A point is shared between its two nearest rows, or
/// the pixel grid would favour level directions.
fn sharpness(points: &[Point], degrees: f32, side: usize, row_height: f32) -> f32 {
    let (frame, reach) = (Frame::at(degrees), 1.5 * side as f32);
    let mut rows = vec![0.0; (2.0 * reach / row_height) as usize + 2];
    for point in points {
        let place = (frame.locate(*point)[1] + reach) / row_height;
        let row = place as u32;
        rows[row as usize] += row as f32 + 1.0 - place;
        rows[row as usize + 1] += place - row as f32;
    }
    rows.windows(3).map(|three| (three[2] - three[0]).powi(2)).sum()
}
