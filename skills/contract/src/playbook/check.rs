//! Mistakes that YAML's own syntax does not catch, each with its line and its fix.

use skillmesh_sdk::yaml::nearest;

use super::format::{Limit, Rule, Source};
use super::matcher;
use super::quantity::Quantity;
use crate::fields::{self, profile};
use crate::reading::Language;
use crate::vocabulary;

/// The fields that a clause type can stand for. `title` is the document's own name.
const CLAUSE_FIELDS: [&str; 4] = ["title", "party", "agreement_date", "effective_date"];

struct Checker<'a> {
    text: &'a str,
    problems: Vec<(usize, String)>,
}

/// `source` is `text` laid over whatever it extends. `learnt` is the types that its model knows.
pub fn problems(source: &Source, text: &str, learnt: &[&str]) -> Vec<String> {
    let mut checker = Checker { text, problems: Vec::new() };
    if source.clauses.is_empty() && source.rules.is_empty() {
        checker
            .report(&[], "the playbook has no `clauses` and no `rules`. Add some, or `extends: commercial`".to_owned());
    }
    if let Some(role) = source.we_are.as_ref().and_then(|side| side.role.as_ref()) {
        checker.side(&["we_are"], role);
    }
    for (name, clause) in source.clauses.iter().filter(|(_, clause)| !clause.off) {
        let lists = [
            ("headings", &clause.headings),
            ("topic", &clause.topic),
            ("wording", &clause.wording),
            ("unless", &clause.unless),
        ];
        lists.iter().for_each(|(key, list)| checker.wording(&["clauses", name, key], list));
        checker.known(&["clauses", name, "field"], "field for a clause", clause.field.iter(), &CLAUSE_FIELDS);
        checker.known(&["clauses", name, "holds"], "field that marks a clause", clause.holds.iter(), &fields::TERMS);
        if clause.similarity.is_some_and(|least| !(least > 0.0 && least <= 1.0)) {
            checker.report(&["clauses", name, "similarity"], "`similarity` must be above 0 and at most 1".to_owned());
        }
        let is_described = clause.headings.len() + clause.wording.len() + clause.examples.len() + clause.holds.len()
            > 0
            || clause.field.is_some();
        if !is_described && !learnt.contains(&name.as_str()) {
            checker.report(
                &["clauses", name],
                format!("nothing says how to find `{name}`. Give it `examples`, `headings` or `wording`"),
            );
        }
    }
    let types: Vec<&str> =
        source.clauses.iter().filter(|(_, clause)| !clause.off).map(|(name, _)| name.as_str()).collect();
    source.rules.iter().filter(|(_, rule)| !rule.off).for_each(|(name, rule)| checker.rule(name, rule, &types));
    checker.problems.sort();
    checker.problems.into_iter().map(|(line, problem)| format!("line {line}: {problem}")).collect()
}

