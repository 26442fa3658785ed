//! How documents are to be read: the options that every such command takes.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use skillmesh_actors::MAX_CONTEXT_BYTES;
use skillmesh_document::names::{NameVerdict, judge_name};
use skillmesh_sdk::Blob;

use super::inputs::{Input, has_extension};
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct ReadArgs {
    /// Passwords to try on encrypted files, one on each line
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// Refuse larger files [default: 100]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..))]
    max_file_mb: Option<u64>,
    /// `ocrs` reads only Latin script, and needs its own model files [default: ppocr]
    #[arg(long, value_parser = ["ppocr", "ocrs"])]
    ocr_engine: Option<String>,
}

/// How each input is to be read.
#[derive(Clone)]
pub struct Reader {
    pub settings: Settings,
    pub context: Value,
    /// What every input's job has in common.
    pub options: Value,
}

impl ReadArgs {
    pub fn resolve(&self, settings: Settings) -> anyhow::Result<Reader> {
        let mut context = Value::Null;
        if let Some(file) = &self.password_file {
            let advice = || format!("cannot read the passwords in {}; it must be UTF-8 text", file.display());
            let text = crate::text_file::read(file).with_context(advice)?;
            // A space at either end may be part of the password or a slip, so both are tried.
            let lines = text.lines().flat_map(|line| [line, line.trim()]);
            let mut passwords = Vec::from_iter(lines.filter(|password| !password.is_empty()));
            passwords.dedup();
            context = json!({"passwords": passwords});
            let most_kb = MAX_CONTEXT_BYTES >> 10;
            ensure!(
                context.to_string().len() <= MAX_CONTEXT_BYTES,
                "--password-file holds over {most_kb} KB; keep only the passwords in it"
            );
        }
        let options = self.ocr_engine.as_ref().map_or(json!({}), |engine| json!({"ocr_engine": engine}));
        Ok(Reader {
            settings: Settings { max_file_mb: self.max_file_mb.unwrap_or(settings.max_file_mb), ..settings },
            context,
            options,
        })
    }
}

impl Reader {
    /// Only what can change the result goes in, since another input is another job.
    pub fn job_input(&self, input: &Input, file: &Blob) -> Value {
        let mut value = self.options.clone();
        value["file"] = json!(file);
        if judge_name(&input.name) != NameVerdict::Document {
            value["expect_document"] = json!(false);
        }
        if let Some(allowance) = input.max_unpacked_bytes {
            value["max_unpacked_bytes"] = json!(allowance);
        }
        if input.max_unpacked_bytes.is_some() || has_extension(&input.name, "zip") || has_extension(&input.name, "eml")
        {
            value["max_file_bytes"] = json!(self.settings.max_file_bytes());
        }
        value
    }
}
