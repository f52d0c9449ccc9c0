//! Matches between players, in which the rules and never a player decide legality and results.
//!
//! A [`Plan`] says who plays what, and its [`Schedule`] numbers the games. A [`MatchRun`] hands them
//! to the [`game_loop`], which knows players only through a trait. Each finished game goes into a
//! [`record`] and then into a [`Tally`].

pub(crate) mod check;
mod clock;
mod engine_player;
mod entrant;
mod error;
pub(crate) mod game_loop;
mod game_set;
mod limit;
mod link;
pub(crate) mod merge;
mod observer;
pub(crate) mod openings;
mod plan;
mod player;
pub(crate) mod process;
pub(crate) mod record;
mod record_reader;
mod record_writer;
mod recorder;
mod run;
mod runner;
mod schedule;
mod shard;
pub(crate) mod stats;
pub(crate) mod tally;

pub(crate) use engine_player::EnginePlayer;
pub(crate) use entrant::Entrant;
pub(crate) use error::{MatchError, SetupError};
pub(crate) use game_set::GameSet;
pub(crate) use limit::{PlayerLimit, TimeControl, parse_seconds};
pub(crate) use observer::Observer;
pub(crate) use plan::{Pairing, Plan};
pub(crate) use player::{Choice, Fault, Player, Turn};
pub(crate) use record_reader::{RecordError, RecordReader};
pub(crate) use record_writer::RecordWriter;
pub(crate) use recorder::MatchRecorder;
pub(crate) use run::{MatchListener, MatchResult, MatchRun};
pub(crate) use schedule::Schedule;
pub(crate) use shard::Shard;
pub(crate) use tally::Tally;
