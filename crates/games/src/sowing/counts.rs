//! What evaluations count of one side, whichever type of rules holds its row.

use super::any_kalah::LongRow;
use super::rules::Row;

pub(super) trait RowCounts: Copy {
    fn store(self) -> u32;
    fn seeds(self) -> u32;
    /// The pits with `seeds` seeds or more, from 1.
    fn pits_with(self, seeds: u64) -> u32;
    /// The pits whose seeds would go past the end of the row.
    fn reaching_pits(self) -> u32;

    #[inline(always)]
    fn pits_of_1_or_2(self) -> u32 {
        self.pits_with(1) - self.pits_with(3)
    }
}

impl RowCounts for Row {
    #[inline(always)]
    fn store(self) -> u32 {
        self.store()
    }

    #[inline(always)]
    fn seeds(self) -> u32 {
        self.seeds()
    }

    #[inline(always)]
    fn pits_with(self, seeds: u64) -> u32 {
        self.at_least(seeds).size()
    }

    #[inline(always)]
    fn reaching_pits(self) -> u32 {
        self.reaching(1).size()
    }

    #[inline(always)]
    fn pits_of_1_or_2(self) -> u32 {
        self.between(1, 2).size()
    }
}

/// A row with its store.
impl RowCounts for (LongRow, u8) {
    #[inline(always)]
    fn store(self) -> u32 {
        self.1.into()
    }

    #[inline(always)]
    fn seeds(self) -> u32 {
        self.0.seeds()
    }

    #[inline(always)]
    fn pits_with(self, seeds: u64) -> u32 {
        self.0.at_least(seeds).size()
    }

    #[inline(always)]
    fn reaching_pits(self) -> u32 {
        self.0.reaching().size()
    }
}
