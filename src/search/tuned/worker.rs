//! The state of one search thread.

use crate::protocol::MOST_PLIES;
use std::sync::atomic::Ordering::Relaxed;

use super::Team;
use super::ordering::{Experience, MoveStack};
use crate::base::cpu::Tier;
use crate::eval::Judge;
use crate::game::{History, Side};
use crate::protocol::Counters;
use crate::search::SearchHints;

/// How unfinished positions at the depth limit are scored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Horizon {
    Estimated,
    /// All count against this side, so whatever it can still hold is proven.
    Against(Side),
}

pub(super) struct Worker<'a, G: SearchHints, E, T> {
    pub(super) team: &'a Team<'a, G, E>,
    pub(super) tier: T,
    /// Copies, which spare the hot loops an indirection.
    pub(super) game: G,
    pub(super) evaluation: E,
    pub(super) root: Side,
    /// Tells apart the searches for the two sides, if the evaluation does.
    pub(super) viewpoint: u64,
    pub(super) history: History<G>,
    pub(super) experience: &'a mut Experience,
    pub(super) moves: MoveStack<G::Move>,
    /// The best line from the current principal node of each ply.
    pub(super) lines: Vec<Vec<G::Move>>,
    pub(super) horizon: Horizon,
    /// A position with fewer pieces than this may be in the endgame tables.
    pub(super) tables_below: u32,
    /// Whether such a one is not searched. From inside the tables the search has to see play.
    pub(super) stops_at_tables: bool,
    pub(super) seldepth: u32,
    pub(super) counters: Counters,
    /// Once this is set, the values that nodes return mean nothing.
    pub(super) aborted: bool,
    next_look: u64,
    shared_nodes: u64,
}

impl<'a, G: SearchHints, E: Judge<G>, T: Tier> Worker<'a, G, E, T> {
    pub(super) fn new(team: &'a Team<'a, G, E>, experience: &'a mut Experience, tier: T) -> Self {
        let state = team.task.state;
        let mut history = state.history().clone();
        history.push(state.game(), state.position());
        let tables_below = team.endgames.map_or(0, |tables| tables.reach());
        Self {
            tables_below,
            stops_at_tables: state.game().pieces(state.position()) >= tables_below,
            team,
            tier,
            game: state.game().clone(),
            evaluation: team.evaluation.clone(),
            root: state.side_to_move(),
            viewpoint: if team.evaluation.depends_on_root() {
                state.side_to_move().key()
            } else {
                0
            },
            history,
            experience,
            moves: MoveStack::new(),
            lines: vec![Vec::new(); MOST_PLIES as usize + 2],
            horizon: Horizon::Estimated,
            seldepth: 0,
            counters: Counters::default(),
            aborted: false,
            next_look: 0,
            shared_nodes: 0,
        }
    }

    #[inline(always)]
    pub(super) fn is_selective(&self) -> bool {
        self.horizon == Horizon::Estimated && self.evaluation.knows_odds()
    }

    /// Whether the search has to end. It looks at the clock only now and then.
    #[inline(always)]
    pub(super) fn must_stop(&mut self) -> bool {
        self.counters.nodes >= self.next_look && self.look()
    }

    #[cold]
    fn look(&mut self) -> bool {
        let (nodes, watch) = (self.team_nodes(), &self.team.watch);
        self.next_look = self.counters.nodes + watch.nodes_until_next_look(nodes);
        self.aborted = watch.must_stop(nodes) || self.team.finished.load(Relaxed);
        self.aborted
    }

    /// Adds this thread's new nodes to the team's, and returns the sum.
    pub(super) fn team_nodes(&mut self) -> u64 {
        let fresh = self.counters.nodes - self.shared_nodes;
        self.shared_nodes = self.counters.nodes;
        self.team.nodes.fetch_add(fresh, Relaxed) + fresh
    }
}
