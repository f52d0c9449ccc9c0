//! Search threads: spawning them, and the ABDADA table by which they share work.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Builder};

use sowstone_core::hash;

/// The thread counts that a user may ask for.
pub const THREADS: RangeInclusive<u64> = 1..=256;

/// The stack size of a search thread. A search keeps positions on its stack for each ply, and a
/// user-defined game's may be large. Pages that are never reached cost nothing.
const STACK_BYTES: usize = 32 << 20;

/// A builder for a thread whose stack is large enough for the deepest search.
pub fn searcher() -> Builder {
    Builder::new().name("search".into()).stack_size(STACK_BYTES)
}

/// The work of one helper thread. It is boxed, so that the code for threads is compiled only once.
pub type HelperJob<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Runs `main` on this thread, beside a thread for each helper or for as many as the system allows.
/// Returns once all have ended, and tells whether no helper panicked.
pub fn with_helpers(helpers: Vec<HelperJob>, main: &mut dyn FnMut()) -> bool {
    if helpers.is_empty() {
        main();
        return true;
    }
    thread::scope(|scope| {
        let spawn = |job| {
            let helper = searcher().spawn_scoped(scope, job);
            helper.inspect_err(|error| log::warn!("searching with fewer threads: {error}")).ok()
        };
        let threads = Vec::from_iter(helpers.into_iter().map_while(spawn));
        main();
        threads.into_iter().filter_map(|helper| helper.join().err()).count() == 0
    })
}

/// Runs every job, each on a thread of its own as far as the system allows. Tells whether no helper
/// panicked.
pub fn run_all(jobs: Vec<HelperJob>) -> bool {
    let (count, waiting) = (jobs.len(), Mutex::new(jobs));
    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).pop();
    let mut work = || std::iter::from_fn(next).for_each(|job| job());
    with_helpers((1..count).map(|_| Box::new(work) as HelperJob).collect(), &mut work)
}

/// How many threads keep every core busy.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The ABDADA table: the nodes that threads are searching, so that other threads can defer them
/// (Weill, "The ABDADA Distributed Minimax Search Algorithm"). It is only a hint: two nodes may
/// share a slot.
pub struct Busy(Box<[AtomicU64; 1 << 10]>);

/// Keeps a node [`Busy`] until it is dropped.
pub struct Claim<'a>(&'a AtomicU64);

impl Default for Busy {
    fn default() -> Self {
        Self::new()
    }
}

impl Busy {
    pub fn new() -> Self {
        Self(Box::new([const { AtomicU64::new(0) }; _]))
    }

    #[inline(always)]
    pub fn is_claimed(&self, key: u64) -> bool {
        self.slot(key).load(Relaxed) == key
    }

    #[inline(always)]
    pub fn claim(&self, key: u64) -> Claim<'_> {
        let slot = self.slot(key);
        slot.store(key, Relaxed);
        Claim(slot)
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[hash::mix(key) as usize % self.0.len()]
    }
}

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
