//! Where a font's widths and characters come from.

use std::cell::OnceCell;
use std::collections::HashMap;

use mupdf::pdf::PdfObject;

use super::native::{NativeFont, UnicodeMap};
use super::objects::Lenient;

pub enum Face {
    /// The commonest kind of font states both outright, which saves unpacking its glyphs.
    Stated {
        characters: UnicodeMap,
        widths: Vec<Widths>,
        default_width: f32,
    },
    Loaded {
        font: NativeFont,
        by_glyph: OnceCell<HashMap<u32, u32>>,
    },
}

/// In thousandths of an em.
pub struct Widths {
    first: u32,
    last: u32,
    /// One for each code, or one for all.
    values: Vec<f32>,
}

impl Face {
    pub fn load(font: &PdfObject, resources: Option<&PdfObject>) -> Option<Self> {
        Self::stated(font)
            .or_else(|| NativeFont::load(font, resources).map(|font| Self::Loaded { font, by_glyph: OnceCell::new() }))
    }

    fn stated(font: &PdfObject) -> Option<Self> {
        // Windows' PDF printer numbers its fonts, so only their glyph data tells which are bold.
        if font.name_of("Encoding") != "Identity-H" || font.name_of("BaseFont").starts_with("CIDFont") {
            return None;
        }
        let (characters, inner) = (UnicodeMap::load(&font.get("ToUnicode")?)?, font.list("DescendantFonts").pop()?);
        let number = |item: &PdfObject| item.as_float().unwrap_or_default();
        let (mut items, mut widths) = (inner.list("W").into_iter(), Vec::new());
        while let (Some(first), Some(second)) = (items.next(), items.next()) {
            let (first, values) = (number(&first) as u32, second.items().iter().map(number).collect::<Vec<_>>());
            if let Some(further) = (values.len() as u32).checked_sub(1) {
                widths.push(Widths { first, last: first.saturating_add(further), values });
            } else if !second.is_array().ok()? {
                widths.push(Widths { first, last: number(&second) as u32, values: vec![number(&items.next()?)] });
            }
        }
        widths.sort_by_key(|widths| widths.first);
        Some(Self::Stated { characters, widths, default_width: inner.number("DW").unwrap_or(1000.0) })
    }

    pub fn native(&self) -> Option<&NativeFont> {
        match self {
            Self::Stated { .. } => None,
            Self::Loaded { font, .. } => Some(font),
        }
    }

    /// How far a code moves the pen, in ems, and the code points that it stands for: none if that is not known.
    pub fn look_up(&self, code: u32) -> (f32, Vec<u32>) {
        match self {
            Self::Stated { characters, widths, default_width } => {
                let before = &widths[..widths.partition_point(|widths| widths.first <= code)];
                let range = before.iter().rev().take(8).find(|widths| code <= widths.last);
                let width =
                    range.and_then(|range| range.values.get((code - range.first) as usize).or(range.values.first()));
                (width.unwrap_or(default_width) / 1000.0, printable(characters.look_up(code)).unwrap_or_default())
            }
            Self::Loaded { font, by_glyph } => font.character_id(code).map_or((0.0, Vec::new()), |id| {
                let drawn = || by_glyph.get_or_init(|| font.characters_by_glyph()).get(&font.glyph(id)).copied();
                let named = || printable(Vec::from_iter(font.named_character(id).or_else(drawn)));
                (font.advance(id), printable(font.mapped_text(id)).or_else(named).unwrap_or_default())
            }),
        }
    }
}

fn printable(points: Vec<u32>) -> Option<Vec<u32>> {
    match points[..] {
        [8..=13] => Some(vec![32]),
        [] | [0..32 | 127..160] => None,
        _ => Some(points),
    }
}
