//! The words of the protocol as types, with parsers and printers for both directions. No I/O.

mod command;
mod dialect;

mod position_file;
mod reply;

mod values;

pub(crate) use command::{Command, Go, Mode, Query};
pub(crate) use dialect::Dialect;

pub(crate) use position_file::{PositionFile, without_score};
pub(crate) use reply::{NO_MOVE, Reply};

pub(crate) use values::{Flavor, Proof, Stats};

/// The longest command that an engine has to read, in bytes.
pub(crate) const LONGEST_LINE: usize = 1 << 20;
