//! `summary.csv`, which opens in Excel as it was written.

use std::io::Write;

use super::Spool;
use super::tables::{self, Cell};

/// Excel shows longer numbers as 1.3E+19, and drops their last digits.
const MAX_PLAIN_DIGITS: usize = 11;

pub fn write_csv(spool: &Spool, to: &mut impl Write) -> anyhow::Result<()> {
    // Without a byte-order mark, Excel reads UTF-8 in the system's code page.
    to.write_all("\u{feff}".as_bytes())?;
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(to);
    let table = tables::contracts(spool.totals());
    writer.write_record(table.columns.iter().map(|(name, _)| as_text(name.clone())))?;
    for record in spool.records() {
        for row in (table.rows)(&record?) {
            writer.write_record(row.into_iter().map(|cell| match cell {
                Cell::Text(text) | Cell::Unconfirmed(text) => as_text(text),
                Cell::Number(number) => number.to_string(),
            }))?;
        }
    }
    Ok(writer.flush()?)
}

/// Puts an apostrophe before what a spreadsheet would take for a formula, or would spoil as a number.
fn as_text(text: String) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_identifier = text.bytes().all(|byte| byte.is_ascii_digit())
        && (text.len() > MAX_PLAIN_DIGITS || (text.len() > 1 && text.starts_with('0')));
    if is_formula || is_identifier { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_stays_text() {
        for guarded in ["=1+1", " =1", "+1", "-1", "@SUM(A1)", "\tx", "13050162770800002946", "0012"] {
            assert_eq!(super::as_text(guarded.into()), format!("'{guarded}"));
        }
        for plain in ["", "0", "30", "CNY 1432000.00", "甲方", "a=b"] {
            assert_eq!(super::as_text(plain.into()), plain);
        }
    }
}
