//! `skillmesh review`: files in; highlighted copies, a report and spreadsheets out.

mod backend;
mod batch;
mod inventory;
mod line;
mod outputs;
mod progress;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, ensure};
use serde_json::json;
use skillmesh_actors::disk;
use skillmesh_sdk::{Blob, ErrorCode};

pub use outputs::receive_into;

use super::inputs::{Input, Names, OUTPUT_NAMES, STATE_DIR};
use super::reader::ReadArgs;
use crate::client::{Client, ServerArgs};
use crate::local::Local;
use crate::output;
use crate::report::Spool;
use crate::settings::Settings;
use backend::Backend;
use batch::Batch;
use outputs::{Outputs, REPORT};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to walk
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Where the results go. A run that was interrupted carries on from what is there
    #[arg(long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// What to look for: a built-in playbook, or your own YAML
    #[arg(long, value_name = "NAME|FILE", default_value = "commercial")]
    playbook: String,
    /// Leave the findings out of the highlighted copies, as for the other side
    #[arg(long)]
    no_notes: bool,
    /// Only count the files, pages and scans, and estimate the time
    #[arg(long, conflicts_with = "server")]
    dry_run: bool,
    /// The name of the batch on the cluster [default: one that is made for --out]
    #[arg(long, value_name = "NAME", requires = "server")]
    batch: Option<String>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    server: ServerArgs,
}

pub async fn run(args: Args, settings: Settings) -> anyhow::Result<ExitCode> {
    let began = Instant::now();
    let mut reader = args.read.resolve(settings)?;
    let playbook = skillmesh_contract::playbook::load(&args.playbook)?;
    if args.dry_run {
        return inventory::run(&args.paths, reader).await;
    }
    let client = if args.server.server.is_empty() { None } else { Some(Client::new(&args.server, &reader.settings)?) };
    let (out, _held) = hold_out_dir(&args.out, &args.paths)?;
    let mut names = Names::default();
    let inputs = names.discover(&args.paths, &reader.settings);
    let is_absent = |input: &Input| input.source.as_ref().is_err_and(|error| error.code == ErrorCode::FileNotFound);
    ensure!(
        !inputs.iter().all(is_absent) || !out.join("reviews.jsonl").exists(),
        "there are no files at {}, so the earlier results are left as they are; check the path",
        args.paths[0].display()
    );
    let backend = match client {
        Some(client) => Backend::Remote(client.patient(&reader.settings)),
        None => Backend::Local(Local::start_durable(&reader.settings, &out.join(STATE_DIR).join("jobs")).await?),
    };
    let outputs = Outputs::open(&out)?;
    let playbook_file = outputs.temporary_dir().join("playbook.yaml");
    std::fs::write(&playbook_file, &playbook)?;
    let playbook = Blob::of(playbook.as_bytes());
    (reader.options["playbook"], reader.options["notes"]) = (json!(playbook), json!(!args.no_notes));

    let name = args.batch.map_or_else(|| batch_name(&out), Ok)?;
    let batch =
        Batch { name, backend: &backend, reader: &reader, outputs: &outputs, playbook: (playbook, playbook_file) };
    let (spool, reused) = batch.run(inputs, names, Spool::new(outputs.temporary_dir())?).await?;

    backend.stop().await;
    tokio::task::block_in_place(|| outputs.write_reports(&spool, &args.playbook))
        .with_context(|| format!("cannot write the reports in {}", out.display()))?;
    outputs.remove_stale_copies()?;
    progress::print_summary(&spool, reused, began.elapsed());
    for kept in outputs.kept() {
        output::note(output::plain(&kept));
    }
    output::note(format_args!("Report: {}", args.out.join(REPORT).display()));
    Ok(super::exit_code(spool.totals().failed > 0))
}

/// Makes the output folder, and keeps other reviews out of it. Returns its absolute path.
fn hold_out_dir(out: &Path, inputs: &[PathBuf]) -> anyhow::Result<(PathBuf, std::fs::File)> {
    let unusable = || format!("cannot use {} for the output; give another --out", out.display());
    disk::create_private_dir(out).with_context(unusable)?;
    let out = out.canonicalize()?;
    let state_dir = out.join(STATE_DIR);
    for input in inputs.iter().filter_map(|input| input.canonicalize().ok()) {
        for output in OUTPUT_NAMES.iter().chain([&STATE_DIR]).map(|name| out.join(name)) {
            // Once this is an output folder, whatever has the name of an output is taken for one.
            let would_hide = out.starts_with(&input) && output.exists() && !state_dir.exists();
            let clashes = input.starts_with(&output) || would_hide;
            ensure!(!clashes, "{} would be both input and output; give another --out", output.display());
        }
    }
    let held = disk::hold_dir(&state_dir).with_context(unusable)?;
    let held = held.with_context(|| {
        format!("another review is writing to {}; wait for it, or give another --out", out.display())
    })?;
    Ok((out, held))
}

/// The same for every run into one folder, and unlike anybody else's.
fn batch_name(out: &Path) -> std::io::Result<String> {
    let file = out.join(STATE_DIR).join("batch");
    if !file.exists() {
        let folder = output::plain(&out.file_name().unwrap_or_default().to_string_lossy());
        let name = format!("{folder:.40}-{}", &skillmesh_actors::random_id()[..8]);
        disk::write_private(&file, name.as_bytes())?;
    }
    std::fs::read_to_string(file)
}
