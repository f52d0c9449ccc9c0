//! Network inference with NEON and its dot product, which ARM CPUs have had since 2018.

use std::arch::aarch64::*;
use std::arch::asm;

use bytemuck::must_cast as cast;

use super::first_layer::Vectors;
use crate::eval::network::layers::{Block, Head, Inputs, Layers, Line, Run, UNITS};

#[target_feature(enable = "neon,dotprod")]
pub fn units(layers: &Layers, head: &Head, inputs: &Inputs) -> [i32; UNITS] {
    let shift = vdupq_n_s16(-(layers.shape.shift as i16));
    let add = |[a, b, c, d]: [int16x8_t; 4], block: &Block| {
        let [e, f, g, h]: [int16x8_t; 4] = cast(block.0);
        [vaddq_s16(a, e), vaddq_s16(b, f), vaddq_s16(c, g), vaddq_s16(d, h)]
    };
    let pack = |low, high| {
        let packed = vqmovn_high_s16(vqmovn_s16(vshlq_s16(low, shift)), vshlq_s16(high, shift));
        vmaxq_s8(packed, vdupq_n_s8(0))
    };
    let clip = |[a, b, c, d]: [int16x8_t; 4]| cast([pack(a, b), pack(c, d)]);
    let vectors = Vectors { zero: [vdupq_n_s16(0); 4], add, clip, at_once: 4 };
    let (activations, mut units) = (vectors.first_layer(layers, inputs), cast(head.biases));
    for (run, weights) in activations.runs().iter().zip(&head.interleaved) {
        let quads: [int8x16_t; 4] = cast(*run);
        for (quads, [a, b, c, d]) in quads.into_iter().zip(weights.as_chunks().0) {
            units = weigh::<0>(units, a, quads);
            units = weigh::<1>(units, b, quads);
            units = weigh::<2>(units, c, quads);
            units = weigh::<3>(units, d, quads);
        }
    }
    cast(units)
}

/// Adds to each unit the products of its four weights with one of the `quads`.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn weigh<const QUAD: usize>(
    mut units: [int32x4_t; 4],
    Line(weights): &Run,
    quads: int8x16_t,
) -> [int32x4_t; 4] {
    for (units, by) in units.iter_mut().zip(cast::<_, [int8x16_t; 4]>(*weights)) {
        // SAFETY: `sdot` touches only these registers. Stable Rust has no intrinsic for it.
        unsafe {
            asm!(
                "sdot {0:v}.4s, {1:v}.16b, {2:v}.4b[{3}]",
                inout(vreg) *units, in(vreg) by, in(vreg) quads, const QUAD,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
    }
    units
}
