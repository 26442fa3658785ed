//! Finds a playbook's wording, all of it in one pass.
//!
//! Wording is parts joined by `+`, all of which must occur in one sentence; a part that starts with `!` must not.
//! A part is phrases joined by `|`. A phrase matches the start of a word, or a whole word if it ends with `$`.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;

use crate::reading::{Language, fold};

/// A list of wordings, any of which will do.
#[derive(Default)]
pub struct Test(Vec<Vec<(usize, bool)>>);

/// The parts that occur in some text.
#[derive(Default)]
pub struct Hits(Vec<u64>);

#[derive(Default)]
pub struct Matcher {
    parts: FxHashMap<String, usize>,
    english: Phrases,
    /// Chinese sentences hold English words too, but not the other way round.
    chinese: Phrases,
}

#[derive(Default)]
struct Phrases {
    /// Each phrase's part, and whether it is a whole word.
    uses: Vec<(usize, bool)>,
    texts: Vec<String>,
    automaton: OnceLock<Option<AhoCorasick>>,
}

pub fn is_well_formed(wording: &str) -> bool {
    let parts = || wording.split('+').map(str::trim);
    let has_words = |phrase: &str| !fold::phrase(phrase.trim().trim_start_matches('!')).is_empty();
    parts().all(|part| part.split('|').all(has_words)) && parts().any(|part| !part.starts_with('!'))
}

impl Matcher {
    pub fn add(&mut self, wordings: &[String]) -> Test {
        let mut part = |part: &str| {
            let (phrases, is_wanted) = part.trim().strip_prefix('!').map_or((part.trim(), true), |rest| (rest, false));
            (self.part(phrases), is_wanted)
        };
        Test(wordings.iter().map(|wording| wording.split('+').map(&mut part).collect()).collect())
    }

    fn part(&mut self, phrases: &str) -> usize {
        if let Some(known) = self.parts.get(phrases) {
            return *known;
        }
        let part = self.parts.len();
        self.parts.insert(phrases.to_owned(), part);
        for phrase in phrases.split('|').map(fold::phrase) {
            let (text, is_whole) = phrase
                .strip_suffix('$')
                .filter(|word| !word.is_empty())
                .map_or((phrase.as_str(), false), |word| (word, true));
            let list = if text.chars().any(fold::is_han) { &mut self.chinese } else { &mut self.english };
            list.uses.push((part, is_whole));
            list.texts.push(text.to_owned());
        }
        part
    }

    pub fn has_phrases(&self, language: Language) -> bool {
        !self.english.texts.is_empty() || language == Language::Zh && !self.chinese.texts.is_empty()
    }

    /// `text` is folded and in lower case.
    pub fn scan(&self, text: &str, language: Language, hits: &mut Hits) {
        hits.0.clear();
        hits.0.resize(self.parts.len().div_ceil(64), 0);
        if language == Language::Zh {
            self.chinese.scan(text, hits);
        }
        if language != Language::Zh || text.bytes().any(|byte| byte.is_ascii_alphabetic()) {
            self.english.scan(text, hits);
        }
    }
}

impl Phrases {
    fn scan(&self, text: &str, hits: &mut Hits) {
        let build = || {
            let mut builder = AhoCorasick::builder();
            builder.kind(Some(AhoCorasickKind::ContiguousNFA)).prefilter(false).dense_depth(5).build(&self.texts).ok()
        };
        let Some(automaton) = self.automaton.get_or_init(build) else { return };
        let bytes = text.as_bytes();
        let is_letter = |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_some_and(u8::is_ascii_alphabetic);
        for found in automaton.find_overlapping_iter(text) {
            let (part, is_whole) = self.uses[found.pattern().as_usize()];
            let is_inside = is_letter(Some(found.start())) && is_letter(found.start().checked_sub(1));
            let runs_on = is_whole && is_letter(Some(found.end()));
            if !is_inside && !runs_on {
                hits.0[part / 64] |= 1 << (part % 64);
            }
        }
    }
}

impl Test {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn passes(&self, hits: &Hits) -> bool {
        let holds = |(part, is_wanted): &(usize, bool)| (hits.0[part / 64] >> (part % 64) & 1 == 1) == *is_wanted;
        self.0.iter().any(|wording| wording.iter().all(holds))
    }
}
