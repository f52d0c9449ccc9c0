//! Why the library refuses something.

use std::io;

use sowstone_core::MOST_PLIES;
use sowstone_core::game::{IllegalMove, LineError, PositionError, SpecError};
use sowstone_core::syntax::SyntaxError;
use sowstone_core::text::quote;
use sowstone_system::capacity::NotEnoughMemory;
use sowstone_system::files::FileError;
use thiserror::Error;

/// Any error of the library. Its message is the one that the command line gives, and the more
/// specific errors convert into it with `?`.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum Error {
    /// The spec names no game of the catalog.
    #[error("bad game {}: {cause}", quote(spec))]
    UnknownGame {
        /// The spec as it was given.
        spec: String,
        /// What would work instead.
        cause: SpecError,
    },
    /// A move breaks a rule.
    #[error(transparent)]
    IllegalMove(#[from] IllegalMove),
    /// The rules refuse a `fen`.
    #[error(transparent)]
    Position(#[from] PositionError),
    /// The text cannot be parsed as a position line.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// A position line or a list of moves cannot be played.
    #[error(transparent)]
    Line(#[from] LineError),
    /// An option is wrong, or is not for this game.
    #[error(transparent)]
    Option(#[from] OptionError),
    /// One of the moves that a search was to choose among is illegal.
    #[error("searchmoves: {0}")]
    SearchMoves(LineError),
    /// There is no move to search for.
    #[error("the game is over")]
    GameOver,
    /// The limit asks for more plies than any search has.
    #[error("a search goes to depth {MOST_PLIES} at most")]
    TooDeep,
    /// The agent cannot trace its search.
    #[error("trace is for the agents minimax and alphabeta: set Agent")]
    NoTrace,
    /// The agent cannot analyse.
    #[error("the engine did not score every move, which only best does")]
    NoAnalysis,
    /// The system refused the memory for a table.
    #[error("no Hash of {megabytes} MB: {cause}; ask for less")]
    Allocation {
        /// The size that was asked for.
        megabytes: usize,
        /// The system's reason.
        cause: io::Error,
    },
}

/// Why an option cannot be set or used.
#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("unknown option {}: the options are {}", quote(name), known.join(", "))]
    Unknown {
        /// The name as it was given.
        name: String,
        /// The names of the options.
        known: Vec<String>,
    },
    /// The option does not take this value.
    #[error("bad value {} for {name}: it takes {allowed}", quote(value))]
    BadValue {
        /// The option.
        name: String,
        /// The value as it was given.
        value: String,
        /// What it takes, in words.
        allowed: String,
    },
    /// A table of this size is more than the machine has.
    #[error("no Hash of {} MB: {cause}; ask for less", cause.wanted)]
    TooLarge {
        /// How much was asked for, and how much there is.
        #[from]
        cause: NotEnoughMemory,
    },
    /// A file of weights, a network or a book is missing or wrong. The message names it.
    #[error("{0}")]
    BadFile(String),
    /// An agent or an evaluation cannot be used here, as when it is for another game. The message
    /// says what can be used.
    #[error("{0}")]
    Misfit(String),
}

#[doc(hidden)]
impl From<FileError> for OptionError {
    fn from(error: FileError) -> Self {
        Self::BadFile(error.to_string())
    }
}

impl OptionError {
    pub(crate) fn bad_value(name: &str, value: impl ToString, allowed: &str) -> Self {
        Self::BadValue { name: name.into(), value: value.to_string(), allowed: allowed.into() }
    }
}
