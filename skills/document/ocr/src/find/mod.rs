//! Finds the lines of a clean page from its ink alone, in a few milliseconds. What it cannot explain it says.

mod curve;
mod cut;
mod faint;
mod rules;
mod skew;

use crate::blots::{Blot, blots, runs};
use crate::geometry::{Frame, Point, Strip};
use crate::image::Grey;
pub use faint::faint_marks;

/// More runs than this are noise or a photograph.
const MAX_RUNS: usize = 600_000;

pub struct Found {
    /// The lines run along it, one way or the other.
    pub frame: Frame,
    /// The height of a usual line's ink, or 0 if there is none.
    pub line_height: f32,
    /// Tight around the ink.
    pub lines: Vec<Strip>,
    /// Ink that is neither a line, a rule nor a speck.
    pub leftovers: Vec<Strip>,
    pub rules: Vec<Strip>,
}

/// Anything darker than `threshold` is ink.
pub fn find(page: &Grey, threshold: u8) -> Found {
    let ink = ink(page, threshold);
    let frame = skew::estimate(&ink, page.width.max(page.height));
    lines(page, ink, frame)
}

pub fn find_along(page: &Grey, threshold: u8, frame: Frame) -> Found {
    lines(page, ink(page, threshold), frame)
}

fn ink(page: &Grey, threshold: u8) -> Vec<Blot> {
    let runs = runs(page, |pixel| pixel < threshold);
    let speck = (page.width.max(page.height).pow(2) / 700_000).max(1);
    let mut ink = if runs.len() <= MAX_RUNS { blots(&runs) } else { Vec::new() };
    ink.retain(|blot| blot.area > speck);
    ink
}

fn lines(page: &Grey, mut ink: Vec<Blot>, frame: Frame) -> Found {
    let side = page.width.max(page.height);
    // Pictures, and bars with white text on them.
    let is_solid = |blot: &mut Blot| {
        let is_large = blot.width().min(blot.height()) > side / 120 && blot.width().max(blot.height()) > side / 14;
        let bounds = || Strip::around(frame, blot.pixels());
        is_large && (blot.area as f32) > 0.55 * bounds().length() * bounds().height()
    };
    let solids: Vec<_> = ink.extract_if(.., is_solid).map(|blot| Strip::around(frame, blot.pixels())).collect();
    ink.retain(|blot| {
        !solids.iter().any(|solid| solid.contains(blot.centre()) && blot.width().max(blot.height()) < side / 14)
    });

    let sheet = Strip::around(frame, page.corners());
    let (width, height) = (sheet.length() as usize + 3, sheet.height() as usize + 3);
    // A long thin image that is turned would take a vast bitmap.
    if width * height > 3 * page.pixels.len() {
        return Found { frame, line_height: 0.0, lines: Vec::new(), leftovers: Vec::new(), rules: Vec::new() };
    }
    let (mut upright, mut sideways) = (Grey::filled(width, height, 0), Grey::filled(height, width, 0));
    let place = |pixel: Point| {
        let [x, y] = frame.locate(pixel);
        ((x - sheet.left) as usize, (y - sheet.top) as usize)
    };
    // The strokes of a large title are as long as a short rule, so rules are sought before characters are drawn.
    let may_hold_rule = |blot: &&Blot| {
        let longer = blot.width().max(blot.height());
        let is_thin = || Strip::around(frame, blot.pixels()).height().min(blot.width() as f32) < side as f32 / 400.0;
        longer > side / 14 || (longer > side / 150 && blot.area < longer * side / 400 && is_thin())
    };
    let (large, characters): (Vec<_>, Vec<_>) = ink.iter().partition(may_hold_rule);
    large.into_iter().flat_map(Blot::pixels).map(place).for_each(|(x, y)| {
        // Two pixels thick, or a hairline would wander from row to row and make no long run.
        for extra in 0..2 {
            upright.pixels[(y + extra) * width + x] = 1;
            sideways.pixels[(x + extra) * height + y] = 1;
        }
    });
    let rules = rules::erase(&mut upright, &sideways, side);
    characters.into_iter().flat_map(Blot::pixels).map(place).for_each(|(x, y)| upright.pixels[y * width + x] = 1);

    let cut = cut::cut(&upright, &rules, side);
    let place = |area: cut::Area| Strip {
        left: sheet.left + area.x.start as f32,
        right: sheet.left + area.x.end as f32,
        top: sheet.top + area.y.start as f32,
        bottom: sheet.top + area.y.end as f32,
        ..sheet.clone()
    };
    let lines = cut.lines.into_iter().map(|area| curve::follow(&upright, &area, place(area.clone()))).collect();
    let leftovers = cut.leftovers.into_iter().map(place).chain(solids).collect();
    Found { frame, line_height: cut.line_height, lines, leftovers, rules: rules.into_iter().map(place).collect() }
}
