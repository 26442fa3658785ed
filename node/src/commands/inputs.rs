//! Turns the paths that a user gives, and the members of archives, into named inputs.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use skillmesh_document::names::{NameVerdict, decode_name, judge_name};
use skillmesh_sdk::{Blob, ErrorCode, Failure, SkillError};
use walkdir::WalkDir;

use crate::settings::Settings;

/// Marks a folder that `review` has written to, and holds its state.
pub const STATE_DIR: &str = ".skillmesh";
pub const HIGHLIGHTED_DIR: &str = "highlighted";
pub const OUTPUT_NAMES: [&str; 5] = [HIGHLIGHTED_DIR, "reviews.jsonl", "report.html", "summary.xlsx", "summary.csv"];
const MAX_ARCHIVE_DEPTH: u8 = 5;
/// For one file on disk, over all its levels.
const MAX_MEMBERS: usize = 50_000;
const MAX_NAME_PART_BYTES: usize = 200;

#[derive(Clone)]
pub struct Input {
    /// Unique, relative, and safe to use below the output folder.
    pub name: String,
    pub source: Result<Source, SkillError>,
    /// The index of the file on disk that it is, or came from.
    origin: usize,
    depth: u8,
    /// For an archive inside another, its share of the limit on what they unpack to.
    pub max_unpacked_bytes: Option<u64>,
}

#[derive(Clone)]
pub enum Source {
    File(PathBuf),
    Member(Blob),
}

/// As `document-read` lists it.
#[derive(Clone, Deserialize)]
pub struct Member {
    name: String,
    file: Option<Blob>,
    error: Option<SkillError>,
    max_unpacked_bytes: Option<u64>,
}

impl Input {
    /// Whether this error means that the input is plainly not a document, rather than one that failed.
    pub fn is_skipped_by(&self, error: &SkillError) -> bool {
        let unlikely = judge_name(&self.name) != NameVerdict::Document;
        error.code == ErrorCode::NotADocument || (unlikely && error.code == ErrorCode::FileTooLarge)
    }
}

/// Hands out names, each once.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    members_by_origin: Vec<usize>,
}

impl Names {
    /// Every file below `paths`, in the order of their names. The output of any review is left out.
    pub fn discover(&mut self, paths: &[PathBuf], settings: &Settings) -> Vec<Input> {
        let (mut inputs, mut seen) = (Vec::new(), HashSet::new());
        let roots =
            Vec::from_iter(paths.iter().filter(|path| seen.insert(path.canonicalize().unwrap_or(path.to_path_buf()))));
        for (path, own_name) in roots.iter().zip(distinct_names(&roots)) {
            let prefix = if paths.len() > 1 || !path.is_dir() { own_name } else { String::new() };
            let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
            for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_review_output(entry.path())) {
                let (file, checked) = match entry {
                    Ok(entry) if entry.file_type().is_dir() => continue,
                    Ok(entry) => {
                        (entry.path().to_owned(), check_file(entry.path(), settings).map_err(|failure| failure.error))
                    }
                    Err(error) => (error.path().unwrap_or(path).to_owned(), Err(walk_error(&error))),
                };
                let relative = decode_name(file.strip_prefix(path).unwrap_or(&file).as_os_str().as_encoded_bytes());
                let name = [prefix.as_str(), &relative]
                    .into_iter()
                    .filter(|part| !part.is_empty())
                    .collect::<Vec<_>>()
                    .join("/");
                let name = if name.is_empty() { path.display().to_string() } else { name };
                inputs.push(self.input(name, checked.map(|()| Source::File(file)), inputs.len(), 0));
            }
        }
        self.members_by_origin = vec![0; inputs.len()];
        inputs
    }

    /// The input's own result, if it is to have a line, and its members. An archive's members stand for it.
    pub fn with_members<T>(
        &mut self,
        input: &Input,
        own: Option<Result<T, SkillError>>,
        members: &[Member],
    ) -> (Option<Result<T, SkillError>>, Vec<Input>) {
        if members.is_empty() {
            let empty = || Err(SkillError::new(ErrorCode::NotADocument, "This archive or mail is empty."));
            return (Some(own.unwrap_or_else(empty)), Vec::new());
        }
        self.members(input, members).map_or_else(|error| (Some(Err(error)), Vec::new()), |members| (own, members))
    }

    fn members(&mut self, archive: &Input, members: &[Member]) -> Result<Vec<Input>, SkillError> {
        let over = |limit: String| {
            SkillError::new(
                ErrorCode::ResourceLimit,
                format!("This archive {limit}. Unpack it, and review the folder."),
            )
        };
        if archive.depth >= MAX_ARCHIVE_DEPTH {
            return Err(over(format!("lies inside {MAX_ARCHIVE_DEPTH} others")));
        }
        let count = &mut self.members_by_origin[archive.origin];
        *count += members.len();
        if *count > MAX_MEMBERS {
            return Err(over(format!("and those around it hold more than {MAX_MEMBERS} files")));
        }
        let inputs = members.iter().map(|member| {
            let unexplained = || {
                SkillError::new(ErrorCode::DocumentCorrupt, "It could not be unpacked. Unpack the archive yourself.")
            };
            let source =
                member.file.clone().map(Source::Member).ok_or_else(|| member.error.clone().unwrap_or_else(unexplained));
            let name = format!("{}/{}", archive.name, safe_path(&member.name));
            Input {
                max_unpacked_bytes: member.max_unpacked_bytes,
                ..self.input(name, source, archive.origin, archive.depth + 1)
            }
        });
        Ok(inputs.collect())
    }

    /// `name`, or if that is taken, `name (2)` and so on.
    pub fn unique(&mut self, name: String) -> String {
        let free = (1..)
            .map(|number| numbered(&name, number))
            .find(|candidate| !self.taken.contains(candidate))
            .unwrap_or(name);
        self.taken.insert(free.clone());
        free
    }

    fn input(&mut self, name: String, source: Result<Source, SkillError>, origin: usize, depth: u8) -> Input {
        let litter =
            SkillError::new(ErrorCode::NotADocument, "An operating system or an editor left this file behind.");
        let source = if judge_name(&name) == NameVerdict::Litter { Err(litter) } else { source };
        Input { name: self.unique(name), source, origin, depth, max_unpacked_bytes: None }
    }
}

