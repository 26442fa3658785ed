//! From the recogniser's guess at each step along a line to characters with places and confidences.

use crate::circles;
use crate::geometry::Strip;
use crate::image::Grey;
use crate::per_mille::{self, Sign};
use crate::reading::TextLine;
use crate::spacing::{Mark, Profile};

/// The two likeliest characters at one step, with their probabilities. `None` is the class for "nothing new".
pub type Guess = [(Option<char>, f32); 2];

/// In pixels. In smaller type a comma's tail is lost, and 33,675 is read as 33.675 without hesitation.
const MIN_SIZE_FOR_SEPARATORS: f32 = 14.0;

struct Peak {
    value: char,
    confidence: f32,
    /// The steps that gave it.
    first: usize,
    last: usize,
}

/// `view` is what the recogniser saw of `strip`, and the guesses are spread evenly along it. The type takes up
/// `filled` of its height, and the line's strip is narrowed to that.
pub fn decode(mut guesses: Vec<Guess>, view: &Grey, strip: &Strip, filled: f32) -> TextLine {
    circles::restore(&mut guesses);
    let mut peaks = collapse(&guesses);
    doubt_near_misses(&guesses, &mut peaks);
    let step = view.width as f32 / guesses.len().max(1) as f32;
    let profile = Profile::new(view, filled, filled * strip.height() / strip.length() * view.width as f32);
    let mut marks: Vec<Mark> = Vec::new();
    let (mut after_space, mut sign_end) = (false, None);
    let centre_of = |peak: &Peak| (((peak.first + peak.last + 1) as f32 / 2.0 * step) as usize).min(view.width - 1);
    for (index, peak) in peaks.iter().enumerate() {
        let (mut value, mut confidence, mut centre) = (peak.value, peak.confidence, centre_of(peak));
        if value == ' ' {
            after_space = true;
            continue;
        }
        // The last ring of ‰ is often read as a character of its own.
        let reach = if matches!(value, 'o' | 'O' | '0' | '°') && !after_space { view.height / 2 } else { 0 };
        if sign_end.is_some_and(|end| centre < end + reach) {
            continue;
        }
        if narrow(value) == '%' {
            let next = peaks.get(index + 1).filter(|next| next.value.is_alphanumeric() && next.value >= '\u{3000}');
            let limit = next.map_or(view.width, |next| centre_of(next).saturating_sub(view.height / 4));
            match per_mille::judge(view, centre, limit, profile.thresholds[centre]) {
                Sign::PerCent if peaks.get(index + 1).is_none_or(|next| !"oc0".contains(next.value)) => {}
                Sign::PerCent | Sign::Unclear => confidence = confidence.min(0.5),
                // What looked like a third ring is the mark that follows.
                Sign::PerMille { end, is_sure: false }
                    if peaks
                        .get(index + 1)
                        .is_some_and(|next| "。；;".contains(next.value) && centre_of(next) < end) =>
                {
                    confidence = confidence.min(0.5);
                }
                Sign::PerMille { end, is_sure } => {
                    confidence = confidence.min(if is_sure { 1.0 } else { 0.5 });
                    (value, centre, sign_end) = ('‰', centre.max(end.saturating_sub(view.height / 2)), Some(end));
                }
            }
        }
        marks.push(Mark { value, confidence, centre, after_space: std::mem::take(&mut after_space) });
    }
    if filled * strip.height() < MIN_SIZE_FOR_SEPARATORS {
        doubt_separators(&mut marks);
    }
    TextLine {
        characters: profile.place(&mut marks, strip),
        strip: strip.grown(0.0, (filled - 1.0) / 2.0 * strip.height()),
    }
}

fn doubt_separators(marks: &mut [Mark]) {
    for index in 2..marks.len() {
        if let [before, separator, after] = &mut marks[index - 2..=index]
            && matches!((before.value, separator.value, after.value), ('0'..='9', '.' | ',', '0'..='9'))
        {
            separator.confidence = separator.confidence.min(0.8);
        }
    }
}

fn collapse(guesses: &[Guess]) -> Vec<Peak> {
    let mut peaks: Vec<Peak> = Vec::new();
    for (step, [(best, probability), (rival, rival_probability)]) in guesses.iter().enumerate() {
        let Some(value) = *best else { continue };
        // A space beside it, or another width of the same mark, is no doubt about what it is.
        let is_harmless = rival.is_some_and(|rival| rival == ' ' || narrow(rival) == narrow(value));
        let confidence = probability + if is_harmless { *rival_probability } else { 0.0 };
        match peaks.last_mut() {
            Some(peak) if peak.value == value && peak.last + 1 == step => {
                (peak.last, peak.confidence) = (step, peak.confidence.max(confidence));
            }
            _ => peaks.push(Peak { value, confidence, first: step, last: step }),
        }
    }
    peaks
}

/// A digit or a decimal point that was nearly read makes the character before it doubtful.
fn doubt_near_misses(guesses: &[Guess], peaks: &mut [Peak]) {
    for (step, guess) in guesses.iter().enumerate() {
        let [(None | Some(' '), _), (Some(rival), probability)] = *guess else { continue };
        let is_echo = |peak: &Peak| peak.value == rival && (peak.last + 1 == step || peak.first == step + 1);
        if probability < 0.1 || !(rival.is_alphanumeric() || rival == '.') || peaks.iter().any(is_echo) {
            continue;
        }
        let printed = peaks.iter_mut().filter(|peak| peak.value != ' ');
        if let Some(nearest) = printed.min_by_key(|peak| peak.first.abs_diff(step).min(peak.last.abs_diff(step))) {
            nearest.confidence = nearest.confidence.min(1.0 - probability);
        }
    }
}

fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from_u32(character as u32 - 0xFEE0).unwrap_or(character),
        '“' | '”' => '"',
        '‘' | '’' => '\'',
        '–' | '—' => '-',
        '￥' => '¥',
        _ => character,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Frame;

    fn read(guesses: &[Guess]) -> Vec<(char, f32)> {
        let view = Grey::filled(8 * guesses.len(), 32, 255);
        let line = decode(guesses.to_vec(), &view, &Strip::around(Frame::UPRIGHT, view.corners()), 1.0);
        line.characters.iter().map(|character| (character.value, character.confidence)).collect()
    }

    fn sure(value: Option<char>) -> Guess {
        [(value, 1.0), (None, 0.0)]
    }

    #[test]
    fn repeats_collapse_unless_a_blank_parts_them() {
        assert_eq!(read(&[Some('1'), Some('1'), None, Some('1')].map(sure)), [('1', 1.0), ('1', 1.0)]);
    }

    #[test]
    fn a_rival_digit_is_doubt_and_a_wider_comma_is_not() {
        let guesses = [[(Some('3'), 0.5), (Some('8'), 0.5)], [(Some(','), 0.5), (Some('，'), 0.5)]];
        assert_eq!(read(&guesses), [('3', 0.5), (',', 1.0)]);
    }

    #[test]
    fn a_point_that_was_nearly_read_makes_its_neighbour_doubtful() {
        let guesses = [sure(Some('1')), [(None, 0.75), (Some('.'), 0.25)], sure(None), sure(Some('5'))];
        assert_eq!(read(&guesses), [('1', 0.75), ('5', 1.0)]);
    }
}
