//! One thread of the prover.
//!
//! Threads share a search as in Weill's "The ABDADA Distributed Minimax Search Algorithm": all
//! search a node's first move, and then each defers the moves that another thread is searching.

use std::sync::atomic::Ordering::Relaxed;

use sowstone_core::cpu::Tier;
use sowstone_core::game::Side;

use super::table::{PackedBound, ProofSlot, ProofTable};
use super::{ProofGame, SharedProof};
use crate::solve::bounds::{BEYOND, Bounds};

const NODES_BETWEEN_POLLS: u64 = 128;
/// How often a thread probes the nodes on its path for another thread's result. All work below a
/// solved node is wasted, so the interval is short.
const NODES_BETWEEN_PROBES: u64 = 16;
const MOVE_CODES: usize = 1 << 10;
/// History scores stay within ±(1 << this). Each bonus or penalty is about `HISTORY_STEP`.
const HISTORY_BITS: u32 = 10;
const HISTORY_STEP: i32 = 24;

/// What a thread keeps from one search to the next. It is aligned against false sharing.
#[repr(align(128))]
pub(super) struct ThreadMemory<P: ProofGame> {
    /// The history heuristic: rewards moves that caused a cutoff after an earlier move had failed.
    history: Box<[i32; 4 * MOVE_CODES]>,
    /// The children of all nodes on the path, and the order in which they are tried.
    children: Vec<Child<P>>,
    order: Vec<RankedChild>,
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
}

/// One thread's transposition tables: the shared large one and its own small one.
pub(super) struct ThreadTables<'a, P: ProofGame> {
    proof_game: &'a P,
    large_and_small: [&'a ProofTable<P::Key>; 2],
}

impl<P: ProofGame> ThreadTables<'_, P> {
    #[inline(always)]
    fn table(&self, small: bool) -> &ProofTable<P::Key> {
        self.large_and_small[usize::from(small)]
    }

    /// Builds a child and prefetches its table bucket. `goal` is for the parent's mover.
    #[inline(always)]
    fn child(&self, node: P::Node, same_mover: bool, goal: i32) -> Child<P> {
        let (proof_game, goal) = (self.proof_game, if same_mover { goal } else { 1 - goal });
        let small = proof_game.is_small(&node, goal);
        let (key, side) = proof_game.key(&node);
        let slot = self.table(small).slot(key, side);
        self.table(small).prefetch(&slot);
        Child { node, slot, goal, rank: 0, history_slot: 0, same_mover, small }
    }

    /// The transposition table's bounds on a child's score, for the child's mover.
    #[inline(always)]
    fn probe(&self, child: &Child<P>) -> Bounds {
        self.table(child.small).probe(&child.slot).plus(self.proof_game.banked(&child.node))
    }
}

struct Child<P: ProofGame> {
    node: P::Node,
    slot: ProofSlot<P::Key>,
    /// The score that this node's mover has to reach for a cutoff.
    goal: i32,
    rank: i32,
    /// The history table index of the move that leads here.
    history_slot: u16,
    same_mover: bool,
    small: bool,
}

impl<P: ProofGame> Copy for Child<P> {}

impl<P: ProofGame> Clone for Child<P> {
    fn clone(&self) -> Self {
        *self
    }
}

/// A child's move-order score in the high bits and its index in the low, to sort as one integer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankedChild(i64);

impl RankedChild {
    #[inline(always)]
    fn new(rank: i32, index: usize) -> Self {
        Self(i64::from(rank) << 32 | index as i64)
    }

    #[inline(always)]
    fn index(self) -> usize {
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

impl<P: ProofGame> ChildList<'_, P> {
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

    /// Whether the budget is spent, for a [`ProofGame`] that takes long to expand one node.
    pub fn is_out_of_time(&self) -> bool {
        self.shared_proof.effort.is_spent()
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
        let rank = rank + ((self.memory.history[history_slot] * P::HISTORY_WEIGHT) >> HISTORY_BITS);
        self.memory.children.push(Child { rank, history_slot: history_slot as u16, ..child });
    }
}

pub(super) struct ProofThread<'a, P: ProofGame, T> {
    shared_proof: &'a SharedProof<'a, P>,
    tables: ThreadTables<'a, P>,
    memory: &'a mut ThreadMemory<P>,
    tier: T,
    nodes: u64,
    shared_nodes: u64,
    /// The large nodes on the current path, which another thread might solve first. Empty with one
    /// thread.
    path: Vec<Child<P>>,
    /// Set once another thread has solved a node of `path`: the path's length there, and the
    /// result.
    overtaken: Option<(usize, i32)>,
}

impl<'a, P: ProofGame, T: Tier> ProofThread<'a, P, T> {
    pub(super) fn new(
        shared_proof: &'a SharedProof<'a, P>,
        number: usize,
        memory: &'a mut ThreadMemory<P>,
        tier: T,
    ) -> Self {
        let tables = ThreadTables {
            proof_game: shared_proof.proof_game,
            large_and_small: [shared_proof.large, &shared_proof.small[number]],
        };
        Self {
            shared_proof,
            tables,
            memory,
            tier,
            nodes: 0,
            shared_nodes: 0,
            path: Vec::new(),
            overtaken: None,
        }
    }

    /// A null-window search of the root: a fail-soft bound against `goal`, or `None` if
    /// interrupted.
    pub(super) fn answer(mut self, root: &P::Node, goal: i32) -> Option<i32> {
        let answer = self.search(&self.tables.child(*root, true, goal));
        self.shared_proof.effort.add(self.nodes - self.shared_nodes);
        answer
    }

    #[inline(always)]
    fn search(&mut self, child: &Child<P>) -> Option<i32> {
        // The parent probed this child too, but searching its siblings may have solved it since.
        if let Some(answer) = self.tables.probe(child).answer(child.goal) {
            return Some(answer);
        }
        self.descend(child)
    }

