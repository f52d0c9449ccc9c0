//! What `sowstone-lab` does: it rebuilds the data that `best` ships with.

pub(crate) mod solved_openings;
