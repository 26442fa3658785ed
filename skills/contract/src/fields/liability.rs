//! Penalties, and the cap on liability.

use rustc_hash::FxHashSet;

use super::{Found, RemarkKind};
use crate::reading::{Part, Span};
use crate::values::{money, number, rate};

pub fn find(found: &mut Found) {
    penalties(found);
    for passage in found.reading.mentioning("liability_cap") {
        let Some(limit) = passage.has("liability_cap.about").then(|| passage.find("liability_cap.limit")).flatten()
        else {
            continue;
        };
        let sum = money::all(passage).into_iter().find(|sum| limit.contains(&sum.span.start));
        let value = sum.filter(|_| !passage.has_in("liability_cap.formula", &limit)).map(|sum| sum.to_string());
        let start = passage.all_in("liability_cap.lead", limit.clone()).next().map_or(limit.start, |lead| lead.end);
        let value = value.unwrap_or_else(|| passage.reading.text.written(&(start..limit.end)));
        found.offer(passage, "liability_cap", value, &limit, 0.0);
    }
}

fn penalties(found: &mut Found) {
    let reading = found.reading;
    let interest =
        found.candidates.iter().filter(|candidate| candidate.name == "late_interest" && candidate.evidence > 0.0);
    let interest: FxHashSet<Span> = interest.map(|candidate| candidate.at.clone()).collect();
    let mut debtors: Vec<(Option<usize>, Span)> = Vec::new();
    for passage in found.reading.mentioning("penalty") {
        let Some(word) = passage.find("penalty") else { continue };
        let debtor = found.parties.subject(passage, word.start).filter(|_| !passage.has("penalty.mutual"));
        let is_entitled = |party: &usize| {
            let mentions = found.parties.mentions(reading, &(passage.span().start..word.start));
            mentions.iter().any(|(at, named)| named == party && passage.has_in("party.entitled", &passage.after(at)))
        };
        let debtor =
            debtor.and_then(|party| if is_entitled(&party) { found.parties.other(party) } else { Some(party) });
        let creditor = found.parties.name(reading, debtor.and_then(|party| found.parties.other(party)));
        let owed_by = found.parties.name(reading, debtor);
        let rates = rate::all(passage).into_iter().map(|rate| {
            let per = rate.per(passage).map(|per| format!("/{per}")).unwrap_or_default();
            (format!("{}%{per}", number::format(rate.value())), rate.span)
        });
        let values: Vec<_> =
            rates.chain(money::all(passage).into_iter().map(|sum| (sum.to_string(), sum.span))).collect();
        if passage.part() == Part::Body && passage.weigh("penalty", &word) > 0.0 {
            debtors.push((debtor, passage.span()));
        }
        let nearest = values.into_iter().min_by_key(|(_, at)| at.start.abs_diff(word.start));
        if let Some((value, at)) = nearest.filter(|(_, at)| !interest.contains(at)) {
            found.offer(passage, "penalty", value, &at, 0.0).detail("owed_by", owed_by).detail("owed_to", creditor);
        }
    }
    if let Some((Some(debtor), span)) = debtors.first()
        && debtors.iter().all(|(other, _)| *other == Some(*debtor))
        && (found.best("late_interest").is_none() || found.parties.payer == Some(*debtor))
    {
        found.remark("one_sided_penalties", RemarkKind::Risk, span.clone(), found.parties.name(reading, Some(*debtor)));
    }
}
