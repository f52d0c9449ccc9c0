//! The interface between the game loop and whatever chooses a side's moves.

use std::time::Duration;

use sowstone_core::game::Outcome;
use sowstone_core::random::Seed;
use sowstone_core::{Info, Limit};
use sowstone_engine::Board;

use super::record::Reason;
use sowstone_protocol::Stats;

pub trait Player {
    /// Prepares for a game, before the clocks start. `seed` determines the player's random choices.
    fn begin_game(&mut self, seed: Seed) -> Result<(), Fault>;

    fn choose(&mut self, turn: &Turn) -> Result<Choice, Fault>;

    /// The CPU time that the player has used since the game began, if it is known.
    fn cpu_time(&mut self) -> Option<Duration> {
        None
    }

    /// Shows the player the end of a game that it has not forfeited.
    fn see_result(&mut self, _board: &Board, _outcome: Outcome) {}

    /// The game has ended by the rules, or by the other side's fault.
    fn end_game(&mut self) {}

    /// The player has lost by its own fault. Returns what it last wrote to its stderr.
    fn forfeit(&mut self) -> Option<String> {
        None
    }
}

pub struct Turn<'a> {
    pub board: &'a Board,
    pub limits: Limit,
    /// The time allowed plus the margin, after which the move loses on time. `None` if untimed.
    pub(crate) patience: Option<Duration>,
}

/// A player's answer, not yet checked.
#[derive(Default)]
pub struct Choice {
    pub text: String,
    /// The player's own words, if `text` is their translation.
    pub as_written: Option<String>,
    pub spent: Duration,
    /// The latest search info that the player reported.
    pub info: Info,
    pub stats: Option<Stats>,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Fault {
    pub reason: Reason,
    /// What the player did, as a phrase to follow its name: "was 12 ms late".
    pub deed: String,
}

impl Fault {
    pub fn new(reason: Reason, deed: impl Into<String>) -> Self {
        Self { reason, deed: deed.into() }
    }
}
