//! Reads the parties from an English preamble: `between Acme Inc., a Delaware corporation ("Seller"), and …`.

use super::parties::{MOST, OPENING, Parties, Party};
use crate::reading::{Passage, Reading, Span, fold};

const LONGEST: usize = 2600;

pub fn parties(reading: &Reading) -> Parties {
    let opening = || reading.passages().take_while(|passage| passage.span().start < 3 * OPENING);
    let defines_party = |passage: &Passage| !definitions(*passage, passage.span()).is_empty();
    let names_company =
        |passage: &Passage| passage.names_in("preamble.any_organisation", passage.span()).next().is_some();
    let is_sentence = |passage: &Passage| passage.span().len() > 70 && passage.has("preamble.between");
    let start = opening().filter(|passage| passage.has("preamble.sign")).find(|passage| {
        let is_near = || passage.span().start < OPENING / 3;
        let is_led =
            || passage.has("preamble.between") || passage.previous().is_some_and(|line| line.has("preamble.between"));
        defines_party(passage) && (is_led() || names_company(passage) && is_near())
            || is_sentence(passage) && names_company(passage) && passage.has("preamble.made")
    });
    let early = || opening().take_while(|passage| passage.span().start < OPENING / 3);
    let start = start
        .or_else(|| early().find(defines_party))
        .or_else(|| early().find(|passage| passage.has("preamble.between")));
    let Some(defining) = start.or_else(|| opening().next()) else { return Parties::default() };
    // The names may stand on lines of their own, after a line that says "between".
    let earlier = std::iter::successors(Some(defining), |passage| passage.previous()).take(9);
    let mut near = earlier.take_while(|passage| passage.span().end + 700 > defining.span().start);
    let between = near.find_map(|passage| passage.find("preamble.between"));
    let from =
        between.filter(|at| at.end < definitions(defining, defining.span()).first().map_or(usize::MAX, |d| d.0.start));
    let own_line = defining.previous().filter(|_| reading.lower[defining.span()].starts_with('(')).unwrap_or(defining);
    let from = from.map_or(own_line.span().start, |at| at.end);

    let later = std::iter::successors(Some(defining), |passage| passage.next()).skip(1);
    let (mut to, mut collective) = (defining.span().end, None);
    for passage in later.take_while(|passage| passage.span().start < from + LONGEST).take(24) {
        let names_them = passage.has("preamble.collective");
        if names_them && !defines_party(&passage) {
            collective = Some(passage.span());
        }
        let is_complete = reading.lower[..to].ends_with('.') && definitions(defining, from..to).len() >= 2;
        if collective.is_some() || passage.has("preamble.end") || is_complete && !passage.has("preamble.goes_on") {
            break;
        }
        to = passage.span().end;
    }
    let collective = collective.or_else(|| defining.all_in("preamble.collective_aside", from..to).next());
    Parties { list: read(defining, from..to), collective, ..Parties::default() }
}

/// Each pair of brackets that gives a party a short name, with the names.
fn definitions(passage: Passage, span: Span) -> Vec<(Span, Vec<Span>)> {
    let definition = |brackets: Span| {
        let quoted = passage.names_in("preamble.quoted", brackets.clone()).map(|at| at.start + 1..at.end - 1);
        let mut labels: Vec<Span> = quoted.collect();
        let is_inside_name = passage.has_in("preamble.name_goes_on", &(brackets.end..span.end));
        if labels.is_empty() && passage.has_in("preamble.hereinafter", &brackets) && !is_inside_name {
            labels.extend(passage.names_in("preamble.unquoted", brackets.clone()).last());
        }
        let mut labels: Vec<Span> = labels.into_iter().map(|label| trimmed(passage.reading, label, " ,.;")).collect();
        labels.retain(|label| label.len() > 1 && !passage.has_in("preamble.not_party", label));
        (!labels.is_empty()).then_some((brackets, labels))
    };
    passage.all_in("preamble.brackets", span.clone()).filter_map(definition).collect()
}

fn trimmed(reading: &Reading, span: Span, marks: &str) -> Span {
    let words = reading.lower[span.clone()].trim_end_matches(|letter| marks.contains(letter));
    span.start + words.len() - words.trim_start().len()..span.start + words.len()
}

fn read(passage: Passage, span: Span) -> Vec<Party> {
    let reading = passage.reading;
    let mut list: Vec<Party> = Vec::new();
    let mut from = span.start;
    for (brackets, labels) in definitions(passage, span.clone()).into_iter().chain([(span.end..span.end, vec![])]) {
        let stretch = from..brackets.start;
        from = brackets.end;
        // After the first party, each one follows an "and", a semicolon or a new line.
        let joints = passage.all_in("preamble.joint", stretch.clone()).map(|joint| joint.end);
        let mut names: Vec<(Span, bool)> = Vec::new();
        for start in std::iter::once(stretch.start).chain(joints) {
            if names.last().is_some_and(|(name, _)| start < name.end) {
                continue;
            }
            let start = passage.all_in("preamble.filler", start..stretch.end).next().map_or(start, |filler| filler.end);
            let organisation = passage.names_in("preamble.organisation", start..stretch.end).next();
            let is_organisation = organisation.is_some();
            let name = organisation.or_else(|| passage.names_in("preamble.name", start..stretch.end).next());
            names.extend(name.filter(|name| !passage.has_in("preamble.not_name", name)).map(|n| (n, is_organisation)));
        }
        if names.iter().any(|(_, is_organisation)| *is_organisation) {
            names.retain(|(_, is_organisation)| *is_organisation);
        } else if let Some(name) = passage
            .names_in("preamble.any_organisation", stretch.clone())
            .next()
            .filter(|_| names.is_empty() && list.len() < 2)
        {
            names.push((name, true));
        } else {
            names.truncate(if labels.is_empty() { 2usize.saturating_sub(list.len()) } else { 1 });
        }
        for (name, is_organisation) in &names {
            let name = trimmed(reading, name.clone(), if *is_organisation { " ," } else { " ,." });
            let letters = |name: &Span| fold::letters(&reading.lower[name.clone()]);
            list.retain(|known| !known.labels.is_empty() || known.name.as_ref().map(letters) != Some(letters(&name)));
            let asides = passage.all_in("preamble.trading_as", name.end..stretch.end.max(name.end)).take(1).collect();
            list.push(Party {
                asides,
                name: Some(name),
                evidence: 1.5 + 1.5 * f32::from(*is_organisation),
                ..Party::default()
            });
        }
        if names.is_empty() && !labels.is_empty() && list.last().is_none_or(|last| !last.labels.is_empty()) {
            list.push(Party::default());
        }
        if let Some(last) = list.last_mut().filter(|_| !labels.is_empty()) {
            (last.labels, last.evidence) = (labels, last.evidence + 1.2);
            last.asides.push(brackets);
        }
    }
    list.truncate(MOST);
    list
}
