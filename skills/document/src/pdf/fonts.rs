//! What the codes of each font mean, worked out once for each code.

use std::collections::HashMap;

use mupdf::pdf::PdfObject;

use super::faces::Face;
use super::legibility;
use super::native::{self, NativeFont};
use super::objects::Lenient;
use crate::characters::{SymbolFont, plain};

const UNMAPPED: char = char::REPLACEMENT_CHARACTER;
/// Loaded fonts are let go between pages once there are more than this, to bound memory in long files.
const MOST_LOADED: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct Meaning {
    /// In ems.
    pub advance: f32,
    /// Where its characters are in [`Font::characters`].
    pub start: u32,
    pub count: u8,
    is_known: bool,
}

pub struct Font {
    face: Option<Face>,
    symbols: Option<SymbolFont>,
    code_length: Option<usize>,
    /// Nothing in the file says which characters its codes stand for.
    is_guessed: bool,
    /// By code. The rare codes of more than two bytes are worked out each time.
    meanings: Vec<Meaning>,
    pub characters: Vec<char>,
    pub is_bold: bool,
    pub is_vertical: bool,
    /// The height of its type in ems, which is 1 except in a Type 3 font with units of its own.
    pub height: f32,
    /// The first text that was set in it.
    pub sample: Vec<char>,
}

impl Font {
    fn load(object: &PdfObject, resources: Option<&PdfObject>) -> Option<Self> {
        let face = Face::load(object, resources)?;
        let native = face.native();
        let name = format!("{} {}", native.map(NativeFont::name).unwrap_or_default(), object.name_of("BaseFont"))
            .to_ascii_lowercase();
        let mut height = 1.0;
        if object.name_of("Subtype") == "Type3" {
            let widths = (0..256).map(|code| face.look_up(code).0).filter(|width| *width > 0.0).collect();
            let usual = crate::geometry::quantile(widths, 0.5).filter(|width| !(0.2..=1.2).contains(width));
            height = usual.map_or(1.0, |width| 2.0 * width);
        }
        Some(Self {
            symbols: SymbolFont::named(&name),
            code_length: native.map_or(Some(2), NativeFont::code_length),
            meanings: Vec::new(),
            characters: Vec::new(),
            is_guessed: object.name_of("Subtype") == "TrueType"
                && object.get("ToUnicode").or(object.get("Encoding")).is_none(),
            is_bold: native.is_some_and(NativeFont::is_bold)
                || ["bold", "black", "heavy", "demi", "cmbx"].iter().any(|weight| name.contains(weight)),
            is_vertical: native.is_some_and(NativeFont::is_vertical),
            height,
            sample: Vec::new(),
            face: Some(face),
        })
    }

    /// The first code in `bytes`, which must not be empty, and its length.
    #[inline]
    pub fn next_code(&self, bytes: &[u8]) -> (u32, usize) {
        match (self.code_length, bytes) {
            (Some(1), [byte, ..]) => (u32::from(*byte), 1),
            (Some(2), [high, low, ..]) => (u32::from(*high) << 8 | u32::from(*low), 2),
            _ => self.face.as_ref().and_then(Face::native).map_or((0, 1), |native| native.next_code(bytes)),
        }
    }

    #[inline]
    pub fn meaning(&mut self, code: u32) -> Meaning {
        match self.meanings.get(code as usize) {
            Some(meaning) if meaning.is_known => *meaning,
            _ => self.learn(code),
        }
    }

    #[cold]
    fn learn(&mut self, code: u32) -> Meaning {
        let start = self.characters.len();
        let (advance, points) = self.face.as_ref().map(|face| face.look_up(code)).unwrap_or_default();
        let units: Vec<u16> =
            if points.is_empty() { vec![UNMAPPED as u16] } else { points.into_iter().flat_map(utf16).collect() };
        for character in char::decode_utf16(units).map(|character| character.unwrap_or(UNMAPPED)) {
            let character = match (self.symbols, character) {
                (Some(symbols), UNMAPPED) if self.code_length == Some(1) => {
                    symbols.translate(char::from_u32(0xf000 + code).unwrap_or(UNMAPPED))
                }
                (Some(symbols), _) => symbols.translate(character),
                (None, _) => character,
            };
            plain(character, |character| self.characters.push(character));
        }
        let count = (self.characters.len() - start) as u8;
        let meaning = Meaning { advance, start: start as u32, count, is_known: true };
        if let Ok(code) = u16::try_from(code).map(usize::from) {
            self.meanings.resize(self.meanings.len().max(code + 1), Meaning::default());
            self.meanings[code] = meaning;
        }
        meaning
    }

    pub fn is_garbled(&self) -> bool {
        self.symbols.is_none()
            && (legibility::is_garbled(&self.sample) || self.is_guessed && legibility::is_mostly_signs(&self.sample))
    }
}

/// Characters for private use mean no more to a reader than none at all.
pub fn is_unmapped(character: char) -> bool {
    matches!(character, '\u{e000}'..='\u{f8ff}' | UNMAPPED)
}

/// A Unicode map may give a character past U+FFFF whole or as two surrogates.
fn utf16(point: u32) -> Vec<u16> {
    char::from_u32(point).map_or_else(|| vec![point as u16], |character| character.encode_utf16(&mut [0; 2]).to_vec())
}

/// The fonts of one document. An index stays valid until the end.
#[derive(Default)]
pub struct Fonts {
    pub all: Vec<Font>,
    loaded: HashMap<i32, Option<usize>>,
    first_loaded: usize,
}

impl Fonts {
    pub fn find(&mut self, object: &PdfObject, resources: Option<&PdfObject>) -> Option<usize> {
        let mut load = || {
            self.all.push(Font::load(object, resources)?);
            Some(self.all.len() - 1)
        };
        match object.id() {
            Some(id) => *self.loaded.entry(id).or_insert_with(load),
            None => load(),
        }
    }

    pub fn end_page(&mut self) {
        if self.all.len() - self.first_loaded > MOST_LOADED {
            for font in &mut self.all[self.first_loaded..] {
                (font.face, font.meanings, font.characters) = (None, Vec::new(), Vec::new());
            }
            self.first_loaded = self.all.len();
            self.loaded.clear();
            native::empty_store();
        }
    }
}
