use std::fs::{self, File};
use std::io::{BufReader, Read, Write};
use std::path::Path;

use serde::Serialize;
use skillmesh_sdk::{Blob, Call, ErrorCode, Failure, PARTIAL, Skill};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::failures::{damaged, missing_blob, needs_password};
use crate::members::{Container, Member, check_count};
use crate::names::decode_name;
use crate::passwords;

type Archive = ZipArchive<BufReader<File>>;

pub struct ZipUnpack;

#[derive(Serialize)]
pub struct Output {
    members: Vec<Member>,
}

struct Entry {
    index: usize,
    name: String,
    /// As declared. No more than this is ever unpacked.
    size: u64,
    is_encrypted: bool,
    is_link: bool,
}

impl Skill for ZipUnpack {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Container;
    type Output = Output;

    fn run(input: Container, call: &mut Call) -> Result<Output, Failure> {
        let file = BufReader::new(File::open(call.path(&input.file)?).map_err(missing_blob)?);
        let mut archive = ZipArchive::new(file).map_err(|_| damaged("ZIP archive"))?;
        let entries = list(&archive)?;
        if entries.is_empty() {
            return Err(Failure::permanent(ErrorCode::NotADocument, "The ZIP holds no files. Pack it again."));
        }
        check_count(entries.len())?;
        let wanted = entries.iter().filter(|entry| input.check_size(entry.size).is_ok());
        input.check_total(wanted.fold(0, |sum: u64, entry| sum.saturating_add(entry.size)))?;
        let members = entries.iter().map(|entry| {
            Member::new(
                entry.name.clone(),
                input.check_size(entry.size).and_then(|()| unpack(&mut archive, entry, call)),
            )
        });
        let mut members: Vec<Member> = members.collect::<Result<_, _>>()?;
        input.share_allowance(&mut members, call)?;
        // Only the last file of each name can be reached.
        if archive.has_duplicate_names() {
            let message = "The ZIP holds several files of one name, and only the last is listed. Unpack it with renaming, and review the folder.";
            let hidden = Failure::permanent(ErrorCode::DocumentCorrupt, message);
            members.push(Member::new("(files of the same name)".to_owned(), Err(hidden))?);
        }
        Ok(Output { members })
    }
}

fn list(archive: &Archive) -> Result<Vec<Entry>, Failure> {
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(|_| damaged("ZIP archive"))?;
        let name = decode_name(entry.name_raw()).replace('\\', "/");
        if !name.ends_with('/') {
            entries.push(Entry {
                index,
                name,
                size: entry.size(),
                is_encrypted: entry.encrypted(),
                is_link: entry.is_symlink(),
            });
        }
    }
    Ok(entries)
}

fn unpack(archive: &mut Archive, entry: &Entry, call: &mut Call) -> Result<Blob, Failure> {
    if entry.is_link {
        return Err(Failure::permanent(
            ErrorCode::NotADocument,
            "This is a link, not a file. Pack the file that it leads to.",
        ));
    }
    let (blob, path) = call.create();
    let unpacked = if entry.is_encrypted {
        decrypt(archive, entry, &passwords(call), &path).inspect_err(|_| call.hint(PARTIAL))
    } else {
        copy(archive.by_index(entry.index), entry.size, &path)
    };
    if unpacked.is_err() && path.exists() {
        fs::remove_file(&path).map_err(Failure::storage)?;
    }
    unpacked.map(|()| blob)
}

/// The old cipher lets one wrong password in 256 through, so a password is right only once the checksum is.
fn decrypt(archive: &mut Archive, entry: &Entry, passwords: &[&str], path: &Path) -> Result<(), Failure> {
    let spellings =
        passwords.iter().flat_map(|password| [password.as_bytes().into(), encoding_rs::GBK.encode(password).0]);
    for password in spellings {
        match copy(archive.by_index_decrypt(entry.index, &password), entry.size, path) {
            Err(failure) if failure.error.code == ErrorCode::DocumentCorrupt => {}
            outcome => return outcome,
        }
    }
    Err(needs_password("file in the ZIP", passwords))
}

fn copy(member: Result<impl Read, ZipError>, size: u64, path: &Path) -> Result<(), Failure> {
    let broken = || damaged("file in the ZIP");
    let member = member.map_err(|error| match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            let message =
                "The file is packed by a method that cannot be read. Unpack it, or pack it again with Deflate.";
            Failure::permanent(ErrorCode::UnsupportedFormat, message)
        }
        _ => broken(),
    })?;
    let (mut member, mut buffer) = (member.take(size.saturating_add(1)), vec![0; 1 << 16]);
    let mut file = File::create(path).map_err(Failure::storage)?;
    loop {
        match member.read(&mut buffer).map_err(|_| broken())? {
            0 if member.limit() == 1 => return Ok(()),
            0 => return Err(broken()),
            count => file.write_all(&buffer[..count]).map_err(Failure::storage)?,
        }
    }
}

#[cfg(test)]
mod tests;
