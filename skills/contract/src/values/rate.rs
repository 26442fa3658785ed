//! Percentages, and the time that a rate runs for.

use super::number::Twice;
use crate::reading::{Passage, Span};

#[derive(Clone, Debug)]
pub struct Rate {
    pub span: Span,
    pub percent: Twice,
}

impl Rate {
    pub fn value(&self) -> f64 {
        self.percent.value().unwrap_or_default()
    }

    /// `day`, `week`, `month` or `year`.
    pub fn per(&self, passage: Passage) -> Option<&'static str> {
        let after = passage.label("rate.per_after", &passage.after(&self.span));
        after.or_else(|| passage.label("rate.per_before", &passage.before(&self.span)))
    }
}

pub fn all(passage: Passage) -> Vec<Rate> {
    let rate = |span: Span| {
        let text = passage.reading.chosen(&span);
        let in_percent = |part: &str| {
            let marks = [("千分之", 0.1), ("‰", 0.1), ("万分之", 0.01), ("‱", 0.01)];
            let scale = marks.iter().find(|(mark, _)| part.contains(mark)).map_or(1.0, |(_, scale)| *scale);
            let Twice { words, figures } = Twice::parse(part.split_once("分之").map_or(part, |(_, count)| count));
            Twice { words: words.map(|count| count * scale), figures: figures.map(|count| count * scale) }
        };
        let (first, second) = text.split_once('(').unwrap_or((text, ""));
        let (first, second) = (in_percent(first), in_percent(second));
        let percent = Twice { words: first.words.or(second.words), figures: first.figures.or(second.figures) };
        // The "one percent" of "three hundredths of one percent (0.03%)" is not the rate.
        let is_fraction = ["th of ", "ths of "].iter().any(|end| passage.reading.lower[..span.start].ends_with(end));
        let percent = Twice { words: percent.words.filter(|_| !is_fraction), ..percent };
        percent.value().map(|_| Rate { span, percent })
    };
    passage.all("rate").filter_map(rate).collect()
}
