//! The words of the protocol as types, with parsers and printers for both directions. No I/O.

mod command;
mod dialect;
mod limits;
mod position_file;
mod reply;
mod syntax;
mod values;

pub(crate) use command::{Command, Go, Mode, Query, parse_position_line};
pub(crate) use dialect::Dialect;
pub(crate) use limits::Limit;
pub(crate) use position_file::PositionFile;
pub(crate) use reply::{Info, NO_MOVE, OptionKind, OptionSpec, Reply};
pub(crate) use syntax::SyntaxError;
pub(crate) use values::{Counters, Flavor, NodeKind, Proof, Score, Stats, TraceNode, Verdict};

/// The longest command that an engine has to read, in bytes.
pub(crate) const LONGEST_LINE: usize = 1 << 20;

/// The deepest search. Tables keep a depth in one byte.
pub(crate) const MOST_PLIES: u32 = 250;
