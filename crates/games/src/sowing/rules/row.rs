//! One side's six pits and store, packed a byte each into one word.
//!
//! No count reaches 128, so the top bit of each byte is free to hold the result of a comparison,
//! and all six pits are compared at once (SWAR).

use std::ops::{BitAnd, BitOr, Not};

const EACH_PIT: u64 = 0x0000_0101_0101_0101;
const ALL_PITS: u64 = EACH_PIT * 0xff;
const TOP_BITS: u64 = EACH_PIT * 0x80;
const STORE_SHIFT: u32 = 48;

/// A pit of one row, from 0 in the direction of sowing.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Pit(u8);

impl Pit {
    /// The six pits in order.
    pub const ALL: [Self; 6] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    #[inline(always)]
    pub(crate) fn new(index: u32) -> Option<Self> {
        (index < 6).then_some(Self(index as u8))
    }

    /// The pit's index, from 0 in the direction of sowing.
    #[inline(always)]
    pub fn index(self) -> u32 {
        self.0.into()
    }

    /// The pit that faces this one in the other row.
    #[inline(always)]
    pub(super) fn opposite(self) -> Self {
        Self(5 - self.0)
    }
}

/// A set of pits of one row. As an iterator it gives them in sowing order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct PitSet(u64);

impl PitSet {
    pub(crate) const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self(TOP_BITS);

    #[inline(always)]
    pub(super) fn only(pit: Pit) -> Self {
        Self(0x80 << (8 * pit.index()))
    }

    /// The first `count` pits, for a count up to 6.
    #[inline(always)]
    pub(super) const fn first(count: u32) -> Self {
        Self(TOP_BITS >> (8 * (6 - count)))
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) fn has(self, pit: Pit) -> bool {
        !(self & Self::only(pit)).is_empty()
    }

    #[inline(always)]
    pub(crate) fn size(self) -> u32 {
        self.0.count_ones()
    }

    /// The unbroken run of this set's pits that ends at the last pit of `reached`, which must be a
    /// prefix of the row.
    #[inline(always)]
    pub(super) fn run_back_from(self, reached: Self) -> Self {
        // The low bit keeps the shift in range when nothing breaks the run.
        let breaks = (reached & !self).0 | 1;
        Self(reached.0 & !(u64::MAX >> breaks.leading_zeros()))
    }
}

impl Iterator for PitSet {
    type Item = Pit;

    #[inline(always)]
    fn next(&mut self) -> Option<Pit> {
        if self.is_empty() {
            return None;
        }
        let pit = Pit(self.0.trailing_zeros() as u8 / 8);
        self.0 &= self.0 - 1;
        Some(pit)
    }
}

impl BitAnd for PitSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for PitSet {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for PitSet {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ TOP_BITS)
    }
}

/// One side's six pits and its store.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Row(u64);

impl Row {
    #[inline(always)]
    pub(crate) fn new([a, b, c, d, e, f]: [u8; 6], store: u8) -> Self {
        Self(u64::from_le_bytes([a, b, c, d, e, f, store, 0]))
    }

    #[inline(always)]
    pub(crate) fn packed(self) -> u64 {
        self.0
    }

    /// The seeds in a pit.
    #[inline(always)]
    pub fn at(self, pit: Pit) -> u32 {
        (self.0 >> (8 * pit.index())) as u32 & 0xff
    }

    /// The seeds in the store.
    #[inline(always)]
    pub fn store(self) -> u32 {
        (self.0 >> STORE_SHIFT) as u32
    }

    /// The seeds in the six pits.
    #[inline(always)]
    pub fn seeds(self) -> u32 {
        (self.0.wrapping_mul(EACH_PIT) >> 40) as u32 & 0xff
    }

    /// Prefix sums: for each pit, `start` plus its seeds and those of the pits before it.
    #[inline(always)]
    pub(crate) fn running_totals(self, start: u32) -> [u8; 8] {
        (self.0 + u64::from(start)).wrapping_mul(EACH_PIT).to_le_bytes()
    }

    #[inline(always)]
    pub(super) fn without_store(self) -> Self {
        Self(self.0 & ALL_PITS)
    }

    /// Undoes [`changed`](Self::changed). `None` if a pit or the store would go negative.
    #[inline(always)]
    pub(super) fn before_change(self, change: u64) -> Option<Self> {
        let before = self.0.wrapping_sub(change);
        (before & (TOP_BITS | TOP_BITS << 8) == 0).then_some(Self(before))
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 & ALL_PITS == 0
    }

    /// The pits with `count` seeds or more, for a count from 1.
    #[inline(always)]
    pub(crate) fn at_least(self, count: u64) -> PitSet {
        PitSet((self.0 + EACH_PIT * (128 - count)) & TOP_BITS)
    }

    #[inline(always)]
    pub(crate) fn filled(self) -> PitSet {
        self.at_least(1)
    }

    #[inline(always)]
    pub(crate) fn between(self, fewest: u64, most: u64) -> PitSet {
        PitSet(self.at_least(fewest).0 ^ self.at_least(most + 1).0)
    }

    #[inline(always)]
    pub(crate) fn odd(self) -> PitSet {
        PitSet(self.0 << 7 & TOP_BITS)
    }

    /// The pits whose seeds would go `steps` or more places past the end of the row.
    #[inline(always)]
    pub(crate) fn reaching(self, steps: u64) -> PitSet {
        const PLACES_TO_END: u64 = 0x0001_0203_0405;
        PitSet((self.0 + EACH_PIT * (128 - steps) - PLACES_TO_END) & TOP_BITS)
    }

    /// The tempo moves in reserve: each seed's distance to the row's last pit, summed over the pits
    /// whose sowing stays within the row.
    #[inline(always)]
    pub(crate) fn spare_steps(self) -> u32 {
        const WEIGHTS: u64 = 0x0504_0302_0100;
        let (staying, _) = self.take(self.reaching(1));
        (staying.0.wrapping_mul(WEIGHTS) >> 40) as u32 & 0xff
    }

    /// Adds a packed change, in which a pit that loses seeds is negative.
    #[inline(always)]
    pub(super) fn changed(self, change: u64) -> Self {
        Self(self.0.wrapping_add(change))
    }

    /// Empties `pits`, and returns the row with the number of seeds taken.
    #[inline(always)]
    pub(super) fn take(self, pits: PitSet) -> (Self, u32) {
        let taken = self.0 & (pits.0 - (pits.0 >> 7));
        (Self(self.0 ^ taken), Self(taken).seeds())
    }

    #[inline(always)]
    pub(super) fn banked(self, seeds: u32) -> Self {
        Self(self.0 + (u64::from(seeds) << STORE_SHIFT))
    }
}
