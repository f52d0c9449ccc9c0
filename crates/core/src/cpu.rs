//! Run-time CPU dispatch, so that one binary is both portable and fast.
//!
//! Hot code is compiled for two tiers, baseline and AVX2. It is generic over [`Tier`] and enters each
//! of its functions through [`Tier::run`]. What is inlined into that closure is compiled with the
//! tier's instructions, hence the many `#[inline(always)]` marks in rules and evaluations. Networks
//! have code for each [`InstructionSet`].

use std::sync::OnceLock;

/// A set of vector instructions that this CPU has.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum InstructionSet {
    Baseline,
    /// With popcnt, lzcnt, BMI1 and BMI2.
    Avx2(Detected),
    /// All of the above, and AVX-512BW with VNNI.
    Avx512(Detected),
    /// With the dot product.
    Neon(Detected),
    /// WebAssembly's, if the program was compiled for it.
    Simd128,
}

/// Only this module makes one, so a variant that holds it proves that the CPU has its instructions.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Detected(());

impl InstructionSet {
    /// Every set that the CPU has, from the slowest to the fastest.
    pub fn all() -> Vec<Self> {
        let mut sets = vec![Self::Baseline];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("popcnt") && has!("lzcnt") && has!("bmi1") && has!("bmi2") && has!("avx2") {
                sets.push(Self::Avx2(Detected(())));
                if has!("avx512f") && has!("avx512bw") && has!("avx512vnni") {
                    sets.push(Self::Avx512(Detected(())));
                }
            }
        }
        #[cfg(target_arch = "aarch64")]
        if std::arch::is_aarch64_feature_detected!("dotprod") {
            sets.push(Self::Neon(Detected(())));
        }
        sets.extend(cfg!(target_feature = "simd128").then_some(Self::Simd128));
        sets
    }

    /// The fastest set, or the one that `SOWSTONE_CPU` names if the CPU has it.
    #[inline(always)]
    pub fn best() -> Self {
        static BEST: OnceLock<InstructionSet> = OnceLock::new();
        *BEST.get_or_init(|| {
            let (sets, wanted) = (Self::all(), std::env::var("SOWSTONE_CPU").unwrap_or_default());
            let named = sets.iter().find(|set| set.name() == wanted);
            *named.or(sets.last()).unwrap_or(&Self::Baseline)
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::Avx2(_) => "avx2",
            Self::Avx512(_) => "avx512",
            Self::Neon(_) => "neon",
            Self::Simd128 => "simd128",
        }
    }
}

/// An instruction set that this CPU is known to have.
pub trait Tier: Copy + Send + Sync {
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Work that can be compiled for either tier.
pub trait TieredJob {
    type Output;

    fn run<T: Tier>(self, tier: T) -> Self::Output;
}

/// Runs `job` on the best tier that the CPU has, unless `SOWSTONE_CPU=baseline` is set.
pub fn dispatch<J: TieredJob>(job: J) -> J::Output {
    match avx2() {
        Some(tier) => job.run(tier),
        None => job.run(Baseline),
    }
}

/// The same for `work` that calls no other tiered function. It has to be `#[inline(always)]`.
#[inline(always)]
pub fn on_best_tier<R>(work: impl FnOnce() -> R) -> R {
    match avx2() {
        Some(tier) => tier.run(work),
        None => Baseline.run(work),
    }
}

#[derive(Clone, Copy)]
struct Baseline;

impl Tier for Baseline {
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn avx2() -> Option<Baseline> {
    None
}

#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
struct Avx2(());

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn avx2() -> Option<Avx2> {
    let set = InstructionSet::best();
    matches!(set, InstructionSet::Avx2(_) | InstructionSet::Avx512(_)).then_some(Avx2(()))
}

#[cfg(target_arch = "x86_64")]
impl Tier for Avx2 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if the CPU has every feature enabled above.
        unsafe { enabled(work) }
    }
}

/// Starts loading `value` into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch neither faults nor changes memory.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch neither faults nor changes memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}
