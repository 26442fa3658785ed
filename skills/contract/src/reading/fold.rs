//! One spelling for each character, so that patterns are written once.

use std::sync::LazyLock;

/// Pairs of a Traditional character and its Simplified form, in order (from Unicode's Unihan database).
static SIMPLIFIED: LazyLock<Vec<[char; 2]>> = LazyLock::new(|| {
    let letters: Vec<char> = include_str!("../../data/simplified.txt").chars().filter(|c| *c != '\n').collect();
    letters.as_chunks().0.to_vec()
});

pub fn is_han(letter: char) -> bool {
    matches!(letter, '\u{4e00}'..='\u{9fff}' | '\u{3400}'..='\u{4dbf}' | '〇' | '。' | '、' | '《' | '》')
}

/// Appends the plain form of `letter`, which may be no character or several.
pub fn push(letter: char, out: &mut String) {
    let offset = |first: char| letter as u32 - first as u32;
    let plain = match letter {
        '\u{4e00}'..='\u{9fff}' => {
            SIMPLIFIED.binary_search_by_key(&letter, |pair| pair[0]).map_or(letter, |index| SIMPLIFIED[index][1])
        }
        '！'..='～' => char::from(b'!' + offset('！') as u8),
        '“' | '”' | '„' | '「' | '」' | '『' | '』' => '"',
        '‘' | '’' => '\'',
        '‐'..='―' | '−' | '\u{ad}' => '-',
        '【' | '〔' => '[',
        '】' | '〕' => ']',
        '｡' => '。',
        '○' | '◯' => '〇',
        '￥' => '¥',
        '﹪' => '%',
        // The private-use codes are the boxes and ticks of Wingdings and Wingdings 2.
        '■' | '✓' | '✔' | '√' | '✅' | '\u{f0fe}' | '\u{f052}' | '\u{f0fc}' | '\u{f050}' => '☑',
        '\u{f0fd}' | '\u{f053}' | '\u{f054}' | '\u{f078}' => '☒',
        '☐' | '◻' | '❑' | '\u{f0a8}' | '\u{f0a3}' | '\u{f06f}' | '\u{f071}' => '□',
        '①'..='⑳' => return out.push_str(&format!("({})", offset('①') + 1)),
        '⑴'..='⒇' => return out.push_str(&format!("({})", offset('⑴') + 1)),
        '⒈'..='⒛' => return out.push_str(&format!("{}.", offset('⒈') + 1)),
        'ﬀ'..='ﬄ' => return out.push_str(["ff", "fi", "fl", "ffi", "ffl"][offset('ﬀ') as usize]),
        '\u{200b}'..='\u{200f}' | '\u{feff}' => return,
        other => other,
    };
    out.push(plain);
}

/// A playbook's or a label's words, spelt as the text that they are looked for in.
pub fn phrase(words: &str) -> String {
    let mut folded = String::with_capacity(words.len());
    for word in words.split_whitespace() {
        if folded.chars().next_back().is_some_and(|last| !is_han(last)) && !word.starts_with(is_han) {
            folded.push(' ');
        }
        word.chars().for_each(|letter| push(letter, &mut folded));
    }
    folded.make_ascii_lowercase();
    folded
}

/// Letters and digits alone, for telling whether two passages are the same words.
pub fn letters(words: &str) -> String {
    let mut folded = phrase(words);
    folded.retain(char::is_alphanumeric);
    folded
}
