//! Fits the network and the thresholds, on first-stage scores of contracts that the first stage had not seen.

use rustc_hash::FxHashSet;

use super::shuffle::Shuffle;
use super::{Example, Truth};
use crate::model::context::{self, COMMON, Scores};
use crate::model::features;
use crate::model::network::{HIDDEN, Layer, Network};
use crate::model::selection::{Chance, Thresholds};

const PASSES: usize = 8;
const RATE: f32 = 0.012;
const DECAY: f32 = 0.002;
/// What closeness of the quoted words is worth, beside finding the whole clause.
const OVERLAP: f32 = 0.13;
/// What it costs on top to report nothing of a type that is there, since that is then called missing.
const UNSEEN: f32 = 0.28;
/// A type's own best thresholds count half when this many contracts have it.
const TRUST: f32 = 120.0;

/// With fewer labelled clauses than this, tuning would fit noise.
const FEW: f32 = 100.0;
pub const CAUTIOUS: Thresholds = Thresholds { present: 0.45, brevity: 10.0 };

pub struct Candidate {
    example: usize,
    class: usize,
    sentence: usize,
    inputs: Vec<f32>,
    is_right: bool,
}

pub fn candidates(examples: &[&Example], truths: &[Vec<Option<Truth>>], scores: &[Scores]) -> Vec<Candidate> {
    let mut all = Vec::new();
    for (example, truths) in truths.iter().enumerate() {
        for (class, truth) in truths.iter().enumerate().filter_map(|(class, truth)| Some((class, truth.as_ref()?))) {
            context::candidates(&examples[example].reading, &scores[example], class, |sentence, inputs| {
                all.push(Candidate {
                    example,
                    class,
                    sentence,
                    inputs: inputs.to_vec(),
                    is_right: truth.contains(&sentence),
                });
            });
        }
    }
    all
}

pub fn fit(candidates: &[Candidate], classes: usize) -> Network {
    let mut shuffle = Shuffle::default();
    let mut random =
        |count: usize| -> Vec<Layer> { (0..count).map(|_| [(); HIDDEN].map(|()| shuffle.number() * 0.25)).collect() };
    let (inputs, biases) = (random(COMMON + classes), random(classes));
    let mut network = Network { inputs, biases, shared_output: [0.0; HIDDEN], outputs: vec![[0.0; HIDDEN]; classes] };
    let mut order: Vec<&Candidate> = candidates.iter().collect();
    for pass in 0..PASSES {
        let rate = RATE * (1.0 - pass as f32 / PASSES as f32);
        shuffle.apply(&mut order);
        for Candidate { class, inputs, is_right, .. } in &order {
            let hidden = network.hidden(*class, inputs);
            let error = network.output(*class, inputs, &hidden) - f32::from(*is_right);
            let back: Layer = std::array::from_fn(|unit| {
                if hidden[unit] > 0.0 {
                    error * (network.shared_output[unit] + network.outputs[*class][unit])
                } else {
                    0.0
                }
            });
            let descend = |layer: &mut Layer, gradient: &Layer, factor: f32, decay: f32| {
                layer
                    .iter_mut()
                    .zip(gradient)
                    .for_each(|(weight, slope)| *weight -= rate * (factor * slope + decay * *weight));
            };
            descend(&mut network.shared_output, &hidden, error, 0.0);
            descend(&mut network.outputs[*class], &hidden, error * 0.5, DECAY);
            descend(&mut network.biases[*class], &back, 1.0, DECAY);
            for (row, input) in network.inputs.iter_mut().zip(inputs).filter(|(_, input)| **input != 0.0) {
                descend(row, &back, *input, DECAY * 0.1);
            }
        }
    }
    network
}

/// One type in one contract.
struct Pair {
    chances: Vec<Chance>,
    truth: Truth,
    example: usize,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    labelled: f32,
    whole: f32,
    invented: f32,
    unseen: f32,
    overlap: f32,
}

impl Tally {
    fn plus(self, other: &Self) -> Self {
        Self {
            labelled: self.labelled + other.labelled,
            whole: self.whole + other.whole,
            invented: self.invented + other.invented,
            unseen: self.unseen + other.unseen,
            overlap: self.overlap + other.overlap,
        }
    }

