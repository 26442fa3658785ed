//! `skillmesh parse`.

use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;
use skillmesh_document::model::Document;
use skillmesh_sdk::SkillError;

use super::reader::ReadArgs;
use super::reading::{Reading, read_all};
use crate::output;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Leave the pages that need OCR unread
    #[arg(long)]
    no_ocr: bool,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Serialize)]
struct Line<'a, Pages> {
    file: &'a str,
    error: Option<SkillError>,
    degraded: Vec<SkillError>,
    pages: Pages,
}

pub async fn run(args: Args, settings: Settings) -> anyhow::Result<ExitCode> {
    let mut reader = args.read.resolve(settings)?;
    reader.options["ocr"] = (!args.no_ocr).into();
    let mut any_failed = false;
    read_all(&args.paths, &reader, |input, reading| {
        let error = reading.as_ref().err().cloned();
        any_failed |= error.as_ref().is_some_and(|error| !input.is_skipped_by(error));
        let Reading { document, degraded } =
            reading.unwrap_or(Reading { document: Document::default(), degraded: Vec::new() });
        output::json(&Line { file: &input.name, error, degraded, pages: document.pages_json() })
    })
    .await?;
    Ok(super::exit_code(any_failed))
}
