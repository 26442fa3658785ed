//! Field values and limits as numbers that can be compared.

use serde_json::Value;

use super::format::Limit;
use crate::reading::fold;
use crate::values::number;

const DAYS: [(&[&str], f64); 4] =
    [(&["day", "日", "天"], 1.0), (&["week", "周"], 7.0), (&["month", "月"], 365.0 / 12.0), (&["year", "年"], 365.0)];

#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub amount: f64,
    /// `%`, `%/year`, `days` or a currency. A bare number has none, and goes with any.
    pub unit: Option<String>,
}

impl Quantity {
    pub fn of_limit(limit: &Limit) -> Option<Self> {
        match limit {
            Limit::Number(amount) => Some(Self { amount: *amount, unit: None }),
            Limit::Text(text) => Self::parse(text),
        }
    }

    pub fn of_value(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Self::parse(text),
            _ => Some(Self { amount: value.as_f64()?, unit: Some("days".to_owned()) }),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let text = fold::phrase(text);
        let (currency, rest) = text.split_at(text.find(|letter: char| letter.is_ascii_digit())?);
        let amount = number::figures(rest)?;
        let unit = rest.trim_start_matches(|letter: char| letter.is_ascii_digit() || ",. 个".contains(letter));
        let days = |unit: &str| {
            DAYS.iter().find(|(names, _)| names.contains(&unit.trim_end_matches('s'))).map(|(_, days)| *days)
        };
        let (amount, unit) = match (currency.trim(), unit) {
            ("", "") => (amount, None),
            ("", "%") => (amount, Some("%")),
            ("", _) => match unit.strip_prefix("%/") {
                Some(per) => (amount * 365.0 / days(per)?, Some("%/year")),
                None => (amount * days(unit)?, Some("days")),
            },
            (currency, "" | "万" | "million") if currency.len() == 3 => (amount, Some(currency)),
            _ => return None,
        };
        Some(Self { amount, unit: unit.map(str::to_owned) })
    }

    /// By how much this is over `limit`. None if they are in different units.
    pub fn excess(&self, limit: &Self) -> Option<f64> {
        (limit.unit.is_none() || limit.unit == self.unit).then(|| ((self.amount - limit.amount) * 1e6).round())
    }
}
