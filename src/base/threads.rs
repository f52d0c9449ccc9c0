//! The threads that search.

use std::ops::RangeInclusive;
use std::thread::{Builder, Scope, ScopedJoinHandle};

/// How many a user may ask for.
pub(crate) const THREADS: RangeInclusive<u64> = 1..=256;

/// A search has positions on its stack for each ply, and an added game's may be large. Pages that are
/// never reached cost nothing.
const STACK_BYTES: usize = 32 << 20;

/// A thread that may recurse as deep as any search does.
pub(crate) fn searcher() -> Builder {
    Builder::new().name("search".into()).stack_size(STACK_BYTES)
}

/// Starts a thread for each job, or for as many as the system allows.
pub(crate) fn spawn_each<'scope, R: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    jobs: impl Iterator<Item = impl FnOnce() -> R + Send + 'scope>,
) -> Vec<ScopedJoinHandle<'scope, R>> {
    let spawn = |job| {
        let helper = searcher().spawn_scoped(scope, job);
        helper.inspect_err(|error| log::warn!("searching with fewer threads: {error}")).ok()
    };
    jobs.map_while(spawn).collect()
}

/// How many threads keep every core busy.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
