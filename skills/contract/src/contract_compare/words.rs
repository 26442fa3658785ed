//! The words that changed within a clause.

use std::ops::Range;
use std::time::{Duration, Instant};

use serde::Serialize;
use similar::{Algorithm, DiffTag};

use super::units::Unit;
use crate::reading::Reading;

/// Past this, the rest of a clause is shown as replaced whole, which is coarser but still true.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "op", content = "text", rename_all = "snake_case")]
pub enum Edit {
    Keep(String),
    Delete(String),
    Insert(String),
}

type Side<'a> = (&'a Reading, &'a Unit);

pub fn edits(old: Side, new: Side) -> Vec<Edit> {
    let mut edits = Vec::new();
    let deadline = Some(Instant::now() + PATIENCE);
    for operation in similar::capture_diff_slices_deadline(Algorithm::Myers, &tokens(old), &tokens(new), deadline) {
        match operation.as_tag_tuple() {
            (DiffTag::Equal, _, kept) => edits.extend(written(new, kept).map(Edit::Keep)),
            (_, deleted, inserted) => {
                edits.extend(
                    written(old, deleted).map(Edit::Delete).into_iter().chain(written(new, inserted).map(Edit::Insert)),
                );
            }
        }
    }
    edits
}

fn tokens<'a>((reading, unit): Side<'a>) -> Vec<&'a str> {
    unit.tokens.iter().map(|token| &reading.text.plain[token.clone()]).collect()
}

/// The document's own words for some tokens, with the white space that follows them.
fn written((reading, unit): Side, tokens: Range<usize>) -> Option<String> {
    let (first, last) = (unit.tokens[tokens.clone()].first()?, &unit.tokens[tokens.end - 1]);
    let space = reading.text.plain[last.end..unit.span.end].chars().next().filter(|next| next.is_whitespace());
    Some(reading.text.quote(&(first.start..last.end)).chars().chain(space).collect())
}
