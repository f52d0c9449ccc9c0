//! The tablebase index: a gapless ranking of the ways to put n seeds in twelve pits, by the
//! combinatorial number system.
//!
//! The mover's pits come first. With s(i) the seeds in the first i pits, the index is the sum of
//! the binomial coefficients C(s(i) + i - 1, i) for i from 1 to 11.

use super::ranking::TERMS;
use crate::sowing::rules::{Pits, Row};
use sowstone_core::game::Side;

/// The most seeds for which an index fits 32 bits, as `pits_at` needs.
pub(super) const MOST_NARROW_SEEDS: u32 = 30;
const TOTALS: usize = MOST_NARROW_SEEDS as usize + 2;

static NARROW_TERMS: [[u32; TOTALS]; 11] = {
    let (mut terms, mut cell) = ([[0; TOTALS]; 11], 0);
    while cell < 11 * TOTALS {
        terms[cell / TOTALS][cell % TOTALS] = TERMS[cell / TOTALS][cell % TOTALS] as u32;
        cell += 1;
    }
    terms
};

/// The number of positions with exactly `seeds` seeds on the board.
pub fn positions_with(seeds: u32) -> usize {
    TERMS[10][seeds as usize + 1] as usize
}

#[inline(always)]
pub(super) fn index_of(pits: &Pits) -> usize {
    let (own, other) = (pits.own.running_totals(0), pits.other.running_totals(pits.own.seeds()));
    let mut index = 0;
    for (pit, terms) in TERMS[..11].iter().enumerate() {
        let total = if pit < 6 { own[pit] } else { other[pit - 6] };
        index += terms[usize::from(total) % terms.len()] as usize;
    }
    index
}

/// The position with this index, with empty stores and South to move.
#[inline(always)]
pub fn pits_at(seeds: u32, index: usize) -> Pits {
    let (mut counts, mut rest, mut so_far) = ([0; 12], index as u32, seeds);
    for (pit, terms) in NARROW_TERMS.iter().enumerate().rev() {
        // Unlike a search, counting has no branch to mispredict, and it vectorises.
        let total = terms.iter().map(|&term| u32::from(term <= rest)).sum::<u32>() - 1;
        counts[pit + 1] = (so_far - total) as u8;
        (rest, so_far) = (rest - terms[total as usize % TOTALS], total);
    }
    counts[0] = so_far as u8;
    let row = |first: usize| Row::new(std::array::from_fn(|pit| counts[first + pit]), 0);
    Pits { own: row(0), other: row(6), mover: Side::First }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_position_has_an_index_of_its_own() {
        assert_eq!([0, 1, 2, 20].map(positions_with), [1, 12, 78, 84_672_315]);
        for seeds in 0..=MOST_NARROW_SEEDS {
            let count = positions_with(seeds);
            for index in (0..count).step_by(count / 2000 + 1).chain([count - 1]) {
                let pits = pits_at(seeds, index);
                assert_eq!((pits.seeds(), index_of(&pits)), (seeds, index));
                // Kalah's general rules read the same files through `Ranking`.
                let counts = super::super::Ranking::new(6).counts(seeds, index);
                let row =
                    |first: usize| Row::new(std::array::from_fn(|pit| counts[first + pit]), 0);
                assert_eq!((pits.own, pits.other), (row(0), row(6)));
            }
        }
    }
}
