//! The contract's total.

use super::Found;
use crate::values::money;

pub fn find(found: &mut Found) {
    let (payer, payee) = (found.parties.payer, found.parties.payee);
    let (payer, payee) = (found.parties.name(found.reading, payer), found.parties.name(found.reading, payee));
    for passage in found.mentioning("contract_amount") {
        let mut sums = money::all(passage);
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
            candidate.detail("payer", payer.clone()).detail("payee", payee.clone()).sound = !sum.amount.disagrees();
        }
    }
}
