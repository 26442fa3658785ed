//! Everything that is drawn on one page, and whether its text accounts for it.

use std::collections::HashSet;

use crate::geometry::{area, holds_centre};
use crate::layout::Glyph;
use crate::model::BBox;

/// Pictures that take this share of a page may hold text. Logos, seals and signatures are smaller.
const LARGE_PICTURE: f32 = 0.2;
/// A picture with type over this share of it is a background. A stamp, or what is typed into a scanned form, covers less.
const BACKGROUND_COVER: f32 = 0.12;
/// Shapes the size of letters, in the body of a page, that are more than a logo has.
const MANY_OUTLINES: usize = 100;

pub struct Picture {
    pub bbox: BBox,
    pub md5_hash: String,
    pub pixels: f32,
    /// How many glyphs had been drawn, which it may hide.
    pub glyphs_before: usize,
}

#[derive(Default)]
pub struct Marks {
    pub glyphs: Vec<Glyph>,
    pub slanted: Vec<Glyph>,
    /// Left out because they cannot be seen.
    #[cfg(test)]
    pub clipped: Vec<Glyph>,
    /// The index and code of each glyph that has no character.
    pub unmapped: Vec<(usize, u32)>,
    /// How many glyphs leave no ink, as a scanner's OCR layer does.
    pub invisible: usize,
    pub fonts: Vec<usize>,
    pub rules: Vec<BBox>,
    pub pictures: Vec<Picture>,
    pub outlines: Vec<BBox>,
    pub bends: usize,
    pub patterned_area: f32,
    /// Some text could not be decoded, though it may be visible.
    pub has_lost_text: bool,
    /// Part of the page is missing from the file.
    pub is_damaged: bool,
}

impl Marks {
    /// Whether the page shows something that OCR should read.
    /// `backgrounds` collects the pictures that earlier pages were written over.
    pub fn hides_text(&self, page: BBox, backgrounds: &mut HashSet<String>) -> bool {
        let body = [page[0], 0.13 * page[3], page[2], 0.87 * page[3]];
        let is_ocr_layer = 2 * self.invisible > self.glyphs.len();
        let (mut pictured, mut is_pasted_text) = (0.0, false);
        for picture in self.pictures.iter().filter(|picture| picture.has_detail()) {
            if !is_ocr_layer && self.is_written_over(picture, page) {
                backgrounds.insert(picture.md5_hash.clone());
            } else if !backgrounds.contains(&picture.md5_hash) {
                let [x0, y0, x1, y1] = picture.bbox;
                pictured += area(picture.bbox);
                is_pasted_text |= x1 - x0 > 0.67 * page[2] && y1 - y0 > 36.0 && holds_centre(body, picture.bbox);
            }
        }
        self.has_lost_text
            || self.has_unmapped_words()
            || is_pasted_text
            || pictured > LARGE_PICTURE * area(page)
            || self.outlines.iter().filter(|outline| holds_centre(body, **outline)).count() > MANY_OUTLINES
    }

    /// Whether there is anything but text and straight lines, apart from a letterhead.
    pub fn has_artwork(&self, page: BBox) -> bool {
        let body = [page[0], 0.1 * page[3], page[2], 0.9 * page[3]];
        self.pictures.iter().any(|picture| picture.has_detail() && holds_centre(body, picture.bbox))
            || self.slanted.len() > 100
            || self.bends > 20
            || !self.outlines.is_empty()
            || self.patterned_area > 0.05 * area(page)
    }

    fn is_written_over(&self, picture: &Picture, page: BBox) -> bool {
        let over =
            self.glyphs.iter().skip(picture.glyphs_before).filter(|glyph| holds_centre(picture.bbox, glyph.bbox));
        area(picture.bbox) > 0.02 * area(page)
            && over.map(|glyph| area(glyph.bbox)).sum::<f32>() > BACKGROUND_COVER * area(picture.bbox)
    }

    /// Bullets and leaders are often unmapped too, but they stand alone or repeat one code.
    pub fn has_unmapped_words(&self) -> bool {
        let is_word = |pair: &&[(usize, u32)]| pair[1].0 == pair[0].0 + 1 && pair[1].1 != pair[0].1;
        let codes: HashSet<u32> = self.unmapped.windows(2).filter(is_word).flatten().map(|(_, code)| *code).collect();
        codes.len() >= 3 || 2 * self.unmapped.len() > self.glyphs.len()
    }
}

impl Picture {
    /// A few pixels that are stretched make a line or a tint.
    pub fn has_detail(&self) -> bool {
        self.pixels >= 256.0
    }
}
