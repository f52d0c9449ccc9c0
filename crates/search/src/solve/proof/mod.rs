//! The search that proves scores in games whose positions cannot repeat.
//!
//! It runs only null-window alpha-beta searches ("does the score reach this goal?"), to the end of
//! the game. A [`ProofGame`] supplies static bounds and move ordering.

mod best_first;
mod children;
mod plan;
mod proof_tree;
mod table;
mod worker;

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use sowstone_core::bits::Bits;
use sowstone_core::cpu::{self, Tier, TieredJob};
use sowstone_core::game::Side;
use sowstone_system::threads::{self, Busy, HelperJob};

pub use self::best_first::BestFirstProver;
pub use self::children::{ChildList, OpenMoves, UNRANKED};
pub use self::plan::planned;
pub use self::proof_tree::{BestFirstGame, ProofNumbers};

use self::children::ThreadMemory;
use self::table::{LEAST_BYTES, ProofTable};
use self::worker::ProofThread;
use super::{Bounds, Effort, Resources};

/// A game, as the prover needs it. Scores are for the side to move.
pub trait ProofGame: Sync + Sized {
    type Node: Copy + Send + Sync;
    type Key: Bits;

    /// The weight of the history heuristic: the most that it can add to or take from a move's rank.
    const HISTORY_WEIGHT: i32;

    /// The transposition table key. Both parts together must tell apart all nodes that can differ
    /// in score.
    fn key(&self, node: &Self::Node) -> (Self::Key, Side);

    /// Whether the node's key is its own. A result is stored only if it is.
    #[inline(always)]
    fn has_key(&self, _node: &Self::Node) -> bool {
        true
    }

    fn mover(&self, node: &Self::Node) -> Side;

    /// The part of the score that is won already, and is not in the key.
    #[inline(always)]
    fn banked(&self, _node: &Self::Node) -> i32 {
        0
    }

    /// Whether the subtree is so small that a cache miss in the large table would cost more than
    /// the table saves. All descendants of a small node must be small.
    fn is_small(&self, node: &Self::Node, goal: i32) -> bool;

    /// Passes `list` each move of an unfinished node, until it
    /// [`is_settled`](ChildList::is_settled).
    fn expand(&self, tier: impl Tier, node: &Self::Node, list: &mut ChildList<Self>);

    /// Ranks the moves that are left after the look-ups, by means too slow to spend on all.
    #[inline(always)]
    fn refine(&self, _tier: impl Tier, _node: &Self::Node, _moves: OpenMoves<Self>) {}
}

/// Helper threads start only after this many nodes, which take about as long as starting a thread.
const NODES_ALONE: u64 = 2048;
/// The budget for null-window tests for a quick win or loss: this many nodes, plus one in
/// `QUICK_TEST_SHARE` of the nodes searched so far.
const QUICK_TEST_NODES: u64 = 3000;
const QUICK_TEST_SHARE: u64 = 50;
/// Scores nearer to a draw than this are no cheaper to test than a draw.
const QUICK_SCORE: i32 = 4;
/// A small node's result is stored in every thread's table if it took this many nodes per thread.
const SENDING_NODES: u64 = 12;

pub struct Prover<P: ProofGame> {
    pub proof_game: P,
    /// The shared transposition table, for the nodes that are not [small](ProofGame::is_small).
    large: ProofTable<P::Key>,
    /// A table for small nodes per thread, sized to fit the core's own cache.
    small: Vec<ProofTable<P::Key>>,
    thread_memories: Vec<ThreadMemory<P>>,
    busy: Busy,
    /// Whether the large table needs clearing, which takes longer than many searches do.
    used_large: bool,
    used: bool,
}

impl<P: ProofGame> Prover<P> {
    pub fn new(proof_game: P, resources: &Resources) -> io::Result<Self> {
        let threads = resources.threads.max(1);
        let mut prover = Self {
            proof_game,
            large: ProofTable::new(resources.bytes.saturating_sub(threads * LEAST_BYTES))?,
            small: (0..threads).map(|_| ProofTable::new(LEAST_BYTES)).collect::<io::Result<_>>()?,
            thread_memories: (0..threads).map(|_| ThreadMemory::new()).collect(),
            busy: Busy::new(),
            used_large: false,
            used: false,
        };
        for table in prover.small.iter_mut().chain([&mut prover.large]) {
            resources.upkeep.defer(table.words().prefault());
        }
        Ok(prover)
    }

    pub fn forget(&mut self) {
        if std::mem::take(&mut self.used_large) {
            self.large.words().clear();
        }
        if std::mem::take(&mut self.used) {
            self.small.iter_mut().for_each(|table| table.words().clear());
            self.thread_memories.iter_mut().for_each(ThreadMemory::forget);
        }
    }

