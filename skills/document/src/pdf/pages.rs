//! Makes the document's pages from what is drawn on them.

use std::collections::HashSet;

use mupdf::pdf::{PdfDocument, PdfObject};

use super::content::{Cache, Interpreter};
use super::fonts::is_unmapped;
use super::marks::Marks;
use super::objects::{Lenient, Transform};
use super::{Parsed, annotations};
use crate::geometry::{area, intersection, union};
use crate::layout;
use crate::model::{BBox, Block, BlockKind, Document, Image, Page, Source};

const LETTER_SIZE: BBox = [0.0, 0.0, 612.0, 792.0];

/// What decides a page's `source`, once all pages and fonts have been seen.
#[derive(Default)]
struct Evidence {
    is_damaged: bool,
    hides_text: bool,
    has_artwork: bool,
    fonts: Vec<usize>,
}

pub fn read_all(pdf: &PdfDocument) -> Parsed {
    let (mut cache, mut backgrounds, mut glyphs) = (Cache::default(), HashSet::new(), Vec::new());
    let (mut pages, mut evidence) = (Vec::new(), Vec::new());
    for index in 0..pdf.page_count().unwrap_or(0) {
        let mut marks = Marks { glyphs, ..Marks::default() };
        let object = pdf.find_page(index).ok().filter(|page| page.is_dict().unwrap_or(false));
        let bounds = object.and_then(|object| draw(&object, &mut cache, &mut marks));
        marks.is_damaged |= bounds.is_none();
        let bounds = bounds.unwrap_or(LETTER_SIZE);
        pages.push(page(index as u32 + 1, bounds, &marks));
        evidence.push(Evidence {
            is_damaged: marks.is_damaged,
            hides_text: marks.hides_text(bounds, &mut backgrounds),
            has_artwork: marks.has_artwork(bounds),
            fonts: marks.fonts,
        });
        glyphs = marks.glyphs;
        glyphs.clear();
        cache.fonts.end_page();
    }
    layout::mark_margins(&mut pages);
    let garbled: Vec<bool> = cache.fonts.all.iter().map(|font| font.is_garbled()).collect();
    let mut ocr_pages = Vec::new();
    for (page, evidence) in pages.iter_mut().zip(evidence) {
        let is_empty = page.blocks.iter().all(Block::is_margin);
        let needs_ocr =
            evidence.hides_text || evidence.fonts.iter().any(|font| garbled[*font]) || is_empty && evidence.has_artwork;
        if needs_ocr || evidence.is_damaged {
            page.source = Source::Unread;
            ocr_pages.extend((!evidence.is_damaged).then_some(page.number));
        } else if is_empty {
            page.source = Source::Blank;
        }
    }
    Parsed { document: Document { paged: true, pages, ..Document::default() }, ocr_pages }
}

/// Fills `marks`, and gives the box of the displayed page.
pub fn draw(page: &PdfObject, cache: &mut Cache, marks: &mut Marks) -> Option<BBox> {
    let transform = Transform::from(page.page_ctm().ok()?);
    let read_box = |key: &str| {
        let numbers: Vec<f32> = page.inherited(key)?.items().iter().filter_map(|item| item.as_float().ok()).collect();
        Some(Transform::IDENTITY.bbox(numbers.try_into().ok()?)).filter(|bbox| area(*bbox) >= 1.0)
    };
    let media = read_box("MediaBox").unwrap_or(LETTER_SIZE);
    let shown = read_box("CropBox").map(|crop| intersection(crop, media)).filter(|shown| area(*shown) >= 1.0);
    let bounds = transform.bbox(shown.unwrap_or(media));
    Interpreter::new(cache, marks, transform, bounds).run_page(page);
    annotations::read(page, transform, marks);
    Some(bounds)
}

fn page(number: u32, [x0, y0, x1, y1]: BBox, marks: &Marks) -> Page {
    let mut blocks = layout::blocks(&marks.glyphs, &marks.rules);
    if marks.has_unmapped_words() {
        // Otherwise a block with a few such characters could pass for what OCR reads in its place.
        blocks.retain(|block| {
            !block.text.chars().zip(block.text.chars().skip(1)).any(|(a, b)| is_unmapped(a) && is_unmapped(b))
        });
    }
    let watermark: String = marks.slanted.iter().map(|glyph| glyph.character).collect();
    if !watermark.trim().is_empty() {
        let bbox = marks.slanted.iter().map(|glyph| glyph.bbox).reduce(union);
        blocks
            .insert(0, Block { kind: BlockKind::Header, text: watermark.trim().to_owned(), bbox, ..Block::default() });
    }
    let pictures = marks.pictures.iter().filter(|picture| picture.has_detail());
    let images = pictures.map(|picture| Image {
        bbox: Some(picture.bbox),
        md5_hash: picture.md5_hash.clone(),
        is_handwritten: None,
    });
    Page { number, width: x1 - x0, height: y1 - y0, source: Source::Text, blocks, images: images.collect() }
}
