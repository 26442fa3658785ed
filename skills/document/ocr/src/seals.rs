//! Turns a colour page into grey, without the red seals that are stamped over its text.

use crate::blots::{Blot, blots, runs};
use crate::image::Grey;

/// A seal's size as a share of the page's shorter side: from a name chop of 16 mm to two company seals that overlap.
const SIZES: std::ops::Range<f32> = 0.075..0.45;
/// Red is gathered in cells, this many to the shorter side, which closes the gaps of a faint impression.
const CELLS: usize = 300;

impl Grey {
    /// `pixels` are whole rows of `width`, each pixel as red, green and blue. Red print is kept.
    pub fn from_rgb(width: usize, pixels: &[u8]) -> Self {
        let pixels = pixels.as_chunks::<3>().0;
        let brightness = |[red, green, blue]: [u16; 3]| ((77 * red + 150 * green + 29 * blue) >> 8) as u8;
        let mut grey = Self::new(width, pixels.iter().map(|pixel| brightness(pixel.map(u16::from))).collect());
        let side = grey.width.min(grey.height);
        let cell = (side / CELLS).max(1);
        let mut red = Self::filled(grey.width.div_ceil(cell), grey.height.div_ceil(cell), 0);
        for (y, row) in pixels.chunks_exact(width.max(1)).take(grey.height).enumerate() {
            for (x, _) in row.iter().enumerate().filter(|(_, pixel)| redness(**pixel) > 30) {
                red.row_mut(y / cell)[x / cell] = 1;
            }
        }
        let paper = grey.tones().paper;
        for seal in blots(&runs(&red, |cell| cell > 0)).iter().filter(|blot| is_seal(blot, side / cell)) {
            let span = |from: usize, to: usize, end: usize| from.saturating_sub(2) * cell..((to + 2) * cell).min(end);
            for y in span(seal.top, seal.bottom, grey.height) {
                for x in span(seal.left, seal.right, grey.width) {
                    grey.row_mut(y)[x] = without_red(pixels[y * width + x], paper);
                }
            }
        }
        grey
    }
}

fn redness([red, green, blue]: [u8; 3]) -> u8 {
    red.saturating_sub(green.max(blue))
}

/// Red ink hardly shows in the red channel, and what does show goes with its redness. Black under it stays dark.
fn without_red(pixel: [u8; 3], paper: u8) -> u8 {
    pixel[0].saturating_add(redness(pixel) / 2).min(paper)
}

/// An outline of about equal sides. Large red characters fill more of their box.
fn is_seal(blot: &Blot, side: usize) -> bool {
    let (short, long) = (blot.width().min(blot.height()), blot.width().max(blot.height()));
    let fill = blot.area as f32 / (short * long) as f32;
    let is_sized = [short, long].iter().all(|length| SIZES.contains(&(*length as f32 / side as f32)));
    is_sized && long < 2 * short && (fill < 0.45 || (short > side / 8 && fill < 0.7))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seal_goes_while_the_text_under_it_and_red_print_stay() {
        let colour = |x: usize, y: usize| {
            let in_ring = (55.0..60.0).contains(&(x as f32 - 300.0).hypot(y as f32 - 400.0));
            match (in_ring, y) {
                (true, 400) => [70, 15, 20],
                (_, 400) => [20, 20, 20],
                (true, _) | (_, 50..62) => [220, 60, 70],
                _ => [255, 255, 255],
            }
        };
        let pixels: Vec<u8> = (0..600 * 800).flat_map(|index| colour(index % 600, index / 600)).collect();
        let grey = Grey::from_rgb(600, &pixels);
        assert_eq!(grey.row(410)[356], 255);
        assert!(grey.row(400)[357] < 110 && grey.row(55)[300] < 120);
    }
}
