//! Calendar dates.

use jiff::civil::Date;

use super::number;
use crate::reading::{Language, Passage, Span};

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const ORDINALS: [&str; 20] = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
    "sixteenth",
    "seventeenth",
    "eighteenth",
    "nineteenth",
    "twentieth",
];

#[derive(Clone, Debug)]
pub struct Dated {
    pub span: Span,
    pub date: Date,
    /// 01/02/2024, which is read month first but could be either way.
    pub ambiguous: bool,
}

pub fn all(passage: Passage) -> Vec<Dated> {
    let mut dates: Vec<Dated> = Vec::new();
    for span in passage.all("date") {
        let text = passage.reading.chosen(&span);
        let parsed = match passage.language() {
            Language::Zh if text.contains('年') => chinese(text, dates.last().map(|last| last.date.year())),
            _ => western(text),
        };
        if let Some(([year, month, day], ambiguous)) = parsed
            && (1900..2200).contains(&year)
            && let Ok(date) = Date::new(year as i16, month.min(99) as i8, day.min(99) as i8)
        {
            dates.push(Dated { span, date, ambiguous });
        }
    }
    dates
}

fn chinese(text: &str, year_before: Option<i16>) -> Option<([u32; 3], bool)> {
    // Taiwan counts its years from 1912.
    let (text, era) = text.strip_prefix("民国").map_or((text, 0), |rest| (rest, 1911));
    let mut parts = text.split(['年', '月', '日', '号']).map(|part| part.trim_matches(['_', ' ', '[', ']']));
    // 元月 is January.
    let mut next =
        || parts.next().and_then(|part| number::parse(if part == "元" { "1" } else { part })).map(|value| value as u32);
    let year = next().or(year_before.map(|year| year as u32))?;
    Some(([year.saturating_add(era), next()?, next()?], false))
}

fn western(text: &str) -> Option<([u32; 3], bool)> {
    let mut figures = text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|part| part.parse::<u32>().ok());
    let words = || text.split(|letter: char| !letter.is_ascii_alphabetic());
    let in_full = |year: u32| year + [2000, 1900, 0][usize::from(year >= 60) + usize::from(year >= 100)];
    let first = figures.next()?;
    if let Some(month) = words().find_map(|word| MONTHS.iter().position(|month| word.starts_with(month))) {
        let spelt = || {
            let ordinal = words().find_map(|word| ORDINALS.iter().position(|known| *known == word));
            let tens = if text.contains("thirt") && !text.contains("thirteen") {
                30
            } else {
                20 * u32::from(text.contains("twenty"))
            };
            Some(tens + ordinal.map_or(0, |at| at as u32 + 1))
        };
        let (day, year) = figures.next().map_or((spelt()?, first), |year| (first, year));
        return Some(([in_full(year), month as u32 + 1, day], false));
    }
    Some(match (first, figures.next()?, figures.next()?) {
        (year @ 1000.., month, day) => ([year, month, day], false),
        (day, month, year) if day > 12 || text.contains('.') => ([in_full(year), month, day], false),
        (month, day, year) => ([in_full(year), month, day], day <= 12 && day != month),
    })
}
