//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on the first Ctrl-C or SIGTERM only sets [`interrupted`]; a second one kills.
pub(crate) fn watch_for_interrupts() {
    static WATCH: Once = Once::new();
    WATCH.call_once(watch);
}

fn watch() {
    for signal in [SIGINT, SIGTERM] {
        // Actions run in the order of their registration, so the first signal finds the flag unset.
        let watched = flag::register_conditional_default(signal, INTERRUPTED.clone())
            .and_then(|_| flag::register(signal, INTERRUPTED.clone()));
        if let Err(error) = watched {
            log::warn!("an interrupt will end the match without a summary: {error}");
        }
    }
}

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}

/// Lets this process outlive the signals that end a whole job.
pub(super) fn ignore_interrupts() {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        let _ = flag::register(signal, Arc::default());
    }
}
