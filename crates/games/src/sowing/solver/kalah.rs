//! Kalah for the prover. No position can repeat, so the search can run all the way to the
//! tablebase.

use std::sync::Arc;

use sowstone_core::cpu::Tier;
use sowstone_core::game::{Game, Side};

use crate::sowing::rules::{Kalah, Pits, Sowing};
use crate::sowing::tablebase::{Tablebase, final_value};
use sowstone_search::solve::Bounds;
use sowstone_search::solve::proof::{ChildList, ProofGame};

/// A subtree is small, and uses the per-thread transposition table, if at most this many seeds have
/// to leave the board to reach the tablebase.
const SMALL_SEEDS: u32 = 2;

pub(super) struct KalahProofGame {
    game: Sowing<Kalah>,
    tables: Arc<Tablebase>,
    /// The number of tablebase slices when the search began. They cover positions with fewer seeds.
    pub(super) reach: u32,
}

impl KalahProofGame {
    pub(super) fn new(game: Sowing<Kalah>, tables: Arc<Tablebase>) -> Self {
        Self { game, tables, reach: 0 }
    }
}

impl ProofGame for KalahProofGame {
    type Node = Pits;
    type Key = u128;

    const HISTORY_WEIGHT: i32 = 200;

    #[inline(always)]
    fn key(&self, pits: &Pits) -> (u128, Side) {
        let board = pits.without_stores();
        (u128::from(board.own.packed()) << 64 | u128::from(board.other.packed()), Side::First)
    }

    #[inline(always)]
    fn mover(&self, pits: &Pits) -> Side {
        pits.mover
    }

    #[inline(always)]
    fn banked(&self, pits: &Pits) -> i32 {
        pits.lead()
    }

    #[inline(always)]
    fn is_small(&self, pits: &Pits, _: i32) -> bool {
        pits.seeds() < self.reach + SMALL_SEEDS
    }

    #[inline(always)]
    fn expand(&self, _: impl Tier, pits: &Pits, list: &mut ChildList<Self>) {
        for pit in self.game.moves(pits) {
            let next = self.game.play(pits, pit);
            let again = next.mover == pits.mover;
            let known = |value| Bounds::exactly(value).plus(next.lead()).negated_unless(again);
            let open = Bounds::within(next.seeds() as i32).plus(next.lead()).negated_unless(again);
            let is_done = list.accepts(final_value(&self.game, &next).map_or(open, known))
                || self.tables.worth(&next).is_some_and(|worth| list.accepts(known(worth.value())));
            if list.is_settled() {
                return;
            }
            if !is_done {
                let (own, other) =
                    if again { (next.own, next.other) } else { (next.other, next.own) };
                let rank = 1000 * i32::from(again)
                    + 100 * own.store() as i32
                    + 30 * (own.seeds() as i32 - other.seeds() as i32)
                    + 20 * pit.index() as i32;
                list.add(next, pits.own.at(pit) << 3 | pit.index(), rank);
            }
        }
    }
}
