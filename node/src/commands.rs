//! One module for each command, and the pieces that several share.

pub mod cluster;
pub mod contract;
mod inputs;
pub mod job;
pub mod models;
mod node;
pub mod parse;
mod reader;
mod reading;
pub mod review;
pub mod run;
pub mod skill;

use std::process::ExitCode;

use tokio::signal::unix::{SignalKind, signal};

use crate::cli::Command;
use crate::output;
use crate::settings::Settings;

pub use inputs::unreadable;

const INTERRUPTED: u8 = 130;

pub async fn run(command: Command, settings: Settings) -> anyhow::Result<ExitCode> {
    let stop_asked = stop_signal()?;
    if matches!(command, Command::Node) {
        return node::run(settings, stop_asked).await;
    }
    let carries_on = matches!(command, Command::Review(_));
    tokio::select! {
        ended = run_to_end(command, settings) => ended,
        // Dropping the command removes its temporary folders.
        () = stop_asked => {
            output::note(if carries_on { "Interrupted. The same command carries on from here." } else { "Interrupted." });
            Ok(ExitCode::from(INTERRUPTED))
        }
    }
}

async fn run_to_end(command: Command, settings: Settings) -> anyhow::Result<ExitCode> {
    match command {
        Command::Review(args) => review::run(args, settings).await,
        Command::Parse(args) => parse::run(args, settings).await,
        Command::Contract(command) => contract::run(command, settings).await,
        Command::Run(args) => run::run(args, settings).await,
        Command::Skill(command) => skill::run(&command),
        Command::Cluster(command) => cluster::run(command, settings).await,
        Command::Job(command) => job::run(command, settings).await,
        Command::Models(command) => models::run(command, settings).await,
        Command::Node | Command::Child(_) => anyhow::bail!("this command runs by itself"),
    }
}

/// Resolves on Ctrl-C or SIGTERM.
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

fn exit_code(any_failed: bool) -> ExitCode {
    if any_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
