//! Writes into the output folder, and never over a spreadsheet or a copy that somebody has edited since.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use skillmesh_actors::{blobs, disk};
use skillmesh_sdk::{Blob, ErrorCode, Failure};
use tempfile::{NamedTempFile, TempDir, TempPath};
use tokio::io::AsyncRead;
use walkdir::WalkDir;

use crate::commands::inputs::{HIGHLIGHTED_DIR, STATE_DIR, numbered};
use crate::report::{self, Spool};

pub const REPORT: &str = "report.html";

pub struct Outputs {
    dir: PathBuf,
    temporary: TempDir,
    /// The hash of each name and content that a review has put here. A file that matches none is somebody's work.
    written: HashSet<Blob>,
    log: File,
    /// The names that this run has filled or has found edited, with a remark on the latter.
    used: Mutex<BTreeMap<String, Option<String>>>,
}

enum Destination {
    AlreadyThere(String),
    Free(String),
}

impl Outputs {
    pub fn open(dir: &Path) -> io::Result<Self> {
        let (log, temporary) = (dir.join(STATE_DIR).join("written"), dir.join(STATE_DIR).join("unfinished"));
        disk::reset_dir(&temporary)?;
        let appender = File::options().create(true).append(true).open(&log)?;
        let written = String::from_utf8_lossy(&fs::read(log)?).lines().filter_map(Blob::parse).collect();
        Ok(Self {
            dir: dir.to_owned(),
            temporary: TempDir::new_in(temporary)?,
            written,
            log: appender,
            used: Mutex::default(),
        })
    }

    /// On the same filesystem, so that a finished file moves into place in one step.
    pub fn temporary_dir(&self) -> &Path {
        self.temporary.path()
    }

    /// A remark for each edited file that was left alone.
    pub fn kept(&self) -> Vec<String> {
        self.used.lock().map(|used| used.values().flatten().cloned().collect()).unwrap_or_default()
    }

    /// Removes our own unedited copies of files that are no longer in the review. They may carry notes that
    /// this run was told to leave out.
    pub fn remove_stale_copies(&self) -> io::Result<()> {
        let Ok(mut used) = self.used.lock() else { return Ok(()) };
        for entry in
            WalkDir::new(self.dir.join(HIGHLIGHTED_DIR)).min_depth(1).contents_first(true).into_iter().flatten()
        {
            let name = entry.path().strip_prefix(&self.dir).unwrap_or(entry.path()).to_string_lossy().into_owned();
            if entry.file_type().is_dir() {
                // It goes only if it is empty.
                let _ = fs::remove_dir(entry.path());
            } else if entry.file_type().is_file() && !used.contains_key(&name) {
                let content = File::open(entry.path()).and_then(blobs::hash);
                if content.is_ok_and(|(content, _)| self.written.contains(&stamp(&name, &content))) {
                    fs::remove_file(entry.path())?;
                } else {
                    used.insert(name.clone(), Some(format!("{name} is not from this review, and is left as it is.")));
                }
            }
        }
        Ok(())
    }

    /// Puts `content` at `name`, fetching it only if it is not there yet. Returns the name that it has.
    pub async fn place(
        &self,
        name: &str,
        content: &Blob,
        fetch: impl Future<Output = anyhow::Result<TempPath>>,
    ) -> anyhow::Result<String> {
        let unwritable = |error: io::Error| match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Failure::storage(error),
            _ => Failure::permanent(
                ErrorCode::FileUnreadable,
                format!("The copy cannot be saved: {error}. Give another --out, or rename the file."),
            ),
        };
        match self.destination(name, content).map_err(unwritable)? {
            Destination::AlreadyThere(name) => Ok(name),
            Destination::Free(name) => {
                Ok(self.move_in(fetch.await?, &name, content).map(|()| name).map_err(unwritable)?)
            }
        }
    }

    pub fn write_reports(&self, spool: &Spool, playbook: &str) -> anyhow::Result<()> {
        let write =
            |name: &str, editable: bool, fill: &(dyn Fn(&mut io::BufWriter<&File>) -> anyhow::Result<()> + Sync)| {
                let file = NamedTempFile::new_in(self.temporary_dir())?;
                let mut writer = io::BufWriter::with_capacity(1 << 16, file.as_file());
                fill(&mut writer)?;
                writer.into_inner().map_err(io::IntoInnerError::into_error)?;
                if !editable {
                    return Ok(file.into_temp_path().persist(self.dir.join(name))?);
                }
                let content = blobs::hash(file.reopen()?)?.0;
                if let Destination::Free(name) = self.destination(name, &content)? {
                    self.move_in(file.into_temp_path(), &name, &content)?;
                }
                anyhow::Ok(())
            };
        std::thread::scope(|scope| {
            let workbook =
                scope.spawn(|| write("summary.xlsx", true, &|to| report::write_xlsx(spool, self.temporary_dir(), to)));
            write("reviews.jsonl", false, &|to| report::write_jsonl(spool, to))?;
            write("summary.csv", true, &|to| report::write_csv(spool, to))?;
            write(REPORT, false, &|to| report::write_html(spool, playbook, to))?;
            workbook.join().map_err(|_| anyhow::anyhow!("the workbook could not be made"))?
        })
    }

    fn destination(&self, wanted: &str, content: &Blob) -> io::Result<Destination> {
        let mut number = 1;
        let destination = loop {
            let name = numbered(wanted, number);
            match File::open(self.dir.join(&name)).and_then(blobs::hash) {
                Ok((present, _)) if present == *content => break Destination::AlreadyThere(name),
                // An empty file is what a power cut leaves, and nobody's work.
                Ok((present, size)) if size == 0 || self.written.contains(&stamp(&name, &present)) => {
                    break Destination::Free(name);
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => break Destination::Free(name),
                Err(error) if !self.dir.join(&name).exists() => return Err(error),
                _ => number += 1,
            }
        };
        if let Ok(mut used) = self.used.lock() {
            let name = numbered(wanted, number);
            for edited in (1..number).map(|earlier| numbered(wanted, earlier)) {
                let remark = format!("{edited} has been edited, so it is left as it is. The new one is {name}.");
                used.insert(edited, Some(remark));
            }
            used.insert(name, None);
        }
        Ok(destination)
    }

    fn move_in(&self, file: TempPath, name: &str, content: &Blob) -> io::Result<()> {
        let path = self.dir.join(name);
        path.parent().map(disk::create_private_dir).transpose()?;
        // Logged first, so that a crash in between never makes our own file look edited.
        (&self.log).write_all(format!("\n{}", stamp(name, content).id()).as_bytes())?;
        Ok(file.persist(path)?)
    }
}

fn stamp(name: &str, content: &Blob) -> Blob {
    Blob::of(format!("{}{name}", content.id()).as_bytes())
}

/// Saves a blob's bytes to a new file in `dir`, and checks them against its hash.
pub async fn receive_into(dir: &Path, blob: &Blob, bytes: &mut (dyn AsyncRead + Unpin + Send)) -> io::Result<TempPath> {
    let (path, received, _) = blobs::save(dir, bytes).await?;
    if received != *blob {
        return Err(io::Error::other("a download does not match its hash"));
    }
    Ok(path)
}
