//! Notices print that is too pale to count as ink, such as a carbon copy's entries or a pencilled figure.

use crate::blots::{blots, runs};
use crate::geometry::Point;
use crate::image::{Grey, Tones};

/// Grain is averaged away over cells of this many pixels a side.
const CELL: usize = 4;
/// How much darker than the paper above and below it a cell must be, and how many cells away that paper is.
const CONTRAST: u8 = 9;
const REACH: usize = 5;
/// The patches that a word has at least, and how many cells apart they are at most.
const WORD: usize = 4;
const NEAR: usize = 12;

/// The middles of pale patches that lie together, away from any ink.
pub fn faint_marks(page: &Grey, tones: Tones) -> Vec<Point> {
    let (width, height) = (page.width / CELL, page.height / CELL);
    let (mut means, mut inked) = (Grey::filled(width, height, 0), Grey::filled(width, height, 0));
    let threshold = tones.threshold();
    for y in 0..height {
        let (mut sums, mut darkest) = (vec![0_u16; page.width], vec![u8::MAX; page.width]);
        for row in (y * CELL..(y + 1) * CELL).map(|y| page.row(y)) {
            sums.iter_mut().zip(row).for_each(|(sum, pixel)| *sum += u16::from(*pixel));
            darkest.iter_mut().zip(row).for_each(|(darkest, pixel)| *darkest = (*darkest).min(*pixel));
        }
        for (mean, sums) in means.row_mut(y).iter_mut().zip(sums.as_chunks::<CELL>().0) {
            *mean = (sums.iter().sum::<u16>() / (CELL * CELL) as u16) as u8;
        }
        for (inked, darkest) in inked.row_mut(y).iter_mut().zip(darkest.as_chunks::<CELL>().0) {
            *inked = u8::from(darkest.iter().any(|pixel| *pixel < threshold));
        }
    }
    let mut pale = Grey::filled(width, height, 0);
    for y in REACH..height.saturating_sub(REACH) {
        let around = means.row(y - REACH).iter().zip(means.row(y + REACH));
        for ((pale, mean), (above, below)) in pale.row_mut(y).iter_mut().zip(means.row(y)).zip(around) {
            *pale = u8::from(mean.saturating_add(CONTRAST) < *above.max(below).min(&tones.paper));
        }
    }
    let mut patches = blots(&runs(&pale, |pale| pale > 0));
    patches.retain(|patch| {
        let columns = patch.left.saturating_sub(1)..width.min(patch.right + 1);
        let touches_ink = (patch.top - 1..=patch.bottom).any(|y| inked.row(y)[columns.clone()].contains(&1));
        // Flatter ones are pale rules, and taller ones are shading.
        (3..=4 * REACH).contains(&patch.height()) && !touches_ink
    });
    // They are in order of their tops, so a patch's neighbours along a line are close by in the list.
    let in_word = |index: &usize| {
        let own = &patches[*index];
        let nearby = &patches[index.saturating_sub(100)..patches.len().min(index + 100)];
        let beside = nearby.iter().filter(|other| other.top < own.bottom && own.top < other.bottom);
        let word = beside.filter(|other| other.left < own.right + NEAR && own.left < other.right + NEAR);
        word.map(|other| other.width().div_ceil(other.height())).sum::<usize>() >= WORD
    };
    (0..patches.len()).filter(in_word).map(|index| patches[index].centre().map(|cells| cells * CELL as f32)).collect()
}
