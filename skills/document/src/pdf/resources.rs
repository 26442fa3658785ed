//! What a content stream calls on by name: pictures, and forms, which are content streams of their own.

use md5::{Digest, Md5};
use mupdf::pdf::PdfObject;

use super::content::Interpreter;
use super::lexer::{Token, unescape_name};
use super::marks::Picture;
use super::native;
use super::objects::{Lenient, Transform};
use crate::geometry::{area, intersection};

const DEEPEST_FORM: usize = 32;
/// Forms that each draw several others multiply; past this many the page is left to OCR.
const MOST_FORMS: usize = 100_000;

impl Interpreter<'_> {
    pub fn resource(&self, category: &str, name: &[u8]) -> Option<PdfObject> {
        let name = unescape_name(name);
        self.resources.iter().rev().find_map(|resources| {
            let entries = resources.get(category)?;
            match str::from_utf8(&name) {
                Ok(name) => entries.get(name),
                Err(_) => {
                    let mut entries = entries.dict_iter().ok()?.flatten();
                    entries.find(|(key, _)| key.as_name().is_ok_and(|key| key == name)).map(|(_, value)| value)
                }
            }
        })
    }

    pub fn draw_object(&mut self, operands: &[Token]) {
        let ([Token::Name(name)], 0) = (operands, self.hidden) else { return };
        let Some(object) = self.resource("XObject", name) else { return };
        if object.get("OC").is_some_and(|group| native::is_hidden(&group)) {
            return;
        }
        match object.name_of("Subtype").as_str() {
            "Form" => self.run_form(&object),
            "Image" => {
                let hash = || hex::encode(Md5::digest(object.read_raw_stream().unwrap_or_default()));
                let hash = self.cache.image_hashes.entry(object.id().unwrap_or(0)).or_insert_with(hash).clone();
                self.place_picture(
                    hash,
                    object.number("Width").unwrap_or(0.0) * object.number("Height").unwrap_or(0.0),
                );
            }
            "" => self.marks.is_damaged = true,
            _ => {}
        }
    }

    pub fn place_picture(&mut self, md5_hash: String, pixels: f32) {
        let bbox = intersection(self.state.transform.bbox([0.0, 0.0, 1.0, 1.0]), self.state.clip);
        if area(bbox) > 0.0 && self.hidden == 0 {
            self.marks.pictures.push(Picture { bbox, md5_hash, pixels, glyphs_before: self.marks.glyphs.len() });
        }
    }

    fn run_form(&mut self, form: &PdfObject) {
        let id = form.id().unwrap_or(0);
        self.forms_run += 1;
        if self.open_forms.len() >= DEEPEST_FORM || self.forms_run > MOST_FORMS {
            self.marks.has_lost_text = true;
            return;
        }
        if self.open_forms.contains(&id) {
            return;
        }
        let saved = (self.state, self.text_matrix, self.line_matrix);
        let depth = self.resources.len();
        if let Ok(matrix) = form.numbers("Matrix").try_into() {
            self.state.transform = Transform(matrix).then(self.state.transform);
        }
        if let Some(bounds) = form.rectangle("BBox") {
            self.state.clip = intersection(self.state.clip, self.state.transform.bbox(bounds));
        }
        self.resources.extend(form.get("Resources"));
        self.open_forms.push(id);
        self.run_streams(std::slice::from_ref(form));
        self.open_forms.pop();
        self.resources.truncate(depth);
        (self.state, self.text_matrix, self.line_matrix) = saved;
    }
}
