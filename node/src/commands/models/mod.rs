//! `skillmesh models`: the only command that downloads anything, and only when it is asked to.

mod hub;
mod offline;

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use reqwest::Url;
use skillmesh_document::page_ocr::{MODEL_FILES, ModelFile};

use crate::output;
use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Get or check the OCR models
    #[command(subcommand)]
    Models(Action),
}

#[derive(clap::Subcommand)]
pub enum Action {
    /// Download the OCR models, or copy them from a folder or their makers' wheel
    Fetch(FetchArgs),
    /// Check that the OCR models are there and whole
    Check,
}

#[derive(clap::Args)]
pub struct FetchArgs {
    /// A folder that holds the model files, or the wheel that `pip download --no-deps rapidocr==3.10.0` gives
    #[arg(long, value_name = "DIR|WHEEL")]
    from: Option<PathBuf>,
    /// Where to download from: the makers' hub, or a mirror with its det/ and rec/ folders
    #[arg(long, value_name = "URL", default_value = hub::MAKERS, conflicts_with = "from")]
    hub: Url,
}

/// Either fails with status 1, as the command was used rightly.
pub async fn run(Command::Models(action): Command, settings: Settings) -> anyhow::Result<ExitCode> {
    let folder = &settings.models_dir;
    let outcome = match action {
        Action::Fetch(args) => fetch(&args, folder).await,
        Action::Check => check(folder),
    };
    match &outcome {
        Ok(()) => output::note(format!("The OCR models are ready in {}.", folder.display())),
        Err(error) => output::note(format!("error: {error:#}")),
    }
    Ok(super::exit_code(outcome.is_err()))
}

fn check(folder: &Path) -> anyhow::Result<()> {
    match MODEL_FILES.iter().find_map(|file| file.read(folder).err()) {
        Some(error) => anyhow::bail!("{error}. Run `skillmesh models fetch`."),
        None => Ok(()),
    }
}

async fn fetch(args: &FetchArgs, folder: &Path) -> anyhow::Result<()> {
    for file in MODEL_FILES.iter().filter(|file| file.read(folder).is_err()) {
        let bytes = match &args.from {
            Some(source) => offline::read(source, file)?,
            None => hub::download(&args.hub, file).await?,
        };
        ensure!(
            file.matches(&bytes),
            "{} has the wrong SHA-256, so it was not installed. Get it again, or from another source with --from.",
            file.name
        );
        install(file, &bytes, folder).with_context(|| {
            format!(
                "cannot write to {}. Free some space, or set SKILLMESH_MODELS_DIR to another folder",
                folder.display()
            )
        })?;
    }
    Ok(())
}

/// A running node never sees half a file.
fn install(file: &ModelFile, bytes: &[u8], folder: &Path) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
    temporary.write_all(bytes)?;
    // The models are public, and are often fetched by another user than the one who runs the node.
    temporary.as_file().set_permissions(Permissions::from_mode(0o644))?;
    temporary.persist(folder.join(file.name))?;
    Ok(())
}
