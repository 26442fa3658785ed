//! Cuts plain text into sentences, also where several articles share one paragraph.

use super::numbering::{self, Number, Style};
use super::{Language, Span, fold};
use crate::vocabulary;

/// Longer runs are cut, so that the work on one sentence is bounded.
const LONGEST: usize = 2400;

pub struct Cut {
    pub span: Span,
    pub number: Option<Number>,
    pub opens_line: bool,
    pub ends_line: bool,
}

pub fn split(plain: &str) -> Vec<Cut> {
    let mut splitter = Splitter { cuts: Vec::new(), article: 0, chinese: 0 };
    let mut offset = 0;
    for line in plain.split('\n') {
        splitter.line(line, offset);
        offset += line.len() + 1;
    }
    splitter.cuts
}

struct Splitter {
    cuts: Vec<Cut>,
    /// The last 第N条 and the last N、, since only the next in turn may open in mid-line.
    article: u32,
    chinese: u32,
}

impl Splitter {
    fn line(&mut self, line: &str, offset: usize) {
        let mut start = 0;
        while start < line.len() {
            let rest = &line[start..];
            let window = &rest[..rest.floor_char_boundary(LONGEST)];
            let number = numbering::parse(window);
            match number {
                Some(Number { style: Style::Article, last, .. }) => self.article = last,
                Some(Number { style: Style::Chinese, last, .. }) => self.chinese = last,
                _ => {}
            }
            let end = self.end(window, number.map_or(0, |number| number.length)).unwrap_or_else(|| {
                let pause = || window.rfind("; ").filter(|at| *at > LONGEST / 4).or_else(|| window.rfind(' '));
                if window.len() == rest.len() { rest.len() } else { pause().map_or(window.len(), |at| at + 1) }
            });
            let next = line.len() - rest[end..].trim_start().len();
            let span = offset + start..offset + start + rest[..end].trim_end().len();
            if !span.is_empty() {
                let number = number.map(|number| Number { length: number.length.min(span.len()), ..number });
                self.cuts.push(Cut { span, number, opens_line: start == 0, ends_line: next == line.len() });
            }
            start = next;
        }
    }

    /// Where the sentence that starts `text` ends. The first `from` bytes are its number.
    fn end(&self, text: &str, from: usize) -> Option<usize> {
        let bytes = text.as_bytes();
        let mut at = from;
        loop {
            at += bytes.get(at..)?.iter().position(|byte| matches!(byte, b'.' | b':' | b';' | b'\t' | 0xe3..=0xe9))?;
            let found = match bytes[at] {
                b'.' => full_stop(text, at).or_else(|| inline_decimal(text, at, from)),
                b':' | b';' => self.pause(text, at),
                // A form may set two articles side by side.
                b'\t' => {
                    let cell = &text[at + 1..];
                    numbering::parse(cell)
                        .filter(|number| from > 0 && cell[number.length..].starts_with(fold::is_han))
                        .map(|_| at)
                }
                _ if text[at..].starts_with('。') => {
                    Some(text.len() - text[at + 3..].trim_start_matches(['"', ')']).len())
                }
                _ => (at > from && self.opens_article(text, at)).then_some(at),
            };
            if found.is_some() {
                return found;
            }
            at += 1;
        }
    }

    /// A semicolon ends a Chinese sentence. In English, it or a colon does so only before a new number.
    fn pause(&self, text: &str, at: usize) -> Option<usize> {
        let rest = text[at + 1..].trim_start();
        let is_chinese = rest.starts_with(fold::is_han) || text[..at].ends_with(fold::is_han);
        let opens = numbering::parse(rest).is_some_and(|number| match number.style {
            _ if is_chinese => number.last == 1 && rest[number.length..].starts_with(|c| fold::is_han(c) || c == '□'),
            Style::Decimal(_) | Style::Article => rest[number.length..].starts_with(|c: char| c.is_ascii_uppercase()),
            _ => false,
        });
        let is_entry = || rest.chars().take(7).any(|letter| letter == ':');
        (opens || is_chinese && text.as_bytes()[at] == b';' && !is_entry()).then_some(at + 1)
    }

    fn opens_article(&self, text: &str, at: usize) -> bool {
        let before = &text[..at];
        match numbering::parse(&text[at..]) {
            Some(Number { style: Style::Article, last, length, .. }) if last == self.article + 1 => {
                let refers = vocabulary::words(Language::Zh, "before_reference").iter().any(|w| before.ends_with(w));
                !refers && !text[at + length..].starts_with(['。', ',', ')', ';'])
            }
            Some(Number { style: Style::Chinese, last, .. }) => {
                last == self.chinese + 1 && before.ends_with([':', ')'])
            }
            _ => false,
        }
    }
}

fn last_word(text: &str) -> &str {
    &text[text.rfind([' ', '(', '\t']).map_or(0, |at| at + 1)..]
}

fn is_listed(list: &'static str, word: &str) -> bool {
    vocabulary::words(Language::En, list).iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn full_stop(text: &str, at: usize) -> Option<usize> {
    let rest = text[at + 1..].trim_start_matches(['"', '\'', ')', ']']);
    let end = text.len() - rest.len();
    let following = rest.trim_start();
    let next = following.chars().next()?;
    if fold::is_han(next) {
        return text[..at].ends_with(|letter: char| letter.is_alphabetic()).then_some(end);
    }
    if following.len() == rest.len() {
        // OCR loses the space between sentences.
        let word = last_word(&text[..at]);
        let is_word = word.len() > 3 && word.bytes().all(|byte| byte.is_ascii_lowercase());
        return (is_word && next.is_ascii_uppercase()).then_some(end);
    }
    if next.is_ascii_lowercase() || next == '(' {
        let opens = |number: Number| !following[number.length..].starts_with(|c: char| c.is_ascii_lowercase());
        return numbering::parse(following).is_some_and(opens).then_some(end);
    }
    let word = last_word(&text[..at]);
    let is_initial =
        word.rsplit('.').next().is_some_and(|last| last.len() == 1 && last.as_bytes()[0].is_ascii_alphabetic());
    let is_short_form = is_initial || word.len() <= 6 && is_listed("abbreviations", word);
    let next_word = following.split(' ').next().unwrap_or_default();
    let opens = next.is_ascii_alphanumeric() || "\"['•".contains(next);
    (opens && (!is_short_form || is_listed("sentence_openers", next_word))).then_some(end)
}

/// "Licence 6.1 The Seller": a sub-clause that follows its article's heading with no stop.
fn inline_decimal(text: &str, dot: usize, from: usize) -> Option<usize> {
    let before = text[..dot].trim_end_matches(|letter: char| letter.is_ascii_digit());
    let start = before.len();
    let number = numbering::parse(&text[start..]).filter(|_| start > from && start < dot)?;
    let words = &text[start + number.length..];
    if before.ends_with(fold::is_han) {
        let refers = vocabulary::words(Language::Zh, "before_reference").iter().any(|word| before.ends_with(word));
        let is_first = from > 0 && start - from < 40 && number.style == Style::Decimal(2) && number.last == 1;
        return (is_first && !refers && words.starts_with(fold::is_han)).then_some(start);
    }
    let word = last_word(before.strip_suffix(' ')?);
    let follows_title =
        start < 140 && number.last == 1 && word.starts_with(|c: char| c.is_ascii_uppercase() || c == '-');
    let opens = words.starts_with(|letter: char| letter.is_ascii_uppercase() || letter == '"');
    (follows_title && opens && !is_listed("before_reference", word)).then_some(start)
}
