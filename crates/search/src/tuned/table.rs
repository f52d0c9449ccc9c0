//! The transposition table, shared by all threads without locks.
//!
//! A slot is two words: the data, and the address XOR the data. A slot torn by two writers then
//! matches no address (Hyatt and Mann, "A Lockless Transposition Table Implementation for Parallel
//! Search"). A proof needs all 64 bits to match, since a false match would make it false.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use sowstone_core::{Verdict, cpu};
use sowstone_system::memory::Words;

use crate::Value;

const WORDS_PER_BUCKET: usize = 8;
const LAST_GENERATION: u32 = (1 << 21) - 1;

/// A position's key, and that key stamped with its context: a hash of the earlier positions that it
/// could repeat.
#[derive(Clone, Copy)]
pub(super) struct Address {
    key: u64,
    stamp: u64,
}

impl Address {
    /// The low half of the stamp stays the key's, so it finds the position in any context.
    #[inline(always)]
    pub(super) fn new(key: u64, context: u64) -> Self {
        Self { key, stamp: key ^ context << 32 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct TableEntry {
    pub(super) value: Value,
    pub(super) bound: Bound,
    pub(super) depth: u32,
}

impl TableEntry {
    /// Whether it tells if a search to `depth` would reach `beta`.
    #[inline(always)]
    pub(super) fn answers(&self, depth: u32, beta: Value) -> bool {
        let needed = if self.value >= beta { Bound::Lower } else { Bound::Upper };
        // A bound that proves a result holds at any depth, unless a margin is at stake.
        let proof = if self.value >= beta { Verdict::Win } else { Verdict::Loss };
        let is_proof = self.value.verdict() == Some(proof)
            && (self.value.distance().is_some() || beta.verdict().is_none());
        (self.depth >= depth || is_proof) && self.bound as u8 & needed as u8 != 0
    }
}

#[derive(Default, PartialEq, Eq, Debug)]
pub(super) struct TableHit {
    /// The code of the best move, from any context.
    pub(super) tt_move: Option<u16>,
    pub(super) entry: Option<TableEntry>,
    /// Whether the entry is from this very context.
    pub(super) is_own: bool,
}

/// From the low bits up: value 16, move code 16, has a move 1, bound 2, depth 8, generation 21.
#[derive(Clone, Copy)]
struct PackedEntry(u64);

impl PackedEntry {
    #[inline(always)]
    fn new(entry: TableEntry, code: Option<u16>, ply: u32, generation: u32) -> Self {
        debug_assert!(entry.depth <= 0xff && generation <= LAST_GENERATION);
        let code = code.map_or(0, |code| 1 << 16 | u64::from(code));
        let rest = entry.bound as u64 | u64::from(entry.depth) << 2 | u64::from(generation) << 10;
        Self(u64::from(entry.value.pack(ply) as u16) | code << 16 | rest << 33)
    }

    #[inline(always)]
    fn tt_move(self) -> Option<u16> {
        (self.0 >> 32 & 1 == 1).then_some((self.0 >> 16) as u16)
    }

    #[inline(always)]
    fn entry(self, ply: u32) -> TableEntry {
        let bound = match self.0 >> 33 & 3 {
            1 => Bound::Lower,
            2 => Bound::Upper,
            _ => Bound::Exact,
        };
        TableEntry { value: Value::unpack(self.0 as i16, ply), bound, depth: self.depth() }
    }

    #[inline(always)]
    fn depth(self) -> u32 {
        (self.0 >> 35) as u32 & 0xff
    }

    #[inline(always)]
    fn generation(self) -> u32 {
        (self.0 >> 43) as u32
    }
}

pub(super) struct TranspositionTable {
    words: Words,
    /// Counts searches. Slots from before `oldest` count as empty, so forgetting takes no time.
    generation: u32,
    oldest: u32,
}

impl TranspositionTable {
    pub(super) fn new(bytes: usize) -> io::Result<Self> {
        let words = Words::zeroed((bytes / 8 / WORDS_PER_BUCKET).max(1) * WORDS_PER_BUCKET)?;
        Ok(Self { words, generation: 0, oldest: 1 })
    }

    pub(super) fn words(&self) -> &Words {
        &self.words
    }

    pub(super) fn forget(&mut self) {
        self.oldest = self.generation + 1;
    }

    pub(super) fn begin_search(&mut self) {
        if self.generation == LAST_GENERATION {
            self.words.iter().for_each(|word| word.store(0, Relaxed));
            (self.generation, self.oldest) = (0, 1);
        }
        self.generation += 1;
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        cpu::prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub(super) fn probe(&self, address: Address, ply: u32) -> TableHit {
        for slot in self.bucket(address.key).as_chunks().0 {
            let (stamp, data) = read(slot);
            if stamp as u32 == address.stamp as u32 && data.generation() >= self.oldest {
                let (entry, is_own) = (Some(data.entry(ply)), stamp == address.stamp);
                return TableHit { tt_move: data.tt_move(), entry, is_own };
            }
        }
        TableHit::default()
    }

    /// Replaces the same position if it is there, and otherwise the oldest and shallowest slot.
    #[inline(always)]
    pub(super) fn store(
        &self,
        address: Address,
        entry: TableEntry,
        best_code: Option<u16>,
        ply: u32,
    ) {
        let slots = self.bucket(address.key).as_chunks().0;
        let mut cheapest = u64::MAX;
        for (at, slot) in (0..).zip(slots) {
            let (stamp, data) = read(slot);
            let worth = match data.generation().checked_sub(self.oldest) {
                None => 1,
                Some(_) if stamp as u32 == address.stamp as u32 => 0,
                Some(recency) => 2 + 4 * recency + data.depth(),
            };
            cheapest = cheapest.min(u64::from(worth) << 2 | at);
        }
        let [check, word] = &slots[cheapest as usize % 4];
        let data = PackedEntry::new(entry, best_code, ply, self.generation);
        check.store(address.stamp ^ data.0, Relaxed);
        word.store(data.0, Relaxed);
    }

    /// One cache line.
    #[inline(always)]
    fn bucket(&self, key: u64) -> &[AtomicU64; WORDS_PER_BUCKET] {
        let buckets = self.words.as_chunks().0;
        &buckets[((u128::from(key) * buckets.len() as u128) >> 64) as usize]
    }
}

#[inline(always)]
fn read([check, word]: &[AtomicU64; 2]) -> (u64, PackedEntry) {
    let data = word.load(Relaxed);
    (check.load(Relaxed) ^ data, PackedEntry(data))
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: u64 = 0x1234_5678_9abc_def0;

    fn table_with_a_win() -> TranspositionTable {
        let mut table = TranspositionTable::new(1 << 20).unwrap();
        table.begin_search();
        let entry = TableEntry { value: Value::win_at(9), bound: Bound::Lower, depth: 250 };
        table.store(Address::new(KEY, 7), entry, Some(u16::MAX), 4);
        table
    }

    #[test]
    fn a_win_keeps_its_distance_from_the_node() {
        let entry = TableEntry { value: Value::win_at(7), bound: Bound::Lower, depth: 250 };
        let found = table_with_a_win().probe(Address::new(KEY, 7), 2);
        assert_eq!(found, TableHit { tt_move: Some(u16::MAX), entry: Some(entry), is_own: true });
    }

    #[test]
    fn another_context_gets_the_move_and_is_told_apart() {
        let found = table_with_a_win().probe(Address::new(KEY, 8), 2);
        assert_eq!((found.tt_move, found.is_own), (Some(u16::MAX), false));
    }

    #[test]
    fn only_a_bound_that_proves_a_result_answers_a_deeper_search() {
        let answers = |value, bound, beta| TableEntry { value, bound, depth: 1 }.answers(9, beta);
        let (won, even) = (Value::win_at(5), Value::estimate(10));
        assert!(answers(won, Bound::Lower, even) && answers(-won, Bound::Upper, even));
        assert!(!answers(won, Bound::Upper, Value::win_at(3)));
        assert!(!answers(-won, Bound::Lower, -Value::win_at(3)));
        assert!(!answers(Value::estimate(500), Bound::Lower, even));
    }

    #[test]
    fn forgotten_entries_stay_forgotten_when_the_generations_run_out() {
        let mut table = table_with_a_win();
        table.forget();
        for _ in 0..=LAST_GENERATION {
            table.begin_search();
            assert_eq!(table.probe(Address::new(KEY, 7), 2), TableHit::default());
        }
    }
}
