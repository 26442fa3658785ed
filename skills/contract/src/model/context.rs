//! What the second stage knows of a sentence: its first-stage scores, and those around it.

use crate::reading::{Part, Reading};

/// The score of a sentence that was not looked at, and the least that counts.
const FLOOR: f32 = -1.3;
/// Only a sentence over this, or close to one over `STRONG`, goes on to the second stage.
const CANDIDATE: f32 = -0.95;
const STRONG: f32 = -0.3;
/// The inputs that come before the sentence's score for every class. The first is its score for this class.
pub const COMMON: usize = 20;

pub struct Scores {
    classes: usize,
    values: Vec<f32>,
}

impl Scores {
    pub fn new(sentences: usize, classes: usize) -> Self {
        Self { classes, values: vec![FLOOR; sentences * classes] }
    }

    fn of(&self, sentence: usize) -> &[f32] {
        &self.values[sentence * self.classes..][..self.classes]
    }

    pub fn of_mut(&mut self, sentence: usize) -> &mut [f32] {
        &mut self.values[sentence * self.classes..][..self.classes]
    }
}

/// Calls `visit` with each sentence that may be of `class`, and the network's inputs for it.
pub fn candidates(reading: &Reading, scores: &Scores, class: usize, mut visit: impl FnMut(usize, &[f32])) {
    let sentences = &reading.sentences;
    let column: Vec<f32> =
        scores.values.iter().skip(class).step_by(scores.classes).map(|score| score.max(FLOOR)).collect();
    let mut ranked: Vec<f32> = column.iter().copied().filter(|score| *score > CANDIDATE).collect();
    ranked.sort_by(|a, b| b.total_cmp(a));
    let Some(best) = ranked.first().copied() else { return };
    let score = |at: usize| column.get(at).copied().unwrap_or(FLOOR);
    let mut inputs = Vec::new();
    for (at, sentence) in sentences.iter().enumerate() {
        let (own, before, after) = (column[at], score(at.wrapping_sub(1)), score(at + 1));
        if own <= CANDIDATE && (before.max(after) <= STRONG || own == FLOOR) || sentence.part == Part::Contents {
            continue;
        }
        let near = || (at.saturating_sub(6)..sentences.len().min(at + 7)).filter(|other| *other != at);
        let best_of =
            |belongs: &dyn Fn(usize) -> bool| near().filter(|other| belongs(*other)).map(score).fold(FLOOR, f32::max);
        let words = &reading.lower[sentence.words..sentence.span.end];
        let goes_on = |at: usize| {
            sentences.get(at).is_some_and(|sentence| !reading.lower[sentence.span.clone()].ends_with(['.', '。']))
        };
        let common: [f32; COMMON] = [
            own,
            before,
            after,
            best_of(&|other| sentences[other].paragraph == sentence.paragraph),
            best_of(&|other| sentences[other].section == sentence.section),
            best_of(&|_| true),
            best,
            own - best,
            ranked.get(1).copied().unwrap_or(CANDIDATE),
            (ranked.partition_point(|other| *other > own) as f32).ln_1p() / 2.0,
            (ranked.partition_point(|other| *other > STRONG) as f32).ln_1p() / 2.0,
            (words.len() as f32).ln_1p() / 2.0 - 2.5,
            (sentences.len() as f32).ln() / 2.0 - 2.5,
            at as f32 / sentences.len() as f32 - 0.5,
            f32::from(sentence.part != Part::Body),
            f32::from(goes_on(at)),
            if goes_on(at.wrapping_sub(1)) { before - FLOOR } else { 0.0 },
            if goes_on(at) { after - FLOOR } else { 0.0 },
            f32::from(sentence.words > sentence.span.start),
            f32::from(words.len() < 25),
        ];
        inputs.clear();
        inputs.extend(common);
        inputs.extend(scores.of(at).iter().map(|score| (score - CANDIDATE).clamp(0.0, 2.0)));
        visit(at, &inputs);
    }
}
