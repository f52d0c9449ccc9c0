//! The UCI and UGI messages as types, with parsers and printers for both directions. No I/O.
//!
//! This crate is internal, and may change in any version. Only the package `sowstone` has a stable
//! API.

mod command;
mod dialect;

mod position_file;
mod reply;

mod values;

pub use command::{Command, Go, Mode, Query};
pub use dialect::Dialect;

pub use position_file::{PositionFile, without_score};
pub use reply::{NO_MOVE, Reply};

pub use values::{Flavor, Proof, Stats};

/// The longest command that an engine has to read, in bytes.
pub const LONGEST_LINE: usize = 1 << 20;
