//! The moves of a node: collecting them, looking them up, and ranking those that are left.

use std::cmp::Reverse;

use sowstone_core::cpu::Tier;
use sowstone_core::game::Side;
use sowstone_core::sort::sort_by_key;

use super::table::{ProofSlot, ProofTable};
use super::{ProofGame, SharedProof};
use crate::solve::bounds::{BEYOND, Bounds};

const MOVE_CODES: usize = 1 << 10;
/// History scores stay within ±(1 << this). Each bonus or penalty is about `HISTORY_STEP`.
const HISTORY_BITS: u32 = 10;
const HISTORY_STEP: i32 = 24;
/// The rank of the root, and one for a move about which nothing is known. It is below any other.
pub const UNRANKED: i32 = -(1 << 24);

/// What a thread keeps from one search to the next. It is aligned against false sharing.
#[repr(align(128))]
pub(super) struct ThreadMemory<P: ProofGame> {
    /// The history heuristic: rewards moves that caused a cutoff after an earlier move had failed.
    history: Box<[i32; 4 * MOVE_CODES]>,
    /// The children of all nodes on the path, and the order in which they are tried.
    pub(super) children: Vec<Child<P>>,
    pub(super) order: Vec<RankedChild>,
}

impl<P: ProofGame> ThreadMemory<P> {
    pub(super) fn new() -> Self {
        // Small allocations could share cache lines with data that other threads read (false
        // sharing).
        let (children, order) = (Vec::with_capacity(1024), Vec::with_capacity(1024));
        Self { history: Box::new([0; 4 * MOVE_CODES]), children, order }
    }

    pub(super) fn forget(&mut self) {
        self.history.fill(0);
    }

    /// A child's place in the order: its rank, and what the history adds.
    #[inline(always)]
    fn turn(&self, index: usize) -> RankedChild {
        let child = &self.children[index];
        let history = self.history[usize::from(child.history_slot) % (4 * MOVE_CODES)];
        RankedChild::new(child.rank + ((history * P::HISTORY_WEIGHT) >> HISTORY_BITS), index)
    }

    /// Updates the history: a bonus for the cutoff move, the last of `first..end`, and a penalty
    /// for the moves before it.
    #[inline(always)]
    pub(super) fn update_history(&mut self, first: usize, end: usize) {
        let ThreadMemory { history, children, order, .. } = self;
        for (at, turn) in (first + 1..).zip(&order[first..end]) {
            let history_slot = &mut history[usize::from(children[turn.index()].history_slot)];
            let step = if at == end { HISTORY_STEP } else { -HISTORY_STEP };
            *history_slot += step - ((*history_slot * HISTORY_STEP) >> HISTORY_BITS);
        }
    }
}

/// One thread's transposition tables: the shared large one and its own small one.
pub(super) struct ThreadTables<'a, P: ProofGame> {
    proof_game: &'a P,
    large_and_small: [&'a ProofTable<P::Key>; 2],
}

impl<'a, P: ProofGame> ThreadTables<'a, P> {
    pub(super) fn new(shared_proof: &SharedProof<'a, P>, thread: usize) -> Self {
        let large_and_small = [shared_proof.large, &shared_proof.small[thread]];
        Self { proof_game: shared_proof.proof_game, large_and_small }
    }

    #[inline(always)]
    pub(super) fn table(&self, small: bool) -> &ProofTable<P::Key> {
        self.large_and_small[usize::from(small)]
    }

    /// Builds a child and prefetches its table bucket. `goal` is for the parent's mover.
    #[inline(always)]
    pub(super) fn child(&self, node: P::Node, same_mover: bool, goal: i32) -> Child<P> {
        let (proof_game, goal) = (self.proof_game, if same_mover { goal } else { 1 - goal });
        let small = proof_game.is_small(&node, goal);
        let (key, side) = proof_game.key(&node);
        let slot = self.table(small).slot(key, side);
        self.table(small).prefetch(&slot);
        Child { node, slot, goal, rank: UNRANKED, history_slot: 0, same_mover, small }
    }

    /// The transposition table's bounds on a child's score, for the child's mover.
    #[inline(always)]
    pub(super) fn probe(&self, child: &Child<P>) -> Bounds {
        self.table(child.small).probe(&child.slot).plus(self.proof_game.banked(&child.node))
    }
}

pub(super) struct Child<P: ProofGame> {
    pub(super) node: P::Node,
    pub(super) slot: ProofSlot<P::Key>,
    /// The score that this node's mover has to reach for a cutoff.
    pub(super) goal: i32,
    rank: i32,
    /// The history table index of the move that leads here.
    history_slot: u16,
    pub(super) same_mover: bool,
    pub(super) small: bool,
}

impl<P: ProofGame> Copy for Child<P> {}

impl<P: ProofGame> Clone for Child<P> {
    fn clone(&self) -> Self {
        *self
    }
}

/// A child's move-order score in the high bits and its index in the low, to sort as one integer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RankedChild(i64);

