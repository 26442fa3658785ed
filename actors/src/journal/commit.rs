//! What a coordinator does within a round: claim jobs, and record what became of them.

use std::collections::{HashMap, HashSet};

use skillmesh_sdk::{Blob, Outcome, SkillError};
use sqlx::Row;

use super::{AttemptRecord, JobState, Result, Round, Verdict};
use crate::workflow::Ticket;

/// One coordinator's hold on one job. Writes under an older claim change nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    pub job: String,
    pub run: i64,
}

pub struct Claimed {
    pub claim: Claim,
    pub team: String,
    pub plan_hash: String,
    pub input: String,
    pub sealed_context: Option<String>,
    /// By step, the failed attempts of earlier runs.
    pub failures: HashMap<String, u32>,
}

/// The blobs of each are durable already. Each may be applied twice, as a commit can fail ambiguously.
pub enum Write {
    Attempt(Ticket, AttemptRecord),
    Checkpoint { hash: String, outcome: String, blobs: Vec<Blob> },
    End(Ending),
}

pub struct Ending {
    error: Option<SkillError>,
    degraded: bool,
    outcome: String,
    blobs: Vec<Blob>,
}

impl Ending {
    pub fn of(outcome: &Outcome, degraded: bool, blobs: Vec<Blob>) -> Self {
        let error = outcome.failure().map(|failure| failure.error);
        Self { error, degraded, outcome: serde_json::to_string(outcome).unwrap_or_default(), blobs }
    }
}

impl Round<'_> {
    pub async fn apply(&mut self, claim: &Claim, write: &Write) -> Result<()> {
        let journal = self.journal;
        let (statement, blobs) = match write {
            Write::Attempt(ticket, record) => {
                // Under any claim: it is history, and the job may have been cancelled meanwhile.
                let sql = "INSERT INTO attempts (job, run, ticket, step, failed, record)
                           SELECT id, $2, $3, $4, $5, $6 FROM jobs WHERE id = $1 ON CONFLICT DO NOTHING";
                let statement =
                    journal.query(sql).bind(&claim.job).bind(claim.run).bind(i64::from(*ticket)).bind(&record.step);
                (
                    statement.bind(i64::from(record.verdict == Verdict::Failed)).bind(serde_json::to_string(record)?),
                    &[][..],
                )
            }
            Write::Checkpoint { hash, outcome, blobs } => {
                let sql = "INSERT INTO checkpoints (job, hash, outcome)
                           SELECT id, $3, $4 FROM jobs WHERE id = $1 AND run = $2 AND owner IS NOT NULL ON CONFLICT DO NOTHING";
                (journal.query(sql).bind(&claim.job).bind(claim.run).bind(hash).bind(outcome), &blobs[..])
            }
            Write::End(Ending { error, degraded, outcome, blobs }) => {
                let sql = "UPDATE jobs SET state = $3, error = $4, degraded = $5, outcome = $6,
                                           owner = NULL, context = NULL, finished = {now}
                           WHERE id = $1 AND run = $2 AND owner = $7";
                let state = if error.is_some() { JobState::Failed } else { JobState::Succeeded };
                let error = error.as_ref().map(serde_json::to_string).transpose()?;
                let statement = journal.query(sql).bind(&claim.job).bind(claim.run).bind(state.as_str()).bind(error);
                (statement.bind(i64::from(*degraded)).bind(outcome).bind(self.epoch), &blobs[..])
            }
        };
        if statement.execute(&mut *self.transaction).await?.rows_affected() > 0 {
            journal.refer(&mut self.transaction, &claim.job, blobs).await?;
        }
        Ok(())
    }

    /// The first batch by name after `after` that has queued jobs.
    pub async fn next_batch(&mut self, after: &str) -> Result<Option<String>> {
        let sql = "SELECT batch FROM jobs WHERE state = 'queued' AND batch > $1 ORDER BY batch LIMIT 1";
        let row = self.journal.query(sql).bind(after).fetch_optional(&mut *self.transaction).await?;
        Ok(row.map(|row| row.try_get("batch")).transpose()?)
    }

    /// Takes the oldest queued jobs of a batch.
    pub async fn claim(&mut self, batch: &str, count: usize) -> Result<Vec<Claimed>> {
        let sql = "WITH chosen AS MATERIALIZED (
                       SELECT seq FROM jobs WHERE state = 'queued' AND batch = $2 ORDER BY seq LIMIT $3 {skip_locked})
                   UPDATE jobs SET state = 'running', owner = $1, run = run + 1 WHERE seq IN (SELECT seq FROM chosen)
                   RETURNING seq, id, run, forgiven, team, plan, input, context";
        let statement = self.journal.query(sql).bind(self.epoch).bind(batch).bind(count as i64);
        let mut rows = statement.fetch_all(&mut *self.transaction).await?;
        rows.sort_by_cached_key(|row| row.try_get::<i64, _>("seq").ok());
        let mut claimed = Vec::with_capacity(rows.len());
        for row in rows {
            let claim = Claim { job: row.try_get("id")?, run: row.try_get("run")? };
            let failures = self.failures(&claim, row.try_get("forgiven")?).await?;
            let (team, plan_hash) = (row.try_get("team")?, row.try_get("plan")?);
            claimed.push(Claimed {
                claim,
                team,
                plan_hash,
                input: row.try_get("input")?,
                sealed_context: row.try_get("context")?,
                failures,
            });
        }
        Ok(claimed)
    }

    async fn failures(&mut self, claim: &Claim, forgiven: i64) -> Result<HashMap<String, u32>> {
        let mut failures = HashMap::new();
        if claim.run > forgiven + 1 {
            let sql = "SELECT step FROM attempts WHERE job = $1 AND run > $2 AND failed = 1";
            for row in self.journal.query(sql).bind(&claim.job).bind(forgiven).fetch_all(&mut *self.transaction).await?
            {
                *failures.entry(row.try_get("step")?).or_default() += 1;
            }
        }
        Ok(failures)
    }

    pub async fn plan_source(&mut self, hash: &str) -> Result<String> {
        let row = self
            .journal
            .query("SELECT source FROM plans WHERE hash = $1")
            .bind(hash)
            .fetch_one(&mut *self.transaction)
            .await?;
        Ok(row.try_get("source")?)
    }

    /// The jobs that the journal says this coordinator is running.
    pub async fn claims(&mut self) -> Result<HashSet<Claim>> {
        let sql = "SELECT id, run FROM jobs WHERE state = 'running' AND owner = $1";
        let rows = self.journal.query(sql).bind(self.epoch).fetch_all(&mut *self.transaction).await?;
        rows.iter().map(|row| Ok(Claim { job: row.try_get("id")?, run: row.try_get("run")? })).collect()
    }

    pub async fn release(&mut self, claim: &Claim) -> Result<()> {
        let sql = "UPDATE jobs SET state = 'queued', owner = NULL WHERE id = $1 AND owner = $2";
        self.journal.query(sql).bind(&claim.job).bind(self.epoch).execute(&mut *self.transaction).await?;
        Ok(())
    }
}
