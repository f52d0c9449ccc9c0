//! Hash functions with fixed constants, so that searches are reproducible on every machine.

use std::hash::Hasher;

/// A bijective 64-bit mixer: no two inputs share an output.
#[inline(always)]
pub fn mix(word: u64) -> u64 {
    let word = (word ^ (word >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 29)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    word ^ (word >> 32)
}

/// Hashes two words into one.
#[inline(always)]
pub fn combine(first: u64, second: u64) -> u64 {
    let folded = folded_product(first ^ 0x243f_6a88_85a3_08d3, second ^ 0x9319_8a2e_0370_7345);
    folded_product(folded, 0x9e37_79b9_7f4a_7c15)
}

#[inline(always)]
fn folded_product(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    product as u64 ^ (product >> 64) as u64
}

/// Adds `text` to a running hash.
pub fn text(so_far: u64, text: &str) -> u64 {
    let word = |chunk: &[u8]| chunk.iter().fold(1, |word, &byte| word << 8 | u64::from(byte));
    text.as_bytes().chunks(7).fold(so_far, |hash, chunk| combine(hash, word(chunk)))
}

/// A checksum that any change within one word is sure to alter.
pub fn checksum(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|&word| u64::from_le_bytes(word));
    words.chain(rest.iter().map(|&byte| byte.into())).fold(1, |sum, word| mix(sum ^ word))
}

/// A `Hasher` whose output, unlike the standard library's, is the same in every run and version.
#[derive(Default)]
pub struct Mixer(u64);

impl Hasher for Mixer {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 = combine(self.0, u64::from_le_bytes(word));
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
