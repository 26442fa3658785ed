//! Jobs and attempts as callers see them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use skillmesh_sdk::SkillError;
use sqlx::Row;
use sqlx::any::AnyRow;

use super::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    Queued,
    Running,
    Succeeded,
    Failed,
    Cancelled,
}

impl JobState {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Running => "running",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Cancelled => "cancelled",
        }
    }

    pub(super) fn read(row: &AnyRow) -> Result<Self> {
        Ok(serde_json::from_value(row.try_get::<String, _>("state")?.into())?)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct JobRecord {
    pub id: String,
    /// Its place in the order of submission.
    pub seq: i64,
    pub batch: String,
    pub label: String,
    pub skill: String,
    pub state: JobState,
    pub degraded: bool,
    pub created: Timestamp,
    pub finished: Option<Timestamp>,
    pub error: Option<SkillError>,
    /// Left out of lists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Box<RawValue>>,
}

impl JobRecord {
    pub(super) fn read(row: &AnyRow) -> Result<Self> {
        let time = |millis: i64| Timestamp::from_millisecond(millis).unwrap_or_default();
        let text = |column: &str| row.try_get::<Option<String>, _>(column);
        Ok(Self {
            id: row.try_get("id")?,
            seq: row.try_get("seq")?,
            batch: row.try_get("batch")?,
            label: row.try_get("label")?,
            skill: row.try_get("skill")?,
            state: JobState::read(row)?,
            degraded: row.try_get::<i64, _>("degraded")? != 0,
            created: time(row.try_get("created")?),
            finished: row.try_get::<Option<i64>, _>("finished")?.map(time),
            error: text("error")?.map(|json| serde_json::from_str(&json)).transpose()?,
            outcome: text("outcome").unwrap_or_default().map(RawValue::from_string).transpose()?,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AttemptRecord {
    pub step: String,
    /// `id@version`.
    pub skill: String,
    pub node: String,
    pub started: Timestamp,
    pub millis: u64,
    pub verdict: Verdict,
    pub error: Option<SkillError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Running,
    Succeeded,
    Failed,
    /// The node was lost or could not do the work. It does not count against the job.
    HandedBack,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::HandedBack => "handed_back",
        }
    }
}

/// Lists go from the newest job to the oldest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JobFilter {
    pub batch: Option<String>,
    pub state: Option<JobState>,
    /// The `seq` of the last job of the page before.
    pub before: Option<i64>,
    pub limit: Option<u32>,
}

#[derive(Clone, Debug)]
pub enum Selection {
    Job(String),
    Batch(String),
}

impl Selection {
    /// For `(id = $a OR batch = $b)`. No job has an empty id or batch.
    pub(super) fn id_and_batch(&self) -> (&str, &str) {
        match self {
            Self::Job(id) => (id, ""),
            Self::Batch(batch) => ("", batch),
        }
    }
}
