//! Network inference with NEON and its dot product, which ARM CPUs have had since 2018.

use std::arch::aarch64::*;
use std::arch::asm;

use bytemuck::must_cast as cast;

use super::first_layer::Vectors;
use crate::eval::network::layers::{Block, Head, Inputs, Layers, Line, Run};

#[target_feature(enable = "neon,dotprod")]
pub fn outputs<const N: usize>(layers: &Layers, head: &Head, inputs: &Inputs) -> [i32; N] {
    let shift = vdupq_n_s16(-(layers.shape.shift as i16));
    let add = |[a, b, c, d]: [int16x8_t; 4], block: Block| {
        let [e, f, g, h]: [int16x8_t; 4] = cast(block);
        [vaddq_s16(a, e), vaddq_s16(b, f), vaddq_s16(c, g), vaddq_s16(d, h)]
    };
    let clip = |low, high| {
        let packed = vqmovn_high_s16(vqmovn_s16(vshlq_s16(low, shift)), vshlq_s16(high, shift));
        vmaxq_s8(packed, vdupq_n_s8(0))
    };
    let pack = |[a, b, c, d]: [int16x8_t; 4], [e, f, g, h]: [int16x8_t; 4]| {
        cast([clip(a, e), clip(b, f), clip(c, g), clip(d, h)])
    };
    let vectors = Vectors { zero: [vdupq_n_s16(0); 4], add, pack, at_once: 4 };
    let (runs, mut units) = (vectors.first_layer(layers, inputs), cast(head.biases));
    for (run, [a, b, c, d]) in runs.iter().zip(&head.interleaved) {
        let lanes = cast(run.0);
        units = weigh::<0>(units, a, lanes);
        units = weigh::<1>(units, b, lanes);
        units = weigh::<2>(units, c, lanes);
        units = weigh::<3>(units, d, lanes);
    }
    head.outputs_of(cast(units))
}

/// Adds to each unit the products of its weights with one quad of each lane.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn weigh<const QUAD: usize>(
    mut units: [int32x4_t; 4],
    weights: &[Run; 4],
    lanes: [int8x16_t; 4],
) -> [int32x4_t; 4] {
    for (units, Line(weights)) in units.iter_mut().zip(weights) {
        for (lane, &by) in lanes.into_iter().zip(weights.as_chunks::<16>().0) {
            let by: int8x16_t = cast(by);
            // SAFETY: `sdot` touches only these registers. Stable Rust has no intrinsic for it.
            unsafe {
                asm!(
                    "sdot {0:v}.4s, {1:v}.16b, {2:v}.4b[{3}]",
                    inout(vreg) *units, in(vreg) by, in(vreg) lane, const QUAD,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
        }
    }
    units
}
