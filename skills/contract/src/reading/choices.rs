//! Words that stay printed but do not count: options that were not chosen, and wording that an amendment repeals.

use super::outline::Sentence;
use super::{Language, Span, numbering};
use crate::values::number;
use crate::vocabulary;

/// The furthest that an option may stand from its question or its fellows, in sentences.
const REACH: usize = 24;
/// An amendment says that it is one within this many bytes.
const OPENING: usize = 1200;

#[derive(Default)]
pub struct Choices {
    pub rejected: Vec<Span>,
    /// Questions that nobody answered. All their options are in `rejected`.
    pub open: Vec<Span>,
}

pub fn find(lower: &str, sentences: &[Sentence]) -> Choices {
    let mut choices = Choices::default();
    boxes(lower, sentences, &mut choices);
    choices
        .rejected
        .extend([Language::En, Language::Zh].into_iter().flat_map(|language| repealed(lower, sentences, language)));
    for (index, sentence) in sentences.iter().enumerate() {
        if sentence.language == Language::Zh
            && lower[sentence.span.clone()].contains(['第', '列', '下', '种', ':', '选', '式', '案'])
        {
            by_number(lower, &sentences[index..], &mut choices);
        }
    }
    choices
}

/// The old wording is the one group that takes part in each match.
fn repealed(lower: &str, sentences: &[Sentence], language: Language) -> Vec<Span> {
    let opening = &lower.as_bytes()[..lower.len().min(OPENING)];
    let is_used = sentences.iter().take(20).any(|sentence| sentence.language == language);
    let amends = is_used && vocabulary::pattern(language, "amends").is_some_and(|regex| regex.is_match(opening));
    let Some(regex) = amends.then(|| vocabulary::pattern(language, "repealed")).flatten() else { return Vec::new() };
    let old = regex.captures_iter(lower.as_bytes()).filter_map(|groups| groups.iter().skip(1).flatten().next());
    old.map(|at| lower.floor_char_boundary(at.start())..lower.ceil_char_boundary(at.end())).collect()
}

/// "按下列第 2 种方式": `sentences` starts with the question.
fn by_number(lower: &str, sentences: &[Sentence], choices: &mut Choices) -> Option<()> {
    let question = &sentences[0];
    let words = &lower[question.span.clone()];
    let captures = |name| vocabulary::pattern(Language::Zh, name)?.captures(words.as_bytes());
    let found = captures("choice").or_else(|| captures("choice.short")).filter(|_| named_option(words).is_none())?;
    let answer = std::str::from_utf8(found.name("answer")?.as_bytes()).ok()?;
    let value = |part: &str| match part.as_bytes() {
        [letter @ b'a'..=b'h'] => Some(u32::from(letter - b'a') + 1),
        _ => number::parse(part).map(|value| value as u32),
    };
    let chosen: Vec<u32> = answer.split(|c: char| !c.is_alphanumeric() || c == '和').filter_map(value).collect();

    // 以下方式 and 下列两种 ask nothing. A question may be broken off before its 种.
    let asks = match words[..found.name("answer")?.start()].trim_end_matches(['_', '[', '(', ' ', '\t']) {
        "" => answer.is_empty() && words.starts_with('种'),
        before if before.ends_with('第') => true,
        before if ["方式", "方案", "选项"].iter().any(|word| before.ends_with(word)) => !answer.is_empty(),
        before => !answer.is_empty() && (answer.is_ascii() || words[before.len()..].starts_with('(')),
    };
    if !asks {
        return None;
    }
    let from = question.span.start + found.get(0)?.end();
    let nearby = &sentences[..sentences.len().min(REACH)];
    let mut options: Vec<(numbering::Number, Span)> = Vec::new();
    'sentences: for sentence in nearby {
        let start = sentence.span.start.max(from);
        let words = &lower[start..sentence.span.end];
        let pauses = words.match_indices(['(', ',', ':', ';', '\t']).filter(|(at, mark)| *mark != "(" || *at > 0);
        let starts = std::iter::once(0).chain(
            pauses.map(|(at, mark)| if mark == "(" { at } else { words.len() - words[at + 1..].trim_start().len() }),
        );
        for at in starts {
            let Some(number) = numbering::parse(&words[at..]).or_else(|| named_option(&words[at..])) else { continue };
            let is_next = match options.last() {
                Some((last, _)) => last.style == number.style && last.last + 1 == number.last,
                None => number.last == 1,
            };
            if is_next {
                if let Some((_, span)) = options.last_mut() {
                    span.end = span.end.min(start + at);
                }
                options.push((number, start + at..sentence.span.end));
            } else if at == 0 && start > from && ends_options(options.last().map(|last| last.0), number, question) {
                break 'sentences;
            }
        }
        // An option takes in the rest of its paragraph, and lists of its own.
        if let Some((_, span)) = options.last_mut()
            && (sentence.number.is_some() || !lower[span.end..sentence.span.end].contains('\n'))
        {
            span.end = sentence.span.end;
        }
    }
    if chosen.is_empty() {
        choices.open.push(question.span.start..options.last().map_or(question.span.end, |(_, span)| span.end));
    }
    choices.rejected.extend(options.into_iter().filter(|(n, _)| !chosen.contains(&n.last)).map(|(_, span)| span));
    Some(())
}

