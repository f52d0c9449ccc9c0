//! How much work a solver has done, and when it has to give up.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Bounds;

/// Shared by all threads of a solver. A node is a position whose moves were listed.
pub struct Effort<'a> {
    nodes: AtomicU64,
    /// Asked now and then, with the nodes so far.
    must_stop: &'a (dyn Fn(u64) -> bool + Sync),
    /// Told whenever a test has narrowed the score.
    listener: &'a (dyn Fn(Bounds) + Sync),
}

impl<'a> Effort<'a> {
    pub fn new(must_stop: &'a (dyn Fn(u64) -> bool + Sync)) -> Self {
        Self { nodes: AtomicU64::new(0), must_stop, listener: &|_| {} }
    }

    pub fn heard_by(self, listener: &'a (dyn Fn(Bounds) + Sync)) -> Self {
        Self { listener, ..self }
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

    /// Does `work` on about `most` nodes at most, which count toward this effort.
    pub fn capped<R>(&self, most: u64, work: impl FnOnce(&Effort) -> R) -> R {
        self.part(|nodes, is_spent| nodes >= most || is_spent, work)
    }

    /// Does `work` on so many nodes at least, even if this effort is spent.
    pub(crate) fn with_grace<R>(&self, least: u64, work: impl FnOnce(&Effort) -> R) -> R {
        self.part(|nodes, is_spent| nodes >= least && is_spent, work)
    }

    fn part<R>(
        &self,
        ends: impl Fn(u64, bool) -> bool + Sync,
        work: impl FnOnce(&Effort) -> R,
    ) -> R {
        let before = self.nodes();
        let must_stop = |nodes| ends(nodes, (self.must_stop)(before + nodes));
        let part = Effort::new(&must_stop);
        let result = work(&part);
        self.add(part.nodes());
        result
    }
}
