//! The typed rules of the built-in games, for a search of your own at full speed.
//!
//! Each implements [`Game`](crate::game::Game). A position is a small `Copy` value, and nothing is
//! allocated or checked when a move is played:
//!
//! ```
//! use sowstone::game::{Game, Size};
//! use sowstone::games::Connect;
//!
//! fn perft<G: Game>(game: &G, position: &G::Position, depth: u32) -> u64 {
//!     match depth {
//!         0 => 1,
//!         _ if game.outcome(position).is_some() => 0,
//!         _ => game.moves(position).map(|it| perft(game, &game.play(position, it), depth - 1)).sum(),
//!     }
//! }
//!
//! let game = Connect::<u64>::new(Size { width: 7, height: 6 }, 4)?;
//! assert_eq!(perft(&game, &game.start(), 5), 16_807);
//! # Ok::<(), sowstone::game::SpecError>(())
//! ```
//!
//! Oware, Awari and Bohnenspiel also end when a position comes up again, which a position alone
//! cannot show. [`GameState`] keeps the history for that:
//!
//! ```
//! use sowstone::games::{GameState, Oware, Sowing};
//!
//! let mut state = GameState::at_start(Sowing(Oware));
//! while let Some(&pit) = state.moves().first() {
//!     state.make(pit);
//! }
//! assert!(state.outcome().is_some());
//! ```

pub use sowstone_core::bits::{Bits, U256, U384, Wide};
pub use sowstone_core::game::GameState;
pub use sowstone_games::connect::rules::{Connect, ConnectMove, ConnectPosition};
pub use sowstone_games::konane::rules::{Konane, KonaneMove, KonanePosition};
pub use sowstone_games::sowing::any_kalah::{AnyKalah, KalahMove, KalahPosition};
pub use sowstone_games::sowing::rules::{
    Awari, Bohnenspiel, Kalah, McGill, McGillMove, McGillPosition, Oware, Pit, Pits, Row, Sowing,
};
