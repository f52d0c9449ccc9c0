//! The prover's transposition table. It verifies whole keys, so a probe never gives a false hit.
//!
//! A 64-bit ("narrow") key is hashed by a bijection. The high bits choose the bucket, so only the
//! low ones are stored, and an entry is a single atomic word. A wider key is stored as it is, in a
//! bucket with a sequence lock.

use std::io;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use sowstone_core::bits::Bits;
use sowstone_core::cpu;
use sowstone_core::game::Side;
use sowstone_system::memory::Words;

use crate::solve::bounds::{BEYOND, Bounds};

const DATA_BITS: u32 = 14;
const DATA: u64 = (1 << DATA_BITS) - 1;
const SIDE_BIT: u32 = DATA_BITS - 1;
const NARROW_WAYS: usize = 4;
const WIDE_WAYS: usize = 3;
/// The least table size. With fewer buckets, the bucket index would not determine the key bits that
/// a narrow entry drops.
pub(super) const LEAST_BYTES: usize = (8 * NARROW_WAYS) << DATA_BITS;

/// An entry's data. From the low bits up: 8 of score, 1 that marks a lower bound, and 4 for the
/// logarithm of the subtree's size. Zero is an empty entry.
#[derive(Clone, Copy)]
pub(super) struct PackedBound(u64);

impl PackedBound {
    const HIGHEST: i32 = 127;

    /// Packs the fail-soft `answer` of a null-window search against `goal` that took `nodes` nodes.
    /// Only the largest Kalah boards have scores that do not fit, and those are not kept.
    #[inline(always)]
    pub(super) fn new(answer: i32, goal: i32, nodes: u64) -> Option<Self> {
        let work = u64::from((nodes | 1).ilog2() * 2 / 3).min(15);
        let data = (answer + Self::HIGHEST + 1) as u64 | u64::from(answer >= goal) << 8 | work << 9;
        (answer.abs() <= Self::HIGHEST).then_some(Self(data))
    }

    #[inline(always)]
    pub(super) fn bounds(self) -> Bounds {
        use std::hint::select_unpredictable as select;
        let (score, is_lower) = ((self.0 & 0xff) as i32 - Self::HIGHEST - 1, self.0 >> 8 & 1 == 1);
        Bounds {
            lower: select(is_lower, score, -BEYOND),
            upper: select(is_lower | (self.0 == 0), BEYOND, score),
        }
    }

    /// The replacement priority: the lowest in a bucket, the smallest subtree, is replaced.
    #[inline(always)]
    fn worth(self) -> u64 {
        1 + (self.0 & ((1 << SIDE_BIT) - 1))
    }
}

/// A position's bucket, and the tag and key that identify its entry there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ProofSlot<K> {
    bucket: usize,
    /// The side to move at `SIDE_BIT`. For a narrow key, the stored bits of its hash are above
    /// that.
    tag: u64,
    key: K,
}

impl<K> ProofSlot<K> {
    /// A nonzero hash of the slot, for ABDADA's table of busy nodes.
    pub(super) fn fingerprint(&self) -> u64 {
        self.tag.wrapping_add(self.bucket as u64) | 1 << 63
    }
}

pub(super) struct ProofTable<K> {
    words: Words,
    buckets: u64,
    key: PhantomData<K>,
}

impl<K: Bits> ProofTable<K> {
    const NARROW: bool = K::CAPACITY == 64;
    const KEY_WORDS: usize = K::CAPACITY as usize / 64;
    /// A wide bucket is its sequence number, the data of all its entries, and their keys.
    const BUCKET_WORDS: usize = if Self::NARROW { NARROW_WAYS } else { 4 * Self::KEY_WORDS };

    pub(super) fn new(bytes: usize) -> io::Result<Self> {
        let buckets = bytes.max(LEAST_BYTES) / (8 * Self::BUCKET_WORDS);
        let words = Words::zeroed(buckets * Self::BUCKET_WORDS)?;
        Ok(Self { words, buckets: buckets as u64, key: PhantomData })
    }

    pub(super) fn words(&mut self) -> &mut Words {
        &mut self.words
    }

