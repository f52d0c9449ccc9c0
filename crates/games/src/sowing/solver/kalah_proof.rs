//! Kalah for the prover. No position can repeat, so the search can run all the way to the
//! tablebase.

use std::sync::Arc;

use sowstone_core::cpu::Tier;
use sowstone_core::game::{Game, Side};

use crate::sowing::any_kalah::{AnyKalah, KalahPosition};
use crate::sowing::tablebase::Tablebase;
use sowstone_search::solve::Bounds;
use sowstone_search::solve::proof::{ChildList, ProofGame};

/// A subtree is small, and uses the per-thread transposition table, if at most this many seeds have
/// to leave the board to reach the tablebase.
const SMALL_SEEDS: u32 = 2;

pub(super) struct KalahProofGame {
    game: AnyKalah,
    tables: Arc<Tablebase>,
    /// The number of tablebase slices when the search began. They cover positions with fewer seeds.
    pub(super) reach: u32,
}

impl KalahProofGame {
    pub(super) fn new(game: AnyKalah, tables: Arc<Tablebase>) -> Self {
        Self { game, tables, reach: 0 }
    }
}

impl ProofGame for KalahProofGame {
    type Node = KalahPosition;
    type Key = u128;

    const HISTORY_WEIGHT: i32 = 200;

    #[inline(always)]
    fn key(&self, position: &KalahPosition) -> (u128, Side) {
        (u128::from(position.own.packed()) << 64 | u128::from(position.other.packed()), Side::First)
    }

    #[inline(always)]
    fn mover(&self, position: &KalahPosition) -> Side {
        position.mover
    }

    #[inline(always)]
    fn banked(&self, position: &KalahPosition) -> i32 {
        position.lead()
    }

    #[inline(always)]
    fn is_small(&self, position: &KalahPosition, _: i32) -> bool {
        position.seeds() < self.reach + SMALL_SEEDS
    }

    #[inline(always)]
    fn expand(&self, _: impl Tier, position: &KalahPosition, list: &mut ChildList<Self>) {
        for pit in self.game.moves(position) {
            let next = self.game.play(position, pit);
            let again = next.mover == position.mover;
            let known = |value| Bounds::exactly(value).plus(next.lead()).negated_unless(again);
            let open = Bounds::within(next.seeds() as i32).plus(next.lead()).negated_unless(again);
            let is_done = list.accepts(next.final_value().map_or(open, known))
                || self
                    .game
                    .table_value(&self.tables, &next)
                    .is_some_and(|value| list.accepts(known(value)));
            if list.is_settled() {
                return;
            }
            if !is_done {
                let after = next.seen_by(position.mover);
                let rank = 1000 * i32::from(again)
                    + 100 * i32::from(after.own_store)
                    + 30 * (after.own.seeds() as i32 - after.other.seeds() as i32)
                    + 20 * i32::from(pit.0);
                list.add(next, position.own.at(pit.0) << 3 | u32::from(pit.0), rank);
            }
        }
    }
}
