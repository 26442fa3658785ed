//! Takes inputs through the cluster: one loop submits them, while another collects their results.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;

use futures::{StreamExt, TryStreamExt, stream};
use skillmesh_actors::journal::JobRecord;
use skillmesh_actors::{NewJob, Submitted, blobs};
use skillmesh_sdk::{Blob, ErrorCode, Failure, SkillError};
use tokio::sync::Notify;

use super::backend::Backend;
use super::line::{Line, Review};
use super::outputs::Outputs;
use super::progress::Progress;
use crate::commands::inputs::{HIGHLIGHTED_DIR, Input, Names, Source, has_extension, unreadable};
use crate::commands::reader::Reader;
use crate::report::Spool;

const WORKFLOW: &str = "contract-review";
/// The first submissions are small, so that work starts at once; later ones share a commit.
const CHUNK_SIZES: std::ops::RangeInclusive<usize> = 4..=64;
const WATCHED_JOBS: usize = 512;
const PARALLEL_TRANSFERS: usize = 4;

pub struct Batch<'a> {
    pub name: String,
    pub backend: &'a Backend,
    pub reader: &'a Reader,
    pub outputs: &'a Outputs,
    pub playbook: (Blob, PathBuf),
}

/// The two loops run on one task, and never hold this across an await.
struct State {
    unsent: VecDeque<Input>,
    /// By the hash of a job's input, so that identical files share one job.
    job_ids: HashMap<Blob, String>,
    /// The inputs that await each job, and the jobs in the order of submission.
    awaiting: HashMap<String, Vec<(Input, Blob)>>,
    order: VecDeque<String>,
    /// Inputs that have no line yet.
    open: usize,
    reused: u64,
    names: Names,
    spool: Spool,
    progress: Progress,
}

impl State {
    fn record(&mut self, line: &Line) -> std::io::Result<()> {
        self.close();
        self.spool.add(&line.to_json())
    }

    fn close(&mut self) {
        self.open -= 1;
        self.progress.advance();
    }

    fn await_job(&mut self, id: String, input: Input, file: Blob) {
        let inputs = self.awaiting.entry(id.clone()).or_default();
        if inputs.is_empty() {
            self.order.push_back(id);
        }
        inputs.push((input, file));
    }
}

