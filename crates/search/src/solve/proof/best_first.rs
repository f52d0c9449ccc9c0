//! Proof-number search above the depth-first prover.
//!
//! Depth first, a move that looked good has to be refuted before the next is tried, which can cost
//! far more than the whole proof. Best first, it is put aside as soon as it looks dearer. A leaf that
//! looks cheap is left to the depth-first search. Transpositions meet only in the prover's table.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sowstone_core::cpu;
use sowstone_system::threads::{self, HelperJob};

use super::children::{ThreadMemory, ThreadTables};
use super::proof_tree::{BestFirstGame, ProofNumbers, ProofTree};
use super::table::{PackedBound, ProofTable};
use super::{NODES_ALONE, NullWindowTest, Prover, SharedProof};
use crate::solve::{Effort, Resources};

const WIN: i32 = 1;
/// A leaf is searched depth first if it looks to take no more nodes than this.
const CHEAP_NODES: f32 = 2000.0;
/// That search gives up after this many times the estimate, and a few nodes more.
const PATIENCE: f32 = 1.5;
const LEAST_NODES: f32 = 1000.0;
/// The tree may have the solver's memory divided by this.
const TREE_SHARE: usize = 4;

pub struct BestFirstProver<P: BestFirstGame> {
    pub depth_first: Prover<P>,
    /// Once the tree has this many nodes, its leaves are searched depth first with growing budgets.
    most_nodes: usize,
}

/// The tree that the threads share, and the number of its nodes.
struct SharedTree<N> {
    root: ProofTree<N>,
    size: usize,
}

impl<P: BestFirstGame> BestFirstProver<P> {
    pub fn new(proof_game: P, resources: &Resources) -> io::Result<Self> {
        let bytes = resources.bytes / TREE_SHARE;
        let rest = Resources { bytes: resources.bytes - bytes, ..resources.clone() };
        let most_nodes = bytes / size_of::<ProofTree<P::Node>>();
        Ok(Self { depth_first: Prover::new(proof_game, &rest)?, most_nodes })
    }

    /// Whether the mover wins. `None` if the budget ran out.
    pub fn wins(&mut self, root: &P::Node, effort: &Effort) -> Option<bool> {
        let prover = &mut self.depth_first;
        prover.used = true;
        prover.used_large |= !prover.proof_game.is_small(root, WIN);
        let tree =
            Mutex::new(SharedTree { root: ProofTree::leaf(&prover.proof_game, *root), size: 0 });
        let threads = prover.thread_memories.len();
        let alone = if threads > 1 { NODES_ALONE } else { u64::MAX };
        effort
            .capped(alone, |part| self.work_on(1, &tree, part))
            .or_else(|| self.work_on(threads, &tree, effort))
    }

    fn work_on(
        &mut self,
        threads: usize,
        tree: &Mutex<SharedTree<P::Node>>,
        effort: &Effort,
    ) -> Option<bool> {
        let Prover { proof_game, large, small, thread_memories, .. } = &mut self.depth_first;
        let (proof_game, large, most_nodes) = (&*proof_game, &*large, self.most_nodes);
        let mut workers =
            small.chunks(1).zip(thread_memories).take(threads).map(|(small, memory)| {
                (Worker { proof_game, large, small, tree, most_nodes, effort }, memory)
            });
        let (own, own_memory) = workers.next()?;
        let helpers =
            workers.map(|(worker, memory)| Box::new(move || worker.run(memory)) as HelperJob);
        threads::with_helpers(helpers.collect(), &mut || own.run(own_memory));
        own.lock().root.wins
    }
}

/// What became of a leaf.
enum Finding<N> {
    Wins(bool),
    Children(Box<[ProofTree<N>]>),
    Dearer(ProofNumbers),
}

struct Worker<'a, P: BestFirstGame> {
    proof_game: &'a P,
    large: &'a ProofTable<P::Key>,
    /// Only this thread's table.
    small: &'a [ProofTable<P::Key>],
    tree: &'a Mutex<SharedTree<P::Node>>,
    most_nodes: usize,
    effort: &'a Effort<'a>,
}

