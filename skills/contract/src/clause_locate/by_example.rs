//! Finds a clause type that has only a few example sentences, by similarity to them.

use rustc_hash::FxHashMap;

use crate::model::features;
use crate::reading::{Language, Part, Reading, fold};
use crate::vocabulary;

/// The similarity that a sentence needs unless its type sets another.
const USUAL: f32 = 0.25;

/// The sentences of one document as sets of terms. A term weighs more the rarer it is in that document.
pub struct Index {
    sentences: Vec<Vec<u32>>,
    lengths: Vec<f32>,
    weights: FxHashMap<u32, f32>,
    unseen: f32,
}

/// English words that say something, and pairs of Chinese characters.
fn terms(text: &str, common: &[u64]) -> Vec<u32> {
    let (mut terms, mut previous) = (Vec::new(), 0);
    features::words(text, |word| {
        let is_han = word >> 60 == 1;
        if is_han && previous >> 60 == 1 || !is_han && !common.contains(&word) {
            terms.push(features::hash(if is_han { previous } else { 1 }, word));
        }
        previous = word;
    });
    terms.sort_unstable();
    terms.dedup();
    terms
}

fn common_words() -> Vec<u64> {
    let mut common = Vec::new();
    vocabulary::words(Language::En, "common").iter().for_each(|word| features::words(word, |word| common.push(word)));
    common
}

impl Index {
    pub fn new(reading: &Reading) -> Self {
        let common = common_words();
        let of_sentence = |sentence: &crate::reading::Sentence| match sentence.part {
            Part::Body | Part::Annex if sentence.words < sentence.span.end => {
                terms(&reading.lower[sentence.span.clone()], &common)
            }
            _ => Vec::new(),
        };
        let sentences: Vec<Vec<u32>> = reading.sentences.iter().map(of_sentence).collect();
        let mut weights: FxHashMap<u32, f32> = FxHashMap::default();
        sentences.iter().flatten().for_each(|term| *weights.entry(*term).or_default() += 1.0);
        // The terms of the clause itself recur a few times, and must not be discounted for it.
        let weight = |count: f32| ((sentences.len() as f32 + 40.0) / (count + 4.0)).ln();
        weights.values_mut().for_each(|count| *count = weight(*count));
        let lengths =
            sentences.iter().map(|terms| terms.iter().map(|term| weights[term].powi(2)).sum::<f32>().sqrt()).collect();
        Self { unseen: weight(0.0), sentences, lengths, weights }
    }

    /// Each sentence's cosine with the examples of its own language, in which the terms that they share count most.
    pub fn similarities(&self, reading: &Reading, examples: &[String]) -> Vec<f32> {
        let mut similarities = vec![0.0; self.sentences.len()];
        let (examples, common): (Vec<String>, _) =
            (examples.iter().map(|example| fold::phrase(example)).collect(), common_words());
        for language in [Language::En, Language::Zh] {
            let mut centre: FxHashMap<u32, f32> = FxHashMap::default();
            for example in examples.iter().filter(|example| Language::of_sentence(example) == language) {
                for term in terms(example, &common) {
                    *centre.entry(term).or_default() += self.weights.get(&term).unwrap_or(&self.unseen);
                }
            }
            let length = centre.values().map(|weight| weight * weight).sum::<f32>().sqrt();
            for (at, terms) in
                self.sentences.iter().enumerate().filter(|(at, _)| reading.sentences[*at].language == language)
            {
                let shared: f32 = terms.iter().filter_map(|term| Some(centre.get(term)? * self.weights[term])).sum();
                if shared > 0.0 {
                    similarities[at] = shared / (length * self.lengths[at]);
                }
            }
        }
        similarities
    }
}

/// Raises the `confidence` of the sentences that are alike enough, and returns the most alike of all.
pub fn mark(similarities: &[f32], least: Option<f32>, confidence: &mut [f32]) -> Option<usize> {
    let (nearest, best) =
        similarities.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).filter(|(_, best)| **best > 0.0)?;
    let least = least.unwrap_or(USUAL).max(best * 0.6);
    for (sure, similarity) in confidence.iter_mut().zip(similarities).filter(|(_, similarity)| **similarity >= least) {
        *sure = (0.35 + similarity).min(0.95).max(*sure);
    }
    Some(nearest)
}
