//! What a search reports: its lines, its counters, and the nodes of a trace.

use std::fmt;
use std::ops::AddAssign;
use std::time::Duration;

use crate::{Score, Verdict};

/// One report of a running search, like an `info` line of the protocol.
///
/// There is one for each line at each depth. A search that is cut short ends with one that has only
/// `nodes`, `nps` and `time`.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Info {
    /// The depth in plies.
    pub depth: Option<u64>,
    /// The farthest ply that the principal variation search reached.
    pub seldepth: Option<u64>,
    /// The line's rank from 1, when the option `MultiPV` asks for several.
    pub multipv: Option<u64>,
    /// What the line is worth to the side to move.
    pub score: Option<Score>,
    /// The depth was not finished, so the true score may be higher.
    pub lower_bound: bool,
    /// What is proven of the line's first move.
    pub proven: Option<Verdict>,
    /// The nodes so far.
    pub nodes: Option<u64>,
    /// The nodes a second.
    pub nps: Option<u64>,
    /// The time so far.
    pub time: Option<Duration>,
    /// The principal variation: the move, and the best play after it.
    pub pv: Vec<String>,
}

impl Info {
    /// Keeps the latest node count, and the last finished depth with its best score.
    #[doc(hidden)]
    pub fn absorb(&mut self, news: &Self) {
        self.nodes = news.nodes.or(self.nodes);
        if !news.lower_bound && news.multipv.is_none_or(|rank| rank == 1) {
            self.depth = news.depth.or(self.depth);
            self.score = news.score.or(self.score);
        }
    }
}

/// The work that one search, or several, did.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Counters {
    /// The moves that were made.
    pub nodes: u64,
    /// The leaves that were scored, finished games included.
    pub evaluations: u64,
    /// The nodes that returned on reaching their bound.
    pub cutoffs: u64,
    /// The nodes whose moves were tried.
    pub expanded: u64,
    /// The legal moves that those nodes had in all.
    pub legal_moves: u64,
}

impl Counters {
    /// Counts a node whose moves are tried.
    #[doc(hidden)]
    #[inline(always)]
    pub fn expand(&mut self, legal_moves: usize) {
        self.expanded += 1;
        self.legal_moves += legal_moves as u64;
    }

    /// The branching factor, to two decimals: the mean number of legal moves in the nodes whose
    /// moves were tried.
    pub fn branching(&self) -> f64 {
        let mean = self.legal_moves as f64 / self.expanded.max(1) as f64;
        // Rounded as it is printed, so that a record is the same with and without a pipe between.
        format!("{mean:.2}").parse().unwrap_or(mean)
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, more: Self) {
        self.nodes += more.nodes;
        self.evaluations += more.evaluations;
        self.cutoffs += more.cutoffs;
        self.expanded += more.expanded;
        self.legal_moves += more.legal_moves;
    }
}

/// The part that a node plays in a textbook search.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum NodeKind {
    /// MAX moves here: the side that is to move at the root.
    Max,
    /// The other side moves here.
    Min,
    /// It is scored without a search.
    Leaf,
}

/// One node of a textbook search, once it has its value. All numbers are for MAX.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct TraceNode {
    /// The moves from the root to it.
    pub path: Vec<String>,
    /// Who moves there.
    pub kind: NodeKind,
    /// The lower bound that it was given, if that is finite.
    pub alpha: Option<i32>,
    /// The upper bound that it was given, if that is finite.
    pub beta: Option<i32>,
    /// The value that it returned.
    pub value: i32,
    /// Whether it returned on reaching its bound.
    pub is_cut: bool,
}

impl fmt::Display for TraceNode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (path, kind) = (self.path.join(","), ["max", "min", "leaf"][self.kind as usize]);
        let bound =
            |bound: Option<i32>, open: &str| bound.map_or(open.into(), |bound| bound.to_string());
        let (alpha, beta) = (bound(self.alpha, "-inf"), bound(self.beta, "inf"));
        let (value, cut) = (self.value, self.is_cut);
        write!(
            out,
            "node path {path} kind {kind} alpha {alpha} beta {beta} value {value} cut {cut}"
        )
    }
}
