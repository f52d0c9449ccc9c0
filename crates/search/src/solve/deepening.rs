//! An iterative-deepening solver, for games in which repetitions make the score depend on the path,
//! and for games that supply only their rules.
//!
//! At each depth it runs a boolean search for each side: can that side force a given score? A
//! position that is unresolved at the horizon counts as a failure for that side.

use std::io;

use sowstone_core::game::{Game, GameState, Outcome, Side};
use sowstone_core::hash;

use super::{Bounds, Effort, GameSolver, Resources};

/// No iteration goes deeper, which bounds the recursion.
const DEEPEST: u32 = 1000;
const NODES_BETWEEN_POLLS: u64 = 256;

/// Gives the bounds on a score that are known without a search. They must be exact when the game is
/// over.
pub type StaticBounds<'a, G> = &'a dyn Fn(&GameState<G>) -> Bounds;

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

pub struct DeepeningSolver<G: Game> {
    table: Vec<Option<DeepeningEntry<G>>>,
    capacity: usize,
}

impl<G: Game> DeepeningSolver<G> {
    pub fn new(resources: &Resources) -> Self {
        let capacity = (resources.bytes / size_of::<Option<DeepeningEntry<G>>>()).max(1);
        Self { table: Vec::new(), capacity }
    }

    pub fn forget(&mut self) {
        self.table.clear();
    }

    pub fn narrow(
        &mut self,
        state: &GameState<G>,
        static_bounds: StaticBounds<G>,
        window: Bounds,
        effort: &Effort,
    ) -> Bounds {
        let mut known = static_bounds(state);
        if known.settles(window) || effort.is_spent() {
            return known;
        }
        let (mover, mut state) = (state.side_to_move(), state.clone());
        let mut search = DeepeningSearch {
            table: &mut self.table,
            capacity: self.capacity,
            static_bounds,
            effort,
            side: mover,
            nodes: 0,
        };
        let mut depth = 1;
        'deepening: while depth <= DEEPEST {
            search.make_room();
            for side in [mover, !mover] {
                search.side = side;
                while !known.settles(window) {
                    let goal = known.clamped_to(window).negated_unless(side == mover).lower + 1;
                    match search.forces(&mut state, goal, depth) {
                        Some(true) => {}
                        Some(false) => break,
                        None => break 'deepening,
                    }
                    known = known.and(Bounds::of_answer(goal, goal).negated_unless(side == mover));
                    effort.announce(known);
                }
            }
            if known.settles(window) {
                break;
            }
            depth += 1 + depth / 8;
        }
        effort.add(search.nodes % NODES_BETWEEN_POLLS);
        known
    }
}

struct DeepeningSearch<'a, G: Game> {
    table: &'a mut Vec<Option<DeepeningEntry<G>>>,
    capacity: usize,
    static_bounds: StaticBounds<'a, G>,
    effort: &'a Effort<'a>,
    /// The side that tries to force the goal.
    side: Side,
    nodes: u64,
}

impl<G: Game> DeepeningSearch<'_, G> {
    /// Whether `self.side` can force a score of `goal` within `depth` plies. `None` if the budget
    /// ran out.
    fn forces(&mut self, state: &mut GameState<G>, goal: i32, depth: u32) -> Option<bool> {
        let (game, position) = (state.game().clone(), *state.position());
        let own_turn = state.side_to_move() == self.side;
        if let Some(answer) = (self.static_bounds)(state).negated_unless(own_turn).answer(goal) {
            return Some(answer >= goal);
        }
        if depth == 0 {
            return Some(false);
        }
        let slot = (game.key(&position) % self.table.len() as u64) as usize;
        let blank = DeepeningEntry { position, proven: Bounds::ANY, failure: (0, 0), best: None };
        let mut stored =
            self.table[slot].clone().filter(|stored| stored.position == position).unwrap_or(blank);
        let has_history = state.history().since_irreversible(&game, &position).next().is_some();
        let asked = (2 * goal + self.side as i32) as u64;
        let question = hash::combine(state.history().fingerprint(&game, &position), asked);
        if let Some(answer) =
            stored.proven.negated_unless(own_turn).answer(goal).filter(|_| !has_history)
        {
            return Some(answer >= goal);
        }
        if stored.failure.0 == question && stored.failure.1 >= depth {
            return Some(false);
        }
        self.count_node()?;
        let remembered = stored.best;
        let others = game.moves(&position).filter(|&legal| Some(legal) != remembered);
        let mut forced = !own_turn;
        for legal in remembered.into_iter().chain(others) {
            if state.after(legal, |next| self.forces(next, goal, depth - 1))? == own_turn {
                (forced, stored.best) = (own_turn, Some(legal));
                break;
            }
        }
        if !forced {
            stored.failure = (question, depth);
        } else if !has_history {
            stored.proven =
                stored.proven.and(Bounds::of_answer(goal, goal).negated_unless(own_turn));
        }
        self.table[slot] = Some(stored);
        Some(forced)
    }

    /// Grows the transposition table with the node count, so that a short search does not pay for a
    /// large table. Entries are not rehashed: one that ends up in the wrong slot is merely lost.
    fn make_room(&mut self) {
        let wanted = (8 * self.nodes as usize).next_power_of_two().max(1 << 10).min(self.capacity);
        let more = wanted.saturating_sub(self.table.len());
        if self.table.is_empty() || self.table.try_reserve_exact(more).is_ok() {
            self.table.resize(self.table.len() + more, None);
        }
    }

    fn count_node(&mut self) -> Option<()> {
        self.nodes += 1;
        if !self.nodes.is_multiple_of(NODES_BETWEEN_POLLS) {
            return Some(());
        }
        self.effort.add(NODES_BETWEEN_POLLS);
        (!self.effort.is_spent()).then_some(())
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
        let static_bounds = |state: &GameState<G>| {
            state.outcome().map_or(Bounds::SIGN, |outcome| sign_of(outcome, state.side_to_move()))
        };
        self.narrow(state, &static_bounds, window, effort)
    }

    fn forget(&mut self) {
        self.forget();
    }
}
