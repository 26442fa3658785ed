//! The last layer: a softmax over thousands of classes, of which two matter.

use rten_simd::Isa;
use rten_simd::ops::{BitOps, MaskOps, NumOps};

use super::linear::Linear;
use super::quantise::{Rows, TILE};
use super::simd::{Cpu, Floats, Simd, on_cpu};
use super::tensor::{Aligned, Spare, Tensor};

const TOP_TWO: usize = 4;
/// A class this far below the best has under 0.00005 of its probability, and is left out of the sum.
const NEGLIGIBLE: f32 = 10.0;

/// Where a character off the shortlist is printed, the best logit on it falls below this.
const CONVINCING: f32 = 14.0;

pub struct Classifier {
    all: Linear,
    /// The classes that most lines of some pages keep to, and their part of the layer.
    shortlist: Option<(Vec<usize>, Linear)>,
}

impl Classifier {
    pub fn new(all: Linear) -> Self {
        Self { all, shortlist: None }
    }

    pub fn set_shortlist(&mut self, classes: Vec<usize>) {
        let part = self.all.select(&classes);
        self.shortlist = Some((classes, part));
    }

    pub fn run(&self, cpu: Cpu, input: &Tensor, try_shortlist: bool, spare: &mut Spare) -> Tensor {
        let mut logits = spare.tensor(1, TILE, self.all.outputs);
        let short = try_shortlist.then(|| self.by_shortlist(cpu, input, &mut logits.values)).flatten();
        let results =
            short.unwrap_or_else(|| classify(cpu, &self.all, &input.values, input.channels, &mut logits.values));
        spare.recycle(logits);
        let mut output = spare.tensor(1, results.len(), TOP_TWO);
        output.values.as_chunks_mut().0.iter_mut().zip(results).for_each(|(target, (top, _))| *target = top);
        output
    }

    /// Steps that the shortlist does not explain get all the classes. `None` if one of them needed those.
    fn by_shortlist(&self, cpu: Cpu, input: &Tensor, logits: &mut Aligned<f32>) -> Option<Vec<Scored>> {
        let (classes, part) = self.shortlist.as_ref()?;
        let mut results = classify(cpu, part, &input.values, input.channels, logits);
        for (top, _) in &mut results {
            [top[0], top[2]] = [top[0], top[2]].map(|index| classes[index as usize] as f32);
        }
        let unclear: Vec<_> = (0..results.len()).filter(|step| results[*step].1 < CONVINCING).collect();
        let features: Vec<_> = unclear.iter().flat_map(|step| input.pixel(0, *step)).copied().collect();
        for (step, full) in unclear.into_iter().zip(classify(cpu, &self.all, &features, input.channels, logits)) {
            classes.binary_search(&(full.0[0] as usize)).ok()?;
            results[step] = full;
        }
        Some(results)
    }
}

/// The likeliest class and its probability, the same of the runner-up, and apart from them the highest logit.
type Scored = ([f32; TOP_TWO], f32);

fn classify(cpu: Cpu, layer: &Linear, features: &[f32], channels: usize, logits: &mut Aligned<f32>) -> Vec<Scored> {
    let (mut rows, mut results) = (Rows::default(), Vec::new());
    for tile in features.chunks(TILE * channels) {
        on_cpu!(cpu, |simd| rows.set_rows(simd, tile, channels));
        logits.resize(tile.len() / channels * layer.outputs);
        layer.apply(cpu, &rows, None, logits);
        results.extend(logits.chunks_exact(layer.outputs).map(|step| on_cpu!(cpu, |simd| top_two(simd, step))));
    }
    results
}

#[inline(always)]
fn top_two<S: Simd>(simd: S, logits: &[f32]) -> Scored {
    let ops = simd.isa().f32();
    let (group, mut chunks) = (4 * S::LANES, logits.chunks_exact(4 * S::LANES));
    let mut highest = ops.splat(f32::MIN);
    for chunk in &mut chunks {
        highest = ops.max(highest, highest_of_four(simd, chunk));
    }
    let highest = chunks.remainder().iter().copied().fold(simd.greatest(highest), f32::max);
    let floor = highest - NEGLIGIBLE;

    let (mut best, mut second, mut total) = ((0, 0.0), (0, 0.0), 0.0);
    for (index, chunk) in logits.chunks(group).enumerate() {
        if chunk.len() == group && !simd.isa().m32().any(ops.gt(highest_of_four(simd, chunk), ops.splat(floor))) {
            continue;
        }
        for (offset, logit) in chunk.iter().enumerate().filter(|(_, logit)| **logit > floor) {
            let class = (index * group + offset, (logit - highest).exp());
            total += class.1;
            if class.1 > best.1 {
                (best, second) = (class, best);
            } else if class.1 > second.1 {
                second = class;
            }
        }
    }
    let total = f32::max(total, 1.0);
    ([best.0 as f32, best.1 / total, second.0 as f32, second.1 / total], highest)
}

#[inline(always)]
fn highest_of_four<S: Simd>(simd: S, values: &[f32]) -> Floats<S> {
    let ops = simd.isa().f32();
    let first = ops.max(ops.load(values), ops.load(&values[S::LANES..]));
    ops.max(first, ops.max(ops.load(&values[2 * S::LANES..]), ops.load(&values[3 * S::LANES..])))
}
