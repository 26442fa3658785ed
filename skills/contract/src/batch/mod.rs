//! What can only be seen across a batch: which documents are copies, and what each amendment amends.

pub mod fingerprint;
#[cfg(test)]
mod tests;

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value;

use crate::fields::profile::AMENDMENT;
use crate::reading::fold;
use fingerprint::{Fingerprint, SLOTS};

/// Copies are looked up by this many slots at a time, and must agree in `ALIKE` of all of them.
const BAND: usize = 4;
const ALIKE: usize = SLOTS * 2 / 3;

/// The little that [`relate`] needs of one review: about 150 bytes, with no text.
#[derive(Clone, Debug)]
pub struct Summary {
    fingerprint: Fingerprint,
    /// Contracts on one form read alike, and differ in their parties, number, date or amount.
    facts: u64,
    is_amendment: bool,
    /// Ways to name a contract, the surest first: its own, or those of its base if it is an amendment.
    names: [Option<u64>; 4],
}

/// Indices are into the summaries.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Relation {
    /// The first document with the same facts and nearly the same text.
    pub copy_of: Option<usize>,
    /// Whether every word is the same as there. A scan, or a version with a small change, is not.
    pub same_words: bool,
    pub amends: Option<usize>,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Summary {
    /// From what `contract-review` returned. None if it has no profile, or no text was read.
    pub fn of(review: &Value) -> Option<Self> {
        let profile = &review["profile"];
        let fingerprint = Fingerprint::from_hex(profile["fingerprint"].as_str()?).filter(|print| print.exact != 0)?;
        let letters = |value: &Value| value.as_str().map(fold::letters);
        let fields = review["fields"].as_array()?;
        let values = |name: &'static str| {
            fields.iter().filter(move |field| field["name"] == name).filter_map(|field| letters(&field["value"]))
        };
        let mut parties: Vec<String> = values("party").collect();
        parties.sort();
        let (date, is_amendment) = (values("agreement_date").next(), profile["kind"] == AMENDMENT);
        let facts = hash((&parties, letters(&profile["number"]), &date, values("contract_amount").next()));
        let (named, date) =
            if is_amendment { (&profile["base"], letters(&profile["base"]["date"])) } else { (profile, date) };
        let (title, parties) = (letters(&named["title"]), Some(&parties).filter(|parties| !parties.is_empty()));
        let names = [
            letters(&named["number"]).map(hash),
            title.as_ref().zip(date.as_ref()).zip(parties).map(hash),
            date.as_ref().zip(parties).map(hash),
            // An amendment that dates its base does not mean a contract of another date.
            title.as_ref().zip(parties).filter(|_| !is_amendment || date.is_none()).map(hash),
        ];
        Some(Self { fingerprint, facts, is_amendment, names })
    }
}

/// One for each summary, in time and memory that grow in step with their number.
pub fn relate(summaries: &[Summary]) -> Vec<Relation> {
    let mut relations = vec![Relation::default(); summaries.len()];
    let mut firsts: FxHashMap<u64, usize> = FxHashMap::default();
    // None where two different contracts go by one name.
    let mut named: FxHashMap<(usize, u64), Option<usize>> = FxHashMap::default();
    for (index, summary) in summaries.iter().enumerate() {
        let bands = || summary.fingerprint.sketch.chunks(BAND).enumerate().map(|band| hash((summary.facts, band)));
        let keys = || std::iter::once(summary.fingerprint.exact).chain(bands());
        let mut earlier = keys().filter_map(|key| firsts.get(&key).copied());
        if let Some(first) = earlier.find(|first| summaries[*first].fingerprint.likeness(&summary.fingerprint) >= ALIKE)
        {
            relations[index].copy_of = Some(first);
            relations[index].same_words = summaries[first].fingerprint.exact == summary.fingerprint.exact;
            continue;
        }
        keys().for_each(|key| _ = firsts.entry(key).or_insert(index));
        for name in names(summary).filter(|_| !summary.is_amendment) {
            named.entry(name).and_modify(|holder| *holder = None).or_insert(Some(index));
        }
    }
    for (relation, summary) in relations.iter_mut().zip(summaries).filter(|(_, summary)| summary.is_amendment) {
        relation.amends = names(summary).find_map(|name| named.get(&name).copied().flatten());
    }
    relations
}

fn names(summary: &Summary) -> impl Iterator<Item = (usize, u64)> {
    summary.names.iter().enumerate().filter_map(|(way, name)| Some((way, (*name)?)))
}
