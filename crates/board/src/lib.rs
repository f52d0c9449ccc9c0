//! Boards for people: the terminal, and the browser's page with its server.
//!
//! Both use `Board` and `Engine` from `sowstone_engine`. An opponent given with `--engine` is a
//! process behind an [`EngineHandle`], and the referee's game loop checks its moves.
//!
//! This crate is internal, and may change in any version. Only `sowstone` has a stable API.

mod engine_handle;
mod ogn;
mod saved_game;
mod terminal;
mod typing;
#[cfg(feature = "server")]
mod web;
mod wording;

pub use engine_handle::{EngineConfig, EngineHandle};
pub use saved_game::{SavedGame, SavedGames};
pub use terminal::{Snapshot, Terminal, TerminalError};
pub use typing::understand;
#[cfg(feature = "server")]
pub use web::Server;
pub use wording::{decision, side_names};

/// The default opponent's level. Full strength would be no fun.
pub const DEFAULT_LEVEL: u8 = 3;
