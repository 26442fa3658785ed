//! Reads files into documents on this machine, several at a time, and gives them back in order.

use std::collections::VecDeque;
use std::path::PathBuf;

use futures::StreamExt;
use futures::stream::FuturesOrdered;
use serde::Deserialize;
use skillmesh_actors::blobs::Pin;
use skillmesh_document::model::Document;
use skillmesh_sdk::{Blob, ErrorCode, Failure, SkillError};

use super::inputs::{Input, Member, Names, Source};
use super::reader::Reader;
use crate::local::Local;

/// What `document-read` returns.
#[derive(Deserialize)]
struct Read {
    document: Option<Blob>,
    members: Vec<Member>,
    #[serde(default)]
    degraded: Vec<SkillError>,
}

pub struct Reading {
    pub document: Document,
    /// Why any pages are unread.
    pub degraded: Vec<SkillError>,
}

/// An archive's members come after the files that were already under way.
pub async fn read_all(
    paths: &[PathBuf],
    reader: &Reader,
    mut take: impl FnMut(&Input, Result<Reading, SkillError>) -> std::io::Result<()>,
) -> anyhow::Result<()> {
    let local = Local::start(&reader.settings).await?;
    let mut names = Names::default();
    let mut queue: VecDeque<(Input, Option<Pin>)> =
        names.discover(paths, &reader.settings).into_iter().map(|input| (input, None)).collect();
    let mut running = FuturesOrdered::new();
    loop {
        while running.len() < 4 * reader.settings.slots
            && let Some((input, pin)) = queue.pop_front()
        {
            let local = &local;
            running.push_back(async move { (read(local, reader, &input).await, input, pin) });
        }
        let Some((result, input, _pin)) = running.next().await else { break };
        let (reading, members, _pins) = match result {
            Err(failure) if failure.error.code == ErrorCode::StorageUnavailable => return Err(failure.into()),
            Err(failure) => (Some(Err(failure.error)), Vec::new(), Vec::new()),
            Ok((reading, members, pins)) => (reading.map(Ok), members, pins),
        };
        let (reading, members) = names.with_members(&input, reading, &members);
        reading.map(|reading| take(&input, reading)).transpose()?;
        for member in members.into_iter().rev() {
            let pin = if let Ok(Source::Member(blob)) = &member.source {
                local.coordinator.blobs().cache.get(blob)
            } else {
                None
            };
            queue.push_front((member, pin));
        }
    }
    drop(running);
    local.stop().await;
    Ok(())
}

async fn read(
    local: &Local,
    reader: &Reader,
    input: &Input,
) -> Result<(Option<Reading>, Vec<Member>, Vec<Pin>), Failure> {
    let file = match input.source.clone().map_err(|error| Failure { temporary: false, error })? {
        Source::File(path) => local.add_file(&path).await?,
        Source::Member(blob) => local.coordinator.blobs().open(&blob).await?,
    };
    let called = local.call("document-read", reader.job_input(input, file.blob()), reader.context.clone()).await?;
    let misfit =
        |error: serde_json::Error| Failure::mismatch(ErrorCode::InvalidOutput, "document-read", &error.to_string());
    let Read { document, members, degraded } = serde_json::from_value(called.outcome.into_result()?).map_err(misfit)?;
    let Some(document) = document else { return Ok((None, members, called.pins)) };
    let bytes =
        tokio::fs::read(local.coordinator.blobs().open(&document).await?.path()).await.map_err(Failure::storage)?;
    Ok((Some(Reading { document: Document::decode(&bytes)?, degraded }), members, called.pins))
}
