//! Who the parties are, what the contract calls them, and which of them pays.

use super::{Found, preamble};
use crate::reading::{Language, Part, Passage, Reading, Span};
use crate::vocabulary;

pub const MOST: usize = 12;
/// Parties are named within this many bytes of the start, or where they sign.
pub const OPENING: usize = 9000;

#[derive(Clone, Debug, Default)]
pub struct Party {
    /// None where the form is not filled in.
    pub name: Option<Span>,
    /// 甲方, 买方, "Supplier".
    pub labels: Vec<Span>,
    /// The brackets that give it its labels, and any "doing business as" after its name.
    pub asides: Vec<Span>,
    pub role: Option<&'static str>,
    pub evidence: f32,
}

#[derive(Default)]
pub struct Parties {
    pub list: Vec<Party>,
    /// The sentence that calls them "the Parties".
    pub collective: Option<Span>,
    pub payer: Option<usize>,
    pub payee: Option<usize>,
}

impl Parties {
    pub fn find(reading: &Reading) -> Self {
        let mut parties = labelled(reading);
        let is_complete = parties.list.iter().filter(|party| party.name.is_some()).count() >= 2;
        if reading.language != Language::Zh {
            let preamble = preamble::parties(reading);
            let sure = preamble.list.iter().filter(|party| party.evidence > 4.0).count();
            if !is_complete || sure >= 2 {
                parties = preamble;
            }
        }
        for party in &mut parties.list {
            let role = |label: &Span| vocabulary::label(reading.language, "role", &reading.lower[label.clone()]);
            party.role = party.labels.iter().find_map(role);
        }
        parties
    }

    /// The parties that `span` names, in order, each with where it is named.
    pub fn mentions(&self, reading: &Reading, span: &Span) -> Vec<(Span, usize)> {
        let words = reading.chosen(span);
        let mut mentions = Vec::new();
        for (index, party) in self.list.iter().enumerate() {
            for name in party.labels.iter().chain(&party.name).map(|name| &reading.lower[name.clone()]) {
                let whole = words.match_indices(name).map(|(at, _)| at..at + name.len()).filter(|at| {
                    let is_letter = |letter: char| letter.is_ascii_alphabetic();
                    !name.is_ascii()
                        || !words[..at.start].ends_with(is_letter) && !words[at.end..].starts_with(is_letter)
                });
                mentions.extend(whole.map(|at| (span.start + at.start..span.start + at.end, index)));
            }
        }
        mentions.sort_by_key(|(at, _)| at.start);
        mentions
    }

    /// The party that does what is said at `verb`: the last one before it that is not an object.
    pub fn subject(&self, passage: Passage, verb: usize) -> Option<usize> {
        let start = passage.span().start;
        let mentions = self.mentions(passage.reading, &(start..verb));
        let is_subject = |(at, _): &&(Span, usize)| !passage.has_in("party.object", &(start..at.start));
        let is_bound = |(at, _): &&(Span, usize)| passage.has_in("party.bound", &(at.end..passage.span().end));
        let mut subjects = mentions.iter().filter(is_subject);
        subjects.clone().rfind(is_bound).or(subjects.next()).map(|(_, party)| *party)
    }

    pub fn are_several(&self) -> bool {
        self.list.iter().filter(|party| !party.labels.is_empty()).count() >= 2
    }

    /// The other party, where there are two.
    pub fn other(&self, party: usize) -> Option<usize> {
        (self.list.len() == 2).then(|| 1 - party)
    }

    /// Its name, or failing that its label.
    pub fn name(&self, reading: &Reading, party: Option<usize>) -> Option<String> {
        let party = self.list.get(party?)?;
        party.name.as_ref().or(party.labels.first()).map(|name| reading.text.written(name))
    }

    /// By their roles, and by who is told to pay.
    fn settle_who_pays(&mut self, reading: &Reading) {
        let paying = vocabulary::words(Language::En, "paying_roles");
        let has_subcontractor = self.list.iter().any(|party| party.role == Some("subcontractor"));
        let by_role = |party: &Party| match party.role {
            Some("contractor") if has_subcontractor => 5,
            Some(role) if paying.iter().any(|known| known == role) => 5,
            Some("party") | None => 0,
            Some(_) => -5,
        };
        let mut votes: Vec<i32> = self.list.iter().map(by_role).collect();
        for passage in reading.mentioning("pay").into_iter().filter(|passage| !passage.has("pay.not_price")).take(12) {
            if let Some(payer) = passage.find("pay").and_then(|verb| self.subject(passage, verb.start)) {
                votes[payer] += 2;
            }
        }
        let by_votes = |index: &usize| votes[*index];
        let (payer, payee) = ((0..votes.len()).rev().max_by_key(by_votes), (0..votes.len()).min_by_key(by_votes));
        if payer.map(|index| votes[index]) > payee.map(|index| votes[index]) {
            let is_alone = votes.iter().filter(|count| Some(**count) == payee.map(|index| votes[index])).count() == 1;
            (self.payer, self.payee) = (payer, payee.filter(|_| is_alone));
        }
    }
}

