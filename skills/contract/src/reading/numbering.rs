//! The numbers that open articles and sub-clauses.

use crate::values::number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// 第一部分, 第一章
    Part,
    /// Article IV, 第十二条
    Article,
    /// Section 4
    Section,
    /// 壹、
    Capital,
    /// 十二、
    Chinese,
    /// （一）
    ChineseInBrackets,
    /// 4., 4.2 and 12-1, by their number of parts
    Decimal(usize),
    /// (1), 1) and ⑴
    DigitInBrackets,
    /// IV.
    Roman,
    /// A.
    UpperLetter,
    /// (b) and (ii), which cannot be told apart on their own
    Letter,
    /// A heading on a line of its own, with no number
    Titled,
    /// A heading that opens a paragraph, with no number
    RunIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub style: Style,
    /// The 4 of 4.2.
    pub first: u32,
    /// The 2 of 4.2.
    pub last: u32,
    /// In bytes, with the punctuation and space after it.
    pub length: usize,
}

const NUMERALS: &str = "一二三四五六七八九十百零〇";
const CAPITALS: &str = "壹贰叁参肆伍陆柒捌玖拾";

/// The number that folded `text` starts with.
pub fn parse(text: &str) -> Option<Number> {
    let (style, first, last, rest) = match text.chars().next()? {
        '第' => chinese_article(text)?,
        '(' => bracketed(text)?,
        '0'..='9' => decimal(text)?,
        letter if letter.is_ascii_alphabetic() => worded(text).or_else(|| lettered(text))?,
        _ => chinese(text)?,
    };
    let rest = rest.trim_start_matches(['.', '、', ':', '-', ' ', '\t']);
    Some(Number { style, first, last, length: text.len() - rest.len() })
}

type Parsed<'a> = Option<(Style, u32, u32, &'a str)>;

fn split(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|letter| !belongs(letter)).unwrap_or(text.len()))
}

fn single<'a>(style: Style, digits: &str, rest: &'a str) -> Parsed<'a> {
    let value = number::parse(digits).filter(|value| *value < 500.0)? as u32;
    Some((style, value, value, rest))
}

fn chinese_article(text: &str) -> Parsed<'_> {
    let (digits, rest) = split(text.strip_prefix('第')?, |c| c.is_ascii_digit() || NUMERALS.contains(c));
    let units = [("条", Style::Article), ("章", Style::Part), ("部分", Style::Part), ("节", Style::Section)];
    let (style, rest) = units.iter().find_map(|(unit, style)| Some((*style, rest.strip_prefix(unit)?)))?;
    let is_reference =
        ["的", "第", "所", "之", "约定的", "规定的", "和", "及", "中"].iter().any(|w| rest.starts_with(w));
    single(style, digits, rest).filter(|_| !is_reference)
}

fn chinese(text: &str) -> Parsed<'_> {
    [(NUMERALS, Style::Chinese), (CAPITALS, Style::Capital)].iter().find_map(|(numerals, style)| {
        let (digits, rest) = split(text, |letter| numerals.contains(letter));
        single(*style, digits, rest.strip_prefix(['、', '.', ','])?)
    })
}

fn bracketed(text: &str) -> Parsed<'_> {
    let (inside, rest) = split(text[1..].trim_start(), |c| c.is_ascii_alphanumeric() || NUMERALS.contains(c));
    let rest = rest.trim_start_matches(' ').strip_prefix(')')?;
    match inside.chars().next()? {
        '0'..='9' if !rest.starts_with(" day") && !rest.starts_with(" year") && !rest.starts_with(" month") => {
            single(Style::DigitInBrackets, inside, rest)
        }
        letter if letter.is_ascii_alphabetic() => Some((Style::Letter, 0, letter_value(inside)?, rest)),
        letter if !letter.is_ascii() => single(Style::ChineseInBrackets, inside, rest),
        _ => None,
    }
}

fn decimal(text: &str) -> Parsed<'_> {
    let (digits, rest) = split(text, |letter| letter.is_ascii_digit() || letter == '.' || letter == '-');
    let mut parts = digits.split(['.', '-']).filter(|part| !part.is_empty());
    let first = parts.next().filter(|part| part.len() <= 2)?.parse().ok()?;
    let (mut last, mut depth) = (first, 1);
    for part in parts {
        last = part.parse().ok().filter(|_| part.len() <= 3)?;
        depth += 1;
    }
    if let (1, Some(rest)) = (depth, rest.strip_prefix(')')) {
        return Some((Style::DigitInBrackets, first, last, rest));
    }
    let next = rest.trim_start().chars().next();
    let is_quantity = next.is_some_and(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "%‰万元倍个,/)".contains(c));
    let is_marked = digits.ends_with('.') || rest.starts_with('、');
    let opens_title = rest.starts_with(' ') && rest.chars().skip(1).take(3).all(|c| c.is_ascii_uppercase());
    (is_marked || !is_quantity && (depth > 1 || opens_title && rest.len() > 4)).then_some((
        Style::Decimal(depth),
        first,
        last,
        rest,
    ))
}

fn worded(text: &str) -> Parsed<'_> {
    let (word, rest) = split(text, |letter| letter.is_ascii_alphabetic());
    let names = [("article", Style::Article), ("section", Style::Section), ("clause", Style::Section)];
    let (_, style) = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(word))?;
    let (digits, rest) = split(rest.trim_start(), |letter| letter.is_ascii_alphanumeric() || letter == '.');
    let is_reference = rest.trim_start().starts_with(|c: char| c.is_ascii_lowercase() || c == ',' || c == '(');
    if is_reference && !digits.ends_with('.') || word.starts_with(|letter: char| letter.is_ascii_lowercase()) {
        return None;
    }
    let digits = digits.trim_end_matches('.');
    match digits.split_once('.') {
        Some((first, last)) => Some((Style::Decimal(2), first.parse().ok()?, last.parse().ok()?, rest)),
        None => match roman(digits) {
            Some(value) => Some((*style, value, value, rest)),
            None => single(*style, &digits.to_ascii_lowercase(), rest),
        },
    }
}

fn lettered(text: &str) -> Parsed<'_> {
    let (letters, rest) = split(text, |letter| letter.is_ascii_alphabetic());
    let rest = rest.strip_prefix(['.', ')', '、'])?;
    if rest.starts_with(|letter: char| letter.is_ascii_graphic()) {
        return None;
    }
    if letters.starts_with(|letter: char| letter.is_ascii_lowercase()) {
        return Some((Style::Letter, 0, letter_value(letters)?, rest));
    }
    match roman(letters) {
        Some(value) => Some((Style::Roman, value, value, rest)),
        None => Some((Style::UpperLetter, 0, letter_value(letters)?, rest)),
    }
}

/// Letters count from 1, and Roman numerals from 101 so that (i) after (b) opens a list of its own.
fn letter_value(letters: &str) -> Option<u32> {
    match letters.as_bytes() {
        [letter] if !b"ivx".contains(letter) => Some(u32::from(letter.to_ascii_lowercase() - b'a') + 1),
        _ => roman(letters).map(|value| value + 100),
    }
}

fn roman(letters: &str) -> Option<u32> {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let rest = letters.trim_start_matches(['x', 'X']);
    let units = UNITS.iter().position(|unit| unit.eq_ignore_ascii_case(rest))?;
    Some(((letters.len() - rest.len()).min(9) * 10 + units) as u32).filter(|value| *value > 0)
}
