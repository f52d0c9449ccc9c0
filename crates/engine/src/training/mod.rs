//! Training data for networks: games whose positions have labels. docs/learning.md has the format.

mod file;
mod label;
pub(crate) mod packed;
pub(crate) mod self_play;

pub use self::file::{DataError, DataFile, NumberedLine, heading};
pub use self::label::{Label, LabelledGame, sigmoid};
pub use self::packed::{PackedGame, Sample};
pub use self::self_play::SelfPlay;
