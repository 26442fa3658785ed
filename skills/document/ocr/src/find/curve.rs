//! Follows a line that bends, as near the spine of a bound contract.

use std::ops::Range;

use super::cut::Area;
use crate::geometry::Strip;
use crate::image::Grey;

/// In heights of the line: the distance between the places at which it is measured.
const SPAN: usize = 4;
/// A line is left straight unless following it makes it this much lower.
const WORTHWHILE: f32 = 0.85;

/// `strip` is where `area` of the upright `ink` lies on the page.
pub fn follow(ink: &Grey, area: &Area, strip: Strip) -> Strip {
    let spans = area.x.len() / (SPAN * area.y.len()).max(1);
    if spans < 2 {
        return strip;
    }
    let mut bend = Vec::new();
    for knot in 0..=spans {
        let edge = |half: usize| area.x.start + area.x.len() * half.min(2 * spans) / (2 * spans);
        let rows = rows(ink, area, edge((2 * knot).saturating_sub(1))..edge(2 * knot + 1));
        let (moment, total) = rows.fold((0.0, 0.0), |(moment, total), (y, ink)| (moment + y * ink, total + ink));
        if total == 0.0 {
            return strip;
        }
        bend.push(moment / total - strip.height() / 2.0);
    }
    let curved = Strip { bend, ..strip.clone() };
    let (mut top, mut bottom) = (f32::MAX, f32::MIN);
    for left in area.x.clone().step_by(area.y.len()) {
        let columns = left..area.x.end.min(left + area.y.len());
        let offset = curved.bend_at(strip.left + (columns.start.midpoint(columns.end) - area.x.start) as f32);
        for (y, _) in rows(ink, area, columns).filter(|(_, ink)| *ink > 0.0) {
            (top, bottom) = (top.min(y - offset), bottom.max(y + 1.0 - offset));
        }
    }
    if bottom - top > WORTHWHILE * strip.height() {
        return strip;
    }
    Strip { top: strip.top + top, bottom: strip.top + bottom, ..curved }
}

/// Each row's distance from the top of the area, and its ink in these columns.
fn rows(ink: &Grey, area: &Area, columns: Range<usize>) -> impl Iterator<Item = (f32, f32)> {
    let count = move |y| ink.row(y)[columns.clone()].iter().map(|ink| u32::from(*ink)).sum::<u32>() as f32;
    area.y.clone().map(count).enumerate().map(|(y, ink)| (y as f32, ink))
}