impl RankedChild {
    #[inline(always)]
    fn new(rank: i32, index: usize) -> Self {
        Self(i64::from(rank) << 32 | index as i64)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Collects the moves of one node. Bounds given to it are for that node's mover.
pub struct ChildList<'a, P: ProofGame> {
    shared_proof: &'a SharedProof<'a, P>,
    tables: &'a ThreadTables<'a, P>,
    memory: &'a mut ThreadMemory<P>,
    mover: Side,
    /// Which of the four history tables to use: each side has one for small nodes and one for
    /// large.
    history: usize,
    goal: i32,
    /// The best fail-soft score of any move so far.
    best: i32,
}

impl<'a, P: ProofGame> ChildList<'a, P> {
    #[inline(always)]
    pub(super) fn new(
        shared_proof: &'a SharedProof<'a, P>,
        tables: &'a ThreadTables<'a, P>,
        memory: &'a mut ThreadMemory<P>,
        parent: &Child<P>,
    ) -> Self {
        let mover = shared_proof.proof_game.mover(&parent.node);
        let history = 2 * mover as usize + usize::from(parent.small);
        Self { shared_proof, tables, memory, mover, history, goal: parent.goal, best: -BEYOND }
    }

    /// Appends to the thread's order the moves of `parent` that have to be searched, and returns the
    /// best score of the others.
    #[inline(always)]
    pub(super) fn fill(mut self, tier: impl Tier, parent: &Child<P>) -> i32 {
        let (first_child, first) = (self.memory.children.len(), self.memory.order.len());
        let proof_game = self.shared_proof.proof_game;
        proof_game.expand(tier, &parent.node, &mut self);
        // Enhanced transposition cutoff (ETC): probe all children before searching any.
        for index in first_child..self.memory.children.len() {
            if self.is_settled() {
                break;
            }
            let child = &self.memory.children[index];
            if !self.accepts(self.tables.probe(child).negated_unless(child.same_mover)) {
                let turn = self.memory.turn(index);
                self.memory.order.push(turn);
            }
        }
        if !self.is_settled() && self.memory.order.len() > first + 1 {
            proof_game.refine(tier, &parent.node, OpenMoves { memory: self.memory, first, parent });
        }
        self.best
    }

    /// Whether there is a cutoff: some move is known to reach the goal, so the others do not
    /// matter.
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        self.best >= self.goal
    }

    /// Whether a move's `bounds` already decide if it reaches the goal. If so, its score is
    /// recorded, and it need not be added.
    #[inline(always)]
    pub fn accepts(&mut self, bounds: Bounds) -> bool {
        bounds.answer(self.goal).inspect(|&answer| self.best = self.best.max(answer)).is_some()
    }

    /// Notes a move that gets the highest score there is.
    #[inline(always)]
    pub fn reach(&mut self, score: i32) {
        self.best = score;
    }

    /// Adds a move that has to be searched. Higher ranks are tried first, and moves that are alike
    /// in different nodes should share a code.
    #[inline(always)]
    pub fn add(&mut self, node: P::Node, code: u32, rank: i32) {
        let same_mover = self.shared_proof.proof_game.mover(&node) == self.mover;
        let child = self.tables.child(node, same_mover, self.goal);
        let history_slot = self.history % 4 * MOVE_CODES + code as usize % MOVE_CODES;
        self.memory.children.push(Child { rank, history_slot: history_slot as u16, ..child });
    }
}

/// The moves of a node that no bound has settled, numbered from 0. There are two at least.
pub struct OpenMoves<'a, P: ProofGame> {
    memory: &'a mut ThreadMemory<P>,
    first: usize,
    parent: &'a Child<P>,
}

impl<P: ProofGame> OpenMoves<'_, P> {
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.memory.order.len() - self.first
    }

    /// The score that a move has to reach.
    #[inline(always)]
    pub fn goal(&self) -> i32 {
        self.parent.goal
    }

    /// The rank of the move that led to this node.
    #[inline(always)]
    pub fn last_rank(&self) -> i32 {
        self.parent.rank
    }

    #[inline(always)]
    fn index(&self, number: usize) -> usize {
        self.memory.order[self.first + number].index()
    }

    /// The node that a move leads to.
    #[inline(always)]
    pub fn node(&self, number: usize) -> &P::Node {
        &self.memory.children[self.index(number)].node
    }

    #[inline(always)]
    pub fn rank(&self, number: usize) -> i32 {
        self.memory.children[self.index(number)].rank
    }

    #[inline(always)]
    pub fn set_rank(&mut self, number: usize, rank: i32) {
        let index = self.index(number);
        self.memory.children[index].rank = rank;
        self.memory.order[self.first + number] = self.memory.turn(index);
    }

    /// Numbers the moves anew, in the order in which they would now be tried.
    #[inline(always)]
    pub fn sort(&mut self) {
        sort_by_key(&mut self.memory.order[self.first..], |&turn| Reverse(turn));
    }
}
