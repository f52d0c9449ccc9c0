//! Konane for the prover. Symmetric positions share a key, and moves are ordered by the estimated
//! cost of their proofs.

use sowstone_core::bits::Bits;
use sowstone_core::cpu::Tier;
use sowstone_core::game::{Game, Side};
use sowstone_search::solve::proof::{
    BestFirstGame, ChildList, OpenMoves, ProofGame, ProofNumbers, UNRANKED,
};

use super::proof_cost::{Cost, CostEstimator};
use super::quick_win::QuickWins;
use super::symmetry::Symmetries;
use crate::konane::rules::{Konane, KonaneMove, KonanePosition};

/// Keys are canonical under symmetry up to this many holes. Later, symmetric transpositions are
/// rare.
const FOLDING_HOLES: i32 = 14;
/// A subtree is small with fewer spare stones than this.
const SMALL_STONES: i32 = 4;
/// Where a loss looks cheaper to prove than this, ranking the moves would cost more than it saves.
const LEAST_RANKED_COST: Cost = 1200;

pub(super) struct KonaneProofGame<B> {
    estimator: CostEstimator<B>,
    quick_wins: QuickWins<B>,
    symmetries: Symmetries<B>,
    squares: i32,
}

impl<B: Bits> KonaneProofGame<B> {
    pub(super) fn new(game: Konane<B>, is_plain: bool) -> Self {
        let (symmetries, squares) = (Symmetries::new(game.size()), game.size().cells() as i32);
        let quick_wins = QuickWins::new(game.clone());
        Self { estimator: CostEstimator::new(game, is_plain), quick_wins, symmetries, squares }
    }

    /// The estimated log2 of the proof size. Each spare stone doubles the size, apart from the two
    /// opening removals, and a larger board adds to it because it has more moves.
    pub(super) fn log2_proof_size(&self, position: &KonanePosition<B>) -> i32 {
        let removals = (position.stones.count() as i32 + 2 - self.squares).max(0);
        self.estimator.inputs.spare_stones(position) - removals + (self.squares - 36) / 4
    }

    /// Without it, or if the solver is to be plain, there are no estimates.
    #[inline(always)]
    pub(super) fn has_network(&self) -> bool {
        self.estimator.has_network()
    }

    /// Tries first the moves that leave the fewest replies.
    #[inline(always)]
    fn expand_plainly(&self, position: &KonanePosition<B>, list: &mut ChildList<Self>) {
        let game = &self.estimator.inputs.game;
        for legal in game.moves(position) {
            let next = game.play(position, legal);
            if game.outcome(&next).is_some() {
                return list.reach(1);
            }
            list.add(
                next,
                code(legal),
                -Self::HISTORY_WEIGHT * game.jump_count(&next, next.mover) as i32,
            );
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

    const HISTORY_WEIGHT: i32 = 250;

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
        self.estimator.inputs.spare_stones(position) < SMALL_STONES
    }

    #[inline(always)]
    fn expand(&self, tier: impl Tier, position: &KonanePosition<B>, list: &mut ChildList<Self>) {
        let game = &self.estimator.inputs.game;
        if !self.estimator.has_network() {
            return self.expand_plainly(position, list);
        }
        let wins = match game.is_at_removal(position) {
            true => game
                .moves(position)
                .any(|legal| game.outcome(&game.play(position, legal)).is_some()),
            false => self.quick_wins.wins(tier, position),
        };
        if wins {
            return list.reach(1);
        }
        for legal in game.moves(position) {
            list.add(game.play(position, legal), code(legal), UNRANKED);
        }
    }

    #[inline(always)]
    fn refine(&self, _: impl Tier, _: &KonanePosition<B>, mut moves: OpenMoves<Self>) {
        let estimator = &self.estimator;
        // The parent has estimated what it costs to show that all of these moves lose.
        if -moves.last_rank() < LEAST_RANKED_COST
            || !estimator.has_network()
            || estimator.inputs.game.is_at_removal(moves.node(0))
        {
            return;
        }
        for number in 0..moves.count() {
            let [loss, _] = estimator.costs(moves.node(number));
            moves.set_rank(number, -loss);
        }
    }
}

impl<B: Bits> BestFirstGame for KonaneProofGame<B> {
    fn numbers(&self, position: &KonanePosition<B>) -> ProofNumbers {
        self.estimator.numbers(position)
    }

    fn successors(&self, position: &KonanePosition<B>) -> Vec<KonanePosition<B>> {
        let (game, mut keys) = (&self.estimator.inputs.game, Vec::new());
        let is_new = |next: &KonanePosition<B>| {
            let key = self.key(next);
            keys.push(key);
            !keys[..keys.len() - 1].contains(&key)
        };
        game.moves(position).map(|legal| game.play(position, legal)).filter(is_new).collect()
    }
}