/// `a/b.pdf` becomes `a/b (2).pdf`. Number 1 is the name itself.
pub fn numbered(name: &str, number: usize) -> String {
    match name.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')) {
        _ if number == 1 => name.to_owned(),
        Some((stem, extension)) => format!("{stem} ({number}).{extension}"),
        None => format!("{name} ({number})"),
    }
}

/// A member's name can be anything, and must never lead outside the output folder.
fn safe_path(name: &str) -> String {
    let parts = name.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part)).take(16).map(|part| {
        // The end is kept, as the extension is there.
        part[part.ceil_char_boundary(part.len().saturating_sub(MAX_NAME_PART_BYTES))..].replace(char::is_control, "_")
    });
    Some(parts.collect::<Vec<_>>().join("/")).filter(|path| !path.is_empty()).unwrap_or_else(|| "unnamed".to_owned())
}

/// Each path's last part, with as many parts before it as tell it from the others.
fn distinct_names(paths: &[&PathBuf]) -> Vec<String> {
    let parts = Vec::from_iter(paths.iter().map(|path| {
        // A link is known by its own name, and `.` or `..` by that of its folder.
        let whole = if path.file_name().is_some() { std::path::absolute(path) } else { path.canonicalize() };
        let whole = decode_name(whole.unwrap_or_default().as_os_str().as_encoded_bytes());
        Vec::from_iter(whole.split('/').filter(|part| !["", ".", ".."].contains(part)).map(str::to_owned))
    }));
    let mut ending_so: HashMap<&[String], usize> = HashMap::new();
    parts.iter().flat_map(|parts| endings(parts)).for_each(|ending| *ending_so.entry(ending).or_default() += 1);
    parts.iter().map(|parts| endings(parts).find(|ending| ending_so[ending] == 1).unwrap_or(parts).join("/")).collect()
}

/// Shortest first.
fn endings(parts: &[String]) -> impl Iterator<Item = &[String]> {
    (0..parts.len()).rev().map(|start| &parts[start..])
}

fn is_review_output(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_summary =
        || (1..100).any(|number| ["summary.xlsx", "summary.csv"].iter().any(|own| numbered(own, number) == name));
    let is_ours =
        name == STATE_DIR || OUTPUT_NAMES.contains(&&*name) || (name.starts_with("summary (") && is_summary());
    is_ours && path.with_file_name(STATE_DIR).is_dir()
}

pub fn has_extension(name: &str, wanted: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
}

/// Refuses what is too large or is no file, without reading it.
pub fn check_file(path: &Path, settings: &Settings) -> Result<(), Failure> {
    let metadata = path.metadata().map_err(|error| unreadable(&error))?;
    if !metadata.is_file() {
        return Err(Failure::permanent(
            ErrorCode::NotADocument,
            "This is a pipe, a socket, a device or a folder, not a file.",
        ));
    }
    let (limit, setting) = match has_extension(&path.to_string_lossy(), "zip") {
        true => (settings.max_archive_bytes(), "SKILLMESH_MAX_ARCHIVE_MB"),
        false => (settings.max_file_bytes(), "--max-file-mb"),
    };
    if metadata.len() > limit {
        let size = metadata.len() as f64 / f64::from(1 << 20);
        let message =
            format!("The file has {size:.1} MB, and the limit is {} MB. Split it, or raise {setting}.", limit >> 20);
        return Err(Failure::permanent(ErrorCode::FileTooLarge, message));
    }
    Ok(())
}

pub fn unreadable(error: &io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::NotFound => Failure::permanent(
            ErrorCode::FileNotFound,
            "There is no such file, or it is a link to none. Check the path.",
        ),
        _ => Failure::permanent(
            ErrorCode::FileUnreadable,
            format!("It cannot be read: {error}. Check its permissions and its disk."),
        ),
    }
}

fn walk_error(error: &walkdir::Error) -> SkillError {
    let circular = || SkillError::new(ErrorCode::NotADocument, "This is a link to a folder that holds it.");
    error.io_error().map_or_else(circular, |error| unreadable(error).error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_members_name_stays_inside() {
        for (name, safe) in [
            ("../../etc/x.pdf", "etc/x.pdf"),
            ("/a\\..\\b\0.pdf", "a/b_.pdf"),
            ("..", "unnamed"),
            ("合同/甲.pdf", "合同/甲.pdf"),
        ] {
            assert_eq!(safe_path(name), safe);
        }
        let long = safe_path(&format!("{}.pdf", "合".repeat(200)));
        assert!(long.len() <= MAX_NAME_PART_BYTES && long.ends_with("合.pdf"));
    }

    #[test]
    fn a_name_is_given_once() {
        let mut names = Names::default();
        let given = ["a.pdf", "a.pdf", "a (2).pdf", "v1.0/b", "v1.0/b"].map(|name| names.unique(name.to_owned()));
        assert_eq!(given, ["a.pdf", "a (2).pdf", "a (2) (2).pdf", "v1.0/b", "v1.0/b (2)"]);
    }
}