    /// Narrows the `known` bounds of an unfinished node by null-window searches, until they settle
    /// `window`.
    ///
    /// It steps away from `first_goal`, since each search leaves in the
    /// transposition table most of what the next one needs.
    pub fn narrow(
        &mut self,
        root: &P::Node,
        mut known: Bounds,
        window: Bounds,
        first_goal: i32,
        effort: &Effort,
    ) -> Bounds {
        let (start, mut spent_on_quick_tests) = (effort.nodes(), 0);
        let allows_quick_tests = window.upper - window.lower > 1;
        while !known.settles(window) {
            let before = effort.nodes();
            let allowance = (QUICK_TEST_NODES + (before - start) / QUICK_TEST_SHARE)
                .saturating_sub(spent_on_quick_tests);
            if let Some(goal) = quickest_test(known).filter(|_| allows_quick_tests && allowance > 0)
            {
                let found = effort.capped(allowance, |part| self.test(root, goal, part));
                spent_on_quick_tests +=
                    (effort.nodes() - before).max(if found.is_some() { 1 } else { allowance });
                known = known.and(found.unwrap_or(Bounds::ANY));
                continue;
            }
            let open = known.clamped_to(window);
            match self.test(root, first_goal.clamp(open.lower + 1, open.upper), effort) {
                Some(found) => known = known.and(found),
                None => break,
            }
            effort.announce(known);
        }
        known
    }

    /// A null-window search for whether the score reaches `goal`. `None` if the budget ran out.
    pub fn test(&mut self, root: &P::Node, goal: i32, effort: &Effort) -> Option<Bounds> {
        if self.thread_memories.len() == 1 {
            return self.test_alone(root, goal, effort);
        }
        let alone = effort.capped(NODES_ALONE, |part| self.test_alone(root, goal, part));
        alone.or_else(|| self.test_on(self.thread_memories.len(), root, goal, effort))
    }

    fn test_alone(&mut self, root: &P::Node, goal: i32, effort: &Effort) -> Option<Bounds> {
        self.test_on(1, root, goal, effort)
    }

    fn test_on(
        &mut self,
        threads: usize,
        root: &P::Node,
        goal: i32,
        effort: &Effort,
    ) -> Option<Bounds> {
        if effort.is_spent() {
            return None;
        }
        self.used = true;
        self.used_large |= !self.proof_game.is_small(root, goal);
        let shared_proof = SharedProof {
            proof_game: &self.proof_game,
            large: &self.large,
            small: &self.small[..threads],
            worth_sending: if threads > 1 { SENDING_NODES * threads as u64 } else { u64::MAX },
            busy: (threads > 1).then_some(&self.busy),
            effort,
            finished: AtomicBool::new(false),
        };
        let answer = cpu::dispatch(NullWindowTest {
            shared_proof: &shared_proof,
            thread_memories: &mut self.thread_memories[..threads],
            root,
            goal,
        });
        answer.map(|answer| Bounds::of_answer(answer, goal))
    }
}

/// The goal for a null-window test at the end of `known` that is farthest from a draw. Such a score
/// means a short game, which is cheap to find or to rule out.
fn quickest_test(known: Bounds) -> Option<i32> {
    let goal = if known.upper >= -known.lower { known.upper - 1 } else { known.lower + 2 };
    let is_far = known.upper.max(-known.lower) >= QUICK_SCORE;
    (is_far && known.upper - known.lower > 2).then_some(goal)
}

/// What the threads of one null-window search share. It is aligned against false sharing with data
/// that changes often.
#[repr(align(128))]
struct SharedProof<'a, P: ProofGame> {
    proof_game: &'a P,
    large: &'a ProofTable<P::Key>,
    small: &'a [ProofTable<P::Key>],
    /// The least node count at which a small node's result is stored in every thread's table.
    worth_sending: u64,
    /// ABDADA's table of the nodes being searched. `None` with a single thread.
    busy: Option<&'a Busy>,
    effort: &'a Effort<'a>,
    finished: AtomicBool,
}

struct NullWindowTest<'a, P: ProofGame> {
    shared_proof: &'a SharedProof<'a, P>,
    thread_memories: &'a mut [ThreadMemory<P>],
    root: &'a P::Node,
    goal: i32,
}

impl<P: ProofGame> TieredJob for NullWindowTest<'_, P> {
    type Output = Option<i32>;

    fn run<T: Tier>(self, tier: T) -> Option<i32> {
        let Self { shared_proof, thread_memories, root, goal } = self;
        let answer = OnceLock::new();
        let work = &|number, memory: &mut ThreadMemory<P>| {
            if let Some(found) =
                ProofThread::new(shared_proof, number, memory, tier).answer(root, goal)
            {
                answer.get_or_init(|| found);
            }
            shared_proof.finished.store(true, Relaxed);
        };
        let (own, others) = thread_memories.split_first_mut()?;
        let mut helpers = Vec::<HelperJob>::new();
        for (number, memory) in (1..).zip(others) {
            helpers.push(Box::new(move || work(number, memory)));
        }
        threads::with_helpers(helpers, &mut || work(0, own));
        answer.get().copied()
    }
}
