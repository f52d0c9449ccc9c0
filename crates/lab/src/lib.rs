//! What `sowstone-lab` does: it reruns the papers' experiments, tunes weights, and rebuilds the
//! books and networks of the agent `best`. The module `arena` plays its matches, through the
//! referee's game loop.
//!
//! This crate is internal, and may change in any version. Only `sowstone` has a stable API.

mod arena;
pub mod calibration;
pub mod contender;
mod players;
pub mod proof_cost;
pub mod scored_openings;
pub mod solved_openings;
pub mod spsa;
pub mod study;
pub mod train;
pub mod tune;
pub mod yardstick;

use std::fs;
use std::path::{Path, PathBuf};

use sowstone_core::text::quote_path;
use sowstone_engine::training::DataError;
use sowstone_engine::{Error, OptionError};
use sowstone_referee::SetupError;
use sowstone_system::files::{self, FileError};

pub use self::arena::Sparring;

/// Why the lab could not go on, in words for the user.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{0}")]
pub struct LabError(String);

/// Converts errors to `LabError`. The lab only reports errors, so the message is all that it keeps.
macro_rules! keep_the_message {
    ($($source:ty),*) => {$(
        impl From<$source> for LabError {
            fn from(error: $source) -> Self {
                Self(error.to_string())
            }
        }
    )*};
}

keep_the_message!(String, &str, Error, OptionError, DataError, FileError, SetupError);

fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), LabError> {
    files::replace(path, &[contents.as_ref()])
        .map_err(|error| files::unwritable(path, error).into())
}

/// The path `out` with `.extension` appended.
fn beside(out: &Path, extension: &str) -> PathBuf {
    let mut name = out.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}

/// Refuses to overwrite a file that does not begin with `start`, the signature of `writer`'s files.
fn make_way(path: &Path, start: &str, writer: &str) -> Result<(), LabError> {
    match fs::symlink_metadata(path) {
        Ok(found) if !found.is_file() || files::is_foreign(path, start) => Err(format!(
            "{} is there already, and no {writer} wrote it: name another --out",
            quote_path(path)
        )
        .into()),
        _ => Ok(()),
    }
}
