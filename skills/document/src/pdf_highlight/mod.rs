mod annotations;

use std::collections::BTreeMap;
use std::fs::File;

use mupdf::pdf::{Encryption, PdfDocument, PdfWriteOptions};
use skillmesh_sdk::{Call, ErrorCode, Failure, Skill};

use crate::markup::Request;
use crate::model::{BBox, Region};
use crate::reading::OneFile;
use crate::{passwords, pdf};
use annotations::Annotation;

pub struct PdfHighlight;

impl Skill for PdfHighlight {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Request;
    type Output = OneFile;

    fn run(request: Request, call: &mut Call) -> Result<OneFile, Failure> {
        let mut pdf = pdf::open(&call.path(&request.file)?, &passwords(call))?;
        let page_count = pdf.page_count().map_err(|_| pdf::damaged())?;
        let pages = by_page(&request);
        if pages.is_empty() {
            return Ok(OneFile { file: request.file });
        }
        for (page, annotations) in pages {
            let index = i32::try_from(page).ok().filter(|page| (1..=page_count).contains(page)).ok_or_else(|| {
                let message =
                    format!("A region is on page {page} of a PDF with {page_count}. Pass the file that was reviewed.");
                Failure::permanent(ErrorCode::InvalidInput, message)
            })?;
            annotations::add(&mut pdf, index - 1, &annotations).map_err(|_| pdf::damaged())?;
        }
        // The same review then gives the same bytes on every node.
        pdf::seed_random(request.file.id().bytes().fold(0, |seed: i32, byte| seed.wrapping_mul(31) ^ i32::from(byte)));
        Ok(OneFile { file: save(&pdf, call)? })
    }
}

fn on_page(region: &Region) -> Option<(u32, BBox)> {
    match region {
        Region::OnPage { page, bbox } => Some((*page, *bbox)),
        Region::InBlock { .. } => None,
    }
}

fn by_page(request: &Request) -> BTreeMap<u32, Vec<Annotation>> {
    let (highlights, notes) = request.plan();
    let mut pages = BTreeMap::<u32, Vec<Annotation>>::new();
    for highlight in highlights {
        let regions: Vec<(u32, BBox)> = highlight.regions.iter().filter_map(on_page).collect();
        for part in regions.chunk_by(|a, b| a.0 == b.0) {
            let lines = part.iter().map(|(_, bbox)| *bbox).collect();
            let annotation =
                Annotation::Highlight { lines, colour: highlight.colour.rgb, note: highlight.note.clone() };
            pages.entry(part[0].0).or_default().push(annotation);
        }
    }
    for note in notes {
        let (page, top) = note.region.and_then(on_page).map_or((1, 8.0), |(page, bbox)| (page, bbox[1]));
        pages.entry(page).or_default().push(Annotation::Note { top, text: note.text });
    }
    pages
}

/// Appends to the original bytes, which keeps signatures valid, unless the file had to be repaired.
fn save(pdf: &PdfDocument, call: &mut Call) -> Result<skillmesh_sdk::Blob, Failure> {
    let (blob, path) = call.create();
    let mut options = PdfWriteOptions::default();
    options.set_incremental(pdf.can_be_saved_incrementally()).set_encryption(Encryption::Keep);
    File::create(&path).map_err(Failure::storage)?;
    pdf.save_with_options(&path.to_string_lossy(), options).map_err(|error| match error {
        mupdf::Error::MuPdf(cause) if cause.code == mupdf_sys::FZ_ERROR_SYSTEM as i32 => {
            Failure::storage(cause.message)
        }
        _ => pdf::damaged(),
    })?;
    Ok(blob)
}

#[cfg(test)]
mod tests;
