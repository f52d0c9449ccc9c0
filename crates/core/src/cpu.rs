//! Run-time CPU dispatch between two instruction sets (tiers), baseline and AVX2, so that one
//! binary is both portable and fast.
//!
//! Hot code is generic over [`Tier`] and enters each of its functions through [`Tier::run`]. What
//! is inlined into that closure is compiled with the tier's instructions, hence the many
//! `#[inline(always)]` marks in rules and evaluations.

use std::sync::OnceLock;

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

pub fn tier_name() -> &'static str {
    match has_avx2() {
        true => "avx2",
        false if cfg!(target_feature = "simd128") => "simd128",
        false => "baseline",
    }
}

/// Whether AVX2 may be used.
#[inline(always)]
pub fn has_avx2() -> bool {
    avx2().is_some()
}

#[inline(always)]
fn avx2() -> Option<Avx2> {
    static DETECTED: OnceLock<Option<Avx2>> = OnceLock::new();
    *DETECTED.get_or_init(|| {
        let held_back = std::env::var_os("SOWSTONE_CPU").is_some_and(|tier| tier == "baseline");
        if held_back { None } else { Avx2::detect() }
    })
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
type Avx2 = Baseline;

#[cfg(not(target_arch = "x86_64"))]
impl Baseline {
    fn detect() -> Option<Self> {
        None
    }
}

/// The tier with popcnt, lzcnt, BMI2 and AVX2. Only `detect` constructs it, so a value proves that
/// the CPU has them.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    fn detect() -> Option<Self> {
        use std::arch::is_x86_feature_detected as has;
        (has!("popcnt") && has!("lzcnt") && has!("bmi1") && has!("bmi2") && has!("avx2"))
            .then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Tier for Avx2 {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if `detect` found every feature enabled above.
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
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
