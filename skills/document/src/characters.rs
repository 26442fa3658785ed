//! What every reader needs to know about single characters.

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

/// Whether the gap between two words only spreads one Chinese word out, as in `开 户 行`.
/// `before` starts at the gap and goes backwards. Both end at the next gap.
pub fn is_letter_spacing(before: impl Iterator<Item = char>, after: impl Iterator<Item = char>) -> bool {
    fn is_single(word: impl Iterator<Item = char>) -> bool {
        word.take(2).take_while(|character| is_han(*character)).count() == 1
    }
    is_single(before) && is_single(after)
}
