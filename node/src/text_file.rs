//! Reads the small text files that people write for the program: tokens, passwords and JSON.

use std::path::Path;

/// Without the byte-order mark that Windows editors put first.
pub fn read(path: impl AsRef<Path>) -> std::io::Result<String> {
    Ok(std::fs::read_to_string(path)?.trim_start_matches('\u{feff}').to_owned())
}
