//! A program that runs a match in its own process, and brings some of the players.

use sowstone_engine::StopHandle;

use super::Player;

pub trait Host: Sync {
    /// Whether the engine of this name is one of the host's own players.
    fn has(&self, name: &str) -> bool;

    /// One of the host's own players. Each game that runs at the same time gets one of its own.
    fn player(&self, name: &str) -> Box<dyn Player + '_>;

    /// Ends the match, in place of the signals that the host keeps for itself.
    fn stop_handle(&self) -> StopHandle;
}
