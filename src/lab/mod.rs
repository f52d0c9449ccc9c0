//! What `sowstone-lab` does: it reruns the papers' experiments, tunes weights, and rebuilds the data
//! that `best` ships with. All its games go through the referee's loop, in an [`arena`].

mod arena;
pub(crate) mod contender;
pub(crate) mod solved_openings;
pub(crate) mod study;
pub(crate) mod tune;

use std::path::Path;

use crate::base::files;
use crate::base::text::quote_path;

/// Why the lab could not go on, in words for the user.
pub(crate) type Setback = String;

fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Setback> {
    files::replace(path, &[contents.as_ref()])
        .map_err(|error| format!("cannot write {}: {error}", quote_path(path)))
}
