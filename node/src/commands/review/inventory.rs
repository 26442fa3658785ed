//! `skillmesh review --dry-run`: what an archive holds, without OCR and without writing anything.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use indicatif::HumanDuration;

use crate::commands::reader::Reader;
use crate::commands::reading::read_all;
use crate::output;

/// A whole review against reading alone, and the processor time of a scanned page, from docs/performance.md
/// and docs/ocr.md. Real scans are often poorer than the measured ones, so the latter is generous.
const REVIEW_PER_READING: f64 = 2.0;
const OCR_SECONDS_PER_PAGE: f64 = 0.5;

pub async fn run(paths: &[PathBuf], mut reader: Reader) -> anyhow::Result<ExitCode> {
    let began = Instant::now();
    reader.options["ocr"] = false.into();
    let (mut documents, mut skipped, mut failed, mut pages, mut scans) = (0, 0, 0, 0, 0);
    read_all(paths, &reader, |input, reading| {
        match reading {
            Ok(reading) => {
                documents += 1;
                pages += reading.document.pages.len();
                scans += reading.document.unread_pages().len();
            }
            Err(error) if input.is_skipped_by(&error) => skipped += 1,
            Err(error) => {
                failed += 1;
                output::note(output::plain(&format!("{}: {error}", input.name)));
            }
        }
        Ok(())
    })
    .await?;
    let slots = reader.settings.slots;
    let estimate = began.elapsed().mul_f64(REVIEW_PER_READING)
        + Duration::from_secs_f64(scans as f64 * OCR_SECONDS_PER_PAGE / slots as f64);
    output::line(format_args!(
        "Files: {} ({documents} readable, {failed} failed, {skipped} skipped)",
        documents + failed + skipped
    ))?;
    output::line(format_args!("Pages: {pages}\nPages that need OCR: {scans}"))?;
    output::line(format_args!(
        "Estimated time: {} on {}",
        HumanDuration(estimate.max(Duration::from_secs(1))),
        output::count(slots as u64, "core")
    ))?;
    Ok(crate::commands::exit_code(failed > 0))
}
