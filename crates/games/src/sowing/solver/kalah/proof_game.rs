//! Kalah for the prover. No position can repeat, so the search can run all the way to the
//! tablebase.
//!
//! The work below a position depends mostly on its *surplus*: the seeds that have to leave the board
//! before the tablebase is reached. The more there are, the more care its moves are ordered with.

use std::sync::Arc;

use sowstone_core::cpu::Tier;
use sowstone_core::game::{Game, Side};
use sowstone_search::solve::Bounds;
use sowstone_search::solve::proof::{ChildList, OpenMoves, ProofGame};

use super::key::Keys;
use super::outlook::{BEYOND, Outlook};
use crate::sowing::any_kalah::{AnyKalah, KalahPosition};
use crate::sowing::tablebase::Tablebase;

/// Below this surplus a subtree is small, and its moves are ranked by these three weights alone.
const SMALL_SURPLUS: i32 = 6;
const EXTRA_TURN: i32 = 200;
const BANKED_SEED: i32 = 100;
const NEARER_PIT: i32 = 20;
/// Beyond this surplus, moves are ranked by a search that has a ply for every few seeds.
const UNSEARCHED_SURPLUS: i32 = 9;
const SEEDS_FOR_A_PLY: i32 = 3;
const MOST_PLIES: i32 = 6;
/// That search does not tell apart the moves that are this many cp worse than the best.
const MARGIN: i32 = 200;
/// What an extra turn, and each seed fewer on the board, add to the network's estimate.
const EXTRA_TURN_CP: i32 = 250;
const SEED_CP: i32 = 30;

pub(super) struct KalahProofGame {
    game: AnyKalah,
    keys: Keys,
    tables: Arc<Tablebase>,
    /// The number of tablebase slices that the search may use. They cover positions with fewer seeds.
    pub(super) reach: u32,
    outlook: Option<Arc<Outlook>>,
}

impl KalahProofGame {
    pub(super) fn new(
        game: AnyKalah,
        tables: Arc<Tablebase>,
        outlook: Option<Arc<Outlook>>,
    ) -> Self {
        Self { keys: Keys::new(game.pits()), game, tables, reach: 0, outlook }
    }

    #[inline(always)]
    fn surplus(&self, position: &KalahPosition) -> i32 {
        position.seeds() as i32 - self.reach as i32
    }
}

impl ProofGame for KalahProofGame {
    type Node = KalahPosition;
    type Key = u64;

    const HISTORY_WEIGHT: i32 = 200;

    #[inline(always)]
    fn key(&self, position: &KalahPosition) -> (u64, Side) {
        (self.keys.of(position), Side::First)
    }

    #[inline(always)]
    fn has_key(&self, position: &KalahPosition) -> bool {
        self.keys.has(position)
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
        self.surplus(position) < SMALL_SURPLUS
    }

    /// It goes from the cheapest kind of answer to the dearest: the seeds that are left, the
    /// tablebase, and a search.
    #[inline(always)]
    fn expand(&self, _: impl Tier, position: &KalahPosition, list: &mut ChildList<Self>) {
        let (mut open, mut count) = ([(*position, 0, 0); 8], 0);
        for pit in self.game.moves(position) {
            let next = self.game.play(position, pit);
            let rest =
                next.final_value().map_or(Bounds::within(next.seeds() as i32), Bounds::exactly);
            if !list.accepts(rest.plus(next.lead()).negated_unless(next.mover == position.mover)) {
                let mut index = 0;
                if let Some(slice) =
                    self.tables.slice(next.seeds()).filter(|_| self.surplus(&next) < 0)
                {
                    index = self.keys.among_equals(&next) as usize;
                    slice.prefetch(index);
                }
                open[count % 8] = (next, pit.0, index);
                count += 1;
            } else if list.is_settled() {
                return;
            }
        }
        for &(next, pit, index) in &open[..count] {
            let again = next.mover == position.mover;
            let slice = self.tables.slice(next.seeds()).filter(|_| self.surplus(&next) < 0);
            if let Some(entry) = slice.and_then(|slice| slice.at(index)) {
                list.accepts(Bounds::exactly(entry.value() + next.lead()).negated_unless(again));
                if list.is_settled() {
                    return;
                }
                continue;
            }
            let banked = (position.seeds() - next.seeds()) as i32;
            let rank =
                EXTRA_TURN * i32::from(again) + BANKED_SEED * banked + NEARER_PIT * i32::from(pit);
            list.add(next, position.own.at(pit) << 3 | u32::from(pit), rank);
        }
    }

    #[inline(always)]
    fn refine(&self, tier: impl Tier, position: &KalahPosition, mut moves: OpenMoves<Self>) {
        let surplus = self.surplus(position);
        let Some(outlook) = self.outlook.as_ref().filter(|_| surplus >= SMALL_SURPLUS) else {
            return;
        };
        let depth = ((surplus - UNSEARCHED_SURPLUS) / SEEDS_FOR_A_PLY).clamp(0, MOST_PLIES);
        if depth > 0 {
            moves.sort();
        }
        let mut best = -BEYOND;
        for number in 0..moves.count() {
            let next = *moves.node(number);
            let (again, window) = (next.mover == position.mover, [best - MARGIN, BEYOND]);
            let cp = outlook.after_move(tier, (&next, again), moves.goal(), depth, window);
            best = best.max(cp);
            // Of two moves that both reach the goal, the one with the smaller tree is the better.
            let thrift = EXTRA_TURN_CP * i32::from(again) - SEED_CP * next.seeds() as i32;
            moves.set_rank(number, cp + thrift + moves.rank(number) / 4);
        }
    }
}
