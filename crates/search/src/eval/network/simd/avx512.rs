//! Network inference with AVX-512BW and VNNI.

use std::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::first_layer::Vectors;
use crate::eval::network::layers::{Block, Head, Inputs, Layers};

#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub fn outputs<const N: usize>(layers: &Layers, head: &Head, inputs: &Inputs) -> [i32; N] {
    let (zero, shift) = (_mm512_setzero_si512(), _mm512_set1_epi16(layers.shape.shift as i16));
    let add = |sums, block: Block| _mm512_add_epi16(sums, cast(block));
    let pack = |first, second| {
        let (first, second) = (_mm512_srav_epi16(first, shift), _mm512_srav_epi16(second, shift));
        cast(_mm512_max_epi8(_mm512_packs_epi16(first, second), zero))
    };
    let runs = Vectors { zero, add, pack, at_once: 8 }.first_layer(layers, inputs);
    // Two sets of sums take turns, since each `dpbusd` has to wait for the last one on its sum.
    let mut sums = [[zero; 4]; 2];
    for (run, weights) in runs.iter().zip(&head.interleaved) {
        let run = cast(run.0);
        let quads = [
            _mm512_shuffle_epi32::<_MM_PERM_AAAA>(run),
            _mm512_shuffle_epi32::<_MM_PERM_BBBB>(run),
            _mm512_shuffle_epi32::<_MM_PERM_CCCC>(run),
            _mm512_shuffle_epi32::<_MM_PERM_DDDD>(run),
        ];
        for quad in 0..4 {
            for (sum, by) in sums[quad % 2].iter_mut().zip(&weights[quad]) {
                *sum = _mm512_dpbusd_epi32(*sum, quads[quad], cast(by.0));
            }
        }
    }
    let fold = |one, other| {
        let even = _mm512_shuffle_i32x4::<0b10_00_10_00>(one, other);
        _mm512_add_epi32(even, _mm512_shuffle_i32x4::<0b11_01_11_01>(one, other))
    };
    let both = |at: usize| _mm512_add_epi32(sums[0][at], sums[1][at]);
    let units = fold(fold(both(0), both(1)), fold(both(2), both(3)));
    head.outputs_of(cast(_mm512_add_epi32(units, cast(head.biases))))
}
