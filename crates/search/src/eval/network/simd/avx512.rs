//! Network inference with AVX-512BW and VNNI.

use std::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::first_layer::Vectors;
use crate::eval::network::layers::{ACTIVATION_ONE, Block, Head, Inputs, Layers, Line, UNITS};

#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub fn units(layers: &Layers, head: &Head, inputs: &Inputs) -> [i32; UNITS] {
    let (zero, shift) = (_mm512_setzero_si512(), _mm_cvtsi32_si128(layers.shape.shift as i32));
    let add = |sums, block: &Block| _mm512_add_epi16(sums, cast(block.0));
    let clip = |sums| {
        let positive = _mm512_max_epi16(_mm512_sra_epi16(sums, shift), zero);
        let one = _mm512_set1_epi16(ACTIVATION_ONE as i16);
        cast(_mm512_cvtepi16_epi8(_mm512_min_epi16(positive, one)))
    };
    let activations = Vectors { zero, add, clip, at_once: 8 }.first_layer(layers, inputs);
    // Four sums take turns, since each `dpbusd` has to wait for the last one on its sum.
    let mut sums = [cast(head.biases), zero, zero, zero];
    for (run, weights) in activations.runs().iter().zip(&head.interleaved) {
        for (at, (&quad, Line(weights))) in run.as_chunks().0.iter().zip(weights).enumerate() {
            let quad = _mm512_set1_epi32(i32::from_le_bytes(quad));
            sums[at % 4] = _mm512_dpbusd_epi32(sums[at % 4], quad, cast(*weights));
        }
    }
    let [a, b, c, d] = sums;
    cast(_mm512_add_epi32(_mm512_add_epi32(a, b), _mm512_add_epi32(c, d)))
}
