//! Tells text from the garbage that a font with a wrong Unicode map gives.

use std::collections::HashSet;

use crate::characters::is_han;

/// How much of a font's text is looked at.
pub const SAMPLE_LENGTH: usize = 600;
const LETTER_PAIRS: &str = include_str!("letter_pairs.txt");

pub fn is_garbled(sample: &[char]) -> bool {
    has_garbled_words(sample) || has_garbled_chinese(sample)
}

/// Too little to judge a font by, unless there is another reason to doubt it.
pub fn is_mostly_signs(sample: &[char]) -> bool {
    let signs: Vec<&char> =
        sample.iter().filter(|character| !character.is_alphanumeric() && **character != ' ').collect();
    2 * signs.len() > sample.len() && signs.into_iter().collect::<HashSet<_>>().len() >= 3
}

/// Shifted letters make pairs that no language has. Each word counts once, so a repeated code does not decide.
fn has_garbled_words(sample: &[char]) -> bool {
    let mut follows = [0_u32; 26];
    for (first, followers) in LETTER_PAIRS.lines().filter(|line| !line.starts_with('#')).enumerate() {
        follows[first] = followers.bytes().skip(2).fold(0, |set, letter| set | 1 << (letter - b'a'));
    }
    let place = |letter: char| letter.to_ascii_lowercase() as usize - 'a' as usize;
    let is_usual = |pair: &&[char]| pair[0] == pair[1] || follows[place(pair[0])] >> place(pair[1]) & 1 == 1;
    let words = sample.split(|character| !character.is_ascii_alphabetic()).flat_map(|letters| letters.chunks(10));
    let words: HashSet<&[char]> = words.filter(|word| word.len() >= 5).collect();
    let good = words.iter().filter(|word| 4 * word.windows(2).filter(is_usual).count() > 3 * (word.len() - 1)).count();
    let is_odd = |character: &&char| matches!(character, '!' | '#'..='&' | '+' | '<'..='>' | '@' | '\\' | '^' | '{'..='~' | '¡'..='ÿ');
    let is_soup = |word: &&[char]| word.iter().filter(is_odd).collect::<HashSet<_>>().len() >= 4;
    let soup = sample.split(|character| *character == ' ').flat_map(|word| word.chunks(10)).filter(is_soup).count();
    let capitals: HashSet<&[char]> =
        sample.split(|character| *character == ' ').filter(|word| is_shifted_capitals(word)).collect();
    let bad = words.len() - good + 2 * soup + capitals.len();
    bad >= 3 && bad > 3 * good
}

/// Capitals that are shifted down come out as figures and signs, in an order that no amount has: `6(59,&(6`.
fn is_shifted_capitals(word: &[char]) -> bool {
    let is_misplaced =
        |pair: &[char]| matches!(pair, ['0'..='9', '$' | '&'] | [',', '&' | '('] | ['(', '('] | ['$', '*' | '&' | '%']);
    word.len() >= 5 && word.iter().all(|character| ('$'..='=').contains(character)) && word.windows(2).any(is_misplaced)
}

/// Nearly all real text is in the first levels of GB 2312 or Big5, which hold a third of all characters.
fn has_garbled_chinese(sample: &[char]) -> bool {
    let characters: HashSet<char> = sample.iter().copied().filter(|character| is_han(*character)).take(40).collect();
    let is_common = |character: &&char| {
        let text = character.to_string();
        matches!(*encoding_rs::GBK.encode(&text).0, [0xb0..=0xd7, 0xa1..=0xfe])
            || matches!(*encoding_rs::BIG5.encode(&text).0, [0xa4..=0xc6, _])
    };
    characters.len() >= 8 && 5 * characters.iter().filter(is_common).count() < 3 * characters.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn garbage_is_told_from_text() {
        let clause = "Either party may terminate this Agreement upon thirty days written notice";
        let shift = |text: &str, by: i32| -> String {
            let shifted = |letter: char| char::from_u32((letter as i32 + by) as u32).unwrap();
            text.chars().map(|letter| if letter == ' ' { ' ' } else { shifted(letter) }).collect()
        };
        let chinese = "任何一方违反本合同约定的应当承担违约责任并赔偿对方因此遭受的损失";
        for (text, expected) in [
            (clause.to_owned(), false),
            ("Die Vertragsparteien verpflichten sich zur Geheimhaltung".to_owned(), false),
            ("Zhejiang Xinghua Shuiwu Youxian Gongsi, Hangzhou".to_owned(), false),
            ("SHDL-2025-XK01 QJB4/6-320 WQ100-15 GB/T 5657 XXXXXXXX".to_owned(), false),
            (chinese.to_owned(), false),
            ("雙方應於驗收後三十日內給付價款並開立統一發票".to_owned(), false),
            (shift(clause, -29), true),
            (shift(clause, 1), true),
            (shift(clause, 3), true),
            (shift("MASTER SERVICES AGREEMENT", -29), true),
            (shift(chinese, 777), true),
            ("!\"#$%&'()*+,-%./0#1$2&!3+4%5#6$7".to_owned(), true),
            ("ÈÎºÎÒ»·½Î¥·´±¾ºÏÍ¬Ô¼¶¨".to_owned(), true),
        ] {
            assert_eq!(is_garbled(&text.chars().collect::<Vec<_>>()), expected, "{text}");
        }
    }
}
