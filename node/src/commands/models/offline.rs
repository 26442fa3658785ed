//! Takes a model from a folder or from its makers' wheel, on a machine with no internet.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Context;
use skillmesh_document::page_ocr::ModelFile;
use zip::ZipArchive;

pub fn read(source: &Path, file: &ModelFile) -> anyhow::Result<Vec<u8>> {
    let bytes = if source.is_dir() { from_folder(source, file) } else { from_wheel(source, file) };
    bytes.with_context(|| {
        format!(
            "cannot take {} from {}. Give --from a folder that holds it, or the wheel of rapidocr 3.10.0",
            file.name,
            source.display()
        )
    })
}

fn from_folder(folder: &Path, file: &ModelFile) -> anyhow::Result<Vec<u8>> {
    read_at_most(File::open(folder.join(file.name))?, file)
}

fn from_wheel(wheel: &Path, file: &ModelFile) -> anyhow::Result<Vec<u8>> {
    read_at_most(ZipArchive::new(File::open(wheel)?)?.by_name(&format!("rapidocr/models/{}", file.name))?, file)
}

/// One byte too many is enough to fail the check.
fn read_at_most(reader: impl Read, file: &ModelFile) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(file.bytes + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