    fn worth(self) -> f32 {
        2.0 * self.whole / (self.whole + self.labelled + self.invented).max(1.0)
            + (OVERLAP * self.overlap - UNSEEN * self.unseen) / self.labelled.max(1.0)
    }
}

pub fn thresholds(
    examples: &[&Example],
    truths: &[Vec<Option<Truth>>],
    candidates: &[Candidate],
    network: &Network,
) -> Vec<Thresholds> {
    let pair =
        |(example, truth): (usize, &Option<Truth>)| truth.clone().map(|truth| Pair { chances: vec![], truth, example });
    let of_class = |class: usize| truths.iter().map(|truths| &truths[class]).enumerate().map(pair).collect();
    let mut pairs: Vec<Vec<Option<Pair>>> = (0..network.biases.len()).map(of_class).collect();
    for Candidate { example, class, sentence, inputs, .. } in candidates {
        let chance = Chance::new(&examples[*example].reading, *sentence, network.chance(*class, inputs));
        pairs[*class][*example].iter_mut().for_each(|pair| pair.chances.push(chance));
    }
    let presents = [0.3, 0.25, 0.35, 0.2, 0.4, 0.15, 0.5, 0.1, 0.6];
    let brevities = [0.1, 0.07, 0.15, 0.045, 0.22, 0.03, 0.35];
    let with_each_brevity = |present: &f32| brevities.map(|brevity| Thresholds { present: *present, brevity });
    let grid: Vec<Thresholds> = presents.iter().flat_map(with_each_brevity).collect();
    let tallies_of = |pairs: &Vec<Option<Pair>>| {
        let mut tallies = vec![Tally::default(); grid.len()];
        for pair in pairs.iter().flatten() {
            let words = |sentences: &[usize]| {
                let (reading, mut words) = (&examples[pair.example].reading, FxHashSet::default());
                sentences.iter().for_each(|at| {
                    features::words(&reading.lower[reading.passage(*at).span()], |word| _ = words.insert(word))
                });
                words
            };
            let (wanted, mut last) = (words(&pair.truth), (vec![], 0.0));
            for (thresholds, tally) in grid.iter().zip(&mut tallies) {
                let chosen: Vec<usize> =
                    thresholds.select(&pair.chances).iter().map(|chosen| chosen.sentence).collect();
                if pair.truth.is_empty() {
                    tally.invented += f32::from(!chosen.is_empty());
                    continue;
                }
                tally.labelled += 1.0;
                tally.unseen += f32::from(chosen.is_empty());
                tally.whole += f32::from(pair.truth.iter().all(|sentence| chosen.contains(sentence)));
                if chosen != last.0 {
                    let quoted = words(&chosen);
                    last = (
                        chosen,
                        quoted.intersection(&wanted).count() as f32 / quoted.union(&wanted).count().max(1) as f32,
                    );
                }
                tally.overlap += last.1;
            }
        }
        tallies
    };
    let tallies: Vec<Vec<Tally>> = pairs.iter().map(tallies_of).collect();
    let best =
        |worth: &dyn Fn(usize) -> f32| (0..grid.len()).min_by(|a, b| worth(*b).total_cmp(&worth(*a))).unwrap_or(0);
    let total = |at: usize, except: Option<usize>| {
        let others = tallies.iter().enumerate().filter(|(class, _)| Some(*class) != except);
        others.fold(Tally::default(), |sum, (_, tallies)| sum.plus(&tallies[at]))
    };
    if total(0, None).labelled < FEW {
        return vec![CAUTIOUS; tallies.len()];
    }
    let common = best(&|at| total(at, None).worth());
    let own = |(class, tallies): (usize, &Vec<Tally>)| {
        let others = total(common, Some(class));
        let own = grid[best(&|at| others.plus(&tallies[at]).worth())];
        let share = tallies[0].labelled / (tallies[0].labelled + TRUST);
        let between = |own: f32, common: f32| own.powf(share) * common.powf(1.0 - share);
        Thresholds {
            present: between(own.present, grid[common].present),
            brevity: between(own.brevity, grid[common].brevity),
        }
    };
    tallies.iter().enumerate().map(own).collect()
}
