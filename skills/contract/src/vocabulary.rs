//! Each language's words and patterns, from `data/`. A pattern is compiled when it is first used.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::reading::Language;

static ENGLISH: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::new(include_str!("../data/en.yaml"), false));
static CHINESE: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary::new(include_str!("../data/zh.yaml"), true));

/// Where a clue is looked for, seen from the value that it is about.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Before,
    After,
    Value,
    Sentence,
    Heading,
    Lead,
    Previous,
    Next,
}

pub struct Clue {
    pub scope: Scope,
    /// In log-odds, roughly: 0 is the least that is reported, 2 is likely and 4 is plain.
    pub weight: f32,
    pub pattern: Pattern,
}

pub struct Pattern {
    source: String,
    /// English patterns work on bytes, which compiles and runs several times faster.
    unicode: bool,
    regex: OnceLock<Regex>,
}

impl Pattern {
    pub fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| {
            RegexBuilder::new(&self.source).unicode(self.unicode).build().expect("tests compile every built-in pattern")
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    words: HashMap<String, String>,
    patterns: HashMap<String, String>,
    tables: HashMap<String, Vec<(String, String)>>,
    clues: HashMap<String, Vec<(Scope, f32, String)>>,
}

struct Vocabulary {
    words: FxHashMap<String, Vec<String>>,
    patterns: FxHashMap<String, Pattern>,
    tables: FxHashMap<String, Vec<(String, Pattern)>>,
    clues: FxHashMap<String, Vec<Clue>>,
}

impl Vocabulary {
    fn new(yaml: &str, unicode: bool) -> Self {
        let file: File = serde_saphyr::from_str(yaml).expect("tests read every built-in vocabulary");
        let pattern =
            |source: &String| Pattern { source: expand(source, &file.patterns), unicode, regex: OnceLock::new() };
        let row = |(label, source): &(String, String)| (label.clone(), pattern(source));
        let clue = |(scope, weight, source): &(Scope, f32, String)| Clue {
            scope: *scope,
            weight: *weight,
            pattern: pattern(source),
        };
        let words = |list: &String| list.split_whitespace().map(str::to_owned).collect();
        Self {
            words: file.words.iter().map(|(name, list)| (name.clone(), words(list))).collect(),
            patterns: file.patterns.iter().map(|(name, source)| (name.clone(), pattern(source))).collect(),
            tables: file.tables.iter().map(|(name, rows)| (name.clone(), rows.iter().map(row).collect())).collect(),
            clues: file.clues.iter().map(|(name, rows)| (name.clone(), rows.iter().map(clue).collect())).collect(),
        }
    }

    fn of(language: Language) -> &'static Self {
        if language == Language::Zh { &CHINESE } else { &ENGLISH }
    }
}

/// Puts the pattern `name` in for each `<<name>>`, and joins the lines of a long pattern.
fn expand(source: &str, patterns: &HashMap<String, String>) -> String {
    let mut parts = source.split("<<");
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    for (name, rest) in parts.filter_map(|part| part.split_once(">>")) {
        expanded.extend(["(?:", &expand(&patterns[name], patterns), ")", rest]);
    }
    expanded.replace('\n', "").replace(r"\d", "[0-9]")
}

pub fn words(language: Language, list: &str) -> &'static [String] {
    Vocabulary::of(language).words.get(list).map_or(&[], Vec::as_slice)
}

/// None where the language has no such wording.
pub fn pattern(language: Language, name: &str) -> Option<&'static Regex> {
    Vocabulary::of(language).patterns.get(name).map(Pattern::regex)
}

pub fn clues(language: Language, name: &str) -> &'static [Clue] {
    Vocabulary::of(language).clues.get(name).map_or(&[], Vec::as_slice)
}

pub fn table(language: Language, name: &str) -> &'static [(String, Pattern)] {
    Vocabulary::of(language).tables.get(name).map_or(&[], Vec::as_slice)
}

/// The first label of a table whose pattern occurs in `words`.
pub fn label(language: Language, name: &str, words: &str) -> Option<&'static str> {
    let row = table(language, name).iter().find(|(_, pattern)| pattern.regex().is_match(words.as_bytes()));
    row.map(|(label, _)| label.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        for vocabulary in [&*ENGLISH, &*CHINESE] {
            let rows = vocabulary.tables.values().flatten().map(|(_, pattern)| pattern);
            let clues = vocabulary.clues.values().flatten().map(|clue| &clue.pattern);
            for pattern in vocabulary.patterns.values().chain(rows).chain(clues) {
                let built = RegexBuilder::new(&pattern.source).unicode(pattern.unicode).build();
                assert!(built.is_ok(), "{built:?}");
            }
        }
    }
}
