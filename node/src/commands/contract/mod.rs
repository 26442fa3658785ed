//! `skillmesh playbook` and `skillmesh compare`.

mod compare;
mod learn;

use std::process::ExitCode;

use serde_json::json;
use skillmesh_contract::playbook::{self, BUILT_IN, Playbook};

use crate::output;
use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what changed between two versions of a contract, and write a redline page
    Compare(compare::Args),
    /// See, check, train and score playbooks
    #[command(subcommand)]
    Playbook(PlaybookCommand),
}

#[derive(clap::Subcommand)]
pub enum PlaybookCommand {
    /// List the built-in playbooks
    List {
        #[arg(long)]
        json: bool,
    },
    /// Print a built-in playbook to copy from, or your own with all that it extends
    Show {
        #[arg(value_name = "NAME|FILE")]
        playbook: String,
        #[arg(long)]
        json: bool,
    },
    /// Give the line and the fix for each mistake in a playbook
    Check {
        #[arg(value_name = "NAME|FILE")]
        playbook: String,
    },
    /// Learn from labelled contracts and corrections, and write a model for a playbook to use
    Train(learn::TrainArgs),
    /// Score a playbook on labelled contracts
    Eval(learn::EvalArgs),
}

pub async fn run(command: Command, settings: Settings) -> anyhow::Result<ExitCode> {
    match command {
        Command::Compare(args) => return compare::run(args, settings).await,
        Command::Playbook(PlaybookCommand::Train(args)) => return learn::train(args, settings).await,
        Command::Playbook(PlaybookCommand::Eval(args)) => return learn::eval(args, settings).await,
        Command::Playbook(PlaybookCommand::List { json }) => list(json)?,
        Command::Playbook(PlaybookCommand::Show { playbook, json }) => show(&playbook, json)?,
        Command::Playbook(PlaybookCommand::Check { playbook }) => {
            let source = loaded(&playbook)?.source;
            let [types, rules] = [(source.clauses.len(), "clause type"), (source.rules.len(), "rule")]
                .map(|(n, noun)| output::count(n as u64, noun));
            output::line(format_args!("{} is sound: {types}, {rules}.", output::plain(&playbook)))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn loaded(name_or_path: &str) -> anyhow::Result<Playbook> {
    Ok(Playbook::parse(&playbook::load(name_or_path)?)?)
}

fn list(as_json: bool) -> anyhow::Result<()> {
    let sources = BUILT_IN.iter().map(|(name, _)| Ok(loaded(name)?.source)).collect::<anyhow::Result<Vec<_>>>()?;
    if as_json {
        let entry = |source: &playbook::format::Source| json!({"name": source.name, "description": source.description, "clause_types": Vec::from_iter(source.clauses.keys())});
        return Ok(output::json(&Vec::from_iter(sources.iter().map(entry)))?);
    }
    Ok(output::table(["PLAYBOOK", "DESCRIPTION"], sources.into_iter().map(|source| [source.name, source.description]))?)
}

fn show(name_or_path: &str, as_json: bool) -> anyhow::Result<()> {
    match BUILT_IN.iter().find(|(name, _)| *name == name_or_path) {
        _ if as_json => output::line(playbook::load(name_or_path)?)?,
        Some((_, yaml)) => output::line(yaml.trim_end())?,
        None => {
            let whole: serde_json::Value = serde_json::from_str(&playbook::load(name_or_path)?)?;
            output::line(serde_saphyr::to_string(&whole)?.trim_end())?;
        }
    }
    Ok(())
}
