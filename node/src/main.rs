//! The `skillmesh` program.

mod builtins;
mod child;
mod cli;
mod client;
mod commands;
mod http;
mod local;
mod output;
mod report;
mod settings;
mod text_file;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::Parser;
use skillmesh_sdk::{ErrorCode, Failure};
use tracing_subscriber::EnvFilter;

use cli::{Cli, Command};
use settings::Settings;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const WRONG_USAGE: u8 = 2;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let ended = match cli.command {
        Command::Child(args) => child::serve(&args),
        _ => run(cli),
    };
    ended.unwrap_or_else(|error| {
        // As in `skillmesh parse a.pdf | head`.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        output::note(format_args!("error: {error:#}"));
        let is_outage = |failure: &Failure| failure.error.code == ErrorCode::StorageUnavailable;
        if error.downcast_ref().is_some_and(is_outage) { ExitCode::FAILURE } else { ExitCode::from(WRONG_USAGE) }
    })
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    let settings = Settings::load(cli.config.as_deref())?;
    let level = settings.log.as_deref().unwrap_or(if matches!(cli.command, Command::Node) { "info" } else { "warn" });
    // Libraries are left out whatever the level, as their debug logs print whole payloads.
    let filter = EnvFilter::try_new(format!("off,skillmesh={level}"))
        .map_err(|_| anyhow::anyhow!("the setting `log` must be error, warn, info or debug"))?;
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(io::stderr);
    logger.with_ansi(io::stderr().is_terminal()).init();

    // The work is done in child processes, so a few threads are enough to feed them.
    let threads = (settings.slots / 4).clamp(2, 8);
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
    let ended = runtime.block_on(commands::run(cli.command, settings));
    runtime.shutdown_timeout(std::time::Duration::from_secs(1));
    ended
}
