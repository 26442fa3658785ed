//! Sums of money.

use std::fmt;

use super::number::{self, Twice};
use crate::reading::{Language, Passage, Span};

/// The most bytes between a sum in words and the same sum in figures.
const BESIDE: usize = 48;

#[derive(Clone, Debug)]
pub struct Money {
    pub span: Span,
    pub currency: &'static str,
    pub amount: Twice,
}

impl Money {
    pub fn value(&self) -> f64 {
        self.amount.value().unwrap_or_default()
    }
}

impl fmt::Display for Money {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {:.2}", self.currency, self.value())
    }
}

/// A sum that is written in words and then in figures, or the other way round, counts once.
pub fn all(passage: Passage) -> Vec<Money> {
    let mut sums: Vec<Money> = Vec::new();
    for span in passage.all("money") {
        let text = passage.reading.chosen(&span);
        let mut amount = Twice::parse(text);
        if let Some(words) = &mut amount.words {
            *words += cents(text);
            amount.figures = None;
        }
        // A form prints 万仟佰拾元 with gaps for the digits.
        let has_digit = text.chars().any(|letter| letter.is_ascii() || number::chinese_digit(letter).is_some());
        let is_unfilled =
            !has_digit && (text.contains(['仟', '佰']) || passage.reading.lower[..span.start].ends_with('佰'));
        if amount.value().is_none() || is_unfilled {
            continue;
        }
        let currency = passage.label("currency", &span);
        if let Some(last) = sums.last_mut()
            && last.amount.words.is_some() != amount.words.is_some()
            && last.amount.figures.is_some() != amount.figures.is_some()
            && span.start - last.span.end <= BESIDE
            && passage.has_in("money.between", &(last.span.end..span.start))
        {
            let (words, figures) = (last.amount.words.or(amount.words), last.amount.figures.or(amount.figures));
            last.amount = Twice { words, figures };
            last.span.end = span.end;
            last.currency = passage.label("currency", &last.span).unwrap_or(last.currency);
            continue;
        }
        let usual = if passage.language() == Language::Zh { "CNY" } else { "USD" };
        sums.push(Money { span, currency: currency.unwrap_or(usual), amount });
    }
    sums
}

/// The 伍角叁分 or "and 53/100" after a sum in words.
fn cents(text: &str) -> f64 {
    let before = |mark: char| text.split_once(mark).and_then(|(head, _)| number::chinese_digit(head.chars().last()?));
    let hundredths = text.split_once("/100").and_then(|(head, _)| head.rsplit(' ').next()?.parse().ok());
    let spelt = text.split_once("dollars and ").and_then(|(_, rest)| number::parse(rest));
    hundredths.or(spelt).unwrap_or_else(|| f64::from(before('角').unwrap_or(0) * 10 + before('分').unwrap_or(0)))
        / 100.0
}
