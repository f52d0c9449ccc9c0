//! Helper threads that a search can do without.

use std::thread::{Builder, Scope, ScopedJoinHandle};

/// Starts a thread for each job, or for as many as the system allows.
pub(crate) fn spawn_each<'scope, R: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    jobs: impl Iterator<Item = impl FnOnce() -> R + Send + 'scope>,
) -> Vec<ScopedJoinHandle<'scope, R>> {
    let spawn = |job| {
        let helper = Builder::new().spawn_scoped(scope, job);
        helper.inspect_err(|error| log::warn!("searching with fewer threads: {error}")).ok()
    };
    jobs.map_while(spawn).collect()
}

/// How many threads keep every core busy.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
