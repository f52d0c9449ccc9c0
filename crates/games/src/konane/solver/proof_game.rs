//! Konane for the prover. Symmetric positions share a key, and moves are ordered by estimated proof
//! size.

use sowstone_core::bits::Bits;
use sowstone_core::cpu::Tier;
use sowstone_core::game::{Game, Side};
use sowstone_core::sort::sort_by_key;
use sowstone_search::solve::proof::{ChildList, ProofGame};

use super::proof_size::{Ease, ProofSizeEstimator, WON, ease_at};
use super::symmetry::Symmetries;
use crate::konane::rules::{Konane, KonaneMove, KonanePosition};

/// Keys are canonical under symmetry up to this many holes. Later, symmetric transpositions are
/// rare.
const FOLDING_HOLES: i32 = 14;
/// A subtree with fewer spare stones than this is small: it uses the per-thread transposition
/// table.
const SMALL_STONES: i32 = 6;
/// From this many spare stones on, moves are ordered by a lookahead, which is one round (two plies)
/// deeper for each `STONES_FOR_A_ROUND` more. On 6x6 that cuts the nodes to a third.
const LOOKAHEAD_STONES: i32 = 10;
const STONES_FOR_A_ROUND: i32 = 4;
const MOST_ROUNDS: i32 = 6;
/// The number of moves that get the lookahead, plus one for each round.
const LOOKAHEAD_MOVES: u32 = 5;
/// A move's lookahead stops once its proof-size estimate is this many times the smallest so far.
const HOPELESS: f32 = 4.0;

pub(super) struct KonaneProofGame<B> {
    estimator: ProofSizeEstimator<B>,
    symmetries: Symmetries<B>,
    squares: i32,
}

impl<B: Bits> KonaneProofGame<B> {
    pub(super) fn new(game: Konane<B>) -> Self {
        let (symmetries, squares) =
            (Symmetries::new(game.size()), game.start().stones.count() as i32);
        Self { estimator: ProofSizeEstimator::new(game), symmetries, squares }
    }

    /// The stones that are still to be taken, roughly, before most games are decided.
    #[inline(always)]
    fn spare_stones(&self, position: &KonanePosition<B>) -> i32 {
        position.stones.count() as i32 - self.squares * 3 / 8
    }

    /// The estimated log2 of the proof size. Each spare stone doubles the size, apart from the two
    /// opening removals, and a larger board adds to it because it has more moves.
    pub(super) fn log2_proof_size(&self, position: &KonanePosition<B>) -> i32 {
        let removals = (position.stones.count() as i32 + 2 - self.squares).max(0);
        self.spare_stones(position) - removals + (self.squares - 36) / 4
    }

    /// Orders the moves by their static estimate, then re-scores the best with a lookahead of
    /// `rounds`.
    #[inline(always)]
    fn expand_with_lookahead(
        &self,
        tier: impl Tier,
        position: &KonanePosition<B>,
        rounds: u32,
        list: &mut ChildList<Self>,
    ) {
        let mut moves: Vec<(Ease, KonaneMove, KonanePosition<B>)> = Vec::with_capacity(32);
        for legal in self.estimator.game.moves(position) {
            let next = self.estimator.game.play(position, legal);
            if self.estimator.game.outcome(&next).is_some() {
                return list.reach(1);
            }
            moves.push((self.estimator.static_ease(&next), legal, next));
        }
        sort_by_key(&mut moves, |&(ease, ..)| -ease);
        let mut least = f32::MAX;
        for (place, &(static_ease, legal, next)) in (0..).zip(&moves) {
            let mut ease = static_ease - WON;
            if moves.len() > 1 && place < LOOKAHEAD_MOVES + rounds && !list.is_out_of_time() {
                let is_out_of_time = || list.is_out_of_time();
                let size = self.estimator.proof_size(
                    tier,
                    &next,
                    rounds,
                    least * HOPELESS,
                    &is_out_of_time,
                );
                (least, ease) = (least.min(size), ease_at(size));
            }
            list.add(next, code(legal), ease);
        }
    }
}

#[inline(always)]
fn code(legal: KonaneMove) -> u32 {
    let (from, to) = (u32::from(legal.from), u32::from(legal.to));
    4 * from + 2 * u32::from(from < to) + u32::from(from.abs_diff(to) < 9)
}

impl<B: Bits> ProofGame for KonaneProofGame<B> {
    type Node = KonanePosition<B>;
    type Key = B;

    const HISTORY_WEIGHT: i32 = 150;

    #[inline(always)]
    fn key(&self, position: &KonanePosition<B>) -> (B, Side) {
        let holes = self.squares - position.stones.count() as i32;
        let folds = (2..=FOLDING_HOLES).contains(&holes);
        let image = if folds { self.symmetries.canonical(*position) } else { *position };
        (image.stones, image.mover)
    }

    #[inline(always)]
    fn mover(&self, position: &KonanePosition<B>) -> Side {
        position.mover
    }

    #[inline(always)]
    fn is_small(&self, position: &KonanePosition<B>, _: i32) -> bool {
        self.spare_stones(position) < SMALL_STONES
    }

    #[inline(always)]
    fn expand(&self, tier: impl Tier, position: &KonanePosition<B>, list: &mut ChildList<Self>) {
        let surplus = self.spare_stones(position) - LOOKAHEAD_STONES;
        if surplus >= 0 || self.estimator.game.is_at_removal(position) {
            let rounds = (1 + surplus / STONES_FOR_A_ROUND).clamp(1, MOST_ROUNDS) as u32;
            return tier.run(
                #[inline(always)]
                || self.expand_with_lookahead(tier, position, rounds, list),
            );
        }
        for legal in self.estimator.game.jumps(position) {
            let next = self.estimator.game.play(position, legal);
            match self.estimator.static_ease(&next) {
                WON => return list.reach(1),
                ease => list.add(next, code(legal), ease),
            }
        }
    }
}
