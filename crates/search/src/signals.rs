//! What other threads can tell a running search.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use web_time::Instant;

/// Ends a search from another thread, or from its own callback. Clones share one flag.
///
/// A handle stays stopped, so a later search needs a new handle.
#[derive(Clone, Debug, Default)]
pub struct StopHandle(Arc<Flags>);

#[derive(Debug, Default)]
struct Flags {
    stopped: AtomicBool,
    ponder_hit: OnceLock<Instant>,
}

impl StopHandle {
    /// A handle that has not been stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes each search that has this handle return soon, with what it has found so far.
    pub fn stop(&self) {
        self.0.stopped.store(true, Ordering::Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Ordering::Relaxed)
    }

    /// Starts the clock of a search that ponders, as the protocol's `ponderhit` does.
    pub fn ponder_hit(&self) {
        self.0.ponder_hit.get_or_init(Instant::now);
    }
}

/// A search's stop handle and its clock. By default the clock has not started, as in pondering.
#[derive(Default)]
pub struct Signals {
    pub stop: StopHandle,
    /// When the clock started. With `None` it starts at the ponder hit.
    pub started: Option<Instant>,
}

impl Signals {
    /// The time since the clock started, or `None` if it has not.
    pub fn elapsed(&self) -> Option<Duration> {
        self.started.as_ref().or(self.stop.0.ponder_hit.get()).map(Instant::elapsed)
    }
}
