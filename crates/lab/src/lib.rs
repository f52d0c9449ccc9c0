//! What `sowstone-lab` does: it reruns the papers' experiments, tunes weights, and rebuilds the data
//! that `best` ships with. Its matches go through the referee's loop, in the module `arena`.
//!
//! This crate is internal, and may change in any version. Only the package `sowstone` is promised.

mod arena;
pub mod contender;
mod players;
pub mod scored_openings;
pub mod solved_openings;
pub mod study;
pub mod train;
pub mod tune;

use std::fs;
use std::path::{Path, PathBuf};

use sowstone_core::text::quote_path;
use sowstone_engine::{Error, OptionError};
use sowstone_referee::SetupError;
use sowstone_system::files::{self, FileError};

/// Why the lab could not go on, in words for the user.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{0}")]
pub struct LabError(String);

/// The lab can only report an error, so it keeps no more of one than its message.
macro_rules! keep_the_message {
    ($($source:ty),*) => {$(
        impl From<$source> for LabError {
            fn from(error: $source) -> Self {
                Self(error.to_string())
            }
        }
    )*};
}

keep_the_message!(String, &str, Error, OptionError, FileError, SetupError);

fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), LabError> {
    files::replace(path, &[contents.as_ref()])
        .map_err(|error| files::unwritable(path, error).into())
}

/// The file that is named as `out` with more appended.
fn beside(out: &Path, extension: &str) -> PathBuf {
    let mut name = out.as_os_str().to_owned();
    name.push(format!(".{extension}"));
    name.into()
}

/// Refuses to replace a file that does not begin with `start`, as those of its `writer` do.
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
