//! What a search is asked, and what it answers.

use std::time::Duration;

use sowstone_core::game::{Game, GameState};
use sowstone_core::{Counters, Limit, Score, TraceNode, Verdict};

use crate::Signals;

/// One request for a move.
pub struct Task<'a, G: Game> {
    pub state: &'a GameState<G>,
    /// The legal moves to choose among: at least one.
    pub choices: &'a [G::Move],
    pub limits: &'a Limit,
    pub signals: &'a Signals,
    /// The move overhead: the time reserved for communication with the GUI.
    pub overhead: Duration,
    /// MultiPV: how many of the best moves get a score of their own.
    pub lines: usize,
    pub trace: Option<Trace<'a>>,
}

/// A callback for each node of a textbook search, called once the node has its value.
pub type Trace<'a> = &'a (dyn Fn(&TraceNode) + Sync);

/// A line of play that a search has scored.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct ScoredLine<M> {
    pub depth: u32,
    /// The farthest ply that the principal search reached.
    pub seldepth: u32,
    pub score: Score,
    /// What is proven of the line's first move.
    pub verdict: Option<Verdict>,
    /// False if the search ended before it had tried every move at this depth.
    pub complete: bool,
    pub moves: Vec<M>,
}

/// A callback that gets the best lines, best first, and the node count. An empty slice only updates
/// the node count.
pub type LineCallback<'a, M> = &'a mut dyn FnMut(&[ScoredLine<M>], u64);

/// The result of a search.
pub struct BestLine<M> {
    /// The move to play, then the line expected after it.
    pub line: Vec<M>,
    pub counters: Counters,
}
