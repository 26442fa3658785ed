mod signatures;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use skillmesh_sdk::{Blob, Call, ErrorCode, Failure, Skill};

use crate::failures::missing_blob;
use signatures::Content;

pub struct FileIdentify;

#[derive(Deserialize)]
pub struct Input {
    file: Blob,
    expect_document: Option<bool>,
}

#[derive(Serialize)]
pub struct Output {
    format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Pdf,
    Docx,
    /// What LibreOffice converts: DOC, WPS, RTF and ODT.
    Office,
    Image,
    Text,
    Mail,
    Zip,
}

impl Skill for FileIdentify {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Input;
    type Output = Output;

    fn run(input: Input, call: &mut Call) -> Result<Output, Failure> {
        Ok(Output { format: identify(&call.path(&input.file)?, input.expect_document.unwrap_or(true))? })
    }
}

pub fn identify(path: &Path, expect_document: bool) -> Result<Format, Failure> {
    let mut head = Vec::with_capacity(8192);
    File::open(path).and_then(|file| file.take(8192).read_to_end(&mut head)).map_err(missing_blob)?;
    let (code, message) = match signatures::recognise(&head, path)? {
        Content::Known(Format::Text) | Content::WebPage | Content::Unknown if !expect_document => {
            (ErrorCode::NotADocument, "This is data or a program, not a document. If it is a text, name it .txt.".to_owned())
        }
        Content::Known(format) => return Ok(format),
        Content::Unsupported { what, remedy } => (ErrorCode::UnsupportedFormat, format!("This is {what}, which cannot be read. {remedy}")),
        Content::WebPage => (
            ErrorCode::UnsupportedFormat,
            "This is a web page or XML, which cannot be read. Open it and save it as PDF or DOCX, or download it again.".to_owned(),
        ),
        Content::Unknown if head.is_empty() => {
            (ErrorCode::DocumentCorrupt, "The file is empty. Get a complete copy.".to_owned())
        }
        Content::Unknown => (
            ErrorCode::UnsupportedFormat,
            "The content is of no known format: it may be damaged, or locked by file protection software. Open it and save it as PDF or DOCX.".to_owned(),
        ),
    };
    Err(Failure::permanent(code, message))
}

#[cfg(test)]
mod tests;
