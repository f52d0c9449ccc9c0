//! Boards for people: the terminal, and the browser's page with its server.
//!
//! Both use `Board` and `Engine` from `sowstone_engine`. An opponent given with `--engine` is a
//! process behind an [`EngineHandle`], and the referee's game loop checks its moves.
//!
//! This crate is internal, and may change in any version. Only `sowstone` has a stable API.

#[cfg(feature = "api")]
pub mod api;
mod engine_handle;
mod ogn;
mod saved_game;
#[cfg(feature = "server")]
mod server;
mod terminal;
mod typing;
mod wording;

pub use engine_handle::{EngineConfig, EngineHandle};
pub use saved_game::{SavedGame, SavedGames};
#[cfg(feature = "server")]
pub use server::Server;
pub use terminal::{Snapshot, Terminal, TerminalError};
pub use typing::understand;
pub use wording::{decision, side_names};

/// The default opponent's level. Full strength would be no fun.
pub const DEFAULT_LEVEL: u8 = 3;
