//! The two protocols, UCI and UGI, and the `info string` lines in which Sowstone reports proofs and
//! counters.

use std::fmt;

use sowstone_core::{Counters, Verdict};

/// Which of the two protocols a conversation follows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Flavor {
    Uci,
    Ugi,
}

impl Flavor {
    pub fn word(self) -> &'static str {
        match self {
            Self::Uci => "uci",
            Self::Ugi => "ugi",
        }
    }
}

/// What is proven of one move: the text of an `info string proven` line.
pub struct Proof {
    pub verdict: Verdict,
    pub by: String,
}

impl fmt::Display for Proof {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "proven {} {}", self.verdict, self.by)
    }
}

/// The search statistics that an engine reports: evaluations, cutoffs and branching factor.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Stats {
    pub evals: u64,
    pub cutoffs: u64,
    /// The mean branching factor, printed to two decimals.
    pub branching: f64,
}

impl Stats {
    /// Reads the text of an `info string stats` line.
    pub fn parse(note: &str) -> Option<Self> {
        let ["stats", "evals", evals, "cutoffs", cutoffs, "branching", branching] =
            note.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let branching = branching.parse().ok().filter(|mean: &f64| mean.is_finite())?;
        Some(Self { evals: evals.parse().ok()?, cutoffs: cutoffs.parse().ok()?, branching })
    }
}

impl From<Counters> for Stats {
    fn from(counters: Counters) -> Self {
        let branching = counters.branching();
        Self { evals: counters.evaluations, cutoffs: counters.cutoffs, branching }
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { evals, cutoffs, branching } = self;
        write!(out, "evals {evals} cutoffs {cutoffs} branching {branching:.2}")
    }
}
