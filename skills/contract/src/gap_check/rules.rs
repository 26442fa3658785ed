//! Holds a contract to one rule.

use super::messages::say;
use super::{Case, Finding, Kind};
use crate::clause_locate::State;
use crate::fields::RemarkKind;
use crate::fields::profile::AMENDMENT;
use crate::fields::rank::Field;
use crate::playbook::format::{Check, Limit, Rule, Severity};
use crate::playbook::matcher::{Hits, Matcher};
use crate::playbook::quantity::Quantity;
use crate::reading::numbering::Style;
use crate::reading::{Language, OF_ANNEX, Quote, Span, fold};

const MOST_PER_RULE: usize = 10;

/// One rule applied to one contract.
pub struct Trial<'a> {
    pub case: &'a Case<'a>,
    pub name: &'a str,
    pub rule: &'a Rule,
}

impl Trial<'_> {
    pub fn findings(&self) -> Vec<Finding> {
        let rule = self.rule;
        let mut findings =
            match (&rule.require_clause, &rule.forbid_clause, &rule.require_field, &rule.field, rule.check) {
                (Some(clause), ..) => Vec::from_iter(self.require_clause(clause)),
                (_, Some(clause), ..) => self.forbid_clause(clause),
                (_, _, Some(field), ..) => Vec::from_iter(self.require_field(field)),
                (.., Some(field), _) => self.case.fields(field).filter_map(|field| self.limits(field)).collect(),
                (.., Some(check)) => self.check(check),
                _ => self.wording(),
            };
        findings.truncate(MOST_PER_RULE);
        findings
    }

    fn finding(&self, kind: Kind, key: &str, values: &[&str], quote: Option<Quote>) -> Finding {
        let (rule, language) = (self.rule, self.case.language);
        // The playbook's own message is for the fault that the rule looks for, not for a doubt about it.
        let own = rule.message.as_ref().filter(|_| matches!(kind, Kind::Missing | Kind::Risk) && key != "in_annex");
        let mut message = own.map_or_else(|| say(key, language, values), |own| own.text(language).to_owned());
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        let severity = rule.severity.unwrap_or_default();
        let is_lesser = ["in_annex", "redacted", "partly_blank"].contains(&key);
        Finding {
            rule: self.name.to_owned(),
            kind,
            severity: if is_lesser { severity.min(Severity::Medium) } else { severity },
            message,
            advice: rule.advice.as_ref().map(|advice| advice.text(language).to_owned()),
            clause_type: [&rule.require_clause, &rule.forbid_clause, &rule.in_clause]
                .into_iter()
                .find_map(Clone::clone),
            field: rule.require_field.clone().or(rule.field.clone()),
            quote,
            nearest: None,
        }
    }

    fn at(&self, kind: Kind, key: &str, values: &[&str], span: &Span) -> Finding {
        self.finding(kind, key, values, Some(self.case.quote(span)))
    }

    /// Nothing is called missing from a text that was not read in full, or from an amendment.
    fn absent(&self, title: &str, clause: Option<&str>, nearest: Option<&Span>) -> Option<Finding> {
        if let Some(reason) = self.case.doubt(clause) {
            return Some(self.finding(Kind::Undetermined, reason, &[title], None));
        }
        let is_meant = self.rule.when.as_ref().is_some_and(|when| when.kind.iter().any(|kind| kind == AMENDMENT));
        let nearest = nearest.map(|span| self.case.quote(span));
        (self.case.extracted.profile.kind != AMENDMENT || is_meant)
            .then(|| Finding { nearest, ..self.finding(Kind::Missing, "missing", &[title], None) })
    }

    fn but_in_annex(&self, absent: Finding, title: &str, in_annex: Option<Quote>) -> Finding {
        match in_annex.filter(|_| absent.kind == Kind::Missing) {
            Some(quote) => {
                Finding { nearest: Some(quote), ..self.finding(Kind::Missing, "annex_only", &[title], None) }
            }
            None => absent,
        }
    }

    fn require_clause(&self, clause: &str) -> Option<Finding> {
        let title = self.case.clause_title(clause);
        let place = |state| self.case.place(clause, state);
        if place(State::Found).is_some() {
            // A price under one heading does not fill in the terms of payment under another.
            let is_article = |span: &&Span| {
                let heading =
                    self.case.reading.passage_at(span.start).filter(|heading| heading.language() == Language::Zh);
                heading
                    .and_then(|heading| heading.sentence().number)
                    .is_some_and(|number| number.style == Style::Article)
            };
            let blank = self.case.places.iter().filter(|place| place.kind == clause && place.state == State::Blank);
            return blank
                .map(|place| &place.span)
                .find(is_article)
                .map(|span| self.at(Kind::Blank, "partly_blank", &[&title], span));
        }
        let stated = [
            (State::Excluded, Kind::Excluded, "excluded"),
            (State::InAnnex, Kind::Risk, "in_annex"),
            (State::Blank, Kind::Blank, "blank"),
        ];
        let finding =
            stated.into_iter().find_map(|(state, kind, key)| Some(self.at(kind, key, &[&title], place(state)?)));
        let in_annex = place(State::AnnexOnly).map(|span| self.case.quote(span));
        finding.or_else(|| {
            self.absent(&title, Some(clause), place(State::Nearest))
                .map(|absent| self.but_in_annex(absent, &title, in_annex))
        })
    }

    fn forbid_clause(&self, clause: &str) -> Vec<Finding> {
        let title = self.case.clause_title(clause);
        let places = self.case.places.iter().filter(|place| place.kind == clause && place.is_clause());
        let first = places.min_by(|a, b| b.confidence.total_cmp(&a.confidence)).map(|surest| {
            self.at(
                Kind::Risk,
                if surest.confidence < 0.5 { "forbidden_perhaps" } else { "forbidden" },
                &[&title],
                &surest.span,
            )
        });
        let doubt =
            || self.case.doubt(Some(clause)).map(|reason| self.finding(Kind::Undetermined, reason, &[&title], None));
        Vec::from_iter(first.or_else(doubt))
    }

    fn require_field(&self, name: &str) -> Option<Finding> {
        let title = say(name, self.case.language, &[]);
        if let Some(first) = self.case.fields(name).next() {
            // Accounts and prices are commonly set out in a schedule, and bind all the same.
            let is_misplaced = !["bank_account", "contract_amount"].contains(&name)
                && self.case.fields(name).all(|field| field.details.contains_key("annex"));
            return is_misplaced.then(|| self.finding(Kind::Risk, "in_annex", &[&title], Some(first.quote.clone())));
        }
        let remark = self.case.extracted.remarks.iter().find(|remark| remark.about == name);
        let (kind, key) = match remark.map(|remark| remark.kind) {
            Some(RemarkKind::Excluded) => (Kind::Excluded, "excluded"),
            Some(RemarkKind::Redacted) => (Kind::Undetermined, "redacted"),
            Some(RemarkKind::Blank) => (Kind::Blank, "blank"),
            _ => {
                let clause = self.rule.in_clause.as_ref().and_then(|clause| self.case.clauses(clause).next());
                let in_annex = self.case.fields(&format!("{OF_ANNEX}{name}")).next().map(|field| field.quote.clone());
                let absent = self.absent(&title, None, remark.map(|remark| &remark.span).or(clause));
                return absent.map(|absent| self.but_in_annex(absent, &title, in_annex));
            }
        };
        remark.map(|remark| self.at(kind, key, &[&title], &remark.span))
    }

    fn limits(&self, field: &Field) -> Option<Finding> {
        let title = say(&field.name, self.case.language, &[]);
        let value = field.value.as_str().map_or_else(|| field.value.to_string(), str::to_owned);
        let breach =
            |kind, key, limit: &str| Some(self.finding(kind, key, &[&title, &value, limit], Some(field.quote.clone())));
        for (key, limit, sign) in [("at_most", &self.rule.at_most, 1.0), ("at_least", &self.rule.at_least, -1.0)] {
            let Some(limit) = limit else { continue };
            let written = match limit {
                Limit::Number(number) => number.to_string(),
                Limit::Text(text) => text.clone(),
            };
            match Quantity::of_value(&field.value)
                .zip(Quantity::of_limit(limit))
                .and_then(|(value, limit)| value.excess(&limit))
            {
                Some(excess) if excess * sign > 0.0 => return breach(Kind::Risk, key, &written),
                Some(_) => {}
                None => return breach(Kind::Undetermined, "incomparable", &written),
            }
        }
        let is_in = |list: &[String]| list.iter().any(|entry| fold::letters(&value).contains(&fold::letters(entry)));
        if !self.rule.one_of.is_empty() && !is_in(&self.rule.one_of) {
            return breach(Kind::Risk, "one_of", &self.rule.one_of.join(", "));
        }
        if is_in(&self.rule.none_of) { breach(Kind::Risk, "none_of", "") } else { None }
    }

    fn check(&self, check: Check) -> Vec<Finding> {
        let reading = self.case.reading;
        let key = serde_json::to_value(check).unwrap_or_default();
        let key = key.as_str().unwrap_or_default();
        match check {
            Check::PendingChanges => {
                let count = reading.text.document.pending_changes;
                Vec::from_iter((count > 0).then(|| self.finding(Kind::Risk, key, &[&count.to_string()], None)))
            }
            Check::OpenChoices => reading
                .open_choices
                .iter()
                .take(MOST_PER_RULE)
                .map(|span| self.at(Kind::Blank, key, &[], span))
                .collect(),
            _ => {
                let remarks = self.case.extracted.remarks.iter().filter(|remark| remark.about == key);
                let ours = self.case.our_party().and_then(|party| party.value.as_str());
                // Penalties that bind only the other side are no risk to us.
                let concerns_us =
                    |detail: Option<&str>| check != Check::OneSidedPenalties || ours.is_none() || ours == detail;
                let remarks = remarks.filter(|remark| concerns_us(remark.detail.as_deref()));
                remarks
                    .map(|remark| {
                        self.at(Kind::Risk, key, &[remark.detail.as_deref().unwrap_or_default()], &remark.span)
                    })
                    .collect()
            }
        }
    }

    fn wording(&self) -> Vec<Finding> {
        let is_required = !self.rule.require_wording.is_empty();
        let wordings = if is_required { &self.rule.require_wording } else { &self.rule.forbid_wording };
        let (mut matcher, mut hits) = (Matcher::default(), Hits::default());
        let test = matcher.add(wordings);
        let reading = self.case.reading;
        let within: Option<Vec<&Span>> = self.rule.in_clause.as_ref().map(|clause| self.case.clauses(clause).collect());
        let is_within = |span: &Span| {
            within.as_ref().is_none_or(|all| all.iter().any(|at| at.start < span.end && span.start < at.end))
        };
        let mut matching = reading.passages().filter(|passage| is_within(&passage.span())).filter(|passage| {
            matcher.scan(reading.chosen(&passage.span()), passage.language(), &mut hits);
            test.passes(&hits)
        });
        let listed = wordings.join(" / ");
        if !is_required {
            return matching
                .take(MOST_PER_RULE)
                .map(|p| self.at(Kind::Risk, "forbidden_wording", &[&listed], &p.span()))
                .collect();
        }
        let (title, nearest) =
            (say("wording", self.case.language, &[&listed]), within.iter().flatten().next().copied());
        Vec::from_iter(
            matching.next().is_none().then(|| self.absent(&title, self.rule.in_clause.as_deref(), nearest)).flatten(),
        )
    }
}
