//! The command line. Each command's own arguments stand beside its code.

use std::path::PathBuf;

use crate::child;
use crate::commands::{cluster, contract, job, parse, review, run, skill};

const EXAMPLES: &str = "\
Examples:
  skillmesh review contracts/ --out out
  skillmesh parse lease.pdf
  skillmesh run echo --input '{\"hello\": 1}'
  skillmesh cluster init demo --local 3 --port 7400

Exit status: 0, all went well; 1, a document or job failed; 2, wrong usage or settings.";

/// Reviews contract archives on your own machines.
#[derive(clap::Parser)]
#[command(name = "skillmesh", version, after_help = EXAMPLES)]
pub struct Cli {
    /// A settings file in TOML
    #[arg(long, global = true, value_name = "FILE", env = "SKILLMESH_CONFIG")]
    pub config: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Review contracts: write highlighted copies, a report and spreadsheets
    Review(review::Args),
    /// Print each file's pages and blocks as one line of JSON
    Parse(parse::Args),
    #[command(flatten)]
    Contract(contract::Command),
    /// Run one skill or workflow, and print its outcome
    Run(run::Args),
    /// See the skills and workflows
    #[command(subcommand)]
    Skill(skill::Command),
    /// Run a node of a cluster; with no settings, a cluster of one on 127.0.0.1:7400
    Node,
    /// Set up a cluster, and look after it
    #[command(subcommand)]
    Cluster(cluster::Command),
    /// See and steer a cluster's jobs
    #[command(subcommand)]
    Job(job::Command),
    #[command(flatten)]
    Models(crate::commands::models::Command),
    #[command(hide = true)]
    Child(child::Args),
}
