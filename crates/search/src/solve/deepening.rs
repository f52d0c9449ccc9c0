//! An iterative-deepening solver, for games in which repetitions make the score depend on the path,
//! and for games that supply only their rules.
//!
//! At each depth it runs a boolean search for each side: can that side force a given score? A
//! position that is unresolved at the horizon counts as a failure for that side. Threads share a
//! search by ABDADA, as those of the [prover](super::proof) do.

use std::cmp::Reverse;
use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use sowstone_core::game::{Game, GameState, Outcome, Side};
use sowstone_core::hash;
use sowstone_core::sort::sort_by_key;
use sowstone_system::threads::{self, Busy, HelperJob};

use super::{Bounds, Effort, GameSolver, Resources};

/// No iteration goes deeper, which bounds the recursion.
const DEEPEST: u32 = 1000;
const NODES_BETWEEN_POLLS: u64 = 256;
/// Helper threads join once a position has taken this many nodes.
const NODES_ALONE: u64 = 8192;
/// Nearer the horizon than this, moves are neither estimated nor shared among threads.
const LEAST_ORDERED_DEPTH: u32 = 3;

/// What a game tells the solver about its positions.
pub struct Guide<'a, G: Game> {
    /// The bounds on a score that are known without a search. They must be exact when the game is
    /// over.
    pub bounds: &'a (dyn Fn(&GameState<G>) -> Bounds + Sync),
    /// How good an unfinished position is for its mover. It only orders moves.
    pub estimate: &'a (dyn Fn(&G::Position) -> i32 + Sync),
}

#[derive(Clone, Copy)]
struct DeepeningEntry<G: Game> {
    position: G::Position,
    /// Bounds that hold only when no earlier position can repeat, which avoids the graph history
    /// interaction (GHI) problem.
    proven: Bounds,
    /// The last search that failed here: a hash of its goal, side and history, and its depth.
    failure: (u64, u32),
    best: Option<G::Move>,
}

/// A thread that finds a slot locked does without it.
type Slot<G> = Mutex<Option<DeepeningEntry<G>>>;

pub struct DeepeningSolver<G: Game> {
    table: Vec<Slot<G>>,
    capacity: usize,
    threads: usize,
    busy: Busy,
}

impl<G: Game> DeepeningSolver<G> {
    pub fn new(resources: &Resources) -> Self {
        let capacity = (resources.bytes / size_of::<Slot<G>>()).max(1);
        Self { table: Vec::new(), capacity, threads: resources.threads.max(1), busy: Busy::new() }
    }

    pub fn forget(&mut self) {
        self.table.clear();
    }

    pub fn narrow(
        &mut self,
        state: &GameState<G>,
        guide: Guide<G>,
        window: Bounds,
        effort: &Effort,
    ) -> Bounds {
        let (mut known, mover) = ((guide.bounds)(state), state.side_to_move());
        let (mut depth, start) = (1, effort.nodes());
        while depth <= DEEPEST && !known.settles(window) && !effort.is_spent() {
            let nodes = effort.nodes() - start;
            self.make_room(nodes);
            for side in [mover, !mover] {
                while !known.settles(window) {
                    let goal = known.clamped_to(window).negated_unless(side == mover).lower + 1;
                    let test = Test {
                        solver: self,
                        guide: &guide,
                        effort,
                        side,
                        goal,
                        threads: if nodes < NODES_ALONE { 1 } else { self.threads },
                        finished: false.into(),
                    };
                    match test.run(state, depth) {
                        Some(true) => {}
                        Some(false) => break,
                        None => return known,
                    }
                    known = known.and(Bounds::of_answer(goal, goal).negated_unless(side == mover));
                    effort.announce(known);
                }
            }
            depth += 1 + depth / 8;
        }
        known
    }

    /// Grows the transposition table with the node count, so that a short search does not pay for a
    /// large table. Entries are not rehashed: one that ends up in the wrong slot is merely lost.
    fn make_room(&mut self, nodes: u64) {
        let wanted = (8 * nodes).next_power_of_two().max(1 << 10).min(self.capacity as u64);
        let more = (wanted as usize).saturating_sub(self.table.len());
        if self.table.is_empty() || self.table.try_reserve_exact(more).is_ok() {
            self.table.resize_with(self.table.len() + more, Slot::default);
        }
    }
}

/// The question whether `side` can force a score of `goal`, and what its threads share.
struct Test<'a, G: Game> {
    solver: &'a DeepeningSolver<G>,
    guide: &'a Guide<'a, G>,
    effort: &'a Effort<'a>,
    side: Side,
    goal: i32,
    threads: usize,
    finished: AtomicBool,
}

impl<G: Game> Test<'_, G> {
    /// The answer within `depth` plies. `None` if the budget ran out.
    fn run(&self, state: &GameState<G>, depth: u32) -> Option<bool> {
        let answer = OnceLock::new();
        let mut work = || {
            let mut thread = TestThread { test: self, moves: Vec::new(), nodes: 0 };
            if let Some(found) = thread.forces(&mut state.clone(), depth) {
                answer.get_or_init(|| found);
            }
            self.finished.store(true, Relaxed);
            self.effort.add(thread.nodes % NODES_BETWEEN_POLLS);
        };
        let helpers = (1..self.threads).map(|_| Box::new(work) as HelperJob).collect();
        threads::with_helpers(helpers, &mut work);
        answer.into_inner()
    }

    fn answer(&self, bounds: Bounds, mover: Side) -> Option<bool> {
        Some(bounds.negated_unless(mover == self.side).answer(self.goal)? >= self.goal)
    }
}