impl Checker<'_> {
    fn rule(&mut self, name: &str, rule: &Rule, types: &[&str]) {
        match rule.tests()[..] {
            [_] => {}
            [] => self.report(&["rules", name], format!(
                "`{name}` tests nothing, and changes no rule of that name. Add one of `require_clause`, `forbid_clause`, \
                 `require_field`, `require_wording`, `forbid_wording`, `field` or `check`"
            )),
            [first, second, ..] => self.report(&["rules", name, second], format!("`{name}` has both `{first}` and `{second}`. Make them two rules")),
        }
        let clauses = [
            ("require_clause", &rule.require_clause),
            ("forbid_clause", &rule.forbid_clause),
            ("in_clause", &rule.in_clause),
        ];
        clauses.iter().for_each(|(key, value)| self.known(&["rules", name, key], "clause type", value.iter(), types));
        for (key, value) in [("require_field", &rule.require_field), ("field", &rule.field)] {
            self.known(&["rules", name, key], "field", value.iter(), fields::NAMES);
        }
        self.wording(&["rules", name, "require_wording"], &rule.require_wording);
        self.wording(&["rules", name, "forbid_wording"], &rule.forbid_wording);
        let has_limit = rule.at_most.is_some() || rule.at_least.is_some() || rule.one_of.len() + rule.none_of.len() > 0;
        if has_limit != rule.field.is_some() {
            self.report(
                &["rules", name],
                "`field` goes together with `at_most`, `at_least`, `one_of` or `none_of`. Add the one that is absent"
                    .to_owned(),
            );
        }
        for (key, limit) in [("at_most", &rule.at_most), ("at_least", &rule.at_least)] {
            if let (Some(limit), Some(field)) = (limit, &rule.field) {
                self.limit(&["rules", name, key], field, limit);
            }
        }
        let Some(when) = &rule.when else { return };
        for (key, list) in [("kind", &when.kind), ("not_kind", &when.not_kind)] {
            self.known(&["rules", name, "when", key], "kind of document", list.iter(), &profile::kinds());
        }
        self.known(&["rules", name, "when", "has_clause"], "clause type", when.has_clause.iter(), types);
        self.known(&["rules", name, "when", "has_field"], "field", when.has_field.iter(), fields::NAMES);
        when.we_are.iter().for_each(|side| self.side(&["rules", name, "when", "we_are"], side));
    }

    fn limit(&mut self, path: &[&str], field: &str, limit: &Limit) {
        let unit = Quantity::of_limit(limit).map(|quantity| quantity.unit);
        let (fits, example) = match (field, unit.as_ref().map(Option::as_deref)) {
            ("late_interest", unit) => (unit == Some(Some("%/year")), "`0.05%/day` or `18%/year`"),
            ("term" | "renewal_term", unit) => (unit == Some(Some("days")), "`2 years` or `18 months`"),
            (_, unit) if field.ends_with("_days") => (matches!(unit, Some(None | Some("days"))), "`60`"),
            (_, unit) => (unit.is_some(), "`CNY 500000` or `30%`"),
        };
        if !fits {
            self.report(path, format!("this limit cannot be compared with `{field}`. Write it like {example}"));
        }
    }

    /// A label such as 甲方 or "Party A" is free text, but a lower-case word is meant as a role.
    fn side(&mut self, path: &[&str], side: &String) {
        let roles = vocabulary::table(Language::En, "role").iter().map(|(role, _)| role.as_str());
        let known: Vec<&str> = roles.chain(["payer", "payee"]).collect();
        let is_role = side.bytes().all(|byte| byte.is_ascii_lowercase());
        self.known(path, "role", is_role.then_some(side).into_iter(), &known);
    }

    fn known<'v>(&mut self, path: &[&str], what: &str, values: impl Iterator<Item = &'v String>, known: &[&str]) {
        for value in values.filter(|value| !known.contains(&value.as_str())) {
            let fix = match nearest(value, known.iter().copied()) {
                Some(word) => format!("Did you mean `{word}`?"),
                None => format!("Use one of: {}", known.join(", ")),
            };
            self.report(path, format!("`{value}` is not a {what}. {fix}"));
        }
    }

    fn wording(&mut self, path: &[&str], list: &[String]) {
        for wording in list.iter().filter(|wording| !matcher::is_well_formed(wording)) {
            self.report(
                path,
                format!(
                    "`{wording}` has an empty part, or only parts with `!`. Write it like `pay|remit + fee + !refund`"
                ),
            );
        }
    }

    /// Blames the line of the deepest key of `path` that the text has.
    fn report(&mut self, path: &[&str], problem: String) {
        let lines: Vec<&str> = self.text.lines().collect();
        let mut at = 0;
        for key in path {
            let has_key = |line: &&str| {
                let words = line.split('#').next().unwrap_or_default().split([' ', '{', ',']);
                words.filter_map(|word| word.strip_suffix(':')).any(|word| word.trim_matches(['"', '\'']) == *key)
            };
            match lines[at.min(lines.len())..].iter().position(has_key) {
                Some(offset) => at += offset,
                None => break,
            }
        }
        self.problems.push((at + 1, problem));
    }
}
