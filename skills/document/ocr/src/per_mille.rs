//! Tells ‰ from %. The recogniser reads both as %, with full confidence, which makes a rate ten times too high.
//!
//! The shapes differ in how far the rings at the foot reach past the tip of the slash.

use crate::image::Grey;

/// In heights of the sign. Between the two it is in doubt.
const PER_CENT_BELOW: f32 = 0.31;
const PER_MILLE_ABOVE: f32 = 0.38;

#[derive(Debug, PartialEq)]
pub enum Sign {
    PerCent,
    Unclear,
    /// It ends before the column `end`.
    PerMille {
        end: usize,
        is_sure: bool,
    },
}

/// `centre` is a column within the sign, the next character starts before `limit`, and anything darker than
/// `threshold` is ink.
pub fn judge(view: &Grey, centre: usize, limit: usize, threshold: u8) -> Sign {
    let around = centre.saturating_sub(view.height / 2)..(centre + view.height / 3).min(view.width);
    let row_has_ink = |y: &usize| view.row(*y)[around.clone()].iter().any(|pixel| *pixel < threshold);
    let middle = view.height / 2;
    let (Some(top), Some(bottom)) =
        ((0..=middle).rev().take_while(row_has_ink).last(), (middle..view.height).take_while(row_has_ink).last())
    else {
        return Sign::Unclear;
    };
    let height = (bottom + 1 - top) as f32;
    let row = |share: f32| (top + (share * height) as usize).min(bottom);
    let has_ink = |x: usize, from: f32, to: f32| (row(from)..=row(to)).any(|y| view.row(y)[x] < threshold);

    // The longest stretch that starts near the sign and has ink at the level of the lower rings, but none above.
    // It must end in a blank, or it is the foot of the next character.
    let (mut longest, mut stretch) = (0..0, None);
    for x in around.start..view.width.min(centre + 2 * view.height).min(limit) {
        if has_ink(x, 0.0, 0.25) {
            stretch = (x < centre + view.height / 2).then_some(x + 1..x + 1);
        } else if let Some(own) = &mut stretch {
            if has_ink(x, 0.48, 0.72) && (x - own.end) as f32 <= 0.22 * height {
                own.end = x + 1;
            } else if own.len() > longest.len() {
                longest = own.clone();
            }
        }
    }
    // A ring that touches what follows it.
    let is_open = stretch.is_some_and(|own| own.len() as f32 > 0.5 * height);
    // The top and bottom of a ring lie over each other for some way. Those of a semicolon, or a dot of 心, do not.
    let end = longest.end.saturating_sub((0.4 * height) as usize).max(longest.start)..longest.end;
    let is_ring = end.filter(|x| has_ink(*x, 0.42, 0.62) && has_ink(*x, 0.88, 1.0)).count() as f32 > 0.16 * height;
    match longest.len() as f32 / height {
        // Even % reaches a little past its slash, so the sign was not found.
        ..0.05 => Sign::Unclear,
        ..PER_CENT_BELOW if is_open => Sign::Unclear,
        ..PER_CENT_BELOW => Sign::PerCent,
        PER_MILLE_ABOVE.. => Sign::PerMille { end: longest.end, is_sure: is_ring },
        _ => Sign::Unclear,
    }
}
