//! Network inference with AVX2.

use std::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::first_layer::Vectors;
use crate::eval::network::layers::{Block, Head, Inputs, Layers};

type Pair = [__m256i; 2];

#[target_feature(enable = "avx2")]
pub fn outputs<const N: usize>(layers: &Layers, head: &Head, inputs: &Inputs) -> [i32; N] {
    let (zero, shift) = (_mm256_setzero_si256(), _mm_cvtsi32_si128(layers.shape.shift as i32));
    let add = |[low, high]: Pair, block: Block| {
        let [more_low, more_high]: Pair = cast(block);
        [_mm256_add_epi16(low, more_low), _mm256_add_epi16(high, more_high)]
    };
    let clip = |first, second| {
        let (first, second) = (_mm256_sra_epi16(first, shift), _mm256_sra_epi16(second, shift));
        _mm256_max_epi8(_mm256_packs_epi16(first, second), zero)
    };
    let pack = |[a, b]: Pair, [c, d]: Pair| cast([clip(a, c), clip(b, d)]);
    let runs = Vectors { zero: [zero; 2], add, pack, at_once: 4 }.first_layer(layers, inputs);
    let mut sums = [zero; 4];
    for (run, weights) in runs.iter().zip(&head.interleaved) {
        for (half, lanes) in cast::<_, Pair>(run.0).into_iter().enumerate() {
            let quads = [
                _mm256_shuffle_epi32::<0b00_00_00_00>(lanes),
                _mm256_shuffle_epi32::<0b01_01_01_01>(lanes),
                _mm256_shuffle_epi32::<0b10_10_10_10>(lanes),
                _mm256_shuffle_epi32::<0b11_11_11_11>(lanes),
            ];
            for (quad, weights) in quads.into_iter().zip(weights) {
                for (sum, by) in sums.iter_mut().zip(weights) {
                    // `maddubs` cannot saturate: each of its two products is at most 127 * 128 in size.
                    let pairs = _mm256_maddubs_epi16(quad, cast(by.0.as_chunks::<32>().0[half]));
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                }
            }
        }
    }
    let fold = |one, other, biases| {
        let low = _mm256_add_epi32(_mm256_permute2x128_si256::<0x20>(one, other), biases);
        _mm256_add_epi32(low, _mm256_permute2x128_si256::<0x31>(one, other))
    };
    let [low, high]: Pair = cast(head.biases);
    head.outputs_of(cast([fold(sums[0], sums[1], low), fold(sums[2], sums[3], high)]))
}