impl<'a, P: BestFirstGame> Worker<'a, P> {
    fn lock(&self) -> MutexGuard<'a, SharedTree<P::Node>> {
        self.tree.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run(&self, memory: &mut ThreadMemory<P>) {
        let mut path = Vec::new();
        while !self.effort.is_spent() {
            let mut tree = self.lock();
            if tree.root.wins.is_some() {
                return;
            }
            path.clear();
            // If the leaves in hand go as expected, no other is needed.
            let leaf = (tree.root.numbers.least() > 0.0).then(|| tree.root.claim(&mut path));
            let has_room = tree.size < self.most_nodes;
            drop(tree);
            let Some(leaf) = leaf else {
                std::thread::yield_now();
                continue;
            };
            let found = self.examine(leaf, has_room, memory);
            let SharedTree { root, size } = &mut *self.lock();
            self.take_in(root, &path, found, size);
        }
    }

    fn proof<'b>(&'b self, effort: &'b Effort) -> SharedProof<'b, P> {
        let Self { proof_game, large, small, .. } = *self;
        let finished = AtomicBool::new(false);
        SharedProof {
            proof_game,
            large,
            small,
            worth_sending: u64::MAX,
            busy: None,
            effort,
            finished,
        }
    }

    /// Solves or expands a leaf, and returns the nodes that it took too.
    fn examine(
        &self,
        (node, numbers): (P::Node, ProofNumbers),
        has_room: bool,
        memory: &mut ThreadMemory<P>,
    ) -> (Finding<P::Node>, u64) {
        let (most, mut nodes) = (PATIENCE * numbers.least() + LEAST_NODES, 0);
        if numbers.least() <= CHEAP_NODES || !has_room {
            let answer = self.effort.capped(most as u64, |effort| {
                let (shared_proof, thread_memories) =
                    (&self.proof(effort), std::slice::from_mut(memory));
                let answer = cpu::dispatch(NullWindowTest {
                    shared_proof,
                    thread_memories,
                    root: &node,
                    goal: WIN,
                });
                nodes = effort.nodes();
                answer
            });
            let dearer = ProofNumbers { win: numbers.win + most, loss: numbers.loss + most };
            match answer {
                Some(answer) => return (Finding::Wins(answer >= WIN), nodes),
                None if !has_room => return (Finding::Dearer(dearer), nodes),
                None => {}
            }
        }
        let children = ProofTree::leaves_below(self.proof_game, &node);
        self.effort.add(1 + children.len() as u64);
        (Finding::Children(children), nodes + 1)
    }

    /// Brings a finding to the leaf at `path`, unless a node above it has been solved meanwhile.
    fn take_in(
        &self,
        tree: &mut ProofTree<P::Node>,
        path: &[usize],
        (finding, nodes): (Finding<P::Node>, u64),
        size: &mut usize,
    ) {
        if tree.wins.is_some() {
            return;
        }
        tree.work += nodes;
        let proof = self.proof(self.effort);
        let tables = ThreadTables::new(&proof, 0);
        match (path.split_first(), finding) {
            (Some((&at, rest)), finding) => {
                self.take_in(&mut tree.children[at], rest, (finding, nodes), size)
            }
            (None, Finding::Wins(wins)) => return *size -= tree.settle(wins),
            (None, Finding::Dearer(numbers)) => return tree.numbers = numbers,
            (None, Finding::Children(children)) => {
                (*size, tree.children) = (*size + children.len(), children);
                for child in &mut tree.children {
                    if let Some(known) =
                        tables.probe(&tables.child(child.node, true, WIN)).answer(WIN)
                    {
                        child.settle(known >= WIN);
                    }
                }
            }
        }
        let Some(wins) = tree.result_of_children() else { return tree.back_up() };
        *size -= tree.settle(wins);
        let solved = tables.child(tree.node, true, WIN);
        if let Some(bound) = PackedBound::new(if wins { WIN } else { -WIN }, WIN, tree.work) {
            tables.table(solved.small).store(&solved.slot, bound);
        }
    }
}