struct TestThread<'a, G: Game> {
    test: &'a Test<'a, G>,
    /// The open moves of all nodes on the path, each with its rank.
    moves: Vec<(i32, G::Move)>,
    nodes: u64,
}

impl<G: Game> TestThread<'_, G> {
    /// Whether the side forces the goal within `depth` plies, of which there is one at least, in a
    /// position that its static bounds leave open. `None` if interrupted.
    fn forces(&mut self, state: &mut GameState<G>, depth: u32) -> Option<bool> {
        let (test, position, mover) = (self.test, *state.position(), state.side_to_move());
        let (game, table) = (state.game(), &test.solver.table);
        let slot = &table[(game.key(&position) % table.len() as u64) as usize];
        let blank = DeepeningEntry { position, proven: Bounds::ANY, failure: (0, 0), best: None };
        let found = slot.try_lock().ok().and_then(|entry| entry.clone());
        let mut stored = found.filter(|stored| stored.position == position).unwrap_or(blank);
        let has_history = state.history().since_irreversible(game, &position).next().is_some();
        let asked = (2 * test.goal + test.side as i32) as u64;
        let question = hash::combine(state.history().fingerprint(game, &position), asked);
        if let Some(answer) = test.answer(stored.proven, mover).filter(|_| !has_history) {
            return Some(answer);
        }
        if stored.failure.0 == question && stored.failure.1 >= depth {
            return Some(false);
        }
        self.count_node()?;
        let first = self.moves.len();
        let cutoff = self.cutoff(state, depth, stored.best, question);
        self.moves.truncate(first);
        let forced = cutoff?.is_some() == (mover == test.side);
        stored.best = cutoff?.or(stored.best);
        if !forced {
            stored.failure = (question, depth);
        } else if !has_history {
            let proven = Bounds::of_answer(test.goal, test.goal).negated_unless(mover == test.side);
            stored.proven = stored.proven.and(proven);
        }
        if let Ok(mut entry) = slot.try_lock() {
            *entry = Some(stored);
        }
        Some(forced)
    }

    /// A move that gets the mover what it wants, if there is one. `None` if interrupted.
    fn cutoff(
        &mut self,
        state: &mut GameState<G>,
        depth: u32,
        remembered: Option<G::Move>,
        question: u64,
    ) -> Option<Option<G::Move>> {
        let (test, game, position) = (self.test, state.game().clone(), *state.position());
        let (mover, first) = (state.side_to_move(), self.moves.len());
        let (wanted, is_deep) = (mover == test.side, depth >= LEAST_ORDERED_DEPTH);
        for legal in game.moves(&position) {
            let (bounds, next) = state.after(legal, |it| ((test.guide.bounds)(it), *it.position()));
            let next_mover = game.side_to_move(&next);
            match test.answer(bounds, next_mover).or((depth == 1).then_some(false)) {
                Some(answer) if answer == wanted => return Some(Some(legal)),
                Some(_) => {}
                None if Some(legal) == remembered => self.moves.push((i32::MAX, legal)),
                None => {
                    let estimate = if is_deep { (test.guide.estimate)(&next) } else { 0 };
                    self.moves
                        .push((if next_mover == mover { estimate } else { -estimate }, legal));
                }
            }
        }
        sort_by_key(&mut self.moves[first..], |&(rank, _)| Reverse(rank));
        let (mut at, listed) = (first, self.moves.len());
        while let Some(&(rank, legal)) = self.moves.get(at) {
            let is_shared = test.threads > 1 && is_deep && at > first;
            let task = is_shared.then(|| question ^ game.key(&game.play(&position, legal)));
            if task.is_some_and(|task| at < listed && test.solver.busy.is_claimed(task)) {
                self.moves.push((rank, legal));
            } else {
                let _claim = task.map(|task| test.solver.busy.claim(task));
                if state.after(legal, |next| self.forces(next, depth - 1))? == wanted {
                    return Some(Some(legal));
                }
            }
            at += 1;
        }
        Some(None)
    }

    fn count_node(&mut self) -> Option<()> {
        self.nodes += 1;
        if !self.nodes.is_multiple_of(NODES_BETWEEN_POLLS) {
            return Some(());
        }
        self.test.effort.add(NODES_BETWEEN_POLLS);
        (!self.test.finished.load(Relaxed) && !self.test.effort.is_spent()).then_some(())
    }
}

/// The score of a finished game in which only the winner counts.
pub fn sign_of(outcome: Outcome, mover: Side) -> Bounds {
    match outcome {
        Outcome::Win(winner) => Bounds::exactly(1).negated_unless(winner == mover),
        Outcome::Draw => Bounds::exactly(0),
    }
}

/// The fallback solver, which needs only the rules of the game.
pub fn by_rules_alone<G: Game>(_: &G, resources: &Resources) -> io::Result<Box<dyn GameSolver<G>>> {
    Ok(Box::new(DeepeningSolver::new(resources)))
}

impl<G: Game> GameSolver<G> for DeepeningSolver<G> {
    fn solve(&mut self, state: &GameState<G>, window: Bounds, effort: &Effort) -> Bounds {
        let bounds = |state: &GameState<G>| {
            state.outcome().map_or(Bounds::SIGN, |outcome| sign_of(outcome, state.side_to_move()))
        };
        self.narrow(state, Guide { bounds: &bounds, estimate: &|_| 0 }, window, effort)
    }

    fn forget(&mut self) {
        self.forget();
    }
}
