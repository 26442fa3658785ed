//! Lengths of time.

use std::fmt;

use super::number::{self, Twice};
use crate::reading::{Passage, Span};

#[derive(Clone, Debug)]
pub struct Period {
    pub span: Span,
    pub count: Twice,
    /// `day`, `week`, `month` or `year`.
    pub unit: &'static str,
    pub working_days: bool,
}

impl Period {
    fn value(&self) -> f64 {
        self.count.value().unwrap_or_default()
    }

    /// A month counts as 30 days and a year as 365.
    pub fn days(&self) -> u32 {
        let lengths = [("week", 7.0), ("month", 30.0), ("year", 365.0)];
        (self.value() * lengths.iter().find(|(unit, _)| *unit == self.unit).map_or(1.0, |(_, days)| *days)) as u32
    }

    /// On the calendar. None for working days, since holidays are not known.
    pub fn length(&self) -> Option<jiff::Span> {
        match self.unit {
            _ if self.working_days => None,
            "year" => jiff::Span::new().try_months((self.value() * 12.0) as i64).ok(),
            "month" if self.value().fract() == 0.0 => jiff::Span::new().try_months(self.value() as i64).ok(),
            _ => jiff::Span::new().try_days(self.days()).ok(),
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.value() == 1.0 { "" } else { "s" };
        write!(formatter, "{} {}{plural}", number::format(self.value()), self.unit)
    }
}

pub fn all(passage: Passage) -> Vec<Period> {
    let period = |span: Span| {
        let text = passage.reading.chosen(&span);
        let mut count = Twice::parse(text);
        if text.contains('半') {
            count = Twice { words: Some(count.value().unwrap_or(0.0) + 0.5), figures: None };
        }
        let unit = passage.label("period.unit", &span).unwrap_or("day");
        // 3月18日 and 2025年 are dates.
        let is_date = passage.has_in("period.date_before", &passage.before(&span))
            || unit == "year" && count.value().is_some_and(|years| years > 99.0);
        let working_days = passage.has_in("period.working", &span);
        (count.value().is_some_and(|count| count > 0.0 && count < 5000.0) && !is_date).then_some(Period {
            span,
            count,
            unit,
            working_days,
        })
    };
    passage.all("period").filter_map(period).collect()
}
