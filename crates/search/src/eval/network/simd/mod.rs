//! The first two layers of a network, with one file for each set of vector instructions. All give
//! exactly the same result.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod baseline;
mod first_layer;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_feature = "simd128")]
mod wasm;

use sowstone_core::cpu::InstructionSet;

use super::layers::{Head, Inputs, Layers, UNITS};

#[cfg(not(target_feature = "simd128"))]
pub(super) use self::quads::{Interleaved, interleave};
#[cfg(target_feature = "simd128")]
pub(super) use self::wasm::{Interleaved, interleave};

/// The sums of the hidden units, before their ReLU.
#[inline(always)]
pub(super) fn units(
    set: InstructionSet,
    layers: &Layers,
    head: &Head,
    inputs: &Inputs,
) -> [i32; UNITS] {
    match set {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: here and below, the variant proves that the CPU has the instructions.
        InstructionSet::Avx2(_) => unsafe { avx2::units(layers, head, inputs) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        InstructionSet::Avx512(_) => unsafe { avx512::units(layers, head, inputs) },
        #[cfg(target_arch = "aarch64")]
        // SAFETY: the variant proves that the CPU has the instructions.
        InstructionSet::Neon(_) => unsafe { neon::units(layers, head, inputs) },
        #[cfg(target_feature = "simd128")]
        InstructionSet::Simd128 => wasm::units(layers, head, inputs),
        _ => baseline::units(layers, head, inputs),
    }
}

/// The instructions that multiply bytes add up four products at a time.
#[cfg(not(target_feature = "simd128"))]
mod quads {
    use std::array::from_fn;

    use crate::eval::network::layers::{Line, RUN, Run, UNITS};

    /// For each run, and each four activations of it, the four weights of each unit.
    pub type Interleaved = Vec<[Run; RUN / 4]>;

    pub fn interleave(weights: &[[Run; UNITS]]) -> Interleaved {
        let quads = |units: &[Run; UNITS]| {
            from_fn(|quad| Line(from_fn(|at| units[at / 4].0[4 * quad + at % 4])))
        };
        weights.iter().map(quads).collect()
    }
}
