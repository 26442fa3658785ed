//! What every reader needs to know about single characters.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use unicode_normalization::char::decompose_compatible;

const SYMBOLS: &str = include_str!("symbols.txt");

pub fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' | '〇')
}

/// Chinese characters and the full-width punctuation that is set without spaces among them.
pub fn is_wide(character: char) -> bool {
    character >= '\u{2e80}'
        && (is_han(character) || matches!(character, '\u{2e80}'..='\u{33ff}' | '\u{ff00}'..='\u{ff60}'))
}

/// Gives the characters that somebody would type to search for this one: `ﬁ` is `f` and `i`.
pub fn plain(character: char, mut emit: impl FnMut(char)) {
    match character {
        ' '..='~' => emit(character),
        '\u{fb00}'..='\u{fb06}' | '\u{2e80}'..='\u{2fdf}' | '\u{f900}'..='\u{faff}' => {
            decompose_compatible(character, emit);
        }
        '\u{ad}' | '\u{2010}' | '\u{2011}' => emit('-'),
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => {}
        _ if character.is_whitespace() => emit(' '),
        _ if character.is_control() => {}
        _ => emit(character),
    }
}

/// A font whose codes stand for pictures, not for the letters that they have elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymbolFont(&'static str);

impl SymbolFont {
    pub fn named(name: &str) -> Option<Self> {
        let name: String = name.to_ascii_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
        let is_plain_symbol = |family: &str| family != "symbol" || !name.contains("uisymbol");
        let mut families = ["wingdings2", "wingdings", "dingbats", "symbol"].into_iter();
        families.find(|family| name.contains(family) && is_plain_symbol(family)).map(Self)
    }

    /// Files give such a code as it is, or moved into the private use area.
    pub fn translate(self, character: char) -> char {
        let code = match u32::from(character) {
            code @ 0xf021..=0xf0ff => code - 0xf000,
            code @ 0x21..=0xff if self.0 != "symbol" => code,
            0xf020 => return ' ',
            _ => return character,
        };
        let start = format!("{} {code:02x} ", self.0);
        let listed = SYMBOLS.lines().find_map(|line| line.strip_prefix(&start)?.chars().next());
        let shared_with_ascii = char::from_u32(code).filter(|same| self.0 == "symbol" && matches!(same, '!'..='?'));
        listed.or(shared_with_ascii).unwrap_or('•')
    }
}

/// Whether the gap before the character at `index` only spreads one Chinese word out, as in `开 户 行`.
/// `is_joined` says whether there is a character at an index, with no gap between it and the one before.
pub fn is_letter_spacing(index: usize, character: impl Fn(usize) -> char, is_joined: impl Fn(usize) -> bool) -> bool {
    let is_chinese = |at: usize| is_han(character(at));
    if matches!(character(index), '年' | '月' | '日') {
        // The blanks of a date.
        return false;
    }
    let in_longer_word = || {
        is_joined(index - 1) && (is_chinese(index - 2) || character(index - 2) == '：')
            || is_joined(index + 1) && is_chinese(index + 1)
    };
    is_chinese(index) && is_chinese(index - 1) && !in_longer_word()
}

/// Whether a line that starts with `next` is parted by a space from the text before it.
pub fn needs_space(text: &str, next: char) -> bool {
    let mut ending = text.chars().rev();
    match ending.next() {
        None | Some('\t' | ' ') => false,
        Some('-') => !ending.next().is_some_and(char::is_alphanumeric),
        Some(last) => !is_wide(last) && !is_wide(next),
    }
}

/// Text in whatever encoding it is in.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // Hinting at Britain keeps "£" from being taken for a Polish letter, and still lets Chinese through.
    detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(bytes).0
}
