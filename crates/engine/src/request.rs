//! All that can be asked of one search.

use std::fmt;
use std::sync::Arc;

use sowstone_core::{Limit, MOST_PLIES, TraceNode};
use sowstone_search::StopHandle;

use crate::{Board, Error, Options};

type TraceCallback = Arc<dyn Fn(&TraceNode) + Send + Sync>;

/// A [`Limit`], with what else the protocol's `go` can ask for. [`Engine`](crate::Engine) has an
/// example.
#[derive(Clone, Default)]
#[must_use]
pub struct Request {
    pub(crate) limit: Limit,
    pub(crate) stop: StopHandle,
    pub(crate) ponders: bool,
    pub(crate) trace: Option<TraceCallback>,
    moves: String,
}

impl Request {
    /// A search of all moves, until `limit`.
    pub fn new(limit: Limit) -> Self {
        Self { limit, ..Self::default() }
    }

    /// Lets `handle` end the search early.
    pub fn stop(self, handle: &StopHandle) -> Self {
        Self { stop: handle.clone(), ..self }
    }

    /// Chooses only among the moves in this [list](Board::split_moves). An empty one allows all.
    pub fn moves(self, list: &str) -> Self {
        Self { moves: list.into(), ..self }
    }

    /// Does not start the clock until the handle's [`ponder_hit`](StopHandle::ponder_hit). Until
    /// then no time limit ends the search, as in `go ponder` and `go infinite`.
    pub fn ponder(self) -> Self {
        Self { ponders: true, ..self }
    }

    /// Calls `on_node` for each node of `minimax` or `alphabeta`, once the node has its value.
    pub fn trace(self, on_node: impl Fn(&TraceNode) + Send + Sync + 'static) -> Self {
        Self { trace: Some(Arc::new(on_node)), ..self }
    }

    /// Refuses what an engine with these options cannot do in any position. Every search calls this
    /// first.
    pub fn check(&self, options: &Options) -> Result<(), Error> {
        if self.limit.depth > Some(MOST_PLIES.into()) {
            return Err(Error::TooDeep);
        }
        if self.trace.is_some() && !options.agent.is_textbook() {
            return Err(Error::NoTrace);
        }
        Ok(())
    }

    /// The moves to choose among, in the game's own order and spelling. `None` stands for all.
    pub(crate) fn choices(&self, board: &Board) -> Result<Option<Vec<String>>, Error> {
        let spell = |(place, text)| {
            let refuse = |cause| Error::SearchMoves(board.refusal(text, place, cause));
            board.clone().push(text).map_err(refuse)
        };
        let allowed = (1..).zip(board.split_moves(&self.moves)).map(spell);
        let allowed = allowed.collect::<Result<Vec<_>, _>>()?;
        let in_order =
            || board.legal_moves().into_iter().filter(|it| allowed.contains(it)).collect();
        Ok((!allowed.is_empty()).then(in_order))
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut out = out.debug_struct("Request");
        out.field("limit", &self.limit).field("moves", &self.moves).finish_non_exhaustive()
    }
}
