//! One side's pits, a byte each in one word. The pit next to the store is always the top byte, so a
//! *slot* says how far a pit is from the store on a board of any size. A short row leaves the low
//! slots empty.

use crate::sowing::rules::Row;

const EACH: u64 = 0x0101_0101_0101_0101;
const LOW_BITS: u64 = EACH * 0x7f;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct LongRow(u64);

/// A set of slots. As an iterator it gives them in sowing order.
pub struct Slots(u64);

impl Slots {
    #[inline(always)]
    pub fn size(self) -> u32 {
        self.0.count_ones()
    }
}

impl Iterator for Slots {
    type Item = u8;

    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        let slot = (self.0 != 0).then_some(self.0.trailing_zeros() as u8 / 8)?;
        self.0 &= self.0 - 1;
        Some(slot)
    }
}

impl From<Row> for LongRow {
    fn from(row: Row) -> Self {
        Self(row.packed() << 16)
    }
}

impl LongRow {
    /// A row of six pits, with this store.
    #[inline(always)]
    pub(super) fn as_row(self, store: u8) -> Row {
        let [_, _, pits @ ..] = self.0.to_le_bytes();
        Row::new(pits, store)
    }

    pub(super) const EMPTY: Self = Self(0);

    #[inline(always)]
    pub(super) fn new(counts: &[u8]) -> Self {
        Self(counts.iter().fold(0, |row, &count| row >> 8 | u64::from(count) << 56))
    }

    #[inline(always)]
    pub fn packed(self) -> u64 {
        self.0
    }

    /// The seeds in each pit of a row that has so many.
    pub(super) fn counts(self, pits: u32) -> impl Iterator<Item = u8> {
        self.0.to_le_bytes().into_iter().skip(8 - pits as usize)
    }

    #[inline(always)]
    pub fn at(self, slot: u8) -> u32 {
        (self.0 >> (8 * (slot % 8))) as u32 & 0xff
    }

    /// For each slot, its seeds and those of the slots before it. No game has 256 seeds.
    #[inline(always)]
    pub(crate) fn running_totals(self) -> u64 {
        self.0.wrapping_mul(EACH)
    }

    #[inline(always)]
    pub fn seeds(self) -> u32 {
        (self.running_totals() >> 56) as u32
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The slots that hold at least the byte of `counts` in the same place, each from 1 to 128.
    #[inline(always)]
    fn holding(self, counts: u64) -> Slots {
        Slots((((self.0 & LOW_BITS) + (EACH * 128 - counts)) | self.0) & !LOW_BITS)
    }

    #[inline(always)]
    pub fn at_least(self, count: u64) -> Slots {
        self.holding(EACH * count)
    }

    #[inline(always)]
    pub fn filled(self) -> Slots {
        self.at_least(1)
    }

    /// The slots whose seeds would go past the end of the row.
    #[inline(always)]
    pub fn reaching(self) -> Slots {
        self.holding(0x0102_0304_0506_0708)
    }

    /// The tempo moves in reserve: each seed's distance to the row's last pit, summed over the pits
    /// whose sowing stays within the row.
    #[inline(always)]
    pub(super) fn spare_steps(self) -> u32 {
        let staying = self.0 & !((self.reaching().0 >> 7) * 0xff);
        (staying.wrapping_mul(0x0706_0504_0302_0100) >> 56) as u32
    }

    /// Adds a packed change, in which a pit that loses seeds is negative.
    #[inline(always)]
    pub(super) fn changed(self, change: u64) -> Self {
        Self(self.0.wrapping_add(change))
    }

    #[inline(always)]
    pub(super) fn emptied(self, slot: u8) -> Self {
        Self(self.0 & !(0xff << (8 * (slot % 8))))
    }
}
