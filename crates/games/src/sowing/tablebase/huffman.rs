//! The compression of a table: a Huffman code for each entry, chosen by the entry before it.
//!
//! Neighbouring positions differ by one seed, so the entry before says much. A whole table shares its
//! codes, which lets its blocks be short enough to be unpacked for a single probe.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The longest code, in bits.
const LONGEST: u32 = 11;

/// How often each byte follows each other. A block's first byte counts as following a 0.
pub(super) struct PairCounts(Vec<[u64; 256]>);

impl PairCounts {
    pub(super) fn new() -> Self {
        Self(vec![[0; 256]; 256])
    }

    pub(super) fn add(&mut self, block: &[u8]) {
        let mut before = 0;
        for &byte in block {
            self.0[std::mem::replace(&mut before, byte.into())][usize::from(byte)] += 1;
        }
    }

    pub(super) fn merged(mut self, other: Self) -> Self {
        let pairs = self.0.iter_mut().flatten().zip(other.0.iter().flatten());
        pairs.for_each(|(count, more)| *count += more);
        self
    }

    /// The codes as a file has them: three bytes for each pair, the last of which is its code's length.
    pub(super) fn code_lengths(&self) -> Vec<[u8; 3]> {
        let mut triples = Vec::new();
        for (before, counts) in (0..=u8::MAX).zip(&self.0) {
            let used = (0..=u8::MAX).zip(lengths(counts)).filter(|&(_, length)| length > 0);
            triples.extend(used.map(|(byte, length)| [before, byte, length]));
        }
        triples
    }
}

/// Huffman's code lengths. Rare bytes count as more common until no code is too long.
fn lengths(counts: &[u64; 256]) -> [u8; 256] {
    let mut floor = 1;
    loop {
        let leaves = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
        let mut trees =
            BinaryHeap::from_iter(leaves.map(|(byte, &it)| Reverse((it.max(floor), vec![byte]))));
        let mut lengths = counts.map(|count| u8::from(count > 0 && trees.len() == 1));
        while let (Some(Reverse(one)), Some(Reverse(other))) = (trees.pop(), trees.pop()) {
            let bytes = [one.1, other.1].concat();
            bytes.iter().for_each(|&byte| lengths[byte] += 1);
            trees.push(Reverse((one.0 + other.0, bytes)));
        }
        if lengths.iter().all(|&length| u32::from(length) <= LONGEST) {
            return lengths;
        }
        floor *= 2;
    }
}

/// The canonical codes, as the pair, the length, and the code with its first bit lowest.
fn codes(triples: &[[u8; 3]]) -> impl Iterator<Item = ([usize; 2], u32, u32)> {
    let mut sorted = triples.to_vec();
    sorted.retain(|&[_, _, length]| (1..=LONGEST).contains(&length.into()));
    sorted.sort_unstable_by_key(|&[before, byte, length]| (before, length, byte));
    let mut taken = [0u32; 256];
    sorted.into_iter().map(move |[before, byte, length]| {
        let (taken, length) = (&mut taken[usize::from(before)], u32::from(length));
        let code = taken.reverse_bits() & ((1 << length) - 1);
        *taken = taken.wrapping_add(1 << (32 - length));
        ([before.into(), byte.into()], length, code)
    })
}

/// For each pair, its code above four bits of length.
pub(super) struct Encoder(Vec<[u16; 256]>);

impl Encoder {
    pub(super) fn new(triples: &[[u8; 3]]) -> Self {
        let mut table = vec![[0; 256]; 256];
        for ([before, byte], length, code) in codes(triples) {
            table[before][byte] = (code << 4 | length) as u16;
        }
        Self(table)
    }

    /// Appends the block's codes to `out`. Each of its pairs must have been counted.
    pub(super) fn encode(&self, block: &[u8], out: &mut Vec<u8>) {
        let (mut bits, mut count, mut before) = (0u64, 0, 0);
        for five in block.chunks(5) {
            for &byte in five {
                let entry = self.0[std::mem::replace(&mut before, byte.into())][usize::from(byte)];
                bits |= u64::from(entry >> 4) << count;
                count += usize::from(entry & 15);
            }
            // Writing a whole word and taking some back needs no branch.
            out.extend_from_slice(&bits.to_le_bytes());
            out.truncate(out.len() - 8 + count / 8);
            (bits, count) = (bits >> (count & !7), count % 8);
        }
        out.extend((count > 0).then_some(bits as u8));
    }
}

/// For each byte before and each run of `LONGEST` bits: the next byte, and its code's length.
pub(super) struct Decoder(Vec<[[u8; 2]; 1 << LONGEST]>);

impl Decoder {
    pub(super) fn new(triples: &[[u8; 3]]) -> Self {
        let highest = triples.iter().map(|&[before, byte, _]| before.max(byte)).max();
        let mut table = vec![[[0; 2]; 1 << LONGEST]; usize::from(highest.unwrap_or(0)) + 1];
        for ([before, byte], length, code) in codes(triples) {
            let entries = table[before].iter_mut().skip(code as usize).step_by(1 << length);
            entries.for_each(|entry| *entry = [byte as u8, length as u8]);
        }
        Self(table)
    }

    /// Fills `block`. Codes that are not a block's give wrong bytes, but no panic.
    pub(super) fn decode(&self, codes: &[u8], block: &mut [u8]) {
        let (mut read, mut before) = (0, 0);
        for five in block.chunks_mut(5) {
            let rest = codes.get(read / 8..).unwrap_or_default();
            let last = || rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            let word = rest.first_chunk().map_or_else(last, |&word| u64::from_le_bytes(word));
            let mut bits = word >> (read % 8);
            for byte in five {
                let [found, length] = self.0[before][bits as usize % (1 << LONGEST)];
                (*byte, before) = (found, found.into());
                (bits, read) = (bits >> length, read + usize::from(length));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use sowstone_core::hash::mix;

    use super::*;

    fn round_trip(block: &[u8]) -> usize {
        let (mut counts, mut codes, mut decoded) = (PairCounts::new(), Vec::new(), block.to_vec());
        counts.add(block);
        let lengths = counts.code_lengths();
        Encoder::new(&lengths).encode(block, &mut codes);
        decoded.fill(0xaa);
        Decoder::new(&lengths).decode(&codes, &mut decoded);
        assert_eq!(decoded, block);
        codes.len()
    }

    #[test]
    fn even_the_most_skewed_bytes_come_back() {
        assert_eq!(round_trip(&[7; 80]), 10);
        round_trip(&[]);
        // Each byte is half as common as the one before, so the plain code would be too long.
        let skewed = (0..200_000).flat_map(|at| [255, mix(at).trailing_zeros() as u8]);
        assert!(round_trip(&Vec::from_iter(skewed)) < 200_000 * 4 / 8);
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(32))]

        #[test]
        fn any_bytes_come_back(block: Vec<u8>) {
            round_trip(&block);
        }

        #[test]
        fn any_codes_decode_without_a_panic(lengths: Vec<[u8; 3]>, codes: Vec<u8>) {
            let short = lengths.iter().map(|&[before, byte, bits]| [before % 2, byte, bits % 13]);
            Decoder::new(&Vec::from_iter(short)).decode(&codes, &mut [0; 300]);
        }
    }
}
