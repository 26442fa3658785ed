//! Reads PDF files. MuPDF opens the file and loads its fonts; the pages' content is interpreted here.

mod annotations;
mod content;
#[cfg(test)]
mod differential;
mod faces;
mod fonts;
mod legibility;
mod lexer;
mod marks;
mod native;
pub(crate) mod objects;
mod pages;
mod paths;
mod resources;
#[cfg(test)]
pub(crate) mod samples;
mod streams;
mod text;

use std::fs;
use std::path::Path;

use mupdf::pdf::PdfDocument;
use skillmesh_sdk::{ErrorCode, Failure};

pub use native::{empty_store, seed_random};

use crate::model::Document;
use objects::Lenient;

pub struct Parsed {
    pub document: Document,
    /// The unread pages that OCR can help with. The others are missing from the file.
    pub ocr_pages: Vec<u32>,
}

/// Opens a PDF, trying each password if it needs one. See [`crate::passwords`].
pub fn open(path: &Path, passwords: &[&str]) -> Result<PdfDocument, Failure> {
    fs::metadata(path).map_err(crate::failures::missing_blob)?;
    let mut pdf = PdfDocument::open(&*path.to_string_lossy()).map_err(|_| damaged())?;
    if pdf.needs_password().map_err(|_| damaged())?
        && !passwords.iter().any(|password| pdf.authenticate(password).unwrap_or(false))
    {
        return Err(crate::failures::needs_password("PDF", passwords));
    }
    Ok(pdf)
}

pub fn parse(path: &Path, passwords: &[&str]) -> Result<Parsed, Failure> {
    let pdf = open(path, passwords).map_err(|failure| if is_cut_short(path) { cut_short() } else { failure })?;
    let catalog = pdf.catalog().map_err(|_| damaged())?;
    if catalog.get("Collection").is_some() {
        let message = "This is a PDF portfolio, which only wraps other files. Open it, and save those files.";
        return Err(Failure::permanent(ErrorCode::UnsupportedFormat, message));
    }
    let form = catalog.get("AcroForm");
    let fields = form.as_ref().map(|form| form.list("Fields")).unwrap_or_default();
    let is_rendered_by_viewer = catalog.get("NeedsRendering").is_some_and(|flag| flag.as_bool().unwrap_or(false));
    let has_xfa = form.is_some_and(|form| form.get("XFA").is_some());
    let mut parsed = pages::read_all(&pdf);
    // MuPDF repairs a file when it first meets the damage, so this is known only now.
    if !pdf.can_be_saved_incrementally() && is_cut_short(path) {
        return Err(cut_short());
    }
    let pages = &parsed.document.pages;
    if is_rendered_by_viewer || has_xfa && fields.is_empty() && pages.len() <= 1 {
        let message = "This is a dynamic XFA form, whose content only Adobe Reader shows. Print it to PDF from there.";
        return Err(Failure::permanent(ErrorCode::UnsupportedFormat, message));
    }
    if pages.len() == parsed.document.unread_pages().len() - parsed.ocr_pages.len() {
        return Err(damaged());
    }
    parsed.document.digitally_signed = fields.iter().any(|field| is_signed(field, 0));
    Ok(parsed)
}

fn is_signed(field: &mupdf::pdf::PdfObject, depth: usize) -> bool {
    field.get("V").is_some_and(|value| value.get("ByteRange").is_some())
        || depth < 3 && field.list("Kids").iter().any(|kid| is_signed(kid, depth + 1))
}

/// A whole file has its index after its last object.
fn is_cut_short(path: &Path) -> bool {
    let bytes = fs::read(path).unwrap_or_default();
    let last = |word: &[u8]| bytes.windows(word.len()).rposition(|window| window == word);
    last(b"startxref").max(last(b"%%EOF")).max(last(b"trailer")) <= last(b" obj")
}

fn cut_short() -> Failure {
    let message = "The PDF is cut short, as after a download or copy that did not finish. Get a complete copy.";
    Failure::permanent(ErrorCode::DocumentCorrupt, message)
}

pub(crate) fn damaged() -> Failure {
    crate::failures::damaged("PDF")
}
