//! Konane for the prover. Symmetric positions share a key, and moves are ordered by the estimated
//! cost of their proofs.

use sowstone_core::bits::Bits;
use sowstone_core::cpu::Tier;
use sowstone_core::game::{Game, Side};
use sowstone_search::solve::proof::{ChildList, OpenMoves, ProofGame, UNRANKED};

use super::proof_cost::{Cost, CostEstimator, cost_of, nodes_at};
use super::symmetry::Symmetries;
use crate::konane::rules::{Konane, KonaneMove, KonanePosition};

/// Keys are canonical under symmetry up to this many holes. Later, symmetric transpositions are
/// rare.
const FOLDING_HOLES: i32 = 14;
/// A subtree is small with fewer spare stones than this.
const SMALL_STONES: i32 = 4;
/// The search for a quick win follows the move that leaves the fewest defences, if they are at most
/// so many, for up to so many rounds.
const QUICK_DEFENCES: u32 = 2;
const QUICK_ROUNDS: u32 = 6;
/// The costs from which moves are ranked by the counts, by the windows too, and by a look-ahead.
const COUNTED_COST: Cost = 600;
const CORRECTED_COST: Cost = 600;
const LOOK_AHEAD_COST: Cost = 1000;
/// The look-ahead gets another round for each such step in the cost.
const COST_A_ROUND: Cost = 450;
const MOST_ROUNDS: i32 = 6;
/// It takes the moves that are within this cost of the cheapest.
const LOOK_AHEAD_MARGIN: Cost = 150;
/// It gives up on a move at this many times the nodes of the best, or this much above its estimate.
const HOPELESS: f32 = 3.0;
const BEYOND_HOPE: Cost = 1280;
/// If winning looks this much dearer than losing, every move will be searched, in whatever order.
const LIKELY_LOST: Cost = 200;
/// With more moves than this, they are ranked by the counts alone.
const MOST_CORRECTED: usize = 64;

pub(super) struct KonaneProofGame<B> {
    pub(super) estimator: CostEstimator<B>,
    symmetries: Symmetries<B>,
    squares: i32,
}

impl<B: Bits> KonaneProofGame<B> {
    pub(super) fn new(game: Konane<B>, is_plain: bool) -> Self {
        let (symmetries, squares) = (Symmetries::new(game.size()), game.size().cells() as i32);
        Self { estimator: CostEstimator::new(game, is_plain), symmetries, squares }
    }

    /// The estimated log2 of the proof size. Each spare stone doubles the size, apart from the two
    /// opening removals, and a larger board adds to it because it has more moves.
    pub(super) fn log2_proof_size(&self, position: &KonanePosition<B>) -> i32 {
        let removals = (position.stones.count() as i32 + 2 - self.squares).max(0);
        self.estimator.inputs.spare_stones(position) - removals + (self.squares - 36) / 4
    }

    /// Ranks the likeliest moves by a look-ahead, and the others below them.
    #[inline(always)]
    fn look_ahead(&self, tier: impl Tier, moves: &mut OpenMoves<Self>, least: Cost, rounds: u32) {
        moves.sort();
        let (mut fewest, mut floor) = (nodes_at(least + BEYOND_HOPE), 0);
        for number in 0..moves.count() {
            let cost = -moves.rank(number);
            if cost > least + LOOK_AHEAD_MARGIN || moves.is_out_of_time() {
                moves.set_rank(number, -cost.max(floor));
                continue;
            }
            let (node, is_out_of_time) = (moves.node(number), || moves.is_out_of_time());
            let nodes =
                self.estimator.look_ahead(tier, node, rounds, fewest * HOPELESS, &is_out_of_time);
            fewest = fewest.min(nodes);
            floor = cost_of(fewest) + 64;
            moves.set_rank(number, -cost_of(nodes));
        }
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

    /// Whether the defender, who is to move, is shown to lose within a few forced moves.
    #[inline(always)]
    fn loses_quickly(&self, tier: impl Tier, position: &KonanePosition<B>, most: u32) -> bool {
        let game = &self.estimator.inputs.game;
        for defence in game.jumps(position) {
            let defended = game.play(position, defence);
            if !tier.run(
                #[inline(always)]
                || self.wins_quickly(tier, &defended, most - 1),
            ) {
                return false;
            }
        }
        true
    }

    /// Whether the mover is shown to win within a few forced moves, which needs no table.
    #[inline(always)]
    fn wins_quickly(&self, tier: impl Tier, position: &KonanePosition<B>, most: u32) -> bool {
        let game = &self.estimator.inputs.game;
        let (mut fewest, mut best) = (u32::MAX, *position);
        for legal in game.jumps(position) {
            let next = game.play(position, legal);
            let count = game.jumpers(&next).on(game.squares_of(next.mover)).count();
            if count == 0 {
                return true;
            }
            (fewest, best) =
                std::hint::select_unpredictable(count < fewest, (count, next), (fewest, best));
        }
        most > 0 && fewest <= QUICK_DEFENCES && self.loses_quickly(tier, &best, most)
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

    const HISTORY_WEIGHT: i32 = 200;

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
            false => self.wins_quickly(tier, position, QUICK_ROUNDS),
        };
        if wins {
            return list.reach(1);
        }
        for legal in game.moves(position) {
            list.add(game.play(position, legal), code(legal), UNRANKED);
        }
    }

    /// The dearer a proof looks, the more goes into the estimates: counts, then windows, and then a
    /// look-ahead.
    #[inline(always)]
    fn refine(&self, tier: impl Tier, _: &KonanePosition<B>, mut moves: OpenMoves<Self>) {
        let estimator = &self.estimator;
        // The parent has estimated what it costs to show that all of these moves lose.
        let to_lose = -moves.last_rank();
        if to_lose < COUNTED_COST || !estimator.has_network() {
            return;
        }
        let (mut sums, mut least) = ([0; MOST_CORRECTED], Cost::MAX);
        for number in 0..moves.count() {
            sums[number % MOST_CORRECTED] = estimator.counted(moves.node(number));
            let cost = estimator.cost(sums[number % MOST_CORRECTED]);
            least = least.min(cost);
            moves.set_rank(number, -cost);
        }
        let is_at_removal = estimator.inputs.game.is_at_removal(moves.node(0));
        if least < CORRECTED_COST || moves.count() > MOST_CORRECTED || is_at_removal {
            return;
        }
        least = Cost::MAX;
        for (number, &sums) in sums.iter().enumerate().take(moves.count()) {
            let cost = estimator.corrected(moves.node(number), sums);
            least = least.min(cost);
            moves.set_rank(number, -cost);
        }
        if least >= LOOK_AHEAD_COST && least < to_lose + LIKELY_LOST {
            let rounds = (1 + (least - LOOK_AHEAD_COST) / COST_A_ROUND).min(MOST_ROUNDS) as u32;
            tier.run(
                #[inline(always)]
                || self.look_ahead(tier, &mut moves, least, rounds),
            );
        }
    }
}
