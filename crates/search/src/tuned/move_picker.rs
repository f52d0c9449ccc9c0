//! Move generation and ordering for one node: step 5 of those in [`super::node`].

use sowstone_core::cpu::Tier;

use super::child::MoveAttempt;
use super::node::NodeDepth;
use super::ordering::Cursor;
use super::static_eval::StaticEval;
use super::worker::SearchThread;
use crate::eval::Evaluator;
use crate::{SearchHints, Value};

impl<G: SearchHints, E: Evaluator<G>, T: Tier> SearchThread<'_, G, E, T> {
    /// Lists and scores the candidates, except one that has been `tried`. Ordering `by_static_eval`
    /// costs an evaluation for each move, which is wasted if an early one cuts.
    #[inline(always)]
    pub(super) fn list_moves(
        &mut self,
        position: &G::Position,
        at: NodeDepth,
        by_static_eval: bool,
        tried: Option<G::Move>,
    ) -> Cursor {
        let (cursor, game) = (self.moves.open(), self.game.clone());
        let side = game.side_to_move(position);
        for legal in game.candidates(position) {
            if Some(legal) != tried {
                self.prefetch_child(position, legal, at.depth);
                let code = game.move_code(position, legal);
                let static_eval = if by_static_eval {
                    Some(self.evaluate_move(position, legal, at.ply))
                } else {
                    None
                };
                let estimate =
                    static_eval.map_or(0, |static_eval| static_eval.estimate.above(Value::DRAW));
                let rank = self.parameters.rank_per_cp * estimate
                    + game.move_order_score(position, legal)
                    + self.move_history.history(side, code);
                self.moves.push(legal, code, rank, static_eval);
            }
        }
        cursor
    }

    /// Hides the cache miss in the transposition table behind the static evaluation.
    #[inline(always)]
    pub(super) fn prefetch_child(&self, position: &G::Position, legal: G::Move, depth: u32) {
        if depth > G::TABLE_DEPTH {
            self.shared.table.prefetch(self.game.key(&self.game.play(position, legal)));
        }
    }

    #[inline(always)]
    pub(super) fn next_move(
        &mut self,
        position: &G::Position,
        moves: &mut Cursor,
        NodeDepth { depth, ply }: NodeDepth,
        number: u32,
    ) -> Option<MoveAttempt<G::Move>> {
        let (legal, static_eval) = if number > 0 && depth >= self.shared.least_shared_depth {
            self.next_free_move(position, moves)?
        } else {
            self.moves.next(moves)?
        };
        let static_eval = match static_eval {
            Some(static_eval) => static_eval,
            None => self.evaluate_move(position, legal, ply),
        };
        Some(MoveAttempt { legal, static_eval, number })
    }

    /// Defers the moves that other threads are searching (ABDADA).
    #[cold]
    fn next_free_move(
        &mut self,
        position: &G::Position,
        moves: &mut Cursor,
    ) -> Option<(G::Move, Option<StaticEval>)> {
        loop {
            let (legal, static_eval) = self.moves.next(moves)?;
            let key = self.game.key(&self.game.play(position, legal));
            if !(self.shared.busy.is_claimed(key) && self.moves.defer(moves)) {
                return Some((legal, static_eval));
            }
        }
    }
}
