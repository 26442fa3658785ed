//! The instruction sets that the kernels run on. All of the crate's `unsafe` is in this file.
//!
//! `rten-simd` supplies portable arithmetic. This adds what int8 products need on top of it.
#![allow(unsafe_code)]

use rten_simd::isa::GenericIsa;
use rten_simd::ops::BitOps;
use rten_simd::{Isa, Simd as _};

pub type Floats<S> = <<S as Simd>::Isa as Isa>::F32;
pub type Ints<S> = <<S as Simd>::Isa as Isa>::I32;

/// A value of such a type is proof that the processor has its instructions.
pub trait Simd: Copy {
    type Isa: Isa;
    /// 32-bit lanes in a vector.
    const LANES: usize;
    /// How many rows of sums, three vectors each, fit in the registers.
    const ROWS: usize;
    /// The largest activation that `dot` takes without overflow.
    const LEVELS: f32;

    fn isa(self) -> Self::Isa;

    /// Runs `work`, which must be inlined, with the instructions enabled.
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Adds to each lane the four products of its unsigned `activations` and its signed `weights`.
    #[inline(always)]
    fn dot(self, sums: Ints<Self>, activations: Ints<Self>, weights: Ints<Self>) -> Ints<Self> {
        let (mut sums, activations, weights) = (sums.to_array(), activations.to_array(), weights.to_array());
        for lane in 0..Self::LANES {
            for (activation, weight) in activations[lane].to_ne_bytes().into_iter().zip(weights[lane].to_ne_bytes()) {
                sums[lane] += i32::from(activation) * i32::from(weight as i8);
            }
        }
        self.isa().i32().load(sums.as_ref())
    }

    /// Stores each lane, which is not negative, as a byte of at most 255.
    #[inline(always)]
    fn store_bytes(self, values: Ints<Self>, bytes: &mut [u8]) {
        for (byte, value) in bytes[..Self::LANES].iter_mut().zip(values.to_array()) {
            *byte = value.clamp(0, 255) as u8;
        }
    }

    #[inline(always)]
    fn greatest(self, values: Floats<Self>) -> f32 {
        values.to_array().into_iter().fold(f32::MIN, f32::max)
    }

    /// Loads the start of `values`. Lanes past its end are zero.
    #[inline(always)]
    fn load(self, values: &[f32]) -> Floats<Self> {
        let ops = self.isa().f32();
        if values.len() >= Self::LANES { ops.load(values) } else { ops.load_pad(values).0 }
    }

    /// Stores as many lanes as fit in `values`.
    #[inline(always)]
    fn store(self, vector: Floats<Self>, values: &mut [f32]) {
        let ops = self.isa().f32();
        if values.len() >= Self::LANES {
            return ops.store(vector, values);
        }
        // SAFETY: the mask selects exactly the elements of `values`.
        unsafe { ops.store_ptr_mask(vector, values.as_mut_ptr(), ops.first_n_mask(values.len())) }
    }
}

#[derive(Clone, Copy)]
pub enum Cpu {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    AvxVnni(x86::Avx2<true>),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2<false>),
    #[cfg(target_arch = "aarch64")]
    Neon(arm::Neon),
    Portable(Portable),
}

