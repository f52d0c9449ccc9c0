//! Deferred work and warnings, passed up to an engine from its hash tables and tablebases.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type DeferredTask = Box<dyn FnOnce() + Send>;

/// A shared queue of slow initialisation tasks and of warnings about files. Its owner runs the
/// tasks while no clock is running, and passes the warnings on to the user.
#[derive(Clone, Default)]
pub struct Upkeep {
    deferred: Arc<Mutex<Vec<DeferredTask>>>,
    warnings: Arc<Mutex<Vec<String>>>,
}

impl Upkeep {
    /// Queues `task`. It may never run, so it must be only an optimisation.
    pub fn defer(&self, task: impl FnOnce() + Send + 'static) {
        lock(&self.deferred).push(Box::new(task));
    }

    pub fn run_deferred(&self) {
        let tasks = std::mem::take(&mut *lock(&self.deferred));
        tasks.into_iter().for_each(|task| task());
    }

    pub fn warn(&self, warning: impl ToString) {
        lock(&self.warnings).push(warning.to_string());
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut *lock(&self.warnings))
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
