//! Numbers whose words and figures disagree.

use super::{Found, RemarkKind};
use crate::values::number::{self, Twice};
use crate::values::{money, period, rate};

const MOST: usize = 10;

pub fn find(found: &mut Found) {
    let mut reported = 0;
    for passage in found.reading.mentioning("written_twice") {
        let sums = money::all(passage).into_iter().map(|sum| sum.amount);
        let rates = rate::all(passage).into_iter().map(|rate| rate.percent);
        let mut numbers = sums.chain(rates).chain(period::all(passage).into_iter().map(|period| period.count));
        if let Some(Twice { words: Some(words), figures: Some(figures) }) = numbers.find(|number| number.disagrees()) {
            let detail = format!("{} ≠ {}", number::format(words), number::format(figures));
            found.remark("words_and_figures", RemarkKind::Risk, passage.span(), Some(detail));
            reported += 1;
        }
        if reported == MOST {
            break;
        }
    }
}
