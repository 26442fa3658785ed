//! What people have entered on top of a page: form fields, typed text and strike-outs.

use mupdf::pdf::PdfObject;

use super::marks::Marks;
use super::objects::{Lenient, Transform};
use crate::characters::{is_wide, plain};
use crate::geometry::{displayed, upright};
use crate::layout::Glyph;
use crate::model::BBox;

const HIDDEN: i32 = 1 << 1 | 1 << 5;
const PASSWORD_FIELD: i32 = 1 << 13;
const PUSH_BUTTON: i32 = 1 << 16;

pub fn read(page: &PdfObject, transform: Transform, marks: &mut Marks) {
    let quarter_turns = marks.glyphs.first().map_or(0, |glyph| glyph.quarter_turns);
    for annotation in page.list("Annots") {
        let subtype = annotation.name_of("Subtype");
        if subtype == "Link" || annotation.number("F").is_some_and(|flags| flags as i32 & HIDDEN != 0) {
            continue;
        }
        let Some(bbox) = annotation.rectangle("Rect").map(|rectangle| transform.bbox(rectangle)) else { continue };
        let text = match subtype.as_str() {
            "Widget" => field_value(&annotation),
            "FreeText" => annotation.get("Contents").and_then(|contents| contents.as_string().ok()),
            "StrikeOut" => {
                for quad in annotation.numbers("QuadPoints").chunks_exact(8) {
                    let [x0, y0, x1, y1] = upright(transform.bbox([quad[0], quad[1], quad[6], quad[7]]), quarter_turns);
                    let middle = y0 + 0.52 * (y1 - y0);
                    marks.rules.push(displayed([x0, middle, x1, middle], quarter_turns));
                }
                None
            }
            _ => None,
        };
        if let Some(text) = text {
            set_in_box(&text, upright(bbox, quarter_turns), quarter_turns, &mut marks.glyphs);
        }
    }
}

fn field_value(widget: &PdfObject) -> Option<String> {
    let flags = widget.inherited("Ff").and_then(|flags| flags.as_int().ok()).unwrap_or(0);
    let value = widget.inherited("V");
    match widget.inherited("FT")?.name().as_str() {
        "Btn" if flags & PUSH_BUTTON == 0 => {
            let state = widget.get("AS").or(value).map(|state| state.name()).unwrap_or_default();
            Some(if matches!(state.as_str(), "" | "Off") { "□" } else { "☑" }.to_owned())
        }
        "Tx" | "Ch" if flags & PASSWORD_FIELD == 0 => {
            let value = value?;
            let chosen = if value.is_array().ok()? { value.items() } else { vec![value] };
            let options = widget.inherited("Opt").map(|options| options.items()).unwrap_or_default();
            let shown = |stored: String| {
                let label = options.iter().find_map(|option| match &option.items()[..] {
                    [key, label] if key.as_string().ok()? == stored => label.as_string().ok(),
                    _ => None,
                });
                label.unwrap_or(stored)
            };
            Some(chosen.iter().filter_map(|value| value.as_string().ok()).map(shown).collect::<Vec<_>>().join(", "))
        }
        _ => None,
    }
}

/// Sets text roughly as a viewer would: on one line in a low box, and wrapped in a high one.
fn set_in_box(text: &str, [x0, y0, x1, y1]: BBox, quarter_turns: u8, glyphs: &mut Vec<Glyph>) {
    let size = (y1 - y0).clamp(4.0, 11.0);
    let width = |word: &str| word.chars().map(|letter| if is_wide(letter) { size } else { 0.45 * size }).sum::<f32>();
    let mut words = String::new();
    text.chars().for_each(|character| plain(character, |character| words.push(character)));
    let line_count = (width(&words) / (x1 - x0)).ceil().min((y1 - y0) / (1.1 * size)).max(1.0) as usize;
    let mut lines = vec![String::new()];
    for word in words.split_inclusive(|letter| letter == ' ' || is_wide(letter)) {
        let has_room = lines.len() < line_count;
        match lines.last_mut() {
            Some(line) if !has_room || width(line) < 0.9 * (x1 - x0) => line.push_str(word),
            _ => lines.push(word.to_owned()),
        }
    }
    let first_top = if y1 - y0 < 2.5 * size { (y0 + y1 - size * lines.len() as f32) / 2.0 } else { y0 + 1.0 };
    for (index, line) in lines.iter().enumerate() {
        let top = first_top + 1.1 * size * index as f32;
        let bbox = displayed([x0, top, x1.min(x0 + width(line)), top + size], quarter_turns);
        glyphs.extend(Glyph::spread(line, bbox, quarter_turns));
    }
}
