//! Tells a heading from the sentence that it opens.

use super::sentences::Cut;
use super::{Language, Span, Text};
use crate::vocabulary;

/// The heading that the sentence is or starts with, without its number.
pub fn find(text: &Text, cut: &Cut, language: Language) -> Option<Span> {
    if cut.number.is_none() && !cut.opens_line {
        return None;
    }
    let start = cut.span.start + cut.number.map_or(0, |number| number.length);
    let words = &text.plain[start..cut.span.end];
    let stands_out = |length: usize| text.stands_out(&(start..start + length));
    let length = match language {
        Language::Zh => chinese(words, cut, stands_out),
        _ => english(words, cut, stands_out),
    }?;
    let is_entry = cut.number.is_none() && text.is_table_row(start) && words.matches('\t').count() > 1;
    (length > 0 && !is_entry).then_some(start..start + length)
}

fn chinese(words: &str, cut: &Cut, stands_out: impl Fn(usize) -> bool) -> Option<usize> {
    if let Some(end) = words.find(']').filter(|end| words.starts_with('[') && *end < 45) {
        return Some(end + 1);
    }
    let end = words.find([':', '\t']).unwrap_or(words.len());
    let title = words[..end].trim_end_matches('。');
    let letters = title.chars().filter(|letter| !letter.is_ascii()).count();
    let is_sentence =
        || vocabulary::pattern(Language::Zh, "heading.verb").is_some_and(|verb| verb.is_match(title.as_bytes()));
    let longest = if end == words.len() && words.ends_with('。') { 6 } else { 22 };
    if !(2..=longest).contains(&letters) || title.len() > 100 || title.contains([',', ';', '□', '☑']) || is_sentence()
    {
        // The space after a run-in heading is gone, but its emphasis is not.
        let ends = words.char_indices().map(|(at, _)| at).skip(2).take(13);
        let emphasised = ends.take_while(|end| cut.number.is_some() && stands_out(*end)).last();
        return emphasised.filter(|end| !stands_out(words.ceil_char_boundary(end + 1)));
    }
    let is_alone = end == words.len() && !words.ends_with('。');
    (cut.number.is_some() || stands_out(title.len()) || letters <= 10 && (is_alone || end < words.len()))
        .then_some(title.len())
}

fn english(words: &str, cut: &Cut, stands_out: impl Fn(usize) -> bool) -> Option<usize> {
    if !words.starts_with(|letter: char| letter.is_ascii_uppercase()) {
        return None;
    }
    let near = &words[..words.floor_char_boundary(130)];
    let end = near.find([':', '\t']).into_iter().chain(near.find(" -")).min().unwrap_or(words.len());
    let title = words[..end].trim_end_matches(['.', ' ']);
    if title.len() <= 120 && title.len() >= 3 {
        let count = title.split(' ').count();
        let lower =
            title.split(' ').filter(|word| word.len() > 4 && word.starts_with(|c: char| c.is_ascii_lowercase()));
        let is_sentence = title
            .split(' ')
            .any(|word| vocabulary::words(Language::En, "verbs").iter().any(|verb| verb.eq_ignore_ascii_case(word)));
        let is_title = match lower.count() {
            0 => count <= if cut.number.is_some() { 14 } else { 8 },
            1 if count >= 5 => cut.number.is_some(),
            _ => count <= 7 && !words.ends_with([';', ',']) && (cut.number.is_some() || stands_out(title.len())),
        };
        if is_title && !is_sentence && !title.ends_with([',', ';']) {
            return Some(title.len());
        }
    }
    // "INDEMNITY The Supplier shall", or a bold heading with no stop after it.
    let ends = near.match_indices(' ').map(|(at, _)| at).take(9);
    let in_capitals = near.find(|letter: char| letter.is_ascii_lowercase()).unwrap_or(0);
    let end = ends.take_while(|end| *end < in_capitals || cut.number.is_some() && stands_out(*end)).last()?;
    let next_word = words[end + 1..].split(' ').next().unwrap_or_default();
    let opens = cut.number.is_some() && next_word.starts_with(|letter: char| letter.is_ascii_uppercase())
        || vocabulary::words(Language::En, "sentence_openers").iter().any(|word| word == next_word);
    (opens && end >= 4 && end < near.len().min(70)).then_some(end)
}
