//! Scores, proofs and counters.

use std::fmt;
use std::ops::AddAssign;

use serde::Serialize;

/// Which of the two standards a conversation follows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Flavor {
    Uci,
    Ugi,
}

impl Flavor {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Uci => "uci",
            Self::Ugi => "ugi",
        }
    }
}

/// A position's worth to the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Score {
    Cp(i32),
    /// The game is won in this many plies, or lost if it is negative.
    Mate(i32),
}

/// A proven result for the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Win,
    Loss,
    Draw,
}

impl Verdict {
    pub(crate) fn of_sign(score: i32) -> Self {
        [Self::Loss, Self::Draw, Self::Win][(score.signum() + 1) as usize]
    }
}

/// What is proven of one move: the text of an `info string proven` line.
pub(crate) struct Proof {
    pub(crate) verdict: Verdict,
    pub(crate) by: String,
}

impl Proof {
    pub(crate) fn parse(note: &str) -> Option<Self> {
        let (word, by) = note.strip_prefix("proven ")?.split_once(' ')?;
        let verdict =
            [-1, 0, 1].map(Verdict::of_sign).into_iter().find(|it| it.to_string() == word)?;
        Some(Self { verdict, by: by.into() })
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "proven {} {}", self.verdict, self.by)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
        })
    }
}

/// The work that one search, or several, did.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) struct Counters {
    /// Moves made.
    pub(crate) nodes: u64,
    /// Leaves scored, finished or not.
    pub(crate) evaluations: u64,
    /// Nodes that returned on reaching their bound.
    pub(crate) cutoffs: u64,
    /// Nodes whose moves were tried, and the legal moves they had in all.
    pub(crate) expanded: u64,
    pub(crate) legal_moves: u64,
}

impl Counters {
    #[inline(always)]
    pub(crate) fn expand(&mut self, legal_moves: usize) {
        self.expanded += 1;
        self.legal_moves += legal_moves as u64;
    }

    pub(crate) fn stats(&self) -> Stats {
        let mean = self.legal_moves as f64 / self.expanded.max(1) as f64;
        // Rounded as it is printed, so that a record is the same with and without a pipe between.
        let branching = format!("{mean:.2}").parse().unwrap_or(mean);
        Stats { evals: self.evaluations, cutoffs: self.cutoffs, branching }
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

/// The textbook's three counters, as an engine reports them.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Stats {
    pub(crate) evals: u64,
    pub(crate) cutoffs: u64,
    /// To two decimals.
    pub(crate) branching: f64,
}

impl Stats {
    /// Reads the text of an `info string stats` line.
    pub(crate) fn parse(note: &str) -> Option<Self> {
        let ["stats", "evals", evals, "cutoffs", cutoffs, "branching", branching] =
            note.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let branching = branching.parse().ok().filter(|mean: &f64| mean.is_finite())?;
        Some(Self { evals: evals.parse().ok()?, cutoffs: cutoffs.parse().ok()?, branching })
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { evals, cutoffs, branching } = self;
        write!(out, "evals {evals} cutoffs {cutoffs} branching {branching:.2}")
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum NodeKind {
    Max,
    Min,
    Leaf,
}

/// One node of a textbook search. All numbers are for MAX.
pub(crate) struct TraceNode {
    pub(crate) path: Vec<String>,
    pub(crate) kind: NodeKind,
    /// The bounds that the node was given, if they are finite.
    pub(crate) alpha: Option<i32>,
    pub(crate) beta: Option<i32>,
    pub(crate) value: i32,
    pub(crate) is_cut: bool,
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
