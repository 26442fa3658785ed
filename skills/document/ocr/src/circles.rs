//! Restores the zero of Chinese dates, as in 二〇二五年. The recogniser splits its vote between 〇, ○, O and 0, and
//! so gives the wrong one or none.

use crate::decode::Guess;

const NUMERALS: &str = "一二三四五六七八九";
const CIRCLES: &str = "〇○◯Oo0Ｏ０О";

pub fn restore(guesses: &mut [Guess]) {
    let is_circle = |(class, _): &(Option<char>, f32)| class.is_some_and(|class| CIRCLES.contains(class));
    let printed = |guess: &Guess| guess[0].0.filter(|class| *class != ' ' && !is_circle(&guess[0]));
    for step in 0..guesses.len() {
        let nearby = &guesses[step.saturating_sub(2)..guesses.len().min(step + 3)];
        let was_nearly_read = printed(&guesses[step]).is_none()
            && is_circle(&guesses[step][1])
            && guesses[step][1].1 > 0.05
            && !nearby.iter().any(|guess| is_circle(&guess[0]));
        if (is_circle(&guesses[step][0]) || was_nearly_read)
            && guesses[..step].iter().rev().find_map(printed).is_some_and(|before| NUMERALS.contains(before))
            && guesses[step..].iter().find_map(printed).is_some_and(|after| after == '年' || NUMERALS.contains(after))
        {
            // Nothing else can stand there.
            guesses[step] = [(Some('〇'), 1.0), (None, 0.0)];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_circle_is_a_zero_only_among_chinese_numerals() {
        // `_` is a blank, and `?` a blank that was nearly a circle.
        for (read, expected) in [
            ("二_O_二五年", "二〇二五年"),
            ("二_?_一_○年", "二〇一〇年"),
            ("二0?0_八", "二〇〇八"),
            ("三_0.5", "三0.5"),
        ] {
            let guess = |class| match class {
                '_' => [(None, 1.0), (None, 0.0)],
                '?' => [(None, 0.5), (Some('○'), 0.3)],
                _ => [(Some(class), 0.6), (None, 0.4)],
            };
            let mut guesses: Vec<Guess> = read.chars().map(guess).collect();
            restore(&mut guesses);
            assert_eq!(guesses.iter().filter_map(|guess| guess[0].0).collect::<String>(), expected);
        }
    }
}
