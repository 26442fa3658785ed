//! `skillmesh run`: one skill or workflow, here or on a cluster.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use reqwest::Method;
use serde_json::{Value, json};
use skillmesh_actors::{NewJob, Submitted, blobs, disk};
use skillmesh_sdk::{Blob, Outcome};
use tokio::io::AsyncRead;

use crate::client::{Client, ServerArgs};
use crate::local::Local;
use crate::settings::Settings;
use crate::{builtins, output};

#[derive(clap::Args)]
pub struct Args {
    /// As `id` or `id@version`
    skill: String,
    /// A JSON object, or @FILE. Where the skill takes a file, give its path
    #[arg(long, value_name = "JSON|@FILE")]
    input: String,
    /// A JSON object, or @FILE, such as {"passwords": ["..."]}
    #[arg(long, value_name = "JSON|@FILE")]
    context: Option<String>,
    /// Where files in the output are saved, and handles in the input are found [default: `run` in the data folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    server: ServerArgs,
}

pub async fn run(args: Args, settings: Settings) -> anyhow::Result<ExitCode> {
    let mut input = read_json(&args.input).context("--input is not usable")?;
    let context =
        args.context.as_deref().map(read_json).transpose().context("--context is not usable")?.unwrap_or_default();
    let saved = args.out.unwrap_or_else(|| settings.data_dir.join("run"));
    let mut files =
        Vec::from_iter(Blob::all_in(&input).iter().map(|blob| saved.join(blob.id())).filter(|file| file.exists()));
    // A cluster may know skills that this program does not.
    match builtins::registry()?.find(&args.skill) {
        Ok(entry) => files.extend(paths_to_handles(entry.input().source(), &mut input, &settings)?),
        Err(failure) if args.server.server.is_empty() => return Err(failure.into()),
        Err(_) => {}
    }
    let job = NewJob { skill: args.skill, input, context, label: String::new(), reuse: false };
    let outcome = if args.server.server.is_empty() {
        run_here(job, &files, &saved, &settings).await?
    } else {
        run_there(job, &files, &saved, Client::new(&args.server, &settings)?, &settings).await?
    };
    output::json(&outcome)?;
    Ok(super::exit_code(outcome.failure().is_some()))
}

fn read_json(argument: &str) -> anyhow::Result<Value> {
    let text = match argument.strip_prefix('@') {
        Some(file) => crate::text_file::read(file).with_context(|| format!("cannot read {file}"))?,
        None => argument.to_owned(),
    };
    serde_json::from_str(&text).context("it is not JSON")
}

/// Returns the files whose paths it replaced.
fn paths_to_handles(schema: &Value, input: &mut Value, settings: &Settings) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for (key, value) in input.as_object_mut().into_iter().flatten() {
        let (Some(path), property) = (value.as_str().map(PathBuf::from), &schema["properties"][key]) else { continue };
        // Where a name would do as well, as for a playbook, it is a path only if there is such a file.
        let may_be_name = property["type"] != "object" && !path.is_file();
        if property.to_string().contains("\"$blob\"") && !may_be_name {
            super::inputs::check_file(&path, settings).with_context(|| format!("cannot use {}", path.display()))?;
            *value = json!(blobs::hash(std::fs::File::open(&path)?)?.0);
            files.push(path);
        }
    }
    Ok(files)
}

async fn run_here(job: NewJob, files: &[PathBuf], saved: &Path, settings: &Settings) -> anyhow::Result<Outcome> {
    let local = Local::start(settings).await?;
    let _inputs = futures::future::try_join_all(files.iter().map(|file| local.add_file(file))).await?;
    let called = local.call(&job.skill, job.input, job.context).await?;
    for blob in output_blobs(&called.outcome) {
        if let Some(pin) = local.coordinator.blobs().cache.get(&blob) {
            let saving = save(saved, &blob, &mut tokio::fs::File::open(pin.path()).await?).await;
            saving.with_context(|| format!("cannot save in {}; give another --out", saved.display()))?;
        }
    }
    local.stop().await;
    Ok(called.outcome)
}

async fn run_there(
    job: NewJob,
    files: &[PathBuf],
    saved: &Path,
    client: Client,
    settings: &Settings,
) -> anyhow::Result<Outcome> {
    for file in files {
        client.upload(file).await?;
    }
    let Submitted::Accepted { id } = client.send(Method::POST, &["jobs"], &job).await? else {
        bail!("the job was not accepted")
    };
    let client = client.patient(settings);
    let outcome: Outcome = loop {
        let ended = client.wait(vec![id.clone()], 5).await?;
        match ended.jobs.into_iter().find_map(|job| job.outcome) {
            Some(outcome) => break serde_json::from_str(outcome.get())?,
            None if ended.unknown.is_empty() => {}
            None => bail!("the job {id} was deleted before its result was fetched"),
        }
    };
    for blob in output_blobs(&outcome) {
        client.download(&id, &blob, async |bytes| save(saved, &blob, bytes).await).await?;
    }
    Ok(outcome)
}

fn output_blobs(outcome: &Outcome) -> Vec<Blob> {
    outcome.data.as_ref().map(Blob::all_in).unwrap_or_default()
}

async fn save(dir: &Path, blob: &Blob, bytes: &mut (dyn AsyncRead + Unpin + Send)) -> std::io::Result<()> {
    disk::create_private_dir(dir)?;
    let path = dir.join(blob.id());
    super::review::receive_into(dir, blob, bytes).await?.persist(&path)?;
    output::note(format_args!("saved {}", path.display()));
    Ok(())
}
