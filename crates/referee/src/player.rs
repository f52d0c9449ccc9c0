//! Whoever makes the moves for one side.

use std::time::Duration;

use sowstone_core::random::Seed;
use sowstone_core::{Info, Limit};
use sowstone_engine::Board;

use super::record::Reason;
use sowstone_protocol::Stats;

pub trait Player {
    /// Gets ready for a game, on nobody's clock. Its random choices follow from `seed`.
    fn begin_game(&mut self, seed: Seed) -> Result<(), Fault>;

    fn choose(&mut self, turn: &Turn) -> Result<Choice, Fault>;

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
    /// After this long the move is a loss on time, if it is timed at all.
    pub(crate) patience: Option<Duration>,
}

/// A player's answer, not yet checked.
pub struct Choice {
    pub text: String,
    pub spent: Duration,
    /// The player's last word on its search.
    pub info: Info,
    pub stats: Option<Stats>,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Fault {
    pub reason: Reason,
    /// What the player did, to be read after its name.
    pub deed: String,
}

impl Fault {
    pub fn new(reason: Reason, deed: impl Into<String>) -> Self {
        Self { reason, deed: deed.into() }
    }
}
