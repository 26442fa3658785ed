//! Uploads, jobs and batches.

use std::collections::HashMap;
use std::time::Duration;

use axum::Json;
use axum::body::Body;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::extract::{Path, Query};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use futures::{StreamExt, TryStreamExt};
use serde::{Deserialize, Serialize};
use skillmesh_actors::journal::{AttemptRecord, JobFilter, JobRecord, Selection};
use skillmesh_actors::{Ended, NewJob, Submitted};
use skillmesh_sdk::{Blob, ErrorCode, Failure};
use tokio::io::AsyncReadExt;
use tokio_util::io::{ReaderStream, StreamReader};

use super::{Problem, Shared};
use crate::local::TEAM;

const MAX_JOBS_PER_REQUEST: usize = 1000;
const MAX_WAIT_SECONDS: u64 = 20;
const UPLOAD_STALL: Duration = Duration::from_secs(60);

type Answer<T> = Result<Json<T>, Problem>;
type Sent<T> = Result<Json<T>, JsonRejection>;
/// `id` or `batch`.
type Selector = Path<HashMap<String, String>>;

#[derive(Serialize, Deserialize)]
pub struct JobDetail {
    pub job: JobRecord,
    pub attempts: Vec<AttemptRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaitRequest {
    pub ids: Vec<String>,
    pub seconds: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Affected {
    pub jobs: u64,
}

pub async fn upload(api: Shared, body: Body) -> Result<(StatusCode, Json<Blob>), Problem> {
    let limit = api.max_upload_bytes;
    let too_large = || {
        Failure::permanent(
            ErrorCode::FileTooLarge,
            format!("An upload may be {} MB. Raise `max_archive_mb` on the coordinator.", limit >> 20),
        )
    };
    if axum::body::HttpBody::size_hint(&body).lower() > limit {
        return Err(too_large().into());
    }
    let chunks = tokio_stream::StreamExt::timeout(body.into_data_stream().map_err(std::io::Error::other), UPLOAD_STALL);
    let reader = Box::pin(StreamReader::new(chunks.map(|chunk| chunk?)));
    let pin = api.coordinator.receive(reader.take(limit.saturating_add(1))).await?;
    if pin.size() > limit {
        return Err(too_large().into());
    }
    api.coordinator.keep(&pin).await?;
    Ok((StatusCode::CREATED, Json(pin.blob().clone())))
}

pub async fn download(api: Shared, Path((job, hash)): Path<(String, String)>) -> Result<impl IntoResponse, Problem> {
    let absent =
        || Failure::permanent(ErrorCode::NotFound, "The job has no such blob. Use a handle from its input or outcome.");
    let blob = Blob::parse(&hash).ok_or_else(absent)?;
    if !api.coordinator.journal()?.job_has_blob(TEAM, &job, &blob).await? {
        return Err(absent().into());
    }
    let pin = api.coordinator.blobs().open(&blob).await?;
    let file = tokio::fs::File::open(pin.path()).await.map_err(Failure::storage)?;
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (header::CONTENT_LENGTH, pin.size().to_string()),
    ];
    Ok((headers, Body::from_stream(ReaderStream::with_capacity(file, 256 << 10))))
}

/// Jobs that come alone share a batch with the others of their skill.
pub async fn submit_one(api: Shared, job: Sent<NewJob>) -> Result<(StatusCode, Json<Submitted>), Problem> {
    let Json(job) = job?;
    let batch = api.coordinator.registry().find(&job.skill)?.id();
    let missing = || {
        Failure::permanent(
            ErrorCode::FileNotFound,
            "The input names a blob that is not stored. POST it to /v1/blobs first.",
        )
    };
    match api.coordinator.submit(TEAM, batch, vec![job]).await?.pop() {
        Some(Submitted::Refused { error }) => Err(Failure { temporary: false, error }.into()),
        Some(Submitted::MissingBlobs { .. }) | None => Err(missing().into()),
        Some(accepted) => Ok((StatusCode::ACCEPTED, Json(accepted))),
    }
}

pub async fn submit_many(api: Shared, Path(batch): Path<String>, jobs: Sent<Vec<NewJob>>) -> Answer<Vec<Submitted>> {
    let Json(jobs) = jobs?;
    check_count(jobs.len())?;
    Ok(Json(api.coordinator.submit(TEAM, &batch, jobs).await?))
}

pub async fn list(api: Shared, filter: Result<Query<JobFilter>, QueryRejection>) -> Answer<Vec<JobRecord>> {
    Ok(Json(api.coordinator.journal()?.jobs(TEAM, &filter?.0).await?))
}

pub async fn show(api: Shared, Path(id): Path<String>) -> Answer<JobDetail> {
    Ok(Json(JobDetail { job: find(&api, &id).await?, attempts: api.coordinator.attempts(&id).await? }))
}

pub async fn wait(api: Shared, request: Sent<WaitRequest>) -> Answer<Ended> {
    let Json(WaitRequest { ids, seconds }) = request?;
    check_count(ids.len())?;
    Ok(Json(api.coordinator.wait(TEAM, &ids, Duration::from_secs(seconds.min(MAX_WAIT_SECONDS))).await?))
}

pub async fn cancel(api: Shared, selector: Selector) -> Answer<Affected> {
    Ok(Json(Affected { jobs: api.coordinator.cancel(TEAM, &select(&api, selector).await?).await? }))
}

pub async fn retry(api: Shared, selector: Selector) -> Answer<Affected> {
    Ok(Json(Affected { jobs: api.coordinator.retry(TEAM, &select(&api, selector).await?).await? }))
}

pub async fn delete(api: Shared, selector: Selector) -> Answer<Affected> {
    Ok(Json(Affected { jobs: api.coordinator.delete(TEAM, &select(&api, selector).await?).await? }))
}

async fn select(api: &Shared, Path(mut selector): Selector) -> Result<Selection, Problem> {
    if let Some(id) = selector.remove("id") {
        return Ok(Selection::Job(find(api, &id).await?.id));
    }
    let batch = selector.remove("batch").unwrap_or_default();
    let filter = JobFilter { batch: Some(batch.clone()), limit: Some(1), ..JobFilter::default() };
    if api.coordinator.journal()?.jobs(TEAM, &filter).await?.is_empty() {
        return Err(Failure::permanent(ErrorCode::NotFound, "There is no such batch. See `skillmesh job list`.").into());
    }
    Ok(Selection::Batch(batch))
}

async fn find(api: &Shared, id: &str) -> Result<JobRecord, Problem> {
    let absent = || Failure::permanent(ErrorCode::NotFound, "There is no such job. See `skillmesh job list`.").into();
    api.coordinator.journal()?.job(TEAM, id).await?.ok_or_else(absent)
}

fn check_count(jobs: usize) -> Result<(), Failure> {
    if jobs > MAX_JOBS_PER_REQUEST {
        let message = format!("One request may name {MAX_JOBS_PER_REQUEST} jobs. Send them in parts.");
        return Err(Failure::permanent(ErrorCode::InvalidInput, message));
    }
    Ok(())
}
