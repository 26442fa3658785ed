use skillmesh_sdk::{Call, Failure, Skill};

use crate::docx::WordFile;
use crate::reading::{OneFile, Reading};

pub struct DocxParse;

impl Skill for DocxParse {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = OneFile;
    type Output = Reading;

    fn run(input: OneFile, call: &mut Call) -> Result<Reading, Failure> {
        Reading::store(&WordFile::open(&call.path(&input.file)?)?.into_document(), Vec::new(), call)
    }
}

#[cfg(test)]
mod tests;
