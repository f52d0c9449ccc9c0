//! What other threads can tell a running search.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A new value has its clock at rest, as an endless search needs.
#[derive(Default)]
pub struct Signals {
    stopped: AtomicBool,
    clock_started: OnceLock<Instant>,
}

impl Signals {
    pub fn with_clock_running() -> Self {
        let signals = Self::default();
        signals.start_clock();
        signals
    }

    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    pub fn start_clock(&self) {
        self.clock_started.get_or_init(Instant::now);
    }

    /// The time on the clock, if it runs.
    pub fn elapsed(&self) -> Option<Duration> {
        self.clock_started.get().map(Instant::elapsed)
    }
}
