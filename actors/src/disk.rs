//! The data folder: private, held by one process, and written so that a crash leaves old or new.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use tempfile::TempPath;

/// Makes `dir`, and any missing parents, readable by their owner alone.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(dir)
}

/// Makes `dir` anew, without what an earlier process left in it.
pub fn reset_dir(dir: &Path) -> io::Result<()> {
    ignore_missing(fs::remove_dir_all(dir))?;
    create_private_dir(dir)
}

pub fn ignore_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Holds `dir` for as long as the file is open. `None` if another process holds it.
pub fn hold_dir(dir: &Path) -> io::Result<Option<File>> {
    create_private_dir(dir)?;
    let file = File::create(dir.join("lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Replaces `path` in one step with a durable file that only its owner can read.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = tempfile::NamedTempFile::new_in(dir)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    File::open(dir)?.sync_all()
}

/// A hard link where the filesystem has them, and a copy on those that do not, such as exFAT and some shares.
pub fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => Err(error),
        _ => fs::copy(from, to).map(drop),
    })
}

/// Gives the file a further, temporary name in `dir`.
pub fn link_into(dir: &Path, file: &Path) -> io::Result<TempPath> {
    Ok(tempfile::Builder::new().make_in(dir, |path| link_or_copy(file, path))?.into_temp_path())
}

pub fn free_bytes(dir: &Path) -> io::Result<u64> {
    let stat = rustix::fs::statvfs(dir)?;
    Ok(stat.f_bavail.saturating_mul(stat.f_frsize))
}
