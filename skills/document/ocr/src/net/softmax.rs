//! Softmax over thousands of classes, of which two matter.

use rten_simd::Isa;
use rten_simd::ops::{BitOps, MaskOps, NumOps};

use super::simd::Simd;

pub const TOP_TWO: usize = 4;
/// A class this far below the best has under 0.00005 of its probability, and is left out of the sum.
const NEGLIGIBLE: f32 = 10.0;

/// The likeliest class and its probability, then the same of the runner-up.
#[inline(always)]
pub fn top_two<S: Simd>(simd: S, logits: &[f32]) -> [f32; TOP_TWO] {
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
    [best.0 as f32, best.1 / total, second.0 as f32, second.1 / total]
}

#[inline(always)]
fn highest_of_four<S: Simd>(simd: S, values: &[f32]) -> super::simd::Floats<S> {
    let ops = simd.isa().f32();
    let first = ops.max(ops.load(values), ops.load(&values[S::LANES..]));
    ops.max(first, ops.max(ops.load(&values[2 * S::LANES..]), ops.load(&values[3 * S::LANES..])))
}
