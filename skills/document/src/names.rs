//! What a file's name says about it, before its content is looked at.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameVerdict {
    /// Left behind by an operating system or an editor.
    Litter,
    /// Named like data or a program. It is reviewed only if its content turns out to be a document.
    Unlikely,
    /// If this cannot be read, somebody must be told.
    Document,
}

const LITTER: &[&str] =
    &["thumbs.db", "ehthumbs.db", "desktop.ini", ".ds_store", ".localized", ".gitkeep", ".gitignore"];

const UNLIKELY_EXTENSIONS: &[&str] = &[
    "avi", "bat", "css", "csv", "db", "dll", "exe", "ico", "ics", "ini", "js", "json", "jsonl", "lnk", "log", "m4a",
    "mov", "mp3", "mp4", "p7s", "py", "sh", "sqlite", "toml", "tsv", "ttf", "url", "vcf", "wav", "yaml", "yml",
];

/// `name` is a relative path with `/` between its parts.
pub fn judge_name(name: &str) -> NameVerdict {
    let name = name.to_lowercase();
    let file = name.rsplit('/').next().unwrap_or_default();
    let is_companion = ["~$", "._", ".~lock."].iter().any(|prefix| file.starts_with(prefix));
    if is_companion || LITTER.contains(&file) || name.split('/').any(|part| part == "__macosx") {
        return NameVerdict::Litter;
    }
    match file.rsplit_once('.') {
        Some((_, extension)) if UNLIKELY_EXTENSIONS.contains(&extension) => NameVerdict::Unlikely,
        _ => NameVerdict::Document,
    }
}

/// Chinese Windows writes names in GBK, in archives and in what is unpacked from them, and nothing says so.
pub fn decode_name(bytes: &[u8]) -> String {
    let parts = bytes.split(|byte| *byte == b'/');
    let decoded = parts.map(|part| str::from_utf8(part).map_or_else(|_| encoding_rs::GBK.decode(part).0, Into::into));
    decoded.collect::<Vec<_>>().join("/")
}
