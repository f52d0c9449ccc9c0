//! Sowing as one table look-up and three additions.

use std::sync::OnceLock;

use super::{KalahPosition, MOST_PITS};

/// Where the last seed fell: 0 to 7 are the mover's slots, 8 the store, and 16 to 23 the other row.
#[derive(Clone, Copy, Default)]
pub(super) struct Landing(u8);

const STORE: u8 = 8;
const OTHER_ROW: u8 = 16;

impl Landing {
    #[inline(always)]
    pub(super) fn own_slot(self) -> Option<u8> {
        (self.0 < STORE).then_some(self.0)
    }

    #[inline(always)]
    pub(super) fn is_store(self) -> bool {
        self.0 == STORE
    }

    pub(super) fn other_slot(self) -> Option<u8> {
        self.0.checked_sub(OTHER_ROW)
    }
}

#[derive(Clone, Copy, Default)]
struct Spread {
    own: u64,
    other: u64,
    banked: u8,
    last: Landing,
}

/// The change to the board for every sowing, indexed by seeds, then slot.
pub(super) struct Spreads([[Spread; 8]; 256]);

impl Spreads {
    pub(super) fn of(pits: u32) -> &'static Self {
        static BY_PITS: [OnceLock<Box<Spreads>>; MOST_PITS as usize] =
            [const { OnceLock::new() }; _];
        BY_PITS[pits as usize - 1].get_or_init(|| Box::new(Self::new(STORE - pits as u8)))
    }

    fn new(first_slot: u8) -> Self {
        let mut table = [[Spread::default(); 8]; 256];
        let circuit = (first_slot..=STORE).chain(OTHER_ROW + first_slot..OTHER_ROW + STORE);
        for origin in first_slot..STORE {
            let mut spread = Spread::default();
            let places = circuit.clone().cycle().skip(usize::from(origin - first_slot) + 1);
            // Each sowing is the one before it with one more seed.
            for (by_slot, place) in table[1..].iter_mut().zip(places) {
                spread.own = spread.own.wrapping_sub(1 << (8 * origin));
                match place {
                    ..STORE => spread.own = spread.own.wrapping_add(1 << (8 * place)),
                    STORE => spread.banked += 1,
                    _ => spread.other += 1 << (8 * (place - OTHER_ROW)),
                }
                by_slot[usize::from(origin)] = Spread { last: Landing(place), ..spread };
            }
        }
        Self(table)
    }

    /// Sows a pit. Nothing is captured, and the turn does not pass.
    #[inline(always)]
    pub(super) fn sow(&self, position: &KalahPosition, slot: u8) -> (KalahPosition, Landing) {
        let spread = &self.0[position.own.at(slot) as usize % 256][usize::from(slot % 8)];
        let (own, other) = (position.own.changed(spread.own), position.other.changed(spread.other));
        (
            KalahPosition {
                own,
                other,
                own_store: position.own_store + spread.banked,
                ..*position
            },
            spread.last,
        )
    }
}
