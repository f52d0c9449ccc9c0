//! How much work a solver has done, and when it has to give up.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Bounds;

/// A solver's node count and budget, shared by its threads. A node is a position whose moves were
/// generated.
pub struct Effort<'a> {
    nodes: AtomicU64,
    /// Polled with the node count so far.
    must_stop: &'a (dyn Fn(u64) -> bool + Sync),
    /// Called whenever a null-window search has narrowed the bounds on the score.
    listener: &'a (dyn Fn(Bounds) + Sync),
    /// Whether there is still time to wait for a tablebase, and to search after that.
    has_patience: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Effort<'a> {
    pub fn new(must_stop: &'a (dyn Fn(u64) -> bool + Sync)) -> Self {
        Self { nodes: AtomicU64::new(0), must_stop, listener: &|_| {}, has_patience: &|| true }
    }

    pub fn with_listener(self, listener: &'a (dyn Fn(Bounds) + Sync)) -> Self {
        Self { listener, ..self }
    }

    pub fn with_patience(self, has_patience: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { has_patience, ..self }
    }

    pub fn may_wait(&self) -> bool {
        !self.is_spent() && (self.has_patience)()
    }

    pub fn announce(&self, known: Bounds) {
        (self.listener)(known);
    }

    pub fn unlimited() -> Self {
        Self::new(&|_| false)
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn add(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    pub fn is_spent(&self) -> bool {
        (self.must_stop)(self.nodes())
    }

    /// Runs `work` with a budget of about `most` nodes, which count toward this budget too.
    pub fn capped<R>(&self, most: u64, work: impl FnOnce(&Effort) -> R) -> R {
        self.part(|nodes, is_spent| nodes >= most || is_spent, &|_| {}, work)
    }

    /// As [`capped`](Self::capped), for a stretch of the same search, whose bounds are announced.
    pub fn stretch<R>(&self, most: u64, work: impl FnOnce(&Effort) -> R) -> R {
        self.part(|nodes, is_spent| nodes >= most || is_spent, self.listener, work)
    }

    /// Runs `work` with a budget of at least `least` nodes, even if this budget is spent.
    pub(crate) fn with_grace<R>(&self, least: u64, work: impl FnOnce(&Effort) -> R) -> R {
        self.part(|nodes, is_spent| nodes >= least && is_spent, &|_| {}, work)
    }

    fn part<R>(
        &self,
        ends: impl Fn(u64, bool) -> bool + Sync,
        listener: &(dyn Fn(Bounds) + Sync),
        work: impl FnOnce(&Effort) -> R,
    ) -> R {
        let before = self.nodes();
        let must_stop = |nodes| ends(nodes, (self.must_stop)(before + nodes));
        let part = Effort::new(&must_stop).with_patience(self.has_patience).with_listener(listener);
        let result = work(&part);
        self.add(part.nodes());
        result
    }
}
