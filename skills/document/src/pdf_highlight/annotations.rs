//! Writes annotations with their own appearance, so that viewers which make none still show them.

use mupdf::pdf::{PdfDocument, PdfObject};
use mupdf::{Buffer, Error};

use crate::geometry::{NOWHERE, union};
use crate::markup::AUTHOR;
use crate::model::BBox;
use crate::pdf::objects::{Lenient, Transform};

const NOTE_SIZE: f32 = 18.0;

/// Positions are on the page as it is displayed.
pub enum Annotation {
    Highlight {
        lines: Vec<BBox>,
        colour: [u8; 3],
        note: Option<String>,
    },
    /// An icon in the left margin.
    Note {
        top: f32,
        text: String,
    },
}

struct Drawing<'a> {
    /// The entries of the annotation's dictionary that depend on its kind.
    entries: String,
    content: String,
    bounds: BBox,
    note: Option<&'a str>,
}

pub fn add(pdf: &mut PdfDocument, page_index: i32, annotations: &[Annotation]) -> Result<(), Error> {
    let mut page = pdf.find_page(page_index)?;
    let to_file = Transform::from(page.page_ctm()?).inverse();
    // A new array, since pages can share one.
    let mut list = pdf.new_array()?;
    page.list("Annots").into_iter().try_for_each(|existing| list.array_push(existing))?;
    for annotation in annotations {
        let drawing = match annotation {
            Annotation::Highlight { lines, colour, note } => highlight(lines, *colour, note.as_deref(), to_file),
            Annotation::Note { top, text } => note(*top, text, to_file),
        };
        list.array_push(store(pdf, &drawing, page.id())?)?;
    }
    page.dict_put("Annots", list)
}

/// Numbers as PDF writes them, to a hundredth, with a space after each.
fn numbers(values: impl IntoIterator<Item = f32>) -> String {
    values.into_iter().map(|value| format!("{} ", (value * 100.0).round() / 100.0)).collect()
}

fn highlight<'a>(lines: &[BBox], colour: [u8; 3], note: Option<&'a str>, to_file: Transform) -> Drawing<'a> {
    let colour = numbers(colour.map(|part| f32::from(part) / 255.0));
    let (mut quads, mut content, mut bounds) = (String::new(), format!("/Tint gs {colour}rg\n"), NOWHERE);
    for &[x0, y0, x1, y1] in lines {
        let corners = [(x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(|(x, y)| to_file.point(x, y));
        quads += &numbers(corners.into_iter().flat_map(|(x, y)| [x, y]));
        let [left, bottom, right, top] = to_file.bbox([x0, y0, x1, y1]);
        content += &(numbers([left, bottom, right - left, top - bottom]) + "re\n");
        bounds = union(bounds, [left, bottom, right, top]);
    }
    Drawing {
        entries: format!("/Subtype/Highlight/C[{colour}]/QuadPoints[{quads}]"),
        content: content + "f",
        bounds,
        note,
    }
}

fn note(top: f32, text: &str, to_file: Transform) -> Drawing<'_> {
    // On a turned page, viewers swing the icon upright about one corner, so it needs room on every side.
    let is_turned = to_file.0[0] <= 0.0;
    let (left, top) = if is_turned { (NOTE_SIZE, top.max(NOTE_SIZE)) } else { (6.0, top) };
    let place = Transform([1.0, 0.0, 0.0, 1.0, left, top]).then(to_file);
    let icon = "1 .8 .2 rg .35 G .8 w 1 1 16 16 re B 4 6 m 14 6 l 4 9 m 14 9 l 4 12 m 10 12 l S";
    Drawing {
        entries: "/Subtype/Text/Name/Note/C[1 .8 .2]".to_owned(),
        content: format!("{}cm {icon}", numbers(place.0)),
        bounds: place.bbox([0.0, 0.0, NOTE_SIZE, NOTE_SIZE]),
        note: Some(text),
    }
}

fn store(pdf: &mut PdfDocument, drawing: &Drawing, page: Option<i32>) -> Result<PdfObject, Error> {
    let bounds = numbers(drawing.bounds);
    let form = format!("<</Subtype/Form/BBox[{bounds}]/Resources<</ExtGState<</Tint<</BM/Multiply>>>>>>>>");
    let form = pdf.new_object_from_str(&form)?;
    let appearance =
        pdf.add_stream(&Buffer::from_bytes(drawing.content.as_bytes())?, Some(&form), false)?.as_indirect()?;
    let entries = &drawing.entries;
    let parent = page.map(|id| format!("/P {id} 0 R")).unwrap_or_default();
    let annotation =
        format!("<</Type/Annot{entries}/Rect[{bounds}]/F 4/T({AUTHOR}){parent}/AP<</N {appearance} 0 R>>>>");
    let mut annotation = pdf.new_object_from_str(&annotation)?;
    if let Some(note) = drawing.note {
        annotation.dict_put("Contents", pdf.new_string(&note.replace('\0', ""))?)?;
    }
    pdf.add_object(&annotation)
}
