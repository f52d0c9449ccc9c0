//! Numbers Kalah's positions without gaps, so that one word tells them apart. The stores and the
//! side to move are left out, since what is still to be won does not depend on them.

use crate::sowing::any_kalah::KalahPosition;

const SLOTS: usize = 16;

pub(super) struct Keys {
    /// For each running total of seeds, each slot's term in the combinatorial number system.
    terms: Box<[[u64; SLOTS]; 256]>,
    /// Only seven or eight pits a side can have more positions than a word can number.
    most_seeds: u32,
}

impl Keys {
    pub(super) fn new(pits: u32) -> Self {
        let (mut terms, mut last) = (Box::new([[0u64; SLOTS]; 256]), [1; 256]);
        for slot in (0..SLOTS).filter(|slot| slot % 8 + pits as usize >= 8) {
            for seeds in 1..256 {
                terms[seeds][slot] = terms[seeds - 1][slot].saturating_add(last[seeds]);
            }
            last = std::array::from_fn(|seeds| terms[seeds][slot]);
        }
        let counts = last.iter().take_while(|&&positions| positions < u64::MAX).count();
        Self { terms, most_seeds: counts as u32 - 2 }
    }

    #[inline(always)]
    pub(super) fn has(&self, position: &KalahPosition) -> bool {
        position.seeds() <= self.most_seeds
    }

    /// The position's number, or one that no position has.
    #[inline(always)]
    pub(super) fn of(&self, position: &KalahPosition) -> u64 {
        let seeds = position.seeds();
        match seeds <= self.most_seeds {
            true => self.terms[seeds as usize % 256][SLOTS - 1] + self.among_equals(position),
            false => u64::MAX,
        }
    }

    /// The number among the positions with as many seeds, which is its index in the tablebase.
    #[inline(always)]
    pub(super) fn among_equals(&self, position: &KalahPosition) -> u64 {
        let own = position.own.running_totals();
        let other = position.other.running_totals() + u64::from_le_bytes([(own >> 56) as u8; 8]);
        let totals = [own.to_le_bytes(), other.to_le_bytes()];
        let mut number = 0;
        for slot in 0..SLOTS - 1 {
            number += self.terms[usize::from(totals[slot / 8][slot % 8])][slot];
        }
        number
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sowing::tablebase::{pits_at, positions_with};

    #[test]
    fn keys_count_through_the_tablebase() {
        let keys = Keys::new(6);
        let positions =
            (0..=6).flat_map(|seeds| (0..positions_with(seeds)).map(move |index| (seeds, index)));
        for (number, (seeds, index)) in (0..).zip(positions) {
            let position = KalahPosition::from(&pits_at(seeds, index));
            assert_eq!((keys.of(&position), keys.among_equals(&position)), (number, index as u64));
        }
    }
}
