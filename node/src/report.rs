//! The files that a review ends with, each made from the same lines.

mod csv;
mod html;
mod record;
mod spool;
mod tables;
mod totals;
mod xlsx;

use std::io::Write;

pub use csv::write_csv;
pub use html::write_html;
pub use spool::Spool;
pub use xlsx::write_xlsx;

pub fn write_jsonl(spool: &Spool, to: &mut impl Write) -> anyhow::Result<()> {
    spool.lines().try_for_each(|line| Ok(writeln!(to, "{}", line?)?))
}
