//! The state of one search thread.

use std::sync::atomic::Ordering::Relaxed;

use sowstone_core::cpu::Tier;
use sowstone_core::game::{History, Side};
use sowstone_core::{Counters, MOST_PLIES};

use super::ordering::{MoveHistory, MoveStack};
use super::{SearchParameters, SharedSearch};
use crate::SearchHints;
use crate::eval::Evaluator;

/// How unfinished positions at the depth limit are scored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Horizon {
    Estimated,
    /// For a draw proof: each counts as worse than a draw for this side, so any draw that it holds is
    /// proven.
    Against(Side),
}

pub(super) struct SearchThread<'a, G: SearchHints, E, T> {
    pub(super) shared: &'a SharedSearch<'a, G, E>,
    pub(super) tier: T,
    /// Copies, which spare the hot loops an indirection.
    pub(super) game: G,
    pub(super) evaluation: E,
    pub(super) parameters: SearchParameters,
    pub(super) root: Side,
    /// Part of the table key, if the evaluation depends on the side at the root.
    pub(super) viewpoint: u64,
    pub(super) history: History<G>,
    pub(super) move_history: &'a mut MoveHistory,
    pub(super) moves: MoveStack<G::Move>,
    /// The triangular PV table: the best line from the current PV node of each ply.
    pub(super) lines: Vec<Vec<G::Move>>,
    pub(super) horizon: Horizon,
    /// A position with fewer pieces than this may be in the endgame tables.
    pub(super) tables_below: u32,
    /// Whether a tablebase hit ends the search below it. It does not if the root is in the tablebase
    /// itself, since the search could then tell no moves apart.
    pub(super) stops_at_tables: bool,
    pub(super) seldepth: u32,
    pub(super) counters: Counters,
    /// Once this is set, the values that nodes return mean nothing.
    pub(super) aborted: bool,
    next_poll: u64,
    shared_nodes: u64,
}

impl<'a, G: SearchHints, E: Evaluator<G>, T: Tier> SearchThread<'a, G, E, T> {
    pub(super) fn new(
        shared: &'a SharedSearch<'a, G, E>,
        move_history: &'a mut MoveHistory,
        tier: T,
    ) -> Self {
        let state = shared.task.state;
        let mut history = state.history().clone();
        history.push(state.game(), state.position());
        let tables_below = shared.tablebase.map_or(0, |tables| tables.reach());
        Self {
            tables_below,
            stops_at_tables: state.game().pieces(state.position()) >= tables_below,
            shared,
            tier,
            game: state.game().clone(),
            evaluation: shared.evaluation.clone(),
            parameters: shared.parameters,
            root: state.side_to_move(),
            viewpoint: if shared.evaluation.depends_on_root() {
                state.side_to_move().key()
            } else {
                0
            },
            history,
            move_history,
            moves: MoveStack::new(),
            lines: vec![Vec::new(); MOST_PLIES as usize + 2],
            horizon: Horizon::Estimated,
            seldepth: 0,
            counters: Counters::default(),
            aborted: false,
            next_poll: 0,
            shared_nodes: 0,
        }
    }

    #[inline(always)]
    pub(super) fn is_selective(&self) -> bool {
        self.horizon == Horizon::Estimated && self.evaluation.is_calibrated()
    }

    /// Whether the search has to end. It looks at the clock only now and then.
    #[inline(always)]
    pub(super) fn must_stop(&mut self) -> bool {
        self.counters.nodes >= self.next_poll && self.poll()
    }

    #[cold]
    fn poll(&mut self) -> bool {
        let (nodes, time) = (self.total_nodes(), &self.shared.time);
        self.next_poll = self.counters.nodes + time.nodes_until_next_poll(nodes);
        self.aborted = time.must_stop(nodes) || self.shared.finished.load(Relaxed);
        self.aborted
    }

    /// Adds this thread's new nodes to the team's, and returns the sum.
    pub(super) fn total_nodes(&mut self) -> u64 {
        let fresh = self.counters.nodes - self.shared_nodes;
        self.shared_nodes = self.counters.nodes;
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }
}
