//! Tells headings, list items and paragraphs apart, for every format.

use crate::model::{Block, BlockKind};

const CHINESE_NUMERALS: &str = "一二三四五六七八九十百千零〇壹贰叁肆伍陆柒捌玖拾";
const DIVISIONS: &str = "条條章节節部编編";
const LONGEST_HEADING: usize = 120;

/// The length in bytes of the number or bullet that `text` starts with, such as `4.2`, `(b)`, `第五条` or `一、`.
pub fn marker_length(text: &str) -> Option<usize> {
    let is_numeral = |character: char| character.is_numeric() || CHINESE_NUMERALS.contains(character);
    let first = text.chars().next()?;
    let after_first = &text[first.len_utf8()..];
    let rest = match first {
        '•' | '·' | '●' | '▪' | '◦' | '■' | '◆' | '□' | '☐' | '☑' | '☒' | '①'..='⒛' | '㈠'..='㈩' => {
            after_first
        }
        '-' | '*' | '–' | '—' => Some(after_first).filter(|rest| rest.is_empty() || rest.starts_with(' '))?,
        '第' => {
            let rest = after_first.trim_start_matches(|character| is_numeral(character) || character == ' ');
            rest.strip_prefix(|unit| DIVISIONS.contains(unit)).filter(|_| rest.len() < after_first.len())?
        }
        '(' | '（' => after_label(after_first, is_numeral)?.strip_prefix([')', '）'])?,
        '0'..='9' => {
            let rest = text.trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
            let number = &text[..text.len() - rest.len()];
            if number.split('.').any(|part| part.len() > 2) || rest.starts_with(['%', '％', ',']) {
                return None;
            }
            rest.strip_prefix([')', '）', '、', '．']).or(number.contains('.').then_some(rest))?
        }
        _ => {
            let rest = after_label(text, is_numeral)?;
            let after_stop = rest.strip_prefix('.').filter(|rest| rest.is_empty() || rest.starts_with(' '));
            rest.strip_prefix([')', '）', '、', '．']).or(after_stop)?
        }
    };
    Some(text.len() - rest.len())
}

/// What follows a short number, a letter (which may be repeated) or a Roman numeral.
fn after_label(text: &str, is_numeral: impl Fn(char) -> bool) -> Option<&str> {
    let rest = text.trim_start_matches(is_numeral);
    if rest.len() < text.len() {
        return (text[..text.len() - rest.len()].chars().count() <= 3).then_some(rest);
    }
    let rest = text.trim_start_matches(|character: char| character.is_ascii_alphabetic());
    match &text.as_bytes()[..text.len() - rest.len()] {
        [] => None,
        [first, more @ ..] if more.len() <= 2 && more.iter().all(|letter| letter == first) => Some(rest),
        label => (label.len() <= 6 && label.iter().all(|letter| b"ivxlIVXL".contains(letter))).then_some(rest),
    }
}

/// The kind of a block that is not a table row. `is_large` means larger type than the text around it.
pub fn classify(block: &Block, is_large: bool) -> BlockKind {
    let text = block.text.as_str();
    let marker = marker_length(text);
    let title = text[marker.unwrap_or(0)..].trim_start();
    let is_sentence = title.ends_with(['。', '；', '，', ';', ',']) || title.contains('。');
    if text.len() <= LONGEST_HEADING && !is_sentence && text.chars().any(char::is_alphabetic) {
        let words = title.trim_end_matches(['.', ':', '：']).len();
        let emphasised: usize = block.emphasised.iter().map(|range| range.len()).sum();
        let is_capitals = title.bytes().filter(u8::is_ascii_uppercase).count() * 2 > title.len().max(6)
            && !title.bytes().any(|byte| byte.is_ascii_lowercase());
        let is_chinese_article = marker.is_some_and(|end| text.starts_with('第') || text[..end].ends_with('、'))
            && !text.starts_with(|first: char| first.is_ascii())
            && title.chars().count() <= 20;
        if is_large || (words > 0 && emphasised >= words) || is_capitals || is_chinese_article {
            return BlockKind::Heading;
        }
    }
    if marker.is_some() { BlockKind::ListItem } else { BlockKind::Paragraph }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_told_from_words_and_figures() {
        for (text, marker) in [
            ("4.2 Term", "4.2"),
            ("12. Term", "12."),
            ("(iv) costs", "(iv)"),
            ("(aaa) costs", "(aaa)"),
            ("(xlii) costs", "(xlii)"),
            ("B. Whereas", "B."),
            ("第十二条 付款", "第十二条"),
            ("十二、付款", "十二、"),
            ("（一）付款", "（一）"),
            ("⑴付款", "⑴"),
            ("30 days", ""),
            ("1.5% a month", ""),
            ("2025. The", ""),
            ("(the Buyer)", ""),
            ("U.S. law", ""),
            ("第三方", ""),
            ("一方违约", ""),
        ] {
            assert_eq!(&text[..marker_length(text).unwrap_or(0)], marker, "{text}");
        }
    }
}
