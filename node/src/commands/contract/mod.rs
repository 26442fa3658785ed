//! `skillmesh playbook` and `skillmesh compare`.

use std::process::ExitCode;

use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub enum Command {}

pub async fn run(command: Command, _settings: Settings) -> anyhow::Result<ExitCode> {
    match command {}
}
