//! What callers write: new jobs, cancellations and retries.

use std::collections::HashSet;
use std::sync::Arc;

use skillmesh_sdk::{Blob, ErrorCode, Failure, Outcome};
use sqlx::{AnyConnection, Row};

use super::{Journal, Result, Selection, list};
use crate::workflow::Plan;

/// A job whose input is valid and whose blobs are stored.
pub struct Admitted {
    pub id: String,
    pub label: String,
    pub plan: Arc<Plan>,
    pub input: String,
    pub sealed_context: Option<String>,
    pub blobs: Vec<Blob>,
}

impl Journal {
    /// A job that is already there is left alone, unless it ended without a full result: then it is queued again.
    pub(crate) async fn admit(&self, team: &str, batch: &str, jobs: &[Admitted]) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let mut plans = HashSet::new();
        for job in jobs {
            if plans.insert(&job.plan.hash) {
                self.query("INSERT INTO plans (hash, source) VALUES ($1, $2) ON CONFLICT DO NOTHING")
                    .bind(&job.plan.hash)
                    .bind(&job.plan.source_json)
                    .execute(&mut *transaction)
                    .await?;
            }
            // A cancelled job keeps its count of failures, so that interrupting a run gives a bad file no new lives.
            let written = self
                .query(
                    "INSERT INTO jobs (id, team, batch, label, skill, plan, input, context, state, created)
                     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'queued', {now})
                     ON CONFLICT (id) DO UPDATE SET
                         state = 'queued', context = excluded.context,
                         forgiven = CASE jobs.state WHEN 'cancelled' THEN jobs.forgiven ELSE jobs.run END,
                         degraded = 0, finished = NULL, error = NULL, outcome = NULL
                     WHERE jobs.state IN ('failed', 'cancelled') OR jobs.degraded = 1",
                )
                .bind(&job.id)
                .bind(team)
                .bind(batch)
                .bind(&job.label)
                .bind(&job.plan.name)
                .bind(&job.plan.hash)
                .bind(&job.input)
                .bind(job.sealed_context.clone())
                .execute(&mut *transaction)
                .await?;
            if written.rows_affected() > 0 {
                self.refer(&mut transaction, &job.id, &job.blobs).await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    /// Those of these jobs that have a full result, and so need nothing more.
    pub(crate) async fn complete_among(&self, ids: impl IntoIterator<Item = &str>) -> Result<HashSet<String>> {
        let sql = "SELECT jobs.id FROM {list} AS wanted CROSS JOIN jobs
                   WHERE jobs.id = wanted.value AND state = 'succeeded' AND degraded = 0";
        let rows = self.query(sql).bind(list(ids)).fetch_all(&self.pool).await?;
        Ok(rows.iter().map(|row| row.try_get("id")).collect::<Result<_, _>>()?)
    }

    /// Keeps the blobs for as long as the job is kept.
    pub(super) async fn refer(&self, connection: &mut AnyConnection, job: &str, blobs: &[Blob]) -> Result<()> {
        if !blobs.is_empty() {
            self.query(
                "INSERT INTO job_blobs (job, hash) SELECT $2, value FROM {list} WHERE true ON CONFLICT DO NOTHING",
            )
            .bind(list(blobs.iter().map(Blob::id)))
            .bind(job)
            .execute(connection)
            .await?;
        }
        Ok(())
    }

    /// With no selection, every unfinished job of the team. Returns how many it cancelled.
    pub async fn cancel(&self, team: &str, selection: Option<&Selection>) -> Result<u64> {
        let (id, batch) = selection.map_or(("", ""), Selection::id_and_batch);
        let failure = Failure::permanent(ErrorCode::Cancelled, "The job was cancelled. Retry it, or submit it again.");
        let cancelled = self
            .query(
                "UPDATE jobs SET state = 'cancelled', owner = NULL, context = NULL, finished = {now}, error = $1, outcome = $2
                 WHERE state IN ('queued', 'running') AND team = $3 AND (id = $4 OR batch = $5 OR $6 = 1)",
            )
            .bind(serde_json::to_string(&failure.error)?)
            .bind(serde_json::to_string::<Outcome>(&failure.into())?)
            .bind(team)
            .bind(id)
            .bind(batch)
            .bind(i64::from(selection.is_none()))
            .execute(&self.pool)
            .await?;
        Ok(cancelled.rows_affected())
    }

    /// Queues the failed, cancelled and degraded jobs again, with all their attempts. Returns how many.
    pub(crate) async fn retry(&self, team: &str, selection: &Selection) -> Result<u64> {
        let (id, batch) = selection.id_and_batch();
        let queued = self
            .query(
                "UPDATE jobs SET state = 'queued', forgiven = run, degraded = 0, finished = NULL, error = NULL, outcome = NULL
                 WHERE (id = $1 OR batch = $2) AND team = $3 AND (state IN ('failed', 'cancelled') OR degraded = 1)",
            )
            .bind(id)
            .bind(batch)
            .bind(team)
            .execute(&self.pool)
            .await?;
        Ok(queued.rows_affected())
    }

    pub(crate) async fn revoke_certificates(&self, serials: &[String]) -> Result<()> {
        self.query(
            "INSERT INTO revoked_certificates (serial) SELECT value FROM {list} WHERE true ON CONFLICT DO NOTHING",
        )
        .bind(list(serials.iter().map(String::as_str)))
        .execute(&self.pool)
        .await?;
        Ok(())
    }
}
