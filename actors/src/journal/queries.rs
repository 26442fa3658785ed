//! What callers read.

use std::collections::{BTreeMap, BTreeSet};

use skillmesh_sdk::{Blob, Outcome};
use sqlx::Row;

use super::{AttemptRecord, JobFilter, JobRecord, JobState, Journal, Result, list};

const MAX_PAGE: u32 = 1000;
/// Outcomes can be large, so they come a few at a time.
const MAX_OUTCOMES: i64 = 64;

impl Journal {
    pub async fn jobs(&self, team: &str, filter: &JobFilter) -> Result<Vec<JobRecord>> {
        let rows = self
            .query(
                "SELECT id, seq, batch, label, skill, state, degraded, created, finished, error FROM jobs
                 WHERE team = $1 AND ($2 = '' OR batch = $2) AND ($3 = '' OR state = $3) AND seq < $4
                 ORDER BY seq DESC LIMIT $5",
            )
            .bind(team)
            .bind(filter.batch.as_deref().unwrap_or_default())
            .bind(filter.state.map_or("", JobState::as_str))
            .bind(filter.before.unwrap_or(i64::MAX))
            .bind(i64::from(filter.limit.unwrap_or(100).min(MAX_PAGE)))
            .fetch_all(&self.pool)
            .await?;
        rows.iter().map(JobRecord::read).collect()
    }

    pub async fn job(&self, team: &str, id: &str) -> Result<Option<JobRecord>> {
        let row = self
            .query("SELECT * FROM jobs WHERE id = $1 AND team = $2")
            .bind(id)
            .bind(team)
            .fetch_optional(&self.pool)
            .await?;
        row.as_ref().map(JobRecord::read).transpose()
    }

    /// Some of the jobs that have ended among `ids`, with their outcomes.
    pub(crate) async fn ended_among(&self, team: &str, ids: &[String]) -> Result<Vec<JobRecord>> {
        // CROSS JOIN makes SQLite look each id up, rather than scan the team's jobs.
        let rows = self
            .query(
                "SELECT jobs.* FROM {list} AS wanted CROSS JOIN jobs
                 WHERE jobs.id = wanted.value AND team = $2 AND finished IS NOT NULL LIMIT $3",
            )
            .bind(list(ids.iter().map(String::as_str)))
            .bind(team)
            .bind(MAX_OUTCOMES)
            .fetch_all(&self.pool)
            .await?;
        rows.iter().map(JobRecord::read).collect()
    }

    pub(crate) async fn unknown_among(&self, team: &str, ids: &[String]) -> Result<Vec<String>> {
        let sql = "SELECT value FROM {list} AS wanted WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.id = wanted.value AND team = $2)";
        let rows = self.query(sql).bind(list(ids.iter().map(String::as_str))).bind(team).fetch_all(&self.pool).await?;
        Ok(rows.iter().map(|row| row.try_get(0)).collect::<Result<_, _>>()?)
    }

    pub(crate) async fn attempts(&self, job: &str) -> Result<Vec<AttemptRecord>> {
        let rows = self
            .query("SELECT record FROM attempts WHERE job = $1 ORDER BY run, ticket")
            .bind(job)
            .fetch_all(&self.pool)
            .await?;
        rows.iter().map(|row| Ok(serde_json::from_str(&row.try_get::<String, _>("record")?)?)).collect()
    }

    pub async fn job_has_blob(&self, team: &str, job: &str, blob: &Blob) -> Result<bool> {
        let sql = "SELECT hash FROM job_blobs JOIN jobs ON jobs.id = job WHERE job = $1 AND hash = $2 AND team = $3";
        Ok(self.query(sql).bind(job).bind(blob.id()).bind(team).fetch_optional(&self.pool).await?.is_some())
    }

    pub(crate) async fn checkpoint(&self, hash: &str) -> Result<Option<Outcome>> {
        let row =
            self.query("SELECT outcome FROM checkpoints WHERE hash = $1").bind(hash).fetch_optional(&self.pool).await?;
        row.map(|row| Ok(serde_json::from_str(&row.try_get::<String, _>("outcome")?)?)).transpose()
    }

    pub async fn counts(&self) -> Result<BTreeMap<JobState, i64>> {
        let rows = self.query("SELECT state, count(*) AS jobs FROM jobs GROUP BY state").fetch_all(&self.pool).await?;
        rows.iter().map(|row| Ok((JobState::read(row)?, row.try_get("jobs")?))).collect()
    }

    /// The names of the coordinators that hold a lease.
    pub async fn coordinators(&self) -> Result<BTreeSet<String>> {
        self.texts("SELECT name FROM coordinators").await
    }

    pub(crate) async fn revoked_certificates(&self) -> Result<BTreeSet<String>> {
        self.texts("SELECT serial FROM revoked_certificates").await
    }

    async fn texts(&self, sql: &'static str) -> Result<BTreeSet<String>> {
        let rows = self.query(sql).fetch_all(&self.pool).await?;
        Ok(rows.iter().map(|row| row.try_get(0)).collect::<Result<_, _>>()?)
    }
}
