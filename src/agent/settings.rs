//! The choices that make an agent.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sowstone_core::random::Seed;

use super::EvalChoice;
use super::book::Book;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum AgentKind {
    Best,
    AlphaBeta,
    Minimax,
    Mcts,
    Greedy,
    Random,
    Strategy,
    Rules,
    RulesFork,
}

impl AgentKind {
    pub(crate) const ALL: [Self; 9] = [
        Self::Best,
        Self::AlphaBeta,
        Self::Minimax,
        Self::Mcts,
        Self::Greedy,
        Self::Random,
        Self::Strategy,
        Self::Rules,
        Self::RulesFork,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::AlphaBeta => "alphabeta",
            Self::Minimax => "minimax",
            Self::Mcts => "mcts",
            Self::Greedy => "greedy",
            Self::Random => "random",
            Self::Strategy => "strategy",
            Self::Rules => "rules",
            Self::RulesFork => "rules-fork",
        }
    }

    pub(super) fn plays_every_game(self) -> bool {
        !matches!(self, Self::Strategy | Self::Rules | Self::RulesFork)
    }

    pub(crate) fn is_textbook(self) -> bool {
        matches!(self, Self::AlphaBeta | Self::Minimax)
    }
}

/// The strength of `best`, from 1.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Level(pub(crate) u8);

impl Level {
    pub(crate) const FULL: Self = Self(10);
}

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Options {
    pub(crate) agent: AgentKind,
    pub(crate) eval: EvalChoice,
    pub(crate) level: Level,
    pub(crate) random_ties: bool,
    pub(crate) move_ordering: bool,
    /// The chance of a random move at the start of a game.
    pub(crate) random_percent: u8,
    pub(crate) hash_megabytes: usize,
    pub(crate) threads: usize,
    /// How many best moves get a score of their own.
    pub(crate) lines: usize,
    pub(crate) overhead: Duration,
    /// Tells a GUI that `go ponder` works. No agent has a use for it.
    pub(crate) ponder: bool,
    pub(crate) seed: Option<Seed>,
    pub(crate) own_book: bool,
    /// The book to play from, if it is not the built-in one.
    pub(crate) book_file: Option<PathBuf>,
    /// What that file holds, once the game is known.
    pub(crate) book: Option<Arc<Book>>,
    /// The folder of endgame tables, if it is not the user's cache.
    pub(crate) tables: Option<PathBuf>,
}

impl Options {
    /// Whether an agent made with `self` can serve under `other` as well.
    pub(crate) fn makes_same_agent(&self, other: &Self) -> bool {
        let Self { lines, overhead, ponder, seed, .. } = *self;
        *self == Self { lines, overhead, ponder, seed, ..other.clone() }
    }

    pub(crate) fn is_full_strength(&self) -> bool {
        self.agent == AgentKind::Best && self.level == Level::FULL
    }

    /// The seed that was asked for, or else a fresh one.
    pub(crate) fn seed(&self) -> Seed {
        self.seed.unwrap_or_else(Seed::fresh)
    }

    pub(super) fn hash_bytes(&self) -> usize {
        self.hash_megabytes.saturating_mul(1 << 20)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            agent: AgentKind::Best,
            eval: EvalChoice::default(),
            level: Level::FULL,
            random_ties: false,
            move_ordering: false,
            random_percent: 0,
            hash_megabytes: 32,
            threads: 1,
            lines: 1,
            overhead: Duration::from_millis(10),
            ponder: false,
            seed: None,
            own_book: false,
            book_file: None,
            book: None,
            tables: None,
        }
    }
}
