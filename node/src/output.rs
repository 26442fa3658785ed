//! Results go to stdout and remarks to stderr. Neither panics when its reader has gone.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

pub fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// One line of JSON.
pub fn json(value: &impl Serialize) -> io::Result<()> {
    line(serde_json::to_string(value)?)
}

pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Aligned columns under a heading.
pub fn table<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> io::Result<()> {
    let rows =
        Vec::from_iter([heading.map(str::to_owned)].into_iter().chain(rows).map(|row| row.map(|cell| plain(&cell))));
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let cells = Vec::from_iter(row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")));
        line(cells.join("  ").trim_end())
    })
}

/// Somebody else's text, such as a file's name, without what a terminal would obey.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// "1 file", "2 files".
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
