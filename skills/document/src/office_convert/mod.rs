use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use serde::Deserialize;
use skillmesh_sdk::{Blob, Call, ErrorCode, Failure, Skill};

use crate::failures::missing_blob;
use crate::reading::OneFile;

pub struct OfficeConvert;

#[derive(Deserialize)]
pub struct Input {
    file: Blob,
    #[serde(default)]
    to: Target,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Target {
    #[default]
    Docx,
    Pdf,
}

impl Skill for OfficeConvert {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Input;
    type Output = OneFile;

    fn run(input: Input, call: &mut Call) -> Result<OneFile, Failure> {
        let home = tempfile::tempdir_in(call.scratch()).map_err(Failure::storage)?;
        let (file, path) = call.create();
        convert("soffice", &call.path(&input.file)?, input.to, home.path(), &path)?;
        Ok(OneFile { file })
    }
}

fn convert(program: &str, source: &Path, target: Target, home: &Path, destination: &Path) -> Result<(), Failure> {
    let (extension, filter) = match target {
        Target::Docx => ("docx", "MS Word 2007 XML"),
        Target::Pdf => ("pdf", "writer_pdf_Export"),
    };
    let home = home.canonicalize().map_err(Failure::storage)?;
    let import = import_filter(source).map_err(missing_blob)?;
    prepare(source, &home).map_err(Failure::storage)?;
    let mut command = Command::new(program);
    command.current_dir(&home).env("HOME", &home).env("TMPDIR", &home);
    command.arg(format!("-env:UserInstallation={}", file_url(&home.join("profile"))));
    command.args(["--headless", "--norestore", "--nolockcheck"]).args(import);
    command.args(["--convert-to", &format!("{extension}:{filter}"), "--outdir", "converted", "source"]);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().map_err(|error| {
        let message = format!(
            "This file needs LibreOffice, which cannot be started ({error}). Install it so that `soffice` is on the PATH \
             (apt install libreoffice-writer), or save the file as DOCX or PDF."
        );
        Failure::permanent(ErrorCode::UnsupportedFormat, message)
    })?;
    // LibreOffice reports success even when it has converted nothing.
    let converted = home.join("converted/source").with_extension(extension);
    if !converted.exists() {
        let message = "LibreOffice cannot open the file: it is damaged or has a password, or LibreOffice Writer is not \
                       installed. Open it, and save it as DOCX or PDF with no password.";
        return Err(Failure::permanent(ErrorCode::DocumentCorrupt, message));
    }
    fs::rename(converted, destination).map_err(Failure::storage)
}

fn prepare(source: &Path, home: &Path) -> io::Result<()> {
    let settings = home.join("profile/user");
    fs::create_dir_all(settings.join("fonts"))?;
    // Servers seldom have a Chinese font, and without one a PDF shows boxes.
    if let Some(font) = mupdf_fonts_droid::cjk_font(0, false) {
        fs::write(settings.join("fonts/chinese.ttf"), font.data)?;
    }
    fs::write(settings.join("registrymodifications.xcu"), include_str!("settings.xcu"))?;
    fs::write(home.join("source"), fs::read(source)?)
}

/// Left to guess, LibreOffice opens a damaged file as plain text, and gives pages of nonsense.
fn import_filter(source: &Path) -> io::Result<Option<&'static str>> {
    let mut start = [0];
    File::open(source)?.read_exact(&mut start)?;
    Ok(match start {
        [b'{'] => Some("--infilter=Rich Text Format"),
        [0xd0] => Some("--infilter=MS Word 97"),
        _ => None,
    })
}

fn file_url(path: &Path) -> String {
    let escape = |byte: &u8| match byte {
        b'/' | b'.' | b'-' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(*byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("file://{}", path.as_os_str().as_encoded_bytes().iter().map(escape).collect::<String>())
}

#[cfg(test)]
mod tests;
