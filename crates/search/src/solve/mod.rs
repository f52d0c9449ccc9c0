//! Exact answers: a solver for each family of games, endgame tables and solved openings.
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

use sowstone_core::game::{Game, GameState};

pub use bounds::Bounds;
pub use deepening::{DeepeningSolver, by_rules_alone, sign_of};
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
    /// The folder of endgame tables, if it is not the user's cache.
    pub tables: Option<PathBuf>,
    /// Whether it advises a player, whose clock must not wait for a table to be built.
    pub plays: bool,
    pub upkeep: Upkeep,
}

pub type NewSolver<G> = fn(&G, &Resources) -> io::Result<Box<dyn GameSolver<G>>>;

pub trait GameSolver<G: Game>: Send {
    /// Narrows the score until it settles `window`, or the effort is spent. The game may be over.
    fn solve(&mut self, state: &GameState<G>, window: Bounds, effort: &Effort) -> Bounds;

    /// Whether a score says more than who wins.
    fn is_graded(&self) -> bool {
        false
    }

    /// The part of the score that the mover has won already.
    fn banked(&self, _position: &G::Position) -> i32 {
        0
    }

    /// A move that is stored as the one to play, and what is proven of the score after it.
    fn look_up(&self, _state: &GameState<G>) -> Option<(G::Move, Bounds)> {
        None
    }

    /// Whether so many nodes have a fair chance to find the winner.
    fn is_in_reach(&self, _position: &G::Position, _nodes: u64) -> bool {
        false
    }

    /// Whether any position is ever in reach.
    fn needs_memory_in_play(&self) -> bool {
        false
    }

    /// How many more plies the game lasts, if a score that is no draw tells.
    fn plies_to_end(&self, _position: &G::Position, _score: i32) -> Option<u32> {
        None
    }

    /// Prepares for a move in a game, and gives the tables to search with. A `repeatable` search
    /// gets only those that the user named.
    fn endgames(&mut self, _repeatable: bool) -> Option<Arc<dyn TablebaseProbe<G>>> {
        None
    }

    /// After this, it solves exactly as a new solver would.
    fn forget(&mut self);
}

/// The scores of all positions with few pieces, for a search that meets them.
pub trait TablebaseProbe<G: Game>: Send + Sync {
    /// Positions with fewer pieces than this may be known.
    fn reach(&self) -> u32;

    fn probe(&self, position: &G::Position) -> Option<TablebaseHit<G::Move>>;
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TablebaseHit<M> {
    pub score: i32,
    /// Whether it is the true score when no earlier position can come up again. If not, it is a guide.
    pub exact: bool,
    /// The move that brings a gain nearer, if the mover stands to gain.
    pub progress: Option<M>,
}
