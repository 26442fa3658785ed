//! Reads the pages that have no usable text layer.

mod engines;
mod merge;
mod place;
mod render;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use skillmesh_ocr::Verdict;
use skillmesh_sdk::{Blob, Builtin, Call, Failure, Skill};

use crate::model::{Document, Page, Source};
use crate::{passwords, pdf};
use engines::Engine;
pub use skillmesh_ocr::{MODEL_FILES, ModelFile};

pub fn skills() -> Vec<Builtin> {
    vec![Builtin::of::<PageOcr>(), Builtin::of::<merge::OcrMerge>()]
}

pub fn workflows() -> Vec<&'static str> {
    vec![include_str!("scan-read.yaml")]
}

struct PageOcr;

#[derive(Deserialize)]
struct Input {
    file: Blob,
    page: u32,
    #[serde(default)]
    engine: Engine,
}

#[derive(Serialize, Deserialize)]
struct PageReading {
    /// Of this page alone.
    document: Blob,
    source: Source,
    is_handwritten: Option<bool>,
    shows_own_text: bool,
}

impl Skill for PageOcr {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Input;
    type Output = PageReading;

    fn run(input: Input, call: &mut Call) -> Result<PageReading, Failure> {
        read_page(&input, &engines::models_folder(), call)
    }

    fn warm_up() -> Result<(), Failure> {
        Engine::default().load(&engines::models_folder()).map(drop)
    }
}

fn read_page(input: &Input, models: &std::path::Path, call: &mut Call) -> Result<PageReading, Failure> {
    // Before the page is drawn, so that a machine without models fails each page at once.
    let engine = input.engine.load(models)?;
    let rendered = render::render(&pdf::open(&call.path(&input.file)?, &passwords(call))?, input.page);
    pdf::empty_store();
    let rendered = rendered?;
    let reading = engine.read(&rendered.image)?;
    let (source, blocks) = match reading.verdict {
        Verdict::Read => (Source::Ocr, place::blocks(&reading, &rendered)),
        Verdict::Partial => (Source::Unread, place::blocks(&reading, &rendered)),
        Verdict::Blank => (Source::Blank, Vec::new()),
        Verdict::Illegible => (Source::Unread, Vec::new()),
    };
    if source == Source::Unread {
        call.hint("Some or all of the page could not be read with confidence. Scan it again, or read it yourself.");
    }
    let [width, height] = rendered.size;
    let page = Page { number: input.page, width, height, source, blocks, images: Vec::new() };
    let document = call.write(&Document { paged: true, pages: vec![page], ..Document::default() }.encode()?)?;
    Ok(PageReading {
        document,
        source,
        is_handwritten: reading.is_handwritten,
        shows_own_text: rendered.shows_own_text,
    })
}
