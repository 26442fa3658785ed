//! Finds tables of contents, which name clauses without being them.

use super::Language;
use super::sentences::Cut;
use crate::vocabulary;

const SHORTEST_RUN: usize = 5;

/// Whether each sentence is part of a table of contents.
pub fn mark(lower: &str, cuts: &[Cut], languages: &[Language]) -> Vec<bool> {
    let words = |index: usize| &lower[cuts[index].span.clone()];
    let has = |index: usize, name| {
        vocabulary::pattern(languages[index], name).is_some_and(|regex| regex.is_match(words(index).as_bytes()))
    };
    let has_page_number = |index: usize| {
        let title = words(index).trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_short = words(index).len() < 150 && !title.ends_with([':', ',']);
        title.len() < words(index).len() && (title.ends_with("...") || is_short && cuts[index].number.is_some())
    };
    let mut marks = vec![false; cuts.len()];
    let mut index = 0;
    while index < cuts.len() {
        let mut end = index;
        if cuts[index].opens_line && has(index, "part.contents") {
            end = (index + 1..cuts.len()).find(|next| has(*next, "prose")).unwrap_or(cuts.len());
            // The body's first heading comes before its first sentence, and repeats the first entry.
            let mut numbered = (index + 1..(end + 1).min(cuts.len())).filter_map(|at| Some((at, cuts[at].number?)));
            let first = numbered.next().map(|(_, number)| (number.style, number.last));
            let again = numbered.rfind(|(at, number)| Some((number.style, number.last)) == first && at + 12 > end);
            let entries = (index..end).rfind(|at| cuts[*at].number.is_some() || has_page_number(*at));
            let skipped = end;
            end = again.map(|(at, _)| at).or(entries.map(|last| last + 1)).unwrap_or(index + 1);
            // "Table of Contents" also heads every page of some filings, as a link.
            if (index..end).filter(|at| cuts[*at].number.is_some() || has_page_number(*at)).count() < 4 {
                marks[index] = words(index).len() < 30;
                index = skipped;
                continue;
            }
        } else if has_page_number(index) {
            end = (index..cuts.len()).find(|next| !has_page_number(*next)).unwrap_or(cuts.len());
            if end - index < SHORTEST_RUN {
                index = end;
                continue;
            }
        }
        marks[index..end].fill(true);
        index = end.max(index + 1);
    }
    marks
}
