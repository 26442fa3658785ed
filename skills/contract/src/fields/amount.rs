//! The contract's total.

use super::{Found, RemarkKind};
use crate::reading::Passage;
use crate::values::money::{self, Money};
use crate::values::number::Twice;

pub fn find(found: &mut Found) {
    for passage in found.reading.mentioning("contract_amount") {
        let mut sums = money::all(passage);
        sums.extend(sums.is_empty().then(|| in_cell(passage)).flatten());
        if sums.is_empty() {
            found.note_gap(passage, "contract_amount", "contract_amount.gap");
        }
        sums.retain(|sum| sum.value() > 0.0);
        for sum in sums {
            let is_written_twice = sum.amount.words.is_some() && sum.amount.figures.is_some();
            let candidate = found.offer(passage, "contract_amount", sum.to_string(), &sum.span, 0.0);
            if candidate.evidence > 0.0 && is_written_twice {
                candidate.evidence += 0.7;
            }
            candidate.sound = !sum.amount.disagrees();
        }
    }
    if let Some(passage) = found.reading.mentioning("contract_amount.excluded").first() {
        found.remark("contract_amount", RemarkKind::Excluded, passage.span(), None);
        found.candidates.retain(|candidate| candidate.name != "contract_amount" || candidate.evidence >= 3.0);
    }
}

/// A table's total is often bare figures, whose unit stands in its own label or at the head of the table.
fn in_cell(passage: Passage) -> Option<Money> {
    let span = passage.all_in("contract_amount.figure", passage.find("contract_amount.cell")?).next()?;
    let rows = std::iter::successors(Some(passage), |row| row.previous()).take(30);
    let unit = rows
        .take_while(|row| row.reading.lower[row.span()].contains(['\t', ':']))
        .find_map(|row| row.all("money.unit").last())?;
    let scale = if passage.reading.lower[unit.clone()].contains('万') { 1e4 } else { 1.0 };
    let figures = Twice::parse(passage.reading.chosen(&span)).figures.map(|figures| figures * scale);
    Some(Money {
        currency: passage.label("currency", &unit).unwrap_or("CNY"),
        amount: Twice { words: None, figures },
        span,
    })
}