impl Cpu {
    /// What this processor can run, by name, fastest first.
    pub fn available() -> impl Iterator<Item = (&'static str, Self)> {
        let candidates = [
            #[cfg(target_arch = "x86_64")]
            ("avx512-vnni", x86::Avx512::detect().map(Self::Avx512)),
            #[cfg(target_arch = "x86_64")]
            ("avx-vnni", x86::Avx2::detect().map(Self::AvxVnni)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", x86::Avx2::detect().map(Self::Avx2)),
            #[cfg(target_arch = "aarch64")]
            ("neon", arm::Neon::detect().map(Self::Neon)),
            ("portable", Some(Self::Portable(Portable))),
        ];
        candidates.into_iter().filter_map(|(name, cpu)| Some((name, cpu?)))
    }

    pub fn fastest() -> Self {
        Self::available().next().map_or(Self::Portable(Portable), |(_, cpu)| cpu)
    }
}

/// `on_cpu!(cpu, |simd| kernel(simd, ..))` compiles an `#[inline(always)]` kernel for each instruction set.
macro_rules! on_cpu {
    ($cpu:expr, |$simd:ident| $work:expr) => {
        match $cpu {
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx512($simd) => on_cpu!(@enter $simd, $work),
            #[cfg(target_arch = "x86_64")]
            Cpu::AvxVnni($simd) => on_cpu!(@enter $simd, $work),
            #[cfg(target_arch = "x86_64")]
            Cpu::Avx2($simd) => on_cpu!(@enter $simd, $work),
            #[cfg(target_arch = "aarch64")]
            Cpu::Neon($simd) => on_cpu!(@enter $simd, $work),
            Cpu::Portable($simd) => on_cpu!(@enter $simd, $work),
        }
    };
    (@enter $simd:ident, $work:expr) => {
        $simd.enter(#[inline(always)] || $work)
    };
}
pub(super) use on_cpu;

#[derive(Clone, Copy)]
pub struct Portable;

impl Simd for Portable {
    type Isa = GenericIsa;
    const LANES: usize = 4;
    const ROWS: usize = 2;
    const LEVELS: f32 = 255.0;

    #[inline(always)]
    fn isa(self) -> GenericIsa {
        GenericIsa::new()
    }
}

/// Reinterprets a vector of `rten-simd` as the processor's own type, or back.
#[inline(always)]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
unsafe fn cast<From: Copy, To: Copy>(vector: From) -> To {
    const { assert!(size_of::<From>() == size_of::<To>()) };
    // SAFETY: the sizes agree, and callers pass only vector types, for which every bit pattern is valid.
    unsafe { std::mem::transmute_copy(&vector) }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use rten_simd::isa::{Avx2Isa, Avx512Isa};

    use super::{Floats, Ints, Simd, cast};

    #[derive(Clone, Copy)]
    pub struct Avx512(Avx512Isa);

    impl Avx512 {
        pub fn detect() -> Option<Self> {
            Avx512Isa::new().filter(|_| is_x86_feature_detected!("avx512vnni")).map(Self)
        }
    }

    impl Simd for Avx512 {
        type Isa = Avx512Isa;
        const LANES: usize = 16;
        const ROWS: usize = 8;
        const LEVELS: f32 = 255.0;

        #[inline(always)]
        fn isa(self) -> Avx512Isa {
            self.0
        }

        #[inline(always)]
        fn enter<R>(self, work: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx512f,avx512vl,avx512bw,avx512dq,avx512vnni")]
            fn enabled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `detect` found these features.
            unsafe { enabled(work) }
        }

        #[inline(always)]
        fn dot(self, sums: Ints<Self>, activations: Ints<Self>, weights: Ints<Self>) -> Ints<Self> {
            // SAFETY: `detect` found AVX-512 VNNI.
            unsafe { cast(_mm512_dpbusd_epi32(cast(sums), cast(activations), cast(weights))) }
        }

        #[inline(always)]
        fn store_bytes(self, values: Ints<Self>, bytes: &mut [u8]) {
            // SAFETY: `detect` found AVX-512.
            let narrow: [u8; 16] = unsafe { cast(_mm512_cvtusepi32_epi8(cast(values))) };
            bytes[..16].copy_from_slice(&narrow);
        }

        #[inline(always)]
        fn greatest(self, values: Floats<Self>) -> f32 {
            // SAFETY: `detect` found AVX-512.
            unsafe { _mm512_reduce_max_ps(cast(values)) }
        }
    }

    #[derive(Clone, Copy)]
    pub struct Avx2<const VNNI: bool>(Avx2Isa);

    impl<const VNNI: bool> Avx2<VNNI> {
        pub fn detect() -> Option<Self> {
            Avx2Isa::new().filter(|_| !VNNI || is_x86_feature_detected!("avxvnni")).map(Self)
        }
    }

    impl<const VNNI: bool> Simd for Avx2<VNNI> {
        type Isa = Avx2Isa;
        const LANES: usize = 8;
        const ROWS: usize = 3;
        // Without VNNI, two products must fit in 16 bits.
        const LEVELS: f32 = if VNNI { 255.0 } else { 127.0 };

        #[inline(always)]
        fn isa(self) -> Avx2Isa {
            self.0
        }

        #[inline(always)]
        fn enter<R>(self, work: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx2,fma,avxvnni")]
            fn with_vnni<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            #[target_feature(enable = "avx2,fma")]
            fn without<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `detect` found these features.
            unsafe { if VNNI { with_vnni(work) } else { without(work) } }
        }

        #[inline(always)]
        fn dot(self, sums: Ints<Self>, activations: Ints<Self>, weights: Ints<Self>) -> Ints<Self> {
            // SAFETY: `detect` found AVX2, and AVX-VNNI if `VNNI` is set.
            unsafe {
                if VNNI {
                    return cast(_mm256_dpbusd_avx_epi32(cast(sums), cast(activations), cast(weights)));
                }
                let pairs = _mm256_maddubs_epi16(cast(activations), cast(weights));
                cast(_mm256_add_epi32(cast(sums), _mm256_madd_epi16(pairs, _mm256_set1_epi16(1))))
            }
        }

        #[inline(always)]
        fn store_bytes(self, values: Ints<Self>, bytes: &mut [u8]) {
            // SAFETY: `detect` found AVX2.
            let narrow = unsafe {
                let [low, high]: [__m128i; 2] = cast(values);
                let words = _mm_packs_epi32(low, high);
                _mm_cvtsi128_si64(_mm_packus_epi16(words, words))
            };
            bytes[..8].copy_from_slice(&narrow.to_ne_bytes());
        }

        #[inline(always)]
        fn greatest(self, values: Floats<Self>) -> f32 {
            // SAFETY: `detect` found AVX2.
            unsafe {
                let [low, high]: [__m128; 2] = cast(values);
                let four = _mm_max_ps(low, high);
                let two = _mm_max_ps(four, _mm_movehl_ps(four, four));
                _mm_cvtss_f32(_mm_max_ss(two, _mm_movehdup_ps(two)))
            }
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use rten_simd::isa::ArmNeonIsa;

    use super::{Ints, Simd, cast};

    #[derive(Clone, Copy)]
    pub struct Neon(ArmNeonIsa);

    impl Neon {
        pub fn detect() -> Option<Self> {
            ArmNeonIsa::new().map(Self)
        }
    }

    impl Simd for Neon {
        type Isa = ArmNeonIsa;
        const LANES: usize = 4;
        const ROWS: usize = 6;
        // Activations are multiplied as signed bytes, and two products must fit in 16 bits.
        const LEVELS: f32 = 127.0;

        #[inline(always)]
        fn isa(self) -> ArmNeonIsa {
            self.0
        }

        #[inline(always)]
        fn dot(self, sums: Ints<Self>, activations: Ints<Self>, weights: Ints<Self>) -> Ints<Self> {
            // SAFETY: NEON is part of the architecture.
            unsafe {
                let (activations, weights): (int8x16_t, int8x16_t) = (cast(activations), cast(weights));
                let low = vmull_s8(vget_low_s8(activations), vget_low_s8(weights));
                cast(vpadalq_s16(cast(sums), vpaddq_s16(low, vmull_high_s8(activations, weights))))
            }
        }
    }
}
