//! Functions that are applied to a layer's output while it is still in a register.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdUnaryOp};
use rten_vecmath::Sigmoid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activation {
    None,
    Relu,
    Gelu,
    Swish,
    Sigmoid,
    HardSigmoid { slope: f32, offset: f32 },
}

/// An odd polynomial, highest power first, that with 0.5 added follows the normal distribution and meets 0 and 1
/// at `GELU_LIMIT`. GELU is then within 0.002, which is below the step of the int8 values that it becomes.
const GELU_TERMS: [f32; 5] = [1.738_898e-5, -5.909_286e-4, 8.282_642e-3, -6.542_262e-2, 0.400_728_45];
const GELU_LIMIT: f32 = 3.25;

impl Activation {
    #[inline(always)]
    pub fn apply<I: Isa>(self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        match self {
            Self::None => x,
            Self::Relu => ops.max(x, ops.zero()),
            Self::Gelu => {
                let near = ops.min(ops.max(x, ops.splat(-GELU_LIMIT)), ops.splat(GELU_LIMIT));
                let square = ops.mul(near, near);
                let mut sum = ops.splat(GELU_TERMS[0]);
                for term in &GELU_TERMS[1..] {
                    sum = ops.mul_add(sum, square, ops.splat(*term));
                }
                ops.mul(x, ops.mul_add(sum, near, ops.splat(0.5)))
            }
            Self::Swish => ops.mul(x, Sigmoid {}.eval(isa, x)),
            Self::Sigmoid => Sigmoid {}.eval(isa, x),
            Self::HardSigmoid { slope, offset } => {
                ops.min(ops.max(ops.mul_add(x, ops.splat(slope), ops.splat(offset)), ops.zero()), ops.one())
            }
        }
    }
}
