//! One thread of the prover.
//!
//! Threads share a search as in Weill's "The ABDADA Distributed Minimax Search Algorithm": all
//! search a node's first move, and then each defers the moves that another thread is searching.

use std::sync::atomic::Ordering::Relaxed;

use sowstone_core::cpu::Tier;

use super::children::{Child, ChildList, RankedChild, ThreadMemory, ThreadTables};
use super::table::PackedBound;
use super::{ProofGame, SharedProof};

const NODES_BETWEEN_POLLS: u64 = 128;
/// How often a thread probes the nodes on its path for another thread's result. All work below a
/// solved node is wasted, so the interval is short.
const NODES_BETWEEN_PROBES: u64 = 16;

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
        let tables = ThreadTables::new(shared_proof, number);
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
        let proof_game = self.shared_proof.proof_game;
        let banked = proof_game.banked(&parent.node);
        let data = PackedBound::new(answer? - banked, parent.goal - banked, self.nodes - before);
        let Some(data) = data.filter(|_| proof_game.has_key(&parent.node)) else {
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
        let (goal, first_turn) = (parent.goal, self.memory.order.len());
        let list = ChildList::new(self.shared_proof, &self.tables, self.memory, parent);
        let mut best = list.fill(self.tier, parent);
        let listed = self.memory.order.len();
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
            self.memory.update_history(first_turn, at);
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
