//! `skillmesh job`.

use std::process::ExitCode;

use reqwest::Method;
use skillmesh_actors::journal::{AttemptRecord, JobFilter, JobRecord, JobState};

use crate::client::{Client, ServerArgs};
use crate::http::{Affected, JobDetail};
use crate::output;
use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List jobs, newest first
    List {
        #[arg(long)]
        batch: Option<String>,
        /// queued, running, succeeded, failed or cancelled
        #[arg(long, value_parser = parse_state)]
        state: Option<JobState>,
        #[arg(long, default_value_t = 100)]
        limit: u32,
        #[command(flatten)]
        common: Common,
    },
    /// Show a job with each step's attempts, node and time
    Show {
        id: String,
        #[command(flatten)]
        common: Common,
    },
    /// Stop a job or a batch
    Cancel(Target),
    /// Run failed, cancelled or degraded jobs again
    Retry(Target),
    /// Remove jobs that have ended, with the files that only they use
    Delete(Target),
}

#[derive(clap::Args)]
pub struct Common {
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    server: ServerArgs,
}

#[derive(clap::Args)]
pub struct Target {
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    id: Option<String>,
    /// All the jobs of this batch
    #[arg(long)]
    batch: Option<String>,
    #[command(flatten)]
    common: Common,
}

fn parse_state(text: &str) -> Result<JobState, serde_json::Error> {
    serde_json::from_value(text.to_lowercase().into())
}

pub async fn run(command: Command, settings: Settings) -> anyhow::Result<ExitCode> {
    match command {
        Command::List { batch, state, limit, common } => {
            let jobs = list(
                &Client::new(&common.server, &settings)?,
                JobFilter { batch, state, before: None, limit: Some(limit) },
            )
            .await?;
            if common.json { output::json(&jobs)? } else { print_list(&jobs)? }
        }
        Command::Show { id, common } => {
            let detail: JobDetail = Client::new(&common.server, &settings)?.get(&["jobs", &id], &()).await?;
            if common.json { output::json(&detail)? } else { print_detail(&detail)? }
        }
        Command::Cancel(target) => steer(target, &settings, Some("cancel"), "Cancelled", "queued or running").await?,
        Command::Retry(target) => {
            steer(target, &settings, Some("retry"), "Queued again", "failed, cancelled or degraded").await?
        }
        Command::Delete(target) => steer(target, &settings, None, "Deleted", "ended").await?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn list(client: &Client, mut filter: JobFilter) -> anyhow::Result<Vec<JobRecord>> {
    let mut jobs = Vec::new();
    while filter.limit != Some(0) {
        let page: Vec<JobRecord> = client.get(&["jobs"], &filter).await?;
        let Some(last) = page.last() else { break };
        (filter.before, filter.limit) =
            (Some(last.seq), filter.limit.map(|limit| limit.saturating_sub(page.len() as u32)));
        jobs.extend(page);
    }
    Ok(jobs)
}

async fn steer(
    target: Target,
    settings: &Settings,
    action: Option<&str>,
    done: &str,
    eligible: &str,
) -> anyhow::Result<()> {
    let path = match &target.batch {
        Some(batch) => ["batches", batch],
        None => ["jobs", target.id.as_deref().unwrap_or_default()],
    };
    let method = if action.is_some() { Method::POST } else { Method::DELETE };
    let path = Vec::from_iter(path.into_iter().chain(action));
    let affected: Affected = Client::new(&target.common.server, settings)?.send(method, &path, &()).await?;
    match affected.jobs {
        _ if target.common.json => output::json(&affected)?,
        0 => output::line(format_args!("Nothing to do: this applies only to {eligible} jobs."))?,
        jobs => output::line(format_args!("{done}: {}.", output::count(jobs, "job")))?,
    }
    Ok(())
}

fn state_of(job: &JobRecord) -> String {
    match &job.error {
        Some(error) if job.state == JobState::Failed => format!("failed ({})", error.code),
        _ if job.degraded => "succeeded (degraded)".to_owned(),
        _ => job.state.as_str().to_owned(),
    }
}

fn print_list(jobs: &[JobRecord]) -> std::io::Result<()> {
    let row = |job: &JobRecord| {
        [
            job.id.clone(),
            state_of(job),
            job.skill.clone(),
            format!("{:.0}", job.created),
            job.batch.clone(),
            job.label.clone(),
        ]
    };
    output::table(["JOB", "STATE", "SKILL", "CREATED", "BATCH", "LABEL"], jobs.iter().map(row))
}

fn print_detail(JobDetail { job, attempts }: &JobDetail) -> std::io::Result<()> {
    print_list(std::slice::from_ref(job))?;
    if let Some(error) = &job.error {
        output::line(format_args!("\n{}", output::plain(&error.to_string())))?;
    }
    output::line("")?;
    let row = |attempt: &AttemptRecord| {
        let result = attempt
            .error
            .iter()
            .fold(attempt.verdict.as_str().to_owned(), |verdict, error| format!("{verdict}: {error}"));
        let (started, time) = (format!("{:.3}", attempt.started), format!("{} ms", attempt.millis));
        [attempt.step.clone(), attempt.skill.clone(), attempt.node.clone(), started, time, result]
    };
    output::table(["STEP", "SKILL", "NODE", "STARTED", "TIME", "RESULT"], attempts.iter().map(row))
}