impl Batch<'_> {
    /// Returns every line, and how many results were there already.
    pub async fn run(&self, inputs: Vec<Input>, names: Names, spool: Spool) -> anyhow::Result<(Spool, u64)> {
        let (open, progress) = (inputs.len(), Progress::new(inputs.len()));
        let (job_ids, awaiting, order) = Default::default();
        let state = RefCell::new(State {
            unsent: inputs.into(),
            job_ids,
            awaiting,
            order,
            open,
            reused: 0,
            names,
            spool,
            progress,
        });
        let (sent, collected) = (Notify::new(), Notify::new());
        let submitting = async {
            let mut size = *CHUNK_SIZES.start();
            while state.borrow().open > 0 {
                let chunk = Vec::from_iter(std::iter::from_fn(|| state.borrow_mut().unsent.pop_front()).take(size));
                size = (size * 2).min(*CHUNK_SIZES.end());
                if chunk.is_empty() {
                    collected.notified().await;
                }
                self.submit(chunk, &state).await?;
                sent.notify_one();
            }
            anyhow::Ok(())
        };
        let collecting = async {
            while state.borrow().open > 0 {
                let ids = Vec::from_iter(state.borrow().order.iter().take(WATCHED_JOBS).cloned());
                if ids.is_empty() {
                    sent.notified().await;
                } else {
                    self.collect(ids, &state).await?;
                    collected.notify_one();
                }
            }
            anyhow::Ok(())
        };
        tokio::try_join!(submitting, collecting)?;
        let State { mut spool, reused, .. } = state.into_inner();
        spool.relate();
        Ok((spool, reused))
    }

    /// Offers each job by its hash first, so that only what the cluster lacks is uploaded.
    async fn submit(&self, chunk: Vec<Input>, state: &RefCell<State>) -> anyhow::Result<()> {
        let hashed =
            tokio::task::spawn_blocking(|| Vec::from_iter(chunk.into_iter().map(|input| (identify(&input), input))))
                .await?;
        let mut offers = Vec::new();
        for (file, input) in hashed {
            match file {
                Ok(file) => offers.push((input, file)),
                Err(error) => state.borrow_mut().record(&Line::without_review(&input, None, error))?,
            }
        }
        let (mut lacking, wants_playbook) = self.offer(offers, state).await?;
        if lacking.is_empty() {
            return Ok(());
        }
        let _playbook = if wants_playbook { Some(self.backend.upload(&self.playbook.1).await?) } else { None };
        let uploads = stream::iter(lacking.drain(..)).map(async |(input, file)| match &input.source {
            Ok(Source::File(path)) => (self.backend.upload(path).await, input),
            _ => (Ok((file, None)), input),
        });
        let (mut offers, mut pins) = (Vec::new(), Vec::new());
        for (uploaded, input) in uploads.buffered(PARALLEL_TRANSFERS).collect::<Vec<_>>().await {
            match uploaded {
                // The file may have changed since it was hashed, and what was uploaded counts.
                Ok((file, pin)) => {
                    offers.push((input, file));
                    pins.push(pin);
                }
                Err(error) => state.borrow_mut().record(&Line::without_review(&input, None, files_own(error)?))?,
            }
        }
        for (input, file) in self.offer(offers, state).await?.0 {
            let error = SkillError::new(
                ErrorCode::FileNotFound,
                "The cluster lost the file as it was submitted. Run the command again.",
            );
            state.borrow_mut().record(&Line::without_review(&input, Some(&file), error))?;
        }
        Ok(())
    }

    /// Returns the offers that lack a blob, and whether the playbook is among those blobs.
    async fn offer(
        &self,
        offers: Vec<(Input, Blob)>,
        state: &RefCell<State>,
    ) -> anyhow::Result<(Vec<(Input, Blob)>, bool)> {
        let (mut jobs, mut offered) = (Vec::new(), Vec::new());
        for (input, file) in offers {
            let job_input = self.reader.job_input(&input, &file);
            let key = Blob::of(job_input.to_string().as_bytes());
            let known = state.borrow().job_ids.get(&key).cloned();
            if let Some(id) = known {
                state.borrow_mut().await_job(id, input, file);
                continue;
            }
            let (context, label) = (self.reader.context.clone(), input.name.clone());
            jobs.push(NewJob { skill: WORKFLOW.to_owned(), input: job_input, context, label, reuse: true });
            offered.push((key, input, file));
        }
        let answers = if jobs.is_empty() { Vec::new() } else { self.backend.submit(&self.name, jobs).await? };
        anyhow::ensure!(answers.len() == offered.len(), "the server did not answer for every job; check --server");
        let (mut lacking, mut wants_playbook, state) = (Vec::new(), false, &mut *state.borrow_mut());
        for ((key, input, file), answer) in offered.into_iter().zip(answers) {
            state.reused += u64::from(matches!(answer, Submitted::Reused { .. }));
            match answer {
                Submitted::Accepted { id } | Submitted::Reused { id } => {
                    state.job_ids.insert(key, id.clone());
                    state.await_job(id, input, file);
                }
                Submitted::MissingBlobs { blobs } => {
                    wants_playbook |= blobs.contains(&self.playbook.0);
                    lacking.push((input, file));
                }
                Submitted::Refused { error } => state.record(&Line::without_review(&input, Some(&file), error))?,
            }
        }
        Ok((lacking, wants_playbook))
    }

    async fn collect(&self, ids: Vec<String>, state: &RefCell<State>) -> anyhow::Result<()> {
        let ended = self.backend.wait(ids).await?;
        if ended.jobs.is_empty() {
            let obstacle = self.backend.obstacle().await;
            state.borrow_mut().progress.report(obstacle);
        }
        let deleted = ended.unknown.iter().map(|id| (id, None));
        let results =
            Vec::from_iter(ended.jobs.iter().map(|job| (&job.id, Some(job))).chain(deleted).map(|(id, job)| {
                let state = &mut *state.borrow_mut();
                if let Some(position) = state.order.iter().position(|other| other == id) {
                    state.order.remove(position);
                }
                (state.awaiting.remove(id).unwrap_or_default(), job)
            }));
        let results = stream::iter(results).map(Ok);
        results
            .try_for_each_concurrent(PARALLEL_TRANSFERS, async |(inputs, job)| self.finish(inputs, job, state).await)
            .await
    }

    async fn finish(
        &self,
        inputs: Vec<(Input, Blob)>,
        job: Option<&JobRecord>,
        state: &RefCell<State>,
    ) -> anyhow::Result<()> {
        let review = Review::of(job)?;
        for (input, file) in inputs {
            let own = match &review {
                Ok(review) => review.has_document().then_some(Ok(review)),
                Err(error) => Some(Err(error.clone())),
            };
            let members = review.as_ref().map_or(&[][..], |review| &review.members);
            let (own, members) = state.borrow_mut().names.with_members(&input, own, members);
            let line = match own {
                Some(Ok(review)) => Some(self.line_with_copy(&input, &file, review, state).await?),
                Some(Err(error)) => Some(Line::without_review(&input, Some(&file), error)),
                None => None,
            };
            let state = &mut *state.borrow_mut();
            state.open += members.len();
            state.progress.add(members.len());
            state.unsent.extend(members);
            match line {
                Some(line) => state.record(&line)?,
                None => state.close(),
            }
        }
        Ok(())
    }

    async fn line_with_copy<'r>(
        &self,
        input: &Input,
        file: &Blob,
        review: &'r Review<'r>,
        state: &RefCell<State>,
    ) -> anyhow::Result<Line<'r>> {
        let mut line = Line::with_review(input, file, review);
        let Some(copy) = &review.highlighted else { return Ok(line) };
        // A converted or misnamed file's copy gains the extension that makes it open.
        let opens = |extension: &str| {
            has_extension(&input.name, extension) || (extension == "docx" && has_extension(&input.name, "docm"))
        };
        let name = match review.highlighted_extension.as_deref().filter(|extension| !opens(extension)) {
            Some(extension) => state.borrow_mut().names.unique(format!("{}.{extension}", input.name)),
            None => input.name.clone(),
        };
        let fetch = self.backend.fetch(review.job, copy, self.outputs.temporary_dir());
        match self.outputs.place(&format!("{HIGHLIGHTED_DIR}/{name}"), copy, fetch).await {
            Ok(path) => line.set_highlighted(&path),
            Err(error) => {
                let mut error = files_own(error)?;
                if error.code == ErrorCode::FileNotFound {
                    self.backend.delete(review.job).await;
                    error.message =
                        "The stored copy was lost or damaged. Run the command again to make it anew.".to_owned();
                }
                line.degrade("save", error);
            }
        }
        Ok(line)
    }
}

fn identify(input: &Input) -> Result<Blob, SkillError> {
    match input.source.clone()? {
        Source::Member(blob) => Ok(blob),
        Source::File(path) => std::fs::File::open(path)
            .and_then(blobs::hash)
            .map(|(blob, _)| blob)
            .map_err(|error| unreadable(&error).error),
    }
}

/// An error that is about one file goes on that file's line. Any other ends the command.
fn files_own(error: anyhow::Error) -> anyhow::Result<SkillError> {
    use ErrorCode::{FileNotFound, FileTooLarge, FileUnreadable};
    match error.downcast::<Failure>()? {
        Failure { error, .. } if matches!(error.code, FileNotFound | FileTooLarge | FileUnreadable) => Ok(error),
        failure => Err(failure.into()),
    }
}
