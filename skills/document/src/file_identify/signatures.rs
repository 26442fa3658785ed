//! The bytes by which each format is known.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::Path;

use skillmesh_sdk::Failure;
use zip::ZipArchive;

use super::Format;
use crate::failures::{damaged, missing_blob};

pub enum Content {
    Known(Format),
    Unsupported { what: &'static str, remedy: &'static str },
    WebPage,
    Unknown,
}

const UNPACK: &str = "Unpack it, or pack its files as a ZIP.";
const EXPORT: &str = "Open it and export it as PDF.";
const MAIL_HEADERS: [&str; 9] =
    ["from:", "to:", "subject:", "date:", "received:", "message-id:", "mime-version:", "return-path:", "content-type:"];

fn unsupported(what: &'static str, remedy: &'static str) -> Content {
    Content::Unsupported { what, remedy }
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

/// `head` is the start of the file at `path`.
pub fn recognise(head: &[u8], path: &Path) -> Result<Content, Failure> {
    Ok(match head {
        [] => Content::Unknown,
        [b'%', b'P', b'D', b'F', b'-', ..] => Content::Known(Format::Pdf),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => in_zip(path)?,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => in_compound_file(&fs::read(path).map_err(missing_blob)?),
        [b'{', b'\\', b'r', b't', b'f', ..] => Content::Known(Format::Office),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] | [b'I', b'I', 42, 0, ..] | [b'M', b'M', 0, 42, ..] => {
            Content::Known(Format::Image)
        }
        [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] | [b'G', b'I', b'F', b'8', ..] => Content::Known(Format::Image),
        [b'R', b'a', b'r', b'!', 0x1a, ..] => unsupported("a RAR archive", UNPACK),
        [b'7', b'z', 0xbc, 0xaf, ..] => unsupported("a 7z archive", UNPACK),
        [0x1f, 0x8b, ..]
        | [0xfd, b'7', b'z', b'X', b'Z', ..]
        | [b'B', b'Z', b'h', _, b'1', ..]
        | [0x28, 0xb5, 0x2f, 0xfd, ..] => unsupported("a compressed file", UNPACK),
        _ if head.get(257..262) == Some(b"ustar") => unsupported("a tar archive", UNPACK),
        _ if matches!(head.get(4..12), Some(b"ftypheic" | b"ftypheix" | b"ftypmif1" | b"ftypavif"))
            || head.get(8..12) == Some(b"WEBP") =>
        {
            unsupported("a HEIC, AVIF or WebP picture", "Save it as JPEG or PNG.")
        }
        _ if is_mail(head) => Content::Known(Format::Mail),
        // Viewers accept a PDF with something in front of it, and some servers put something there.
        _ if contains(&head[..head.len().min(1024)], b"%PDF-") && contains(head, b" obj") => {
            Content::Known(Format::Pdf)
        }
        _ if is_web_page(head) => Content::WebPage,
        _ if is_text(head) => Content::Known(Format::Text),
        _ => Content::Unknown,
    })
}

fn in_zip(path: &Path) -> Result<Content, Failure> {
    let file = BufReader::new(File::open(path).map_err(missing_blob)?);
    let mut archive = ZipArchive::new(file).map_err(|_| damaged("Word file or ZIP archive"))?;
    let mut media_type = String::new();
    if let Ok(member) = archive.by_name("mimetype") {
        member.take(100).read_to_string(&mut media_type).map_err(|_| damaged("document"))?;
    }
    let has = |name: &str| archive.index_for_name(name).is_some();
    let has_word_part = || archive.file_names().flatten().any(|name| name.starts_with("word/"));
    Ok(match media_type.trim() {
        _ if has("[Content_Types].xml") && has_word_part() || has("word/document.xml") => Content::Known(Format::Docx),
        _ if has("[Content_Types].xml") => unsupported("a spreadsheet, a presentation or an XPS file", EXPORT),
        _ if has("OFD.xml") => unsupported("an OFD document", EXPORT),
        _ if has("Index/Document.iwa") => unsupported("an Apple Pages, Numbers or Keynote file", EXPORT),
        "" => Content::Known(Format::Zip),
        text if text.starts_with("application/vnd.oasis.opendocument.text") => Content::Known(Format::Office),
        _ => unsupported("a spreadsheet, a presentation or an e-book", EXPORT),
    })
}

/// The old Office formats share one container, and differ in the names of the streams in it.
fn in_compound_file(bytes: &[u8]) -> Content {
    let has = |name: &str| {
        let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
        bytes.chunks(128).any(|entry| entry.starts_with(&name))
    };
    if has("__substg1.0_") {
        unsupported("an Outlook message", "Save it as .eml, or save its attachments.")
    } else if has("EncryptedPackage") {
        unsupported("an Office file with a password", "Open it and save a copy without the password.")
    } else if has("WordDocument") || has("CONTENTS") {
        Content::Known(Format::Office)
    } else if has("Workbook") || has("PowerPoint Document") {
        unsupported("a spreadsheet or a presentation", EXPORT)
    } else {
        Content::Unknown
    }
}

/// A memo may start with "From:" and "To:" too, so a header that only programs write is needed.
fn is_mail(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head).to_ascii_lowercase();
    let lines = text.trim_start_matches('\u{feff}').lines().take_while(|line| !line.is_empty());
    let found: Vec<usize> =
        lines.filter_map(|line| MAIL_HEADERS.iter().position(|name| line.starts_with(name))).collect();
    found.len() >= 2 && found.iter().any(|header| *header >= 4)
}

fn is_web_page(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(&head[..head.len().min(200)]).to_ascii_lowercase();
    let text = text.trim_start_matches('\u{feff}').trim_start();
    ["<!doctype html", "<html", "<?xml"].iter().any(|start| text.starts_with(start))
}

/// Exports leave a stray control character in text. Other data has one in every ten bytes or so.
fn is_text(head: &[u8]) -> bool {
    let controls = head.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 27..=31)).count();
    encoding_rs::Encoding::for_bom(head).is_some() || 50 * controls <= head.len()
}
