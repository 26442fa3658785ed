//! The schedule of instalments, and whether it adds up.

use super::{Found, RemarkKind};
use crate::reading::{Passage, Span};
use crate::values::{money, number, period, rate};

struct Instalment<'a> {
    passage: Passage<'a>,
    percent: Option<f64>,
    amount: Option<f64>,
}

pub fn find(found: &mut Found) {
    let mut schedule: Vec<Instalment> = Vec::new();
    for passage in found.reading.mentioning("instalment") {
        // A bilingual contract says everything twice, and a second schedule is another matter's.
        let is_apart = |first: &Instalment| {
            first.passage.language() != passage.language() || passage.index > first.passage.index + 20
        };
        if schedule.first().is_some_and(is_apart) {
            continue;
        }
        let (shares, sums, periods) = (rate::all(passage), money::all(passage), period::all(passage));
        let is_single = shares.len() <= 1;
        let in_row = || {
            passage
                .find("instalment.cell")
                .and_then(|cell| Some((number::figures(passage.reading.chosen(&cell))?, cell)))
        };
        let sum: Option<(f64, Span)> =
            sums.first().map(|sum| (sum.value(), sum.span.clone())).or_else(in_row).filter(|_| is_single);
        let mut parts: Vec<(Option<f64>, Span)> =
            shares.iter().map(|share| (Some(share.value()), share.span.clone())).collect();
        if parts.is_empty() && passage.has("instalment.named") {
            parts.extend(sum.iter().map(|(_, at)| (None, at.clone())));
        }
        for (percent, at) in parts {
            let amount = sum.as_ref().map(|(amount, _)| *amount);
            let value = percent
                .map_or_else(|| format!("{:.2}", amount.unwrap_or_default()), |p| format!("{}%", number::format(p)));
            let candidate = found.offer(passage, "instalment", value, &at, 0.0);
            candidate.detail("amount", amount.map(|amount| format!("{amount:.2}")));
            candidate.detail("due_days", periods.last().filter(|_| is_single).map(period::Period::days));
            if candidate.evidence > 0.0 {
                schedule.push(Instalment { passage, percent, amount });
            }
        }
    }
    match &schedule[..] {
        [first, .., last] => check(found, &schedule, first.passage.span().start..last.passage.span().end),
        _ => found.candidates.retain(|candidate| candidate.name != "instalment"),
    }
}

fn check(found: &mut Found, schedule: &[Instalment], span: Span) {
    let last = schedule[schedule.len() - 1].passage;
    let around = span.start..last.next().unwrap_or(last).span().end;
    let is_cumulative = last.has_in("instalment.cumulative", &span);
    // "The balance" makes up whatever is left, unless it is given a figure of its own.
    let has_open_rest = last.all_in("instalment.rest", around).any(|rest| {
        let holds = |part: &Instalment| part.passage.span().contains(&rest.start);
        !schedule.iter().any(holds) || !last.has_in("instalment.figure", &(rest.end..span.end.max(rest.end)))
    });
    if is_cumulative || has_open_rest {
        return;
    }
    let total =
        found.best("contract_amount").and_then(|amount| amount.value.as_str()?.rsplit(' ').next()?.parse::<f64>().ok());
    let percent: Option<f64> = schedule.iter().map(|part| part.percent).sum();
    let amount: Option<f64> = schedule.iter().map(|part| part.amount).sum();
    // Two whole schedules, such as alternatives, add up to a multiple of 100.
    let detail = match (percent, amount.zip(total)) {
        (Some(percent), _) if (percent - (percent / 100.0).round().max(1.0) * 100.0).abs() > 0.11 => {
            format!("{}% ≠ 100%", number::format(percent))
        }
        (_, Some((amount, total))) if (amount - total).abs() > 1.0 && (amount * 1e4 - total).abs() > 1.0 => {
            format!("{amount:.2} ≠ {total:.2}")
        }
        _ => return,
    };
    found.remark("instalments_add_up", RemarkKind::Risk, span, Some(detail));
}
