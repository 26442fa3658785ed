use skillmesh_sdk::{Call, Failure, Skill};

use crate::reading::{OneFile, Reading};
use crate::{passwords, pdf};

pub struct PdfParse;

impl Skill for PdfParse {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = OneFile;
    type Output = Reading;

    fn run(input: OneFile, call: &mut Call) -> Result<Reading, Failure> {
        let parsed = pdf::parse(&call.path(&input.file)?, &passwords(call))?;
        Reading::store(&parsed.document, parsed.ocr_pages, call)
    }
}

#[cfg(test)]
mod layout_tests;
#[cfg(test)]
mod tests;
