//! What a search reports: its lines, its counters, and the nodes of a trace.

use std::fmt;
use std::ops::AddAssign;
use std::time::Duration;

use crate::{Score, Verdict};

/// One report of a running search, like an `info` line of the protocol.
///
/// There is one report for each principal variation at each depth. A search that is cut short ends
/// with a report that has only `nodes`, `nps` and `time`.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Info {
    /// The depth in plies.
    pub depth: Option<u64>,
    /// The selective depth: the farthest ply that the principal variation search reached.
    pub seldepth: Option<u64>,
    /// The line's rank from 1, when the option `MultiPV` asks for several.
    pub multipv: Option<u64>,
    /// The line's score for the side to move.
    pub score: Option<Score>,
    /// The depth was not finished, so the true score may be higher.
    pub lower_bound: bool,
    /// The true score may be lower. Only other engines report this.
    pub upper_bound: bool,
    /// The proven result of the line's first move, if there is one.
    pub proven: Option<Verdict>,
    /// The nodes so far.
    pub nodes: Option<u64>,
    /// The nodes per second.
    pub nps: Option<u64>,
    /// The time so far.
    pub time: Option<Duration>,
    /// The principal variation: the move, and the best play after it.
    pub pv: Vec<String>,
}

impl Info {
    /// Merges in a newer report: the latest node count, and the last finished depth with its best
    /// score.
    #[doc(hidden)]
    pub fn absorb(&mut self, news: &Self) {
        self.nodes = news.nodes.or(self.nodes);
        let is_exact = !news.lower_bound && !news.upper_bound;
        // From an engine that gives scores, a depth without one is a depth that has only begun.
        let is_finished = news.score.is_some() || self.score.is_none();
        if is_exact && is_finished && news.multipv.is_none_or(|rank| rank == 1) {
            self.depth = news.depth.or(self.depth);
            self.score = news.score.or(self.score);
        }
    }
}

/// The work that one search, or several, did.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Counters {
    /// The nodes searched, counted as moves made.
    pub nodes: u64,
    /// The leaves that were scored, finished games included.
    pub evaluations: u64,
    /// The alpha-beta cutoffs.
    pub cutoffs: u64,
    /// The interior nodes: those whose moves were tried.
    pub expanded: u64,
    /// The total number of legal moves in the `expanded` nodes.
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
        // Rounded as the protocol prints it, so that a match record is the same whether the engine
        // runs in-process or behind a pipe.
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

/// The type of a node in a textbook (minimax or alpha-beta) search.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum NodeKind {
    /// MAX moves here: the side that is to move at the root.
    Max,
    /// The other side moves here.
    Min,
    /// A leaf, which is scored without a search.
    Leaf,
}

/// One node of a textbook search, once it has its value. All numbers are for MAX.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct TraceNode {
    /// The moves from the root to this node.
    pub path: Vec<String>,
    /// MAX, MIN or leaf.
    pub kind: NodeKind,
    /// Alpha on entry to the node, if it is finite.
    pub alpha: Option<i32>,
    /// Beta on entry to the node, if it is finite.
    pub beta: Option<i32>,
    /// The value that the node returned.
    pub value: i32,
    /// Whether the node ended in a cutoff.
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
