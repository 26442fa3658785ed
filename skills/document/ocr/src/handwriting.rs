//! Tells handwriting from print: a font gives a character the same shape each time, and a hand does not.
//! Worn or warped print varies too, but the recogniser stays sure of it.

use std::collections::HashMap;

use crate::geometry::{Strip, weighted_median};
use crate::image::Grey;
use crate::reading::{TextLine, mean_confidence};

/// The side of the patches that are compared, and how far one is moved about over the other.
const SIDE: usize = 20;
const SLIDE: usize = 4;
const PAIRS: std::ops::RangeInclusive<usize> = 12..=40;
/// How alike two copies of a character are, from 0 (as two different characters) to 1. Between these nothing is said.
const HAND_BELOW: f32 = 0.62;
const PRINT_ABOVE: f32 = 0.7;
/// Mean confidences: handwriting is read with less than the first, and only print with more than the second.
const HESITANT: f32 = 0.987;
const SURE: f32 = 0.995;

pub fn judge(page: &Grey, lines: &[TextLine]) -> Option<bool> {
    let (mut latest, mut pairs) = (HashMap::new(), Vec::new());
    for line in lines {
        // Thin characters look alike in any hand.
        let is_distinct = |value: char| value.is_alphanumeric() && !"1Iijlrtf一".contains(value);
        for character in line.characters.iter().filter(|own| own.confidence > 0.9 && is_distinct(own.value)) {
            let place = line.strip.part(character.left, character.right);
            pairs.extend(latest.insert(character.value, place.clone()).map(|earlier| (earlier, place)));
        }
    }
    if pairs.len() < *PAIRS.start() {
        return None;
    }
    let confidence = mean_confidence(lines);
    if confidence > SURE {
        return Some(false);
    }
    let sample: Vec<_> = pairs.iter().step_by(pairs.len().div_ceil(*PAIRS.end())).collect();
    let same = weighted_median(sample.iter().map(|(first, second)| (likeness(page, first, second), 1.0)).collect())?;
    let other = weighted_median(sample.windows(2).map(|two| (likeness(page, &two[0].0, &two[1].1), 1.0)).collect())?;
    match (same - other) / (1.0 - other) {
        ..HAND_BELOW if confidence < HESITANT => Some(true),
        PRINT_ABOVE.. => Some(false),
        _ => None,
    }
}

/// The best correlation of the first character with anything near the second, at the same scale.
fn likeness(page: &Grey, first: &Strip, second: &Strip) -> f32 {
    let (length, height) = (first.length().max(0.4 * first.height()), 0.8 * first.height());
    let patch = |around: &Strip, side: usize| {
        let share = side as f32 / SIDE as f32;
        let strip = around.grown((length * share - around.length()) / 2.0, (height * share - around.height()) / 2.0);
        page.view(&strip, side, side, u8::MAX)
    };
    let (model, field) = (patch(first, SIDE), patch(second, SIDE + 2 * SLIDE));
    let places = (0..=2 * SLIDE).flat_map(|y| (0..=2 * SLIDE).map(move |x| (x, y)));
    places.map(|(x, y)| correlation(&model, &field, x, y)).fold(0.0, f32::max)
}

fn correlation(model: &Grey, field: &Grey, left: usize, top: usize) -> f32 {
    let mut sums = [0_u32; 5];
    for y in 0..SIDE {
        for (a, b) in model.row(y).iter().zip(&field.row(top + y)[left..]) {
            let (a, b) = (u32::from(*a), u32::from(*b));
            sums = [sums[0] + a, sums[1] + b, sums[2] + a * a, sums[3] + b * b, sums[4] + a * b];
        }
    }
    let [a, b, aa, bb, ab] = sums.map(|sum| f64::from(sum) / (SIDE * SIDE) as f64);
    ((ab - a * b) / ((aa - a * a) * (bb - b * b)).max(1.0).sqrt()) as f32
}
