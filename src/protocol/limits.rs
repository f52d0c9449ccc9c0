//! What a `go` may spend.

use std::time::Duration;

/// A search ends at the first of these that it hits.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub(crate) struct Limit {
    /// In plies.
    pub(crate) depth: Option<u64>,
    pub(crate) nodes: Option<u64>,
    pub(crate) movetime: Option<Duration>,
    /// The clock and the increment of each side.
    pub(crate) time: [Option<Duration>; 2],
    pub(crate) increment: [Option<Duration>; 2],
    pub(crate) moves_to_go: Option<u64>,
}

impl Limit {
    pub(crate) fn depth(plies: u64) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }
}
