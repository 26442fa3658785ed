//! The term, its renewal, notice periods, and the deadlines that follow from them.

use jiff::civil::Date;

use super::{Candidate, Found, RemarkKind};
use crate::reading::Span;
use crate::values::period::{self, Period};

pub fn find(found: &mut Found) {
    let mut periods: Vec<Period> = Vec::new();
    let mut automatic: Option<Span> = None;
    for passage in found.reading.mentioning("term") {
        let about = |pattern| passage.has(pattern);
        let (is_term, renews, ends) = (about("term.about"), about("renewal.about"), about("termination.about"));
        let is_automatic = renews && about("renewal.automatic") && !about("renewal.denied");
        if is_automatic {
            automatic.get_or_insert(passage.span());
        }
        if !(is_term || renews || ends) {
            continue;
        }
        for period in period::all(passage).into_iter().take(6) {
            let fields = [
                ("term", is_term, period.to_string().into()),
                ("renewal_term", renews, period.to_string().into()),
                ("renewal_notice_days", renews, period.days().into()),
                ("termination_notice_days", ends, serde_json::Value::from(period.days())),
            ];
            for (name, _, value) in fields.into_iter().filter(|(_, applies, _)| *applies) {
                let candidate = found.offer(passage, name, value, &period.span, 0.0);
                candidate.detail("automatic", (name == "renewal_term").then_some(is_automatic));
                candidate.detail("working_days", period.working_days.then_some(true)).sound = !period.count.disagrees();
            }
            periods.push(period);
        }
    }
    if let Some(span) = automatic {
        found.remark("automatic_renewal", RemarkKind::Risk, span, None);
    }
    let length = |candidate: &Candidate| periods.iter().find(|period| period.span == candidate.at)?.length();
    // A term of one year from 1 March ends on the last day of February.
    let counts_from_start =
        |term: &Candidate| !found.reading.passage_at(term.at.start).is_some_and(|p| p.has("term.other_start"));
    if found.best("expiration_date").is_none_or(|stated| stated.evidence < 2.0)
        && found.best("term").is_some_and(counts_from_start)
    {
        derive(found, "expiration_date", ["effective_date", "term"], |date, term| {
            date.checked_add(length(term)?).ok()?.yesterday().ok()
        });
    }
    derive(found, "renewal_notice_deadline", ["expiration_date", "renewal_notice_days"], |date, notice| {
        date.checked_sub(length(notice)?).ok()
    });
}

/// A date that is worked out from another and a period. It quotes the period, and is no surer than either.
fn derive(
    found: &mut Found,
    name: &'static str,
    from: [&str; 2],
    work_out: impl Fn(Date, &Candidate) -> Option<Date>,
) -> Option<()> {
    let (date, period) = (found.best(from[0])?, found.best(from[1])?);
    let value = work_out(date.value.as_str()?.parse().ok()?, period)?.to_string().into();
    let is_sure = |source: &Candidate| source.sound && found.reading.text.doubt(&source.at).is_none();
    let (evidence, sound) = (date.evidence.min(period.evidence), is_sure(date) && is_sure(period));
    let mut derived = Candidate { name, value, evidence, sound, ..period.clone() };
    derived.detail("derived", true).detail("derived_from", from.to_vec());
    found.candidates.push(derived);
    Some(())
}
