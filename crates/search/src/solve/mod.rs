//! The game-independent parts of the solvers. Each family's own solver, its tablebases and its
//! solved openings are in `sowstone_games`.
//!
//! A *score* is for the side to move, and its sign says who wins. In Connect N it is Pons's score,
//! in Konane 1 or -1, and in a sowing game the final lead in seeds.

mod bounds;
mod deepening;
mod effort;
mod moves;
pub mod proof;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use sowstone_core::game::{Game, GameState, Side};

pub use bounds::Bounds;
pub use deepening::{DeepeningSolver, Guide, by_rules_alone, sign_of};
pub use effort::Effort;
pub use moves::MoveBounds;

use crate::Upkeep;

/// What a solver may use.
#[derive(Clone, Default)]
pub struct Resources {
    pub bytes: usize,
    pub threads: usize,
    /// Whether to look positions up among the solved openings.
    pub book: bool,
    /// The folder of tablebases, if it is not the user's cache.
    pub tables: Option<PathBuf>,
    /// Whether the solver is used in play, where the clock must not wait for a tablebase to be
    /// built.
    pub plays: bool,
    /// Whether to do without tablebases, pruning rules and learned ordering, to check a result that
    /// relied on them.
    pub plain: bool,
    pub upkeep: Upkeep,
}

/// A guess at what a null-window test costs, as natural logarithms of its nodes. One that is good only
/// for comparing positions is relative to the start of the game, whose size counts as 0.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Forecast {
    /// The cost of proving that the mover reaches the goal, and that of proving the opposite.
    pub reach: f32,
    pub miss: f32,
}

/// The engine's log-odds that the mover wins, after a search of so many nodes.
pub type Opinion<'a> = &'a mut dyn FnMut(u64) -> f32;

pub type NewSolver<G> = fn(&G, &Resources) -> io::Result<Box<dyn GameSolver<G>>>;

pub trait GameSolver<G: Game>: Send {
    /// Narrows the bounds on the score until they settle `window`, or the budget is spent. The game
    /// may be over.
    fn solve(&mut self, state: &GameState<G>, window: Bounds, effort: &Effort) -> Bounds;

    /// Whether a score says more than who wins.
    fn is_graded(&self) -> bool {
        false
    }

    /// The part of the score that the mover has won already.
    fn banked(&self, _position: &G::Position) -> i32 {
        0
    }

    /// The goal that is worth testing first. By default it asks whether the first player wins, who
    /// is the likelier to.
    fn first_goal(&self, state: &GameState<G>) -> i32 {
        i32::from(state.side_to_move() == Side::First)
    }

    /// A forecast for an unfinished position that is about as much work as `nodes` nodes, if the
    /// solver can make one.
    fn forecast(
        &self,
        _state: &GameState<G>,
        _goal: i32,
        _nodes: u64,
        _opinion: Opinion,
    ) -> Option<Forecast> {
        None
    }

    /// The best move according to the solved openings or a tablebase, and the bounds on its score.
    fn look_up(&self, _state: &GameState<G>) -> Option<(G::Move, Bounds)> {
        None
    }

    /// Whether a search of `nodes` nodes has a fair chance to find the winner.
    fn is_in_reach(&self, _position: &G::Position, _nodes: u64) -> bool {
        false
    }

    /// Whether the solver needs a share of `Hash` in play, which it does if any position is ever
    /// [in reach](Self::is_in_reach).
    fn needs_memory_in_play(&self) -> bool {
        false
    }

    /// The plies to the end of the game, if they follow from this winning or losing `score`.
    fn plies_to_end(&self, _position: &G::Position, _score: i32) -> Option<u32> {
        None
    }

    /// Prepares for a move in a game, and returns the tablebases for the search to probe. A
    /// `repeatable` (deterministic) search gets only the tablebases that the user named.
    fn tablebase(&mut self, _repeatable: bool) -> Option<Arc<dyn TablebaseProbe<G>>> {
        None
    }

    /// Clears all search state, so that the solver behaves exactly like a new one.
    fn forget(&mut self);
}

/// An endgame tablebase as a search probes it: the scores of all positions with few pieces.
pub trait TablebaseProbe<G: Game>: Send + Sync {
    /// Only positions with fewer pieces than this can be in the tablebase.
    fn reach(&self) -> u32;

    fn probe(&self, position: &G::Position) -> Option<TablebaseHit>;

    /// The move that makes progress toward a capture, if the mover stands to gain. Where no position
    /// repeats, every move does, and none is named.
    fn progress(&self, _game: &G, _position: &G::Position) -> Option<G::Move> {
        None
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TablebaseHit {
    pub score: i32,
    /// Whether `score` is exact, provided that no earlier position can repeat. Otherwise it is only
    /// a heuristic.
    pub exact: bool,
}

/// The solver of a player that is only to search. It knows nothing.
pub struct NoSolver;

impl<G: Game> GameSolver<G> for NoSolver {
    fn solve(&mut self, _: &GameState<G>, _: Bounds, _: &Effort) -> Bounds {
        Bounds::ANY
    }

    fn forget(&mut self) {}
}
