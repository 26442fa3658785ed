//! Reads the doubtful words of a quickly read line again, at the recogniser's full height.

use std::ops::Range;

use crate::geometry::Strip;
use crate::reading::{Character, TextLine};

/// Letters and digits below this confidence are looked at again.
const SURE: f32 = 0.85;
/// The confidence, at most, in digits that the two looks disagree on.
const DISPUTED: f32 = 0.7;
/// Characters on each side of a doubt that are replaced with it, if no space comes first.
const REACH: usize = 6;
/// In heights of the line: what the recogniser sees on each side of them.
const CONTEXT: f32 = 1.5;

/// `read` reads a part of the line's strip.
pub fn revise(mut line: TextLine, mut read: impl FnMut(Strip) -> TextLine) -> TextLine {
    for span in doubtful_spans(&line.characters).into_iter().rev() {
        let (old, strip) = (&line.characters[span.clone()], &line.strip);
        let from = span.start.checked_sub(1).map_or(strip.left, |before| {
            let before = &line.characters[before];
            middle_of_space(before).unwrap_or(before.right)
        });
        let to = line.characters.get(span.end).map_or(strip.right, |next| middle_of_space(next).unwrap_or(next.left));
        let context = CONTEXT * strip.height();
        let mut new = read(strip.part((from - context).max(strip.left), (to + context).min(strip.right))).characters;
        new.retain(|character| (from..to).contains(&character.left.midpoint(character.right)));
        let printed = |character: &Character| character.value != ' ';
        let (Some(first), Some(last)) = (new.iter().position(printed), new.iter().rposition(printed)) else { continue };
        let new = &mut new[first..=last];
        // The ends stay where they were, or a gap would open within a word.
        new[0].left = old[0].left.min(new[0].right);
        new[last - first].right = old[old.len() - 1].right.max(new[last - first].left);
        let agree = digits(old).eq(digits(new));
        let mut best = if least_confidence(new) >= least_confidence(old) { new.to_vec() } else { old.to_vec() };
        for digit in best.iter_mut().filter(|character| !agree && character.value.is_ascii_digit()) {
            digit.confidence = digit.confidence.min(DISPUTED);
        }
        line.characters.splice(span, best);
    }
    line
}

fn middle_of_space(character: &Character) -> Option<f32> {
    (character.value == ' ').then(|| character.left.midpoint(character.right))
}

fn digits(characters: &[Character]) -> impl Iterator<Item = char> {
    characters.iter().map(|character| character.value).filter(char::is_ascii_digit)
}

fn least_confidence(characters: &[Character]) -> f32 {
    let significant = characters.iter().filter(|character| character.value.is_alphanumeric());
    significant.map(|character| character.confidence).fold(1.0, f32::min)
}

fn doubtful_spans(characters: &[Character]) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for index in (0..characters.len()).filter(|index| least_confidence(&characters[*index..=*index]) < SURE) {
        // A word or number in Latin script is never cut.
        let belongs = |(count, character): &(usize, &Character)| {
            character.value.is_ascii_graphic() || (*count < REACH && character.value != ' ')
        };
        let start = index - characters[..index].iter().rev().enumerate().take_while(belongs).count();
        let end = index + characters[index..].iter().enumerate().take_while(belongs).count();
        match spans.last_mut() {
            Some(last) if start <= last.end + REACH => last.end = last.end.max(end),
            _ => spans.push(start..end),
        }
    }
    spans
}
