//! Pairs each old clause with the new one that it became, wherever that now stands.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::units::Unit;
use crate::reading::Reading;

/// The share of their word pairs that two clauses need in common, and the share that will do in the same place.
const ALIKE: f32 = 0.45;
const ALIKE_IN_PLACE: f32 = 0.15;
/// A word pair in more clauses than this tells nothing, and would make the search quadratic.
const COMMONEST: usize = 40;

/// A row of the comparison: indices of the old and new clauses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub moved: bool,
}

type Side<'a> = (&'a Reading, &'a [Unit]);

/// In the new version's order, with each removed clause after the one that it followed.
pub fn rows(old: Side, new: Side) -> Vec<Row> {
    let mut partners = identical(old.1, new.1);
    alike(old, new, &mut partners);
    let stayed = longest_rising(&partners);
    let mut is_kept = vec![false; old.1.len()];
    partners.iter().flatten().for_each(|old| is_kept[*old] = true);
    let removed_from = |from: usize| {
        (from..old.1.len()).take_while(|at| !is_kept[*at]).map(|at| Row { old: Some(at), new: None, moved: false })
    };
    let mut rows: Vec<Row> = removed_from(0).collect();
    for (index, partner) in partners.iter().enumerate() {
        rows.push(Row { old: *partner, new: Some(index), moved: partner.is_some() && !stayed[index] });
        rows.extend(partner.iter().flat_map(|old| removed_from(old + 1)));
    }
    rows
}

/// For each new clause, an old one with the same words. Of several, the one that comes next in turn.
fn identical(old: &[Unit], new: &[Unit]) -> Vec<Option<usize>> {
    let mut waiting: FxHashMap<&str, VecDeque<usize>> = FxHashMap::default();
    old.iter().enumerate().for_each(|(index, unit)| waiting.entry(&unit.key).or_default().push_back(index));
    let mut next = 0;
    let partner = |unit: &Unit| {
        let queue = waiting.get_mut(unit.key.as_str())?;
        let found = queue.remove(queue.partition_point(|index| *index < next).min(queue.len().checked_sub(1)?))?;
        next = found + 1;
        Some(found)
    };
    new.iter().map(partner).collect()
}

fn word_pairs<'a>(reading: &'a Reading, unit: &Unit) -> Vec<(&'a str, &'a str)> {
    let words = || unit.tokens.iter().map(|token| &reading.lower[token.clone()]);
    let mut pairs: Vec<_> = std::iter::once("").chain(words()).zip(words()).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

fn alike(old: Side, new: Side, partners: &mut [Option<usize>]) {
    let mut is_taken = vec![false; old.1.len()];
    partners.iter().flatten().for_each(|index| is_taken[*index] = true);
    let (mut holders, mut sizes) = (FxHashMap::<_, Vec<usize>>::default(), vec![0; old.1.len()]);
    for (index, unit) in old.1.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
        let pairs = word_pairs(old.0, unit);
        sizes[index] = pairs.len();
        pairs.into_iter().for_each(|pair| holders.entry(pair).or_default().push(index));
    }
    let mut offers: Vec<(f32, usize, usize)> = Vec::new();
    for (index, unit) in new.1.iter().enumerate().filter(|(index, _)| partners[*index].is_none()) {
        let (pairs, mut shared) = (word_pairs(new.0, unit), FxHashMap::<usize, usize>::default());
        for list in pairs.iter().filter_map(|pair| holders.get(pair)).filter(|list| list.len() <= COMMONEST) {
            list.iter().for_each(|holder| *shared.entry(*holder).or_default() += 1);
        }
        let likeness = shared
            .into_iter()
            .map(|(holder, count)| (2.0 * count as f32 / (pairs.len() + sizes[holder]) as f32, index, holder));
        offers.extend(likeness.filter(|(likeness, ..)| *likeness >= ALIKE_IN_PLACE));
    }
    offers.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    for (likeness, index, holder) in offers {
        let follows =
            index.checked_sub(1).map_or(holder == 0, |before| partners[before].is_some_and(|old| old + 1 == holder));
        let precedes = partners.get(index + 1).is_some_and(|after| *after == Some(holder + 1));
        if partners[index].is_none() && !is_taken[holder] && (likeness >= ALIKE || follows || precedes) {
            (partners[index], is_taken[holder]) = (Some(holder), true);
        }
    }
}

/// Marks the most clauses that are still in their old order. The others are the ones that moved.
fn longest_rising(partners: &[Option<usize>]) -> Vec<bool> {
    let (mut tails, mut before) = (Vec::<usize>::new(), vec![None; partners.len()]);
    for (index, partner) in partners.iter().enumerate().filter(|(_, partner)| partner.is_some()) {
        let length = tails.partition_point(|tail| partners[*tail] < *partner);
        before[index] = length.checked_sub(1).map(|at| tails[at]);
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let mut stayed = vec![false; partners.len()];
    std::iter::successors(tails.last().copied(), |index| before[*index]).for_each(|index| stayed[index] = true);
    stayed
}
