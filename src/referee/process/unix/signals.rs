//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on the first Ctrl-C or SIGTERM only sets [`interrupted`]; a second one kills.
pub(crate) fn watch_for_interrupts() {
    extern "C" fn note(signal: libc::c_int) {
        INTERRUPTED.store(true, Ordering::SeqCst);
        set_handler(signal, libc::SIG_DFL);
    }
    set_handler(libc::SIGINT, note as *const () as libc::sighandler_t);
    set_handler(libc::SIGTERM, note as *const () as libc::sighandler_t);
}

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}

pub(super) fn set_handler(signal: libc::c_int, handler: libc::sighandler_t) {
    // SAFETY: the only handler is `note` above, which does nothing that is unsafe in a signal.
    unsafe { libc::signal(signal, handler) };
}
