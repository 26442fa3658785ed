//! How and when to pay, and what paying late costs.

use super::{Found, RemarkKind};
use crate::reading::{Passage, Span};
use crate::values::{number, period, rate};

pub fn find(found: &mut Found) {
    for passage in found.reading.mentioning("payment_method") {
        for at in passage.all("payment_method") {
            if let Some(method) = passage.label("payment_method", &at) {
                found.offer(passage, "payment_method", method, &at, 0.0);
            }
        }
    }
    for passage in found.reading.mentioning("payment_due_days") {
        due_days(found, passage);
    }
    for passage in found.reading.mentioning("late_interest") {
        late_interest(found, passage);
    }
    // Special terms that say 无 prevail over the general terms before them.
    let is_exclusion = |remark: &&super::Remark| remark.about == "late_interest" && remark.kind == RemarkKind::Excluded;
    if let Some(end) = found.remarks.iter().rfind(is_exclusion).map(|remark| remark.span.start)
        && found.reading.mentioning("special_terms").first().is_some_and(|passage| passage.span().start < end)
    {
        found.candidates.retain(|candidate| candidate.name != "late_interest" || candidate.at.start > end);
    }
}

fn due_days(found: &mut Found, passage: Passage) {
    // A royalty is often due with a report, whose own period stands in the sentence before.
    let is_report = || {
        passage.has("payment_due_days.report")
            && passage.next().is_some_and(|next| next.has("payment_due_days.with_report"))
    };
    if !passage.has("payment_due_days.about")
        && !passage.reading.text.is_table_row(passage.span().start)
        && !is_report()
    {
        return;
    }
    let periods = period::all(passage);
    if periods.is_empty() {
        found.note_gap(passage, "payment_due_days", "payment_due_days.gap");
    }
    for period in periods.iter().filter(|period| period.unit != "year") {
        let triggers =
            [("trigger.after", passage.after(&period.span)), ("trigger.before", passage.before(&period.span))];
        let trigger = triggers.into_iter().find_map(|(pattern, span)| passage.all_in(pattern, span).next());
        let extra = if period.unit == "day" { 0.0 } else { -1.0 };
        let candidate = found.offer(passage, "payment_due_days", period.days(), &period.span, extra);
        candidate.detail("trigger", trigger.map(|trigger| passage.reading.text.written(&trigger)));
        candidate.detail("working_days", period.working_days).sound = !period.count.disagrees() && period.days() <= 730;
    }
}

fn late_interest(found: &mut Found, passage: Passage) {
    if passage.has("late_interest.excluded") {
        return found.remark("late_interest", RemarkKind::Excluded, passage.span(), None);
    }
    let floating: Option<Span> = passage.find("late_interest.floating");
    let rates = rate::all(passage);
    if let Some(at) = &floating {
        let written = passage.reading.text.written(at);
        found.offer(passage, "late_interest", written, at, 0.1).detail("floating", true);
    }
    for rate in rates
        .iter()
        .filter(|rate| floating.as_ref().is_none_or(|at| rate.span.end <= at.start || at.end <= rate.span.start))
    {
        let percent = number::format(rate.value());
        let per = rate.per(passage);
        let value = per.map_or_else(|| format!("{percent}%"), |per| format!("{percent}%/{per}"));
        let most = [("day", 5.0), ("week", 10.0), ("month", 20.0)]
            .iter()
            .find(|(unit, _)| Some(*unit) == per)
            .map_or(100.0, |m| m.1);
        let candidate =
            found.offer(passage, "late_interest", value, &rate.span, if per.is_some() { 0.0 } else { -1.6 });
        candidate.sound = !rate.percent.disagrees()
            && rate.value() <= most
            && !passage.reading.lower[..rate.span.start].ends_with('/');
    }
    if floating.is_none() && rates.is_empty() {
        match passage.find("late_interest.legal").filter(|_| !passage.has("late_interest.gap")) {
            Some(at) => {
                let written = passage.reading.text.written(&at);
                found.offer(passage, "late_interest", written, &at, -1.5).detail("floating", true);
            }
            None => found.note_gap(passage, "late_interest", "late_interest.gap"),
        }
    }
}
