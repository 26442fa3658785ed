//! `skillmesh skill`.

use std::process::ExitCode;

use skillmesh_actors::Entry;

use crate::{builtins, output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the skills and workflows
    List {
        #[arg(long)]
        json: bool,
    },
    /// Print one's manifest, with its schemas and limits
    Show {
        skill: String,
        #[arg(long)]
        json: bool,
    },
}

pub fn run(command: &Command) -> anyhow::Result<ExitCode> {
    let registry = builtins::registry()?;
    match command {
        Command::List { json: true } => output::json(&Vec::from_iter(registry.entries().map(Entry::describe)))?,
        Command::List { json: false } => {
            let row = |entry: &Entry| {
                let (category, description) = match entry {
                    Entry::Skill(manifest, _) => (manifest.category.as_str(), &manifest.description),
                    Entry::Workflow(definition) => ("workflow", &definition.description),
                };
                let first_sentence = description.split_inclusive(". ").next().unwrap_or_default();
                [entry.id().to_owned(), entry.version().to_string(), category.to_owned(), first_sentence.to_owned()]
            };
            output::table(["SKILL", "VERSION", "KIND", "DESCRIPTION"], registry.entries().map(row))?;
        }
        Command::Show { skill, json: true } => output::json(&registry.find(skill)?.describe())?,
        Command::Show { skill, json: false } => {
            output::line(serde_saphyr::to_string(&registry.find(skill)?.describe())?.trim_end())?
        }
    }
    Ok(ExitCode::SUCCESS)
}
