//! The payee's bank account.

use super::Found;
use crate::reading::{Passage, Span};

/// How far before an account its holder may be named, in bytes.
const REACH: usize = 700;

pub fn find(found: &mut Found) {
    let labels: Vec<(Passage, Span)> = found
        .mentioning("bank_account")
        .into_iter()
        .flat_map(|passage| passage.all("bank_account").map(move |label| (passage, label)))
        .take(200)
        .collect();
    let number =
        |(passage, label): &(Passage, Span)| passage.all_in("bank_account.number", passage.after(label)).next();
    let stated = labels.iter().filter_map(number).count();
    for (index, entry) in labels.iter().enumerate() {
        let (passage, label) = entry;
        let Some(at) = number(entry) else {
            found.note_gap(*passage, "bank_account", "bank_account.gap");
            continue;
        };
        let holder = holder(found, &labels, index);
        let extra = match (holder, found.parties.payee) {
            (Some(holder), Some(payee)) if holder == payee => 3.0,
            (Some(_), Some(_)) => -2.0,
            _ if stated == 1 => 1.5,
            _ => 0.0,
        };
        let written = found.reading.chosen(&at);
        let digits: String = written.chars().filter(char::is_ascii_digit).collect();
        let compact: String = written.chars().filter(char::is_ascii_alphanumeric).collect();
        let is_iban = compact.starts_with(|letter: char| letter.is_ascii_alphabetic());
        // A letter straight after the digits is a digit that was misread.
        let is_cut =
            found.reading.lower[at.end..].starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '*');
        let holder = found.parties.name(found.reading, holder);
        let candidate = found.offer(*passage, "bank_account", digits.clone(), &(label.start..at.end), extra);
        candidate.detail("holder", holder).detail("iban", is_iban.then(|| compact.to_ascii_uppercase()));
        candidate.sound = (6..=32).contains(&digits.len()) && !is_cut && (!is_iban || iban_checks(&compact));
        (candidate.quote, candidate.at) = (label.start..at.end, at);
    }
}

/// The party named last before the account. Two accounts with no name between them stand side by side, and belong
/// to the two parties named last, in their order.
fn holder(found: &Found, labels: &[(Passage, Span)], index: usize) -> Option<usize> {
    let (reading, parties) = (found.reading, &found.parties);
    let are_paired = |left: usize| {
        labels.get(left).zip(labels.get(left + 1)).is_some_and(|((_, left), (_, right))| {
            right.start - left.end < REACH / 4 && parties.mentions(reading, &(left.end..right.start)).is_empty()
        })
    };
    let is_right = index.checked_sub(1).is_some_and(are_paired);
    let end = labels[index].1.start;
    let mut named: Vec<usize> = Vec::new();
    let window = reading.lower.floor_char_boundary(end.saturating_sub(REACH))..end;
    named.extend(parties.mentions(reading, &window).into_iter().map(|(_, party)| party));
    named.dedup();
    let last = named.pop();
    if !is_right && are_paired(index) { named.pop().or(last) } else { last }
}

fn iban_checks(iban: &str) -> bool {
    let rearranged = iban.chars().skip(4).chain(iban.chars().take(4)).filter_map(|letter| letter.to_digit(36));
    rearranged.fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97) == 1
}
