//! Matches between players, in which the rules and never a player decide legality and results.
//!
//! A [`Plan`] says who plays what, and its [`Schedule`] numbers the games. A [`MatchRun`] hands
//! them to the [`game_loop`], which drives two [`Player`]s. Each finished game goes into a
//! [`record`] and then into a [`Tally`], from which [`report`] makes text, CSV and HTML.
//!
//! This crate is internal, and may change in any version. Only `sowstone` has a stable API.

pub mod bots;
pub mod check;
mod clock;
mod engine_player;
mod entrant;
mod error;
mod fairness;
pub mod game_loop;
mod game_set;
pub mod grade;
mod host;
mod limit;
mod link;
pub mod merge;
mod observer;
pub mod openings;
mod plan;
mod player;
pub mod process;
pub mod record;
mod record_reader;
mod record_writer;
mod recorder;
pub mod report;
pub mod rounds;
mod run;
mod runner;
mod schedule;
pub mod starter;
pub mod stats;
pub mod submission;
pub mod tally;

pub use engine_player::EnginePlayer;
pub use entrant::Entrant;
pub use error::{MatchError, SetupError};
pub use game_set::GameSet;
pub use host::Host;
pub use limit::{PlayerLimit, TimeControl};
pub use observer::Observer;
pub use plan::{Pairing, Plan};
pub use player::{Choice, Fault, Player, Turn};
pub use record_reader::{RecordError, RecordReader};
pub use record_writer::RecordWriter;
pub use recorder::MatchRecorder;
pub use run::{MatchListener, MatchResult, MatchRun};
pub use schedule::Schedule;
pub use sowstone_core::Shard;
pub use tally::Tally;
