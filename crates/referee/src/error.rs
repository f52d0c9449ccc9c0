//! Why a match cannot be set up, or cannot go on.

use std::io;

use sowstone_system::files::FileError;
use thiserror::Error;

use super::RecordError;

/// Invalid settings for a match or an engine. The message says what to change.
#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[error("{0}")]
pub struct SetupError(String);

impl From<String> for SetupError {
    fn from(message: String) -> Self {
        Self(message)
    }
}

impl From<&str> for SetupError {
    fn from(message: &str) -> Self {
        Self(message.into())
    }
}

#[derive(Debug, Error)]
pub enum MatchError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error(transparent)]
    Log(#[from] FileError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("no game was played, since no two opponents could be started")]
    NoOpponents,
    #[error(
        "no game was played: mend the engines above, or add --skip-broken to play without them"
    )]
    BrokenEngines,
    #[error("interrupted")]
    Interrupted,
}
