//! Network inference with AVX2.

use std::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::first_layer::Vectors;
use crate::eval::network::layers::{Block, Head, Inputs, Layers, Line, UNITS};

#[target_feature(enable = "avx2")]
pub fn units(layers: &Layers, head: &Head, inputs: &Inputs) -> [i32; UNITS] {
    let (zero, shift) = (_mm256_setzero_si256(), _mm_cvtsi32_si128(layers.shape.shift as i32));
    let add = |[low, high]: [__m256i; 2], block: &Block| {
        let [more_low, more_high]: [__m256i; 2] = cast(block.0);
        [_mm256_add_epi16(low, more_low), _mm256_add_epi16(high, more_high)]
    };
    let clip = |[low, high]: [__m256i; 2]| {
        let packed =
            _mm256_packs_epi16(_mm256_sra_epi16(low, shift), _mm256_sra_epi16(high, shift));
        cast(_mm256_max_epi8(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed), zero))
    };
    let activations =
        Vectors { zero: [zero; 2], add, clip, at_once: 4 }.first_layer(layers, inputs);
    let mut units: [__m256i; 2] = cast(head.biases);
    for (run, weights) in activations.runs().iter().zip(&head.interleaved) {
        for (&quad, Line(weights)) in run.as_chunks().0.iter().zip(weights) {
            let quad = _mm256_set1_epi32(i32::from_le_bytes(quad));
            for (units, by) in units.iter_mut().zip(cast::<_, [__m256i; 2]>(*weights)) {
                // `maddubs` cannot saturate: each of its two products is at most 127 * 128 in size.
                let pairs = _mm256_maddubs_epi16(quad, by);
                *units = _mm256_add_epi32(*units, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            }
        }
    }
    cast(units)
}
