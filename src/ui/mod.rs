//! Boards for people: the terminal and the browser.
//!
//! Every search is an engine process behind a [`EngineHandle`], spoken to as the referee would, and the
//! referee's game loop judges its moves. What a [`SavedGame`] tells is replayed under the rules too.

mod engine_handle;
mod ogn;
mod saved_game;
mod terminal;
mod typing;
mod web;
mod wording;

pub(crate) use engine_handle::{EngineConfig, EngineHandle};
pub(crate) use saved_game::{SavedGame, SavedGames};
pub(crate) use terminal::{Snapshot, Terminal, TerminalError};
pub(crate) use typing::{play_typed, understand};
pub(crate) use web::Server;
pub(crate) use wording::side_names;

/// The opponent of someone who has not chosen one. Full strength would be no fun.
pub(crate) const USUAL_LEVEL: u8 = 3;
