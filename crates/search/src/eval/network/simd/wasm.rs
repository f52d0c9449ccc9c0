//! Network inference with WebAssembly's 128-bit SIMD. It has no product of bytes, so it makes up for
//! that by skipping the activations that are zero, which are most of them.

use std::arch::wasm32::*;
use std::array::from_fn;
use std::mem::transmute;

use crate::eval::network::layers::{BLOCK, Block, Inputs, Layers, ROW_ONE, UNITS};

/// For each pair of activations in a block, both weights of each unit.
pub type Pairs = [[[i16; 2 * UNITS]; BLOCK / 2]];

pub fn by_pairs(weights: &[[Block<i8>; UNITS]]) -> Box<Pairs> {
    let pairs = |units: &[Block<i8>; UNITS]| {
        from_fn(|pair| from_fn(|at| units[at / 2].0[2 * pair + at % 2].into()))
    };
    weights.iter().map(pairs).collect()
}

#[inline(never)]
pub fn infer(layers: &Layers, inputs: &Inputs) -> Option<i32> {
    let (head, zero) = (&layers.heads[inputs.phase()], i16x8_splat(0));
    // SAFETY: here and below, both types are plain integers of the same size.
    let mut units: [v128; 4] = unsafe { transmute(head.biases) };
    // One block at a time, since its eight vectors are what fits the registers.
    for (block, weights) in head.pairs.iter().enumerate() {
        let mut sums = [zero; 8];
        for &row in inputs.rows() {
            let Block(row) = layers.rows[usize::from(row) * head.pairs.len() + block];
            // SAFETY: as above.
            let row: [v128; 8] = unsafe { transmute(row) };
            sums = from_fn(|at| i16x8_add(sums[at], row[at]));
        }
        let one = i16x8_splat(ROW_ONE as i16);
        let activations = sums.map(|sum| i16x8_min(i16x8_max(sum, zero), one));
        let mut active = 0;
        for (at, &pairs) in activations.iter().enumerate() {
            active |= u32::from(i32x4_bitmask(i32x4_gt(pairs, zero))) << (4 * at);
        }
        // SAFETY: as above.
        let pairs: [i32; BLOCK / 2] = unsafe { transmute(activations) };
        while active != 0 {
            let pair = active.trailing_zeros() as usize;
            // SAFETY: as above.
            let by: [v128; 4] = unsafe { transmute(weights[pair]) };
            let both = i32x4_splat(pairs[pair]);
            units = from_fn(|at| i32x4_add(units[at], i32x4_dot_i16x8(both, by[at])));
            active &= active - 1;
        }
    }
    // SAFETY: as above.
    Some(head.output_layer(unsafe { transmute::<[v128; 4], [i32; UNITS]>(units) }, inputs))
}
