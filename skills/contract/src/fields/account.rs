//! The payee's bank account.

use super::Found;
use crate::reading::{Part, Passage, Span};

/// How far before an account its holder may be named, in bytes.
const REACH: usize = 700;

pub fn find(found: &mut Found) {
    let labels: Vec<(Passage, Span)> = found
        .reading
        .mentioning("bank_account")
        .into_iter()
        .flat_map(|passage| labels(passage).into_iter().map(move |label| (passage, label)))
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
        // The one account that the terms give for receiving money is the payee's, whoever was named last.
        let receives = stated == 1 && passage.part() == Part::Body && passage.has("bank_account.receiving");
        let holder = found.parties.payee.filter(|_| receives).or_else(|| holder(found, &labels, index));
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

/// What stands before each account: its label, or nothing if it is a long number in a sentence about an account.
fn labels(passage: Passage) -> Vec<Span> {
    let mut labels: Vec<Span> = passage.all("bank_account.label").collect();
    let is_labelled = |at: &Span| labels.iter().any(|label| label.end <= at.start && at.start <= label.end + 3);
    let bare = passage
        .all("bank_account.bare")
        .filter(|at| !is_labelled(at) && !passage.has_in("bank_account.other", &passage.before(at)));
    labels.extend(bare.map(|at| at.start..at.start).collect::<Vec<_>>());
    labels.sort_by_key(|label| label.start);
    labels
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
    let mut named = parties.mentions(reading, &(reading.lower.floor_char_boundary(end.saturating_sub(REACH))..end));
    let (at, last) = named.pop()?;
    // In "甲方应将货款汇入以下账户", the party that is named is the one that pays.
    if labels[index].0.has_in("bank_account.paid_into", &(at.end..end)) {
        return parties.other(last);
    }
    let before = named.into_iter().map(|(_, party)| party).rfind(|party| *party != last);
    before.filter(|_| !is_right && are_paired(index)).or(Some(last))
}

fn iban_checks(iban: &str) -> bool {
    let rearranged = iban.chars().skip(4).chain(iban.chars().take(4)).filter_map(|letter| letter.to_digit(36));
    rearranged.fold(0, |rest, value| (rest * if value < 10 { 10 } else { 100 } + value) % 97) == 1
}
