//! What all of Sowstone shares: the [`Game`](game::Game) trait with its history and notation,
//! bitboards, and the limits and reports of a search. It does no I/O and starts no threads.
//!
//! This crate is internal, and may change in any version. Only `sowstone` has a stable API.

pub mod bits;
pub mod cpu;
pub mod game;
pub mod hash;
#[warn(missing_docs)]
mod info;
#[warn(missing_docs)]
mod limit;
pub mod random;
#[warn(missing_docs)]
mod score;
mod shard;
pub mod sort;
pub mod syntax;
pub mod text;

pub use info::{Counters, Info, NodeKind, TraceNode};
pub use limit::{Limit, MOST_PLIES};
pub use score::{Score, Verdict};
pub use shard::{BadShard, Shard};