    #[inline(always)]
    pub(super) fn slot(&self, key: K, mover: Side) -> ProofSlot<K> {
        let add = |hash: u64, word| hash.wrapping_add(word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (0..Self::KEY_WORDS).rev().map(|at| key.word(at)).fold(0, add);
        let tag = if Self::NARROW { hash << DATA_BITS } else { 0 };
        let bucket = ((u128::from(hash) * u128::from(self.buckets)) >> 64) as usize;
        ProofSlot {
            bucket: bucket * Self::BUCKET_WORDS,
            tag: tag | (mover as u64) << SIDE_BIT,
            key,
        }
    }

    #[inline(always)]
    fn bucket(&self, slot: &ProofSlot<K>) -> &[AtomicU64] {
        &self.words[slot.bucket..][..Self::BUCKET_WORDS]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: &ProofSlot<K>) {
        self.bucket(slot).iter().step_by(8).for_each(cpu::prefetch);
    }

    /// The entry in `way`, XORed with the slot's tag. It is below `1 << SIDE_BIT` if the key and
    /// the side match.
    #[inline(always)]
    fn entry(bucket: &[AtomicU64], way: usize, slot: &ProofSlot<K>) -> u64 {
        if Self::NARROW {
            return bucket[way].load(Relaxed) ^ slot.tag;
        }
        let mut differences = 0;
        for word in 0..Self::KEY_WORDS {
            differences |=
                bucket[2 + way * Self::KEY_WORDS + word].load(Relaxed) ^ slot.key.word(word);
        }
        let data = bucket[1].load(Relaxed) >> (16 * way) & DATA;
        (data ^ slot.tag) | u64::from(differences != 0) << DATA_BITS
    }

    const WAYS: usize = if Self::NARROW { NARROW_WAYS } else { WIDE_WAYS };

    #[inline(always)]
    pub(super) fn probe(&self, slot: &ProofSlot<K>) -> Bounds {
        let bucket = self.bucket(slot);
        let sequence = if Self::NARROW { 0 } else { bucket[0].load(Acquire) };
        let mut found = 0;
        for way in 0..Self::WAYS {
            let entry = Self::entry(bucket, way, slot);
            // Select one match and never OR them: two threads may each have stored the position.
            found = std::hint::select_unpredictable(entry >> SIDE_BIT == 0, entry, found);
        }
        if !Self::NARROW {
            fence(Acquire);
            if sequence % 2 == 1 || bucket[0].load(Relaxed) != sequence {
                return Bounds::ANY;
            }
        }
        PackedBound(found).bounds()
    }

    #[inline(always)]
    pub(super) fn store(&self, slot: &ProofSlot<K>, data: PackedBound) {
        let bucket = self.bucket(slot);
        let mut cheapest = u64::MAX;
        for way in 0..Self::WAYS {
            let entry = Self::entry(bucket, way, slot);
            let worth = std::hint::select_unpredictable(
                entry >> SIDE_BIT == 0,
                0,
                PackedBound(entry).worth(),
            );
            cheapest = cheapest.min(worth << 2 | way as u64);
        }
        let (way, entry) = (cheapest as usize % 4, slot.tag | data.0);
        if Self::NARROW {
            return bucket[way].store(entry, Relaxed);
        }
        let sequence = bucket[0].load(Relaxed) & !1;
        // If another thread is writing here, this entry is not worth the wait.
        if bucket[0].compare_exchange(sequence, sequence + 1, Acquire, Relaxed).is_ok() {
            fence(Release);
            for word in 0..Self::KEY_WORDS {
                bucket[2 + way * Self::KEY_WORDS + word].store(slot.key.word(word), Relaxed);
            }
            let others = bucket[1].load(Relaxed) & !(DATA << (16 * way));
            bucket[1].store(others | entry << (16 * way), Relaxed);
            bucket[0].store(sequence + 2, Release);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sowstone_core::bits::U256;
    use sowstone_core::hash::mix;

    /// Two threads crowd one bucket with keys that differ in one bit or only in the side to move.
    fn crowd<K: Bits>(keys: &[K]) {
        let table = ProofTable::<K>::new(0).unwrap();
        let bucket = table.slot(keys[0], Side::First).bucket;
        let places: Vec<_> = (keys.iter().flat_map(|&key| Side::BOTH.map(|side| (key, side))))
            .map(|(key, side)| ProofSlot { bucket, ..table.slot(key, side) })
            .collect();
        let work = |seed: u64| {
            for step in 0..100_000 {
                let [written, read] =
                    [0, 1].map(|part| mix(seed + 2 * step + part) as usize % places.len());
                table.store(&places[written], PackedBound::new(written as i32, 0, step).unwrap());
                let found = table.probe(&places[read]);
                assert!([Bounds::ANY, Bounds::of_answer(read as i32, 0)].contains(&found));
            }
        };
        std::thread::scope(|scope| {
            scope.spawn(|| work(0));
            work(1 << 40);
        });
        table.store(&places[1], PackedBound::new(-3, 0, 1).unwrap());
        assert_eq!(table.probe(&places[1]), Bounds::of_answer(-3, 0));
    }

    #[test]
    fn a_crowded_bucket_never_mixes_up_positions() {
        crowd(&[0, 1, 2, 3, 4u64]);
        crowd(&[0, 1, 1 << 64, 1 << 64 | 1, 1u128 << 127]);
        crowd(&[0, 64, 128, 192, 255].map(U256::cell));
    }

    #[test]
    fn narrow_keys_with_one_tag_are_in_different_buckets() {
        for bytes in [0, LEAST_BYTES + 32, 3 * LEAST_BYTES] {
            let table = ProofTable::<u64>::new(bytes).unwrap();
            let mut buckets: Vec<_> = (0..1 << DATA_BITS)
                .map(|high: u64| table.slot(high << (64 - DATA_BITS) | 12345, Side::First).bucket)
                .collect();
            buckets.sort_unstable();
            buckets.dedup();
            assert_eq!(buckets.len(), 1 << DATA_BITS);
        }
    }
}
