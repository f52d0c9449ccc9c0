//! The game-independent search algorithms.
//!
//! There are two alpha-beta searches on purpose: [`textbook`] follows the published pseudocode, and
//! tests use it as the reference for [`tuned`], which plays. They share only [`Value`] and the time
//! manager. [`mcts`] needs no evaluation at all. [`eval`] has evaluations and networks, and
//! [`solve`] the searches that prove exact scores.
//!
//! This crate is internal, and may change in any version. Only the package `sowstone` has a stable
//! API.

pub mod eval;
#[warn(missing_docs)]
mod hints;
pub mod mcts;
mod signals;
pub mod solve;
mod task;
pub mod textbook;
mod time_manager;
pub mod tuned;
mod upkeep;
mod value;

pub use hints::{SearchHints, StaticResult};
pub use signals::{Signals, StopHandle};
pub use task::{BestLine, LineCallback, ScoredLine, Task, Trace};
pub use time_manager::{TimeManager, movetime};
pub use upkeep::Upkeep;
pub use value::Value;