/// "第二种:" or "方式二:" at the start of `words`, as a number.
fn named_option(words: &str) -> Option<numbering::Number> {
    let rest = ["第", "方式", "方案", "选项"].iter().find_map(|name| words.strip_prefix(name))?;
    let (digit, rest) = rest.split_at(rest.chars().next()?.len_utf8());
    let rest = rest.trim_start_matches(['种', '方', '式', '案']).strip_prefix([':', '、'])?;
    let value = number::parse(digit)? as u32;
    Some(numbering::Number {
        style: numbering::Style::RunIn,
        first: value,
        last: value,
        length: words.len() - rest.len(),
    })
}

/// Whether `number` belongs to the contract's own numbering again, and not to a list inside an option.
fn ends_options(option: Option<numbering::Number>, number: numbering::Number, question: &Sentence) -> bool {
    use numbering::Style::{DigitInBrackets, Letter};
    let is_inner = matches!(number.style, DigitInBrackets | Letter);
    !is_inner
        || option.is_none_or(|o| o.style == number.style)
        || question.number.is_some_and(|q| q.style == number.style)
}

fn boxes(lower: &str, sentences: &[Sentence], choices: &mut Choices) {
    // A cross chooses in a document that has no ticks, and rejects in one that has.
    let has_ticks = lower.contains('☑');
    if !has_ticks && !lower.contains('□') {
        return;
    }
    let mut group: Vec<(bool, Span)> = Vec::new();
    let mut close = |group: &mut Vec<(bool, Span)>| {
        if let (false, [(_, first), .., (_, last)]) = (group.iter().any(|(ticked, _)| *ticked), &group[..]) {
            choices.open.push(first.start..last.end);
        }
        choices.rejected.extend(group.drain(..).filter(|(ticked, _)| !ticked).map(|(_, span)| span));
    };
    for sentence in sentences {
        let words = &lower[sentence.span.clone()];
        let mut marks: Vec<(usize, &str)> = words.match_indices(['□', '☑', '☒']).collect();
        // "□√" is one ticked box, and 打"√" speaks of a tick without being one.
        marks.retain(|(at, mark)| {
            let rest = &words[at + mark.len()..];
            !rest.starts_with('"') && (*mark != "□" || !rest.starts_with('☑') && !words[..*at].ends_with('☑'))
        });
        if marks.is_empty() {
            close(&mut group);
        }
        // Boxes may follow their labels: 电汇☑ 支票□.
        let trail = marks.len() > 1
            && marks.last().is_some_and(|(at, _)| words[at + 3..].chars().all(|c| !c.is_alphanumeric()))
            && words[..marks[0].0].ends_with(char::is_alphanumeric);
        for (index, (at, mark)) in marks.iter().enumerate() {
            let label = if trail {
                let pause = || words[..*at].rfind([':', ',']).map_or(0, |pause| pause + 1);
                index.checked_sub(1).map_or_else(pause, |before| marks[before].0 + 3)..*at
            } else {
                let end = marks.get(index + 1).map_or(words.len(), |next| next.0);
                let in_brackets = words[..*at].rfind('(') > words[..*at].rfind(')');
                let close = words[*at..end].find(')').filter(|_| in_brackets);
                *at..close.map_or(end, |close| at + close)
            };
            let ticked = *mark == "☑" || *mark == "☒" && !has_ticks;
            group.push((ticked, sentence.span.start + label.start..sentence.span.start + label.end));
        }
    }
    close(&mut group);
}
