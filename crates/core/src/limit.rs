//! Search limits: depth, nodes and time.

use std::time::Duration;

/// The maximum search depth. Transposition tables keep a depth in one byte.
pub const MOST_PLIES: u32 = 250;

/// The limits of a search, which stops at the first that it hits. With no limit set, it takes one
/// second.
///
/// ```
/// # use sowstone_core::Limit;
/// use std::time::Duration;
///
/// let limit = Limit::depth(12).and(Limit::movetime(Duration::from_millis(50)));
/// assert_eq!((limit.depth, limit.nodes), (Some(12), None));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Limit {
    /// The depth in plies, 250 at most.
    pub depth: Option<u64>,
    /// The number of nodes.
    pub nodes: Option<u64>,
    /// The time for this move.
    pub movetime: Option<Duration>,
    /// The time on the first and on the second player's clock.
    pub time: [Option<Duration>; 2],
    /// What each of those clocks gains after a move.
    pub increment: [Option<Duration>; 2],
    /// The moves that are left until the next time control.
    pub moves_to_go: Option<u64>,
}

impl Limit {
    /// A search to a depth of `plies`. On one thread it is deterministic.
    pub fn depth(plies: u64) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// A search of about `nodes` nodes. On one thread it is deterministic.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// A search that takes this long at most.
    pub fn movetime(time: Duration) -> Self {
        Self { movetime: Some(time), ..Self::default() }
    }

    /// Both limits at once. Where both set the same field, the smaller value holds.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        fn least<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
            one.into_iter().chain(other).min()
        }
        Self {
            depth: least(self.depth, other.depth),
            nodes: least(self.nodes, other.nodes),
            movetime: least(self.movetime, other.movetime),
            time: [0, 1].map(|side| least(self.time[side], other.time[side])),
            increment: [0, 1].map(|side| least(self.increment[side], other.increment[side])),
            moves_to_go: least(self.moves_to_go, other.moves_to_go),
        }
    }
}
