//! The governing law.

use super::Found;
use crate::reading::{Language, Passage, Span};

pub fn find(found: &mut Found) {
    for passage in found.reading.mentioning("governing_law") {
        if !passage.has("governing_law.about") {
            continue;
        }
        let mut places: Vec<Span> = passage.all("jurisdiction").take(8).collect();
        let is_known = !places.is_empty();
        if !is_known {
            let named = passage.names_in("governing_law.other", passage.span());
            places.extend(named.filter_map(|at| passage.names_in("governing_law.name", at).next()).take(1));
        }
        for at in places {
            found.offer(passage, "governing_law", name(passage, &at), &at, if is_known { 0.0 } else { -1.2 });
        }
        found.note_gap(passage, "governing_law", "governing_law.gap");
    }
}

/// "NEW YORK" and "English" become "New York" and "England".
fn name(passage: Passage, at: &Span) -> String {
    if passage.language() == Language::Zh {
        return passage.reading.text.written(at);
    }
    if let Some(place) = passage.label("jurisdiction", at) {
        return place.to_owned();
    }
    let capitalised = |word: &str| match word.split_at_checked(1) {
        Some((first, rest)) if !["of", "and"].contains(&word) => first.to_ascii_uppercase() + rest,
        _ => word.to_owned(),
    };
    passage.reading.chosen(at).split(' ').map(capitalised).collect::<Vec<_>>().join(" ")
}