/// 买方（甲方）：某某公司, or 出租人：某某公司（以下称甲方）.
fn labelled(reading: &Reading) -> Parties {
    let mut list: Vec<Party> = Vec::new();
    let is_near = |passage: &Passage| passage.span().start < OPENING || passage.part() == Part::Signature;
    for passage in reading.passages().filter(is_near).filter(|passage| passage.part() != Part::Annex).take(200) {
        if reading.language != Language::Zh && !reading.lower[passage.span()].contains([':', '\t']) {
            continue;
        }
        let entries: Vec<Span> =
            passage.all("party.entry").filter(|_| passage.language() == reading.language).collect();
        for called in passage.all("party.called").filter(|_| entries.is_empty() && reading.language == Language::Zh) {
            let name = passage.all_in("party.name_before", passage.before(&called)).next();
            let name = name.map(|name| {
                passage.all_in("party.name_lead", name.clone()).next().map_or(name.start, |lead| lead.end)..name.end
            });
            let labels: Vec<Span> = passage.all_in("party.label", called).collect();
            if !labels.is_empty() {
                merge(&mut list, Party { name, labels, evidence: 3.0, ..Party::default() }, reading);
            }
        }
        for (index, entry) in entries.iter().enumerate() {
            let limit = entries.get(index + 1).map_or(passage.span().end, |next| next.start);
            let start = limit - reading.lower[entry.end..limit].trim_start_matches([' ', '\t', '_']).len();
            let end = passage.all_in("party.name_end", start..limit).next().map_or(limit, |stop| stop.start);
            let organisation = passage.all_in("party.organisation", start..end).next();
            let is_organisation = organisation.is_some();
            let name = organisation.or_else(|| passage.all_in("party.person", start..end).next());
            let called = passage.all_in("party.called", end..limit).next();
            let labels =
                [Some(entry.clone()), called].into_iter().flatten().flat_map(|at| passage.all_in("party.label", at));
            let party = Party {
                name,
                labels: labels.collect(),
                evidence: if is_organisation { 4.0 } else { 2.6 },
                ..Party::default()
            };
            merge(&mut list, party, reading);
        }
    }
    // A label on its own, such as 收货人, is a party only in a form that names nobody.
    if list.iter().filter(|party| party.name.is_some()).count() >= 2 {
        list.retain(|party| party.name.is_some());
    }
    Parties { list, ..Parties::default() }
}

fn merge(list: &mut Vec<Party>, party: Party, reading: &Reading) {
    let same = |a: &Span, b: &Span| reading.lower[a.clone()] == reading.lower[b.clone()];
    let is_known = |known: &Party| {
        known.labels.iter().any(|label| party.labels.iter().any(|other| same(label, other)))
            || known.name.as_ref().zip(party.name.as_ref()).is_some_and(|(a, b)| same(a, b))
    };
    match list.iter().position(is_known) {
        Some(index) => {
            let known = &mut list[index];
            if known.name.is_none() {
                (known.name, known.evidence) = (party.name, party.evidence);
            }
            for label in party.labels {
                if !known.labels.iter().any(|other| same(&label, other)) {
                    known.labels.push(label);
                }
            }
        }
        None if list.len() < MOST => list.push(party),
        None => {}
    }
}

pub fn report(found: &mut Found) {
    let reading = found.reading;
    found.parties.settle_who_pays(reading);
    for (index, party) in found.parties.list.clone().iter().enumerate() {
        let Some((name, passage)) = party.name.as_ref().and_then(|at| Some((at, reading.passage_at(at.start)?))) else {
            continue;
        };
        let labels: Vec<String> = party.labels.iter().map(|label| reading.text.written(label)).collect();
        let lettered = labels.iter().find(|label| vocabulary::label(reading.language, "role.letter", label).is_some());
        let side = [(found.parties.payer, "payer"), (found.parties.payee, "payee")]
            .into_iter()
            .find(|(who, _)| *who == Some(index));
        let candidate = found.offer(passage, "party", reading.text.written(name), name, 0.0);
        candidate.detail("label", lettered.or(labels.first()).cloned()).detail("labels", labels);
        candidate.detail("role", party.role).detail("side", side.map(|(_, side)| side));
        (candidate.quote, candidate.evidence) = (name.clone(), party.evidence);
    }
}
