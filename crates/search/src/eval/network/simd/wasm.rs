//! Network inference with WebAssembly's 128-bit SIMD. It has no product of bytes, so it makes up for
//! that by skipping the activations that are zero, which are most of them.

use std::arch::wasm32::*;
use std::array::from_fn;

use bytemuck::must_cast as cast;

use super::first_layer::Vectors;
use crate::eval::network::layers::{Block, Head, Inputs, Layers, Line, RUN, Run, UNITS};

/// For each run, and each pair of activations in it, both weights of each unit.
pub type Interleaved = Vec<[[i16; 2 * UNITS]; RUN / 2]>;

pub fn interleave(weights: &[[Run; UNITS]]) -> Interleaved {
    let pairs = |units: &[Run; UNITS]| {
        from_fn(|pair| from_fn(|at| units[at / 2].0[2 * pair + at % 2].into()))
    };
    weights.iter().map(pairs).collect()
}

#[inline(never)]
pub fn outputs<const N: usize>(layers: &Layers, head: &Head, inputs: &Inputs) -> [i32; N] {
    let (zero, shift) = (i16x8_splat(0), layers.shape.shift);
    let add = |sums: [v128; 4], block: Block| {
        let more: [v128; 4] = cast(block);
        from_fn(|at| i16x8_add(sums[at], more[at]))
    };
    let clip = |low, high| {
        i8x16_max(i8x16_narrow_i16x8(i16x8_shr(low, shift), i16x8_shr(high, shift)), zero)
    };
    let pack = |[a, b, c, d]: [v128; 4], [e, f, g, h]: [v128; 4]| {
        cast([clip(a, b), clip(c, d), clip(e, f), clip(g, h)])
    };
    let runs = Vectors { zero: [zero; 4], add, pack, at_once: 2 }.first_layer(layers, inputs);
    let mut units: [v128; 4] = cast(head.biases);
    for (&Line(run), weights) in runs.iter().zip(&head.interleaved) {
        let (mut active, mut widened) = (0, [[zero; 2]; 4]);
        for (at, bytes) in cast::<_, [v128; 4]>(run).into_iter().enumerate() {
            active |= u32::from(i16x8_bitmask(i16x8_gt(bytes, zero))) << (8 * at);
            widened[at] = [u16x8_extend_low_u8x16(bytes), u16x8_extend_high_u8x16(bytes)];
        }
        let pairs: [i32; RUN / 2] = cast(widened);
        while active != 0 {
            let pair = active.trailing_zeros() as usize;
            let (both, by) = (i32x4_splat(pairs[pair]), cast::<_, [v128; 4]>(weights[pair]));
            units = from_fn(|at| i32x4_add(units[at], i32x4_dot_i16x8(both, by[at])));
            active &= active - 1;
        }
    }
    head.outputs_of(cast(units))
}
