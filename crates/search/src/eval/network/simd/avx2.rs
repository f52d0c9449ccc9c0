//! Network inference with AVX2, for the CPUs that have it.

use std::arch::x86_64::*;
use std::mem::transmute;

use sowstone_core::cpu;

use crate::eval::network::layers::{BLOCK, Block, Inputs, Layers, MOST_BLOCKS, UNITS};

#[inline(always)]
pub fn infer(layers: &Layers, inputs: &Inputs) -> Option<i32> {
    // SAFETY: the CPU has AVX2.
    cpu::has_avx2().then(|| unsafe { with_avx2(layers, inputs) })
}

#[target_feature(enable = "avx2")]
fn with_avx2(layers: &Layers, inputs: &Inputs) -> i32 {
    match layers.blocks() {
        1 => of_width::<1>(layers, inputs),
        2 => of_width::<2>(layers, inputs),
        3 => of_width::<3>(layers, inputs),
        _ => of_width::<MOST_BLOCKS>(layers, inputs),
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn of_width<const BLOCKS: usize>(layers: &Layers, inputs: &Inputs) -> i32 {
    let (head, zero) = (&layers.heads[inputs.phase()], _mm256_setzero_si256());
    let (rows, weights) = (layers.rows.as_chunks::<BLOCKS>().0, &head.weights[..BLOCKS]);
    let mut sums = [[zero; 4]; BLOCKS];
    for &row in inputs.rows() {
        for (sums, block) in sums.iter_mut().zip(&rows[usize::from(row)]) {
            for (sum, weights) in sums.iter_mut().zip(words(block)) {
                *sum = _mm256_add_epi16(*sum, weights);
            }
        }
    }
    let mut activations = [[zero; 2]; BLOCKS];
    for (activations, [a, b, c, d]) in activations.iter_mut().zip(sums) {
        *activations = [clipped_relu(a, b), clipped_relu(c, d)];
    }
    let mut units = head.biases;
    for (first, units) in (0..UNITS).step_by(8).zip(units.as_chunks_mut::<8>().0) {
        let mut products = [zero; 8];
        for (unit, product) in (first..).zip(&mut products) {
            for (activations, weights) in activations.iter().zip(weights) {
                for (&activation, by) in activations.iter().zip(bytes(&weights[unit])) {
                    // `maddubs` cannot saturate: each of its two products is at most 127 * 128 in
                    // size.
                    let pairs = _mm256_maddubs_epi16(activation, by);
                    *product =
                        _mm256_add_epi32(*product, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
                }
            }
        }
        for (unit, total) in units.iter_mut().zip(totals(products)) {
            *unit = unit.wrapping_add(total);
        }
    }
    head.output_layer(units, inputs)
}

/// The clipped ReLU: packs the i16 lanes of `low` and then `high` into bytes from 0 to 127.
#[inline]
#[target_feature(enable = "avx2")]
fn clipped_relu(low: __m256i, high: __m256i) -> __m256i {
    let packed = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(low, high));
    _mm256_max_epi8(packed, _mm256_setzero_si256())
}

/// The sum of the lanes of each vector.
#[inline]
#[target_feature(enable = "avx2")]
fn totals([a, b, c, d, e, f, g, h]: [__m256i; 8]) -> [i32; 8] {
    let front = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
    let back = _mm256_hadd_epi32(_mm256_hadd_epi32(e, f), _mm256_hadd_epi32(g, h));
    let totals = _mm256_add_epi32(
        _mm256_permute2x128_si256::<0x20>(front, back),
        _mm256_permute2x128_si256::<0x31>(front, back),
    );
    // SAFETY: both types are 32 bytes of plain integers.
    unsafe { transmute(totals) }
}

#[inline(always)]
fn words(block: &Block<i16>) -> [__m256i; 4] {
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { transmute::<[i16; BLOCK], _>(block.0) }
}

#[inline(always)]
fn bytes(block: &Block<i8>) -> [__m256i; 2] {
    // SAFETY: both types are 64 bytes of plain integers.
    unsafe { transmute::<[i8; BLOCK], _>(block.0) }
}