    #[inline(always)]
    fn descend(&mut self, child: &Child<P>) -> Option<i32> {
        self.tier.run(
            #[inline(always)]
            || self.visit(child),
        )
    }

    #[inline(always)]
    fn visit(&mut self, parent: &Child<P>) -> Option<i32> {
        let before = self.nodes;
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_PROBES) && self.is_interrupted() {
            return None;
        }
        let shared = !parent.small && self.shared_proof.busy.is_some();
        if shared {
            self.path.push(*parent);
        }
        let (children, turns) = (self.memory.children.len(), self.memory.order.len());
        let answer = self.try_moves(parent, shared);
        self.memory.children.truncate(children);
        self.memory.order.truncate(turns);
        if shared {
            let mine = self.overtaken.take_if(|&mut (length, _)| length == self.path.len());
            self.path.pop();
            if let Some((_, answer)) = mine {
                return Some(answer);
            }
        }
        let banked = self.shared_proof.proof_game.banked(&parent.node);
        let Some(data) =
            PackedBound::new(answer? - banked, parent.goal - banked, self.nodes - before)
        else {
            return answer;
        };
        // Reading another core's cache is slow, so a costly result goes into every thread's table.
        if parent.small && self.nodes - before >= self.shared_proof.worth_sending {
            self.shared_proof.small.iter().for_each(|table| table.store(&parent.slot, data));
        } else {
            self.tables.table(parent.small).store(&parent.slot, data);
        }
        answer
    }

    #[inline(always)]
    fn try_moves(&mut self, parent: &Child<P>, shared: bool) -> Option<i32> {
        let (shared_proof, goal) = (self.shared_proof, parent.goal);
        let mover = shared_proof.proof_game.mover(&parent.node);
        let (first_child, first_turn) = (self.memory.children.len(), self.memory.order.len());
        let history = 2 * mover as usize + usize::from(parent.small);
        let mut list = ChildList {
            shared_proof,
            tables: &self.tables,
            memory: self.memory,
            mover,
            history,
            goal,
            best: -BEYOND,
        };
        shared_proof.proof_game.expand(self.tier, &parent.node, &mut list);
        // Enhanced transposition cutoff (ETC): probe all children before searching any.
        for index in first_child..list.memory.children.len() {
            if list.is_settled() {
                break;
            }
            let child = &list.memory.children[index];
            let turn = RankedChild::new(child.rank, index);
            if !list.accepts(list.tables.probe(child).negated_unless(child.same_mover)) {
                list.memory.order.push(turn);
            }
        }
        let (mut best, listed) = (list.best, list.memory.order.len());
        let mut at = first_turn;
        while best < goal && at < self.memory.order.len() {
            let turn = self.pick_next(at, listed);
            let child = self.memory.children[turn.index()];
            let answer = if at == first_turn {
                Some(self.descend(&child)?)
            } else if shared {
                self.search_or_defer(&child, turn, at < listed)?
            } else {
                Some(self.search(&child)?)
            };
            best = best.max(answer.map_or(best, |it| if child.same_mover { it } else { -it }));
            at += 1;
        }
        if best >= goal && at > first_turn + 1 {
            self.update_history(first_turn, at);
        }
        Some(best)
    }

    /// One step of selection sort: moves the best child in `at..listed` to `at`. Children from
    /// `listed` on were deferred, and keep their order.
    #[inline(always)]
    fn pick_next(&mut self, at: usize, listed: usize) -> RankedChild {
        let order = &mut self.memory.order;
        let mut best = order[at];
        for later in order[..listed].iter_mut().skip(at + 1) {
            (best, *later) = (best.max(*later), best.min(*later));
        }
        order[at] = best;
        best
    }

    /// ABDADA: searches the child, or defers it if `may_wait` and another thread is searching it.
    /// The inner `None` means that it was deferred.
    #[inline(never)]
    fn search_or_defer(
        &mut self,
        child: &Child<P>,
        turn: RankedChild,
        may_wait: bool,
    ) -> Option<Option<i32>> {
        let Some(busy) = self.shared_proof.busy.filter(|_| !child.small) else {
            return self.search(child).map(Some);
        };
        let fingerprint = child.slot.fingerprint();
        if may_wait && busy.is_claimed(fingerprint) {
            self.memory.order.push(turn);
            return Some(None);
        }
        let _claim = busy.claim(fingerprint);
        self.search(child).map(Some)
    }

    /// Updates the history: a bonus for the cutoff move, the last of `first..end`, and a penalty
    /// for the moves before it.
    #[inline(always)]
    fn update_history(&mut self, first: usize, end: usize) {
        let ThreadMemory { history, children, order, .. } = self.memory;
        for (at, turn) in (first + 1..).zip(&order[first..end]) {
            let history_slot = &mut history[usize::from(children[turn.index()].history_slot)];
            let step = if at == end { HISTORY_STEP } else { -HISTORY_STEP };
            *history_slot += step - ((*history_slot * HISTORY_STEP) >> HISTORY_BITS);
        }
    }

    #[inline(never)]
    fn is_interrupted(&mut self) -> bool {
        if self.nodes.is_multiple_of(NODES_BETWEEN_POLLS) {
            self.shared_proof.effort.add(self.nodes - self.shared_nodes);
            self.shared_nodes = self.nodes;
            if self.shared_proof.finished.load(Relaxed) || self.shared_proof.effort.is_spent() {
                return true;
            }
        }
        self.overtaken = (1..)
            .zip(&self.path)
            .find_map(|(length, node)| Some((length, self.tables.probe(node).answer(node.goal)?)));
        self.overtaken.is_some()
    }
}
