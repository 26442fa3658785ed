//! The only ways in which jobs and blobs go: an explicit delete, or the retention setting.
//!
//! A blob is touched here before it is stored or relied on, and is removed only if no job refers to it and
//! nobody has touched it lately. So a blob that is on its way into a job is safe.

use std::time::Duration;

use skillmesh_sdk::Blob;
use sqlx::Row;

use super::{Journal, Result, Selection, list};
use crate::blobs::Blobs;

/// How long a blob that no job refers to is kept, such as an upload whose job never came.
const UNUSED_BLOB_GRACE_MS: i64 = 24 * 3600 * 1000;

impl Journal {
    pub(crate) async fn touch(&self, blobs: &[Blob]) -> Result<()> {
        if !blobs.is_empty() {
            // In one order, so that two coordinators cannot deadlock.
            let sql = "INSERT INTO blobs (hash, touched) SELECT value, {now} FROM {list} WHERE true GROUP BY value ORDER BY value
                       ON CONFLICT (hash) DO UPDATE SET touched = excluded.touched";
            self.query(sql).bind(list(blobs.iter().map(Blob::id))).execute(&self.pool).await?;
        }
        Ok(())
    }

    /// Deletes the selected jobs that have ended, and the blobs that only they used. Returns how many jobs.
    pub(crate) async fn delete(&self, team: &str, selection: &Selection, blobs: &Blobs) -> Result<u64> {
        let (id, batch) = selection.id_and_batch();
        let sql = "SELECT id, finished FROM jobs WHERE (id = $1 OR batch = $2) AND team = $3 AND finished IS NOT NULL
                   ORDER BY finished LIMIT 256";
        let mut deleted = 0;
        loop {
            let rows = self.query(sql).bind(id).bind(batch).bind(team).fetch_all(&self.pool).await?;
            if rows.is_empty() {
                return self.wipe_traces(deleted, blobs).await.map(|()| deleted);
            }
            for row in rows {
                let job: String = row.try_get("id")?;
                let used =
                    self.query("SELECT hash FROM job_blobs WHERE job = $1").bind(&job).fetch_all(&self.pool).await?;
                let deletion = self.query("DELETE FROM jobs WHERE id = $1 AND finished IS NOT NULL").bind(&job);
                deleted += deletion.execute(&self.pool).await?.rows_affected();
                for blob in used {
                    self.remove_blob(&blob.try_get::<String, _>("hash")?, row.try_get("finished")?, blobs).await?;
                }
            }
        }
    }

    /// Deletes the jobs that ended longer ago than `retention`, and then the blobs that nothing uses.
    pub(crate) async fn sweep(&self, retention: Option<Duration>, blobs: &Blobs) -> Result<()> {
        let now: i64 = self.query("SELECT {now} AS now").fetch_one(&self.pool).await?.try_get("now")?;
        let retention_ms = retention.map_or(i64::MAX, |retention| retention.as_millis().try_into().unwrap_or(i64::MAX));
        let expired =
            "DELETE FROM jobs WHERE seq IN (SELECT seq FROM jobs WHERE finished < $1 LIMIT 256) AND finished < $1";
        let (ended_before, mut deleted) = (now.saturating_sub(retention_ms), 0);
        while let count @ 1.. = self.query(expired).bind(ended_before).execute(&self.pool).await?.rows_affected() {
            deleted += count;
        }
        self.wipe_traces(deleted, blobs).await?;

        let untouched_since = now - UNUSED_BLOB_GRACE_MS.min(retention_ms);
        let unused = "SELECT hash FROM blobs WHERE touched <= $1 AND hash > $2
                      AND NOT EXISTS (SELECT 1 FROM job_blobs WHERE job_blobs.hash = blobs.hash) ORDER BY hash LIMIT 256";
        let mut last = String::new();
        loop {
            let rows = self.query(unused).bind(untouched_since).bind(&last).fetch_all(&self.pool).await?;
            if rows.is_empty() {
                return Ok(());
            }
            for row in rows {
                last = row.try_get("hash")?;
                self.remove_blob(&last, untouched_since, blobs).await?;
            }
        }
    }

    /// What the deleted jobs' steps passed to each other is in the cache, and their rows are in SQLite's log.
    async fn wipe_traces(&self, deleted: u64, blobs: &Blobs) -> Result<()> {
        if deleted > 0 {
            blobs.cache.clear();
            if !self.shared {
                self.query("PRAGMA wal_checkpoint(TRUNCATE)").execute(&self.pool).await?;
            }
        }
        Ok(())
    }

    async fn remove_blob(&self, hash: &str, untouched_since: i64, blobs: &Blobs) -> Result<()> {
        // The row stays locked while the bytes go, so whoever touches it next finds them gone, and stores them again.
        let mut transaction = self.pool.begin().await?;
        let sql = "DELETE FROM blobs WHERE hash = $1 AND touched <= $2 AND NOT EXISTS (SELECT 1 FROM job_blobs WHERE hash = $1)";
        let removed =
            self.query(sql).bind(hash).bind(untouched_since).execute(&mut *transaction).await?.rows_affected() > 0;
        if let (true, Some(blob), Some(store)) = (removed, Blob::parse(hash), &blobs.store) {
            store.delete(&blob).await?;
        }
        Ok(transaction.commit().await?)
    }
}
