//! The choices that make an agent.

use std::path::PathBuf;
use std::time::Duration;

use crate::base::random::Seed;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum AgentKind {
    Best,
    AlphaBeta,
    Minimax,
    Random,
}

impl AgentKind {
    pub(crate) const ALL: [Self; 4] = [Self::Best, Self::AlphaBeta, Self::Minimax, Self::Random];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::AlphaBeta => "alphabeta",
            Self::Minimax => "minimax",
            Self::Random => "random",
        }
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Settings {
    pub(crate) agent: AgentKind,
    pub(crate) hash_megabytes: usize,
    pub(crate) threads: usize,
    /// How many best moves get a score of their own.
    pub(crate) lines: usize,
    pub(crate) overhead: Duration,
    pub(crate) seed: Option<Seed>,
    /// The folder of endgame tables, if it is not the user's cache.
    pub(crate) tables: Option<PathBuf>,
}

impl Settings {
    /// Whether an agent made with `self` can serve under `other` as well.
    pub(crate) fn makes_same_agent(&self, other: &Self) -> bool {
        *self
            == Self { lines: self.lines, overhead: self.overhead, seed: self.seed, ..other.clone() }
    }

    /// The seed that was asked for, or else a fresh one.
    pub(crate) fn seed(&self) -> Seed {
        self.seed.unwrap_or_else(Seed::fresh)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            agent: AgentKind::Best,
            hash_megabytes: 32,
            threads: 1,
            lines: 1,
            overhead: Duration::from_millis(10),
            seed: None,
            tables: None,
        }
    }
}
