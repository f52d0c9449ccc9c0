//! Network inference, with one file for each set of vector instructions. All give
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

use super::layers::{Head, Inputs, Layers};

#[cfg(not(target_feature = "simd128"))]
pub(super) use self::quads::{Interleaved, interleave};
#[cfg(target_feature = "simd128")]
pub(super) use self::wasm::{Interleaved, interleave};

#[inline(always)]
pub(super) fn outputs<const N: usize>(
    set: InstructionSet,
    layers: &Layers,
    head: &Head,
    inputs: &Inputs,
) -> [i32; N] {
    match set {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: here and below, the variant proves that the CPU has the instructions.
        InstructionSet::Avx2(_) => unsafe { avx2::outputs(layers, head, inputs) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        InstructionSet::Avx512(_) => unsafe { avx512::outputs(layers, head, inputs) },
        #[cfg(target_arch = "aarch64")]
        // SAFETY: the variant proves that the CPU has the instructions.
        InstructionSet::Neon(_) => unsafe { neon::outputs(layers, head, inputs) },
        #[cfg(target_feature = "simd128")]
        InstructionSet::Simd128 => wasm::outputs(layers, head, inputs),
        _ => baseline::outputs(layers, head, inputs),
    }
}

/// The instructions that multiply bytes add up a quad of products at a time, and those that pack two
/// blocks into a run work in lanes of 128 bits. Each lane has eight activations of the first block,
/// and then eight of the second.
#[cfg(not(target_feature = "simd128"))]
mod quads {
    use std::array::from_fn;

    use crate::eval::network::layers::{BLOCK, Line, Run, UNITS};

    /// For each run, each of the four quads of a lane, and each four units: their weights, by lane.
    pub type Interleaved = Vec<[[Run; UNITS / 4]; 4]>;

    pub fn interleave(weights: &[[Run; UNITS]]) -> Interleaved {
        let line = |units: &[Run], quad: usize| {
            let first = BLOCK * (quad / 2) + 4 * (quad % 2);
            Line(from_fn(|at| units[at / 4 % 4].0[first + 8 * (at / 16) + at % 4]))
        };
        let quads =
            |units: &[Run; UNITS]| from_fn(|quad| from_fn(|at| line(&units[4 * at..], quad)));
        weights.iter().map(quads).collect()
    }
}
