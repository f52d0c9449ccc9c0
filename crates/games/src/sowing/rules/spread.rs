//! Sowing as one table look-up and two additions.

use super::{Pit, PitSet, Pits};
use sowstone_core::game::Place;

/// The places that seeds are dropped into.
#[derive(Clone, Copy)]
pub(super) enum Circuit {
    AllPits,
    /// Every pit but the one the seeds came from.
    PassingOrigin,
    /// Every pit, and the mover's store after the mover's row.
    WithOwnStore,
}

/// Where the last seed fell: 0 to 5 are the mover's pits, 6 the store, 8 to 13 the other row.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    place: u8,
    /// The other row's pits up to and including the landing pit. Empty if the seed fell elsewhere.
    pub(super) reached: PitSet,
}

const STORE: usize = 6;
const OTHER_ROW: usize = 8;

/// The seeds in each place, numbered as in a [`Landing`].
pub(crate) struct Places {
    seeds: [u8; 16],
    /// The same as two words. Loading a whole row from `seeds` would stall on the stores that fill it.
    rows: [u64; 2],
}

impl Pits {
    #[inline(always)]
    pub(crate) fn places(&self) -> Places {
        let rows = [self.own.packed(), self.other.packed()];
        Places { seeds: (u128::from(rows[1]) << 64 | u128::from(rows[0])).to_le_bytes(), rows }
    }
}

impl Landing {
    #[inline(always)]
    pub(super) fn is_store(self) -> bool {
        usize::from(self.place) == STORE
    }

    #[inline(always)]
    pub(super) fn own_pit(self) -> Option<Pit> {
        Pit::new(self.place.into())
    }

    /// The pits of the landing row, whichever that is, up to and including the landing pit.
    #[inline(always)]
    pub(super) fn row_so_far(self) -> PitSet {
        PitSet::first(u32::from(self.place) % OTHER_ROW as u32 + 1)
    }
}

#[derive(Clone, Copy)]
struct Spread {
    own: u64,
    other: u64,
    last: Landing,
}

/// The precomputed change to both rows for every sowing, indexed by seeds, then pit. Both lengths
/// are powers of two, so that masked indices need no bounds checks.
pub struct Spreads([[Spread; 8]; 128]);

impl Spreads {
    pub(super) const fn new(circuit: Circuit) -> Self {
        let mut table =
            [[Spread { own: 0, other: 0, last: Landing { place: 0, reached: PitSet::NONE } }; 8];
                128];
        let mut index = 0;
        while index < 128 * 6 {
            table[index / 6][index % 6] = spread(circuit, index % 6, index / 6);
            index += 1;
        }
        Self(table)
    }

    /// Sows `pit`. Nothing is captured, and the turn does not pass.
    #[inline(always)]
    pub(super) fn sow(&self, pits: &Pits, pit: Pit) -> (Pits, Landing) {
        let spread = &self.0[pits.own.at(pit) as usize % 128][pit.index() as usize % 8];
        let (own, other) = (pits.own.changed(spread.own), pits.other.changed(spread.other));
        (Pits { own, other, mover: pits.mover }, spread.last)
    }

    /// Where each seed of `pit` falls, in order. Seed n falls where a sowing of n seeds would end.
    pub(super) fn drops(&self, pits: &Pits, pit: Pit) -> impl Iterator<Item = Place> {
        let spreads = self.0.iter().skip(1).take(pits.own.at(pit) as usize);
        let mover = pits.mover;
        spreads.map(move |by_pit| match usize::from(by_pit[pit.index() as usize].last.place) {
            STORE => Place::store(mover),
            place @ ..STORE => Place::pit(mover, place as u32),
            place => Place::pit(!mover, (place - OTHER_ROW) as u32),
        })
    }

    /// The number of the mover's pits whose last seed would bring an enemy pit to exactly `seeds`.
    #[inline(always)]
    pub(crate) fn pits_that_make(&self, pits: &Pits, seeds: u32) -> u32 {
        let mut count = 0;
        for pit in Pit::ALL {
            let (sown, last) = self.sow(pits, pit);
            let made = sown.other.packed().to_le_bytes()[usize::from(last.place) % OTHER_ROW];
            count += u32::from((usize::from(last.place) >= OTHER_ROW) & (u32::from(made) == seeds));
        }
        count
    }

    /// The seeds in a pit of either row, and those in the place where its last seed would fall.
    #[inline(always)]
    pub(crate) fn source_and_target(&self, places: &Places, is_other: bool, pit: Pit) -> (u8, u8) {
        let (row, pit) = (usize::from(is_other) * OTHER_ROW, pit.index() as usize);
        let source = (places.rows[usize::from(is_other)] >> (8 * pit)) as u8;
        let last = self.0[usize::from(source) % 128][pit].last;
        (source, places.seeds[(usize::from(last.place) ^ row) % 16])
    }

    /// Undoes the sowing of `seeds` seeds from `pit`. `None` if a pit lacks the seeds to take back.
    #[inline(always)]
    pub(super) fn unsow(&self, sown: &Pits, pit: Pit, seeds: u32) -> Option<Pits> {
        let spread = &self.0[seeds as usize % 128][pit.index() as usize % 8];
        let (own, other) =
            (sown.own.before_change(spread.own), sown.other.before_change(spread.other));
        Some(Pits { own: own?, other: other?, mover: sown.mover })
    }
}

const fn spread(circuit: Circuit, origin: usize, seeds: usize) -> Spread {
    let mut dropped = 0u128;
    let (mut place, mut in_hand) = (origin, seeds);
    while in_hand > 0 {
        place = (place + 1) % (OTHER_ROW + 6);
        let passed_over = match circuit {
            Circuit::AllPits => place == STORE,
            Circuit::PassingOrigin => place == STORE || place == origin,
            Circuit::WithOwnStore => false,
        };
        if !passed_over && place != STORE + 1 {
            dropped += 1 << (8 * place);
            in_hand -= 1;
        }
    }
    Spread {
        own: (dropped as u64).wrapping_sub((seeds as u64) << (8 * origin)),
        other: (dropped >> 64) as u64,
        last: Landing {
            place: place as u8,
            reached: PitSet::first((place + 1).saturating_sub(OTHER_ROW) as u32),
        },
    }
}

#[cfg(test)]
mod tests {
    use sowstone_core::game::Side;

    use super::*;
    use crate::sowing::rules::Row;

    #[test]
    fn a_target_is_the_pit_of_the_last_seed_in_either_row() {
        let (own, other) = (Row::new([1, 2, 12, 4, 5, 6], 0), Row::new([7, 0, 9, 3, 8, 11], 0));
        let places = Pits { own, other, mover: Side::First }.places();
        let targets = |circuit, is_other| {
            let spreads = Spreads::new(circuit);
            Pit::ALL.map(|pit| spreads.source_and_target(&places, is_other, pit).1)
        };
        assert_eq!(targets(Circuit::AllPits, false), [2, 4, 12, 0, 3, 11]);
        assert_eq!(targets(Circuit::PassingOrigin, false), [2, 4, 4, 0, 3, 11]);
        assert_eq!(targets(Circuit::AllPits, true), [2, 0, 6, 1, 7, 8]);
    }
}
