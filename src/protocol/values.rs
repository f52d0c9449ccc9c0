//! Scores, proofs and counters.

use std::fmt;
use std::ops::AddAssign;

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
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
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

    pub(crate) fn branching(&self) -> f64 {
        self.legal_moves as f64 / self.expanded.max(1) as f64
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

/// The textbook's three counters.
impl fmt::Display for Counters {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { evaluations, cutoffs, .. } = self;
        write!(out, "evals {evaluations} cutoffs {cutoffs} branching {:.2}", self.branching())
    }
}
