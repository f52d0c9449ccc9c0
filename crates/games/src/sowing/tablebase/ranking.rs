//! The tablebase index for rows of any length. For six pits it is that of `index`, which is faster.

use super::MOST_SEEDS;

const TOTALS: usize = (MOST_SEEDS as usize + 2).next_power_of_two();
const MOST_PITS: usize = 16;

/// `TERMS[i - 1][s]` is C(s + i - 1, i).
pub(super) static TERMS: [[u64; TOTALS]; MOST_PITS] = {
    let mut terms = [[0; TOTALS]; MOST_PITS];
    let mut cell = 0;
    while cell < MOST_PITS * TOTALS {
        let (pit, seeds) = (cell / TOTALS, cell % TOTALS);
        if seeds > 0 {
            terms[pit][seeds] =
                terms[pit][seeds - 1] + if pit == 0 { 1 } else { terms[pit - 1][seeds] };
        }
        cell += 1;
    }
    terms
};

/// The ways to put seeds in two rows, in the order of the combinatorial number system.
#[derive(Clone, Copy)]
pub struct Ranking {
    pits: usize,
}

impl Ranking {
    /// The ranking for `pits` a side.
    #[inline(always)]
    pub fn new(pits: u32) -> Self {
        Self { pits: pits as usize }
    }

    /// The pits of both rows.
    pub fn cells(self) -> usize {
        2 * self.pits
    }

    /// The number of positions with exactly `seeds` seeds on the board, or as many as can be counted.
    pub fn positions(self, seeds: u32) -> usize {
        TERMS[self.cells() - 2][seeds as usize + 1].try_into().unwrap_or(usize::MAX)
    }

    /// The number of positions with `seeds` seeds or fewer.
    pub fn positions_up_to(self, seeds: u32) -> u64 {
        TERMS[self.cells() - 1][seeds as usize + 1]
    }

    /// The most seeds for which all slices together have at most so many positions.
    pub fn seeds_within(self, positions: u64) -> u32 {
        (0..=MOST_SEEDS)
            .take_while(|&seeds| self.positions_up_to(seeds) <= positions)
            .last()
            .unwrap_or(0)
    }

    /// A position's index, from the running totals of each row, a byte for each pit.
    #[inline(always)]
    pub(crate) fn index(self, mut own: u64, mut other: u64, own_seeds: u32) -> usize {
        let mut index = 0;
        for pit in 0..self.pits {
            index += TERMS[pit % MOST_PITS][own as usize % TOTALS];
            if pit + 1 < self.pits {
                index += TERMS[(self.pits + pit) % MOST_PITS]
                    [(other as usize + own_seeds as usize) % TOTALS];
            }
            (own, other) = (own >> 8, other >> 8);
        }
        index as usize
    }

    /// The seeds in the mover's pits and then in the other side's, in the position with this index.
    pub(crate) fn counts(self, seeds: u32, index: usize) -> [u8; MOST_PITS] {
        let (mut counts, mut rest, mut so_far) = ([0; MOST_PITS], index as u64, seeds as usize);
        for (pit, terms) in TERMS[..self.cells() - 1].iter().enumerate().rev() {
            let mut total = so_far;
            while terms[total] > rest {
                total -= 1;
            }
            counts[pit + 1] = (so_far - total) as u8;
            (rest, so_far) = (rest - terms[total], total);
        }
        counts[0] = so_far as u8;
        counts
    }
}
