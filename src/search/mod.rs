//! Two searches, on purpose: [`textbook`] reads like the page it comes from and is the oracle for
//! [`tuned`], which plays. They share only the scale of values and the use of the clock. [`mcts`]
//! needs no evaluation at all.

mod hints;
pub(crate) mod mcts;
mod signals;
pub(crate) mod textbook;
mod time_manager;
pub(crate) mod tuned;
mod upkeep;
mod value;

use std::time::Duration;

use sowstone_core::game::{Game, GameState};
use sowstone_core::{Counters, Limit, Score, TraceNode, Verdict};

pub use hints::{SearchHints, StaticResult};
pub(crate) use signals::Signals;
pub(crate) use time_manager::{TimeManager, movetime};
pub(crate) use upkeep::Upkeep;
pub(crate) use value::Value;

/// One request for a move.
pub(crate) struct Task<'a, G: Game> {
    pub(crate) state: &'a GameState<G>,
    /// The legal moves to choose among: at least one.
    pub(crate) choices: &'a [G::Move],
    pub(crate) limits: &'a Limit,
    pub(crate) signals: &'a Signals,
    /// The time held back for the way to the GUI.
    pub(crate) overhead: Duration,
    /// How many of the best moves should get a score of their own.
    pub(crate) lines: usize,
    pub(crate) trace: Option<Trace<'a>>,
}

/// Told of each node of a textbook search, once it has its value.
pub(crate) type Trace<'a> = &'a (dyn Fn(TraceNode) + Sync);

/// A line of play that a search has scored.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct ScoredLine<M> {
    pub(crate) depth: u32,
    /// The farthest ply that the principal search reached.
    pub(crate) seldepth: u32,
    pub(crate) score: Score,
    /// What is proven of the line's first move.
    pub(crate) verdict: Option<Verdict>,
    /// False if the search ended before it had tried every move at this depth.
    pub(crate) complete: bool,
    pub(crate) moves: Vec<M>,
}

/// Told the best lines, best first, and the nodes so far. No lines means only the nodes are new.
pub(crate) type LineCallback<'a, M> = &'a mut dyn FnMut(&[ScoredLine<M>], u64);

/// What a search came to.
pub(crate) struct BestLine<M> {
    /// The move to play, then the line expected after it.
    pub(crate) line: Vec<M>,
    pub(crate) counters: Counters,
}
