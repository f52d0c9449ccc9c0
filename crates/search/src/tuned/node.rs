//! One node of the principal variation search (PVS), as numbered steps. Steps 6 to 8, the search of
//! a single move with its reduction, are in [`super::child`].
//!
//! A PV node looks for an exact value and keeps the line to it. A non-PV node has a null window: it
//! only asks whether the value reaches `beta`, and nearly all nodes are of this kind. Values are for
//! the side to move, and fail soft. A node takes the static evaluation of a move before it searches
//! that move, so no node is entered whose game is over.

use sowstone_core::cpu::Tier;

use super::child::MoveAttempt;
use super::table::{Address, Bound, TableEntry, TableHit};
use super::worker::{Horizon, SearchThread};
use crate::eval::Evaluator;
use crate::{SearchHints, StaticResult, Value};

/// Where a node stands in the tree.
#[derive(Clone, Copy)]
pub(super) struct NodeDepth {
    /// The plies that are left to search.
    pub(super) depth: u32,
    pub(super) ply: u32,
}

impl NodeDepth {
    #[inline(always)]
    pub(super) fn below(self, plies: u32) -> Self {
        Self { depth: self.depth.saturating_sub(plies), ply: self.ply + 1 }
    }
}

impl<G: SearchHints, E: Evaluator<G>, T: Tier> SearchThread<'_, G, E, T> {
    #[inline(always)]
    pub(super) fn pv_node(
        &mut self,
        position: &G::Position,
        at: NodeDepth,
        mut alpha: Value,
        beta: Value,
    ) -> Value {
        debug_assert!(alpha < beta && at.depth > 0);
        // Step 2. Check the limits. A PV node skips step 1, so that its line reaches the end.
        if self.must_stop() {
            return Value::DRAW;
        }

        // Step 3. Transposition table lookup, only for the move: a cutoff would cut the line short.
        let (address, NodeDepth { depth, ply }) = (self.address(position), at);
        let tt_move = self.shared.table.probe(address, ply).tt_move;
        self.enter(position);

        // Steps 4 and 5. Move ordering: the table's move, and then the others by their scores.
        let mut moves = self.list_moves(position, at, true, None);
        self.moves.promote(&moves, tt_move);
        let (mut best, mut bound, mut best_code) = (-Value::INFINITE, Bound::Upper, tt_move);
        let mut number = 0;
        while let Some(tried) = self.next_move(position, &mut moves, at, number) {
            number += 1;
            // Steps 6 to 8. Search the move.
            let value = self.pv_move(position, tried, at, alpha, beta);
            if self.aborted {
                break;
            }

            // Step 9. Raise alpha and update the principal variation, or take a beta cutoff.
            best = best.max(value);
            if value > alpha {
                (alpha, bound) = (value, Bound::Exact);
                best_code = Some(self.game.move_code(position, tried.legal));
                if let [line, rest, ..] = &mut self.lines[ply as usize..] {
                    line.clear();
                    line.push(tried.legal);
                    line.extend_from_slice(rest);
                }
            }
            if value >= beta {
                self.counters.cutoffs += 1;
                bound = Bound::Lower;
                break;
            }
        }
        self.moves.close(moves);

        // Step 10. Store the result in the transposition table.
        self.leave(Some(address), TableEntry { value: best, bound, depth }, best_code, ply)
    }

    #[inline(always)]
    pub(super) fn non_pv_node(
        &mut self,
        position: &G::Position,
        at: NodeDepth,
        beta: Value,
    ) -> Value {
        let NodeDepth { depth, ply } = at;
        // Step 1. Mate distance pruning.
        let (least, most) = self.mate_distance_bounds(position, ply);
        if least >= beta {
            return least;
        }
        // Step 2. Check the limits. After an abort, the value means nothing.
        if most < beta || self.must_stop() {
            return most;
        }

        // Step 3. Transposition table lookup and cutoff.
        let address = (depth >= G::TABLE_DEPTH).then(|| self.address(position));
        let found = address.map_or(
            TableHit::default(),
            #[inline(always)]
            |address| self.shared.table.probe(address, ply),
        );
        if let Some(value) = self.table_cutoff(&found, depth, beta) {
            return value;
        }
        self.enter(position);

        // Step 4. Try the table's move, or at the last ply the killer move, before generating any
        // other. It usually cuts, which saves the static evaluation of all the rest.
        let tt_move = found.tt_move.or((depth <= 1).then_some(self.move_history.killer(ply)));
        let first_move = tt_move.and_then(
            #[inline(always)]
            |code| self.game.decode(position, code),
        );
        let (mut best, mut last) = (-Value::INFINITE, first_move);
        if let Some(legal) = first_move {
            self.prefetch_child(position, legal, depth);
            let static_eval = self.evaluate_move(position, legal, ply);
            best = self.null_window_move(
                position,
                MoveAttempt { legal, static_eval, number: 0 },
                at,
                beta,
            );
        }

        // Step 5. Generate and order the other moves.
        if best < beta && !self.aborted {
            let mut moves = self.list_moves(position, at, depth > 1, first_move);
            let mut number = u32::from(first_move.is_some());
            while let Some(tried) = self.next_move(position, &mut moves, at, number) {
                number += 1;
                // Steps 6 and 7. Search the move.
                best = best.max(self.null_window_move(position, tried, at, beta));
                // Step 9. On a beta cutoff, update the killer move and the history heuristic.
                if best >= beta || self.aborted {
                    last = Some(tried.legal);
                    let side = self.game.side_to_move(position);
                    self.moves.update_history(&moves, side, self.move_history, depth, ply);
                    break;
                }
            }
            self.moves.close(moves);
        }
        self.counters.cutoffs += u64::from(best >= beta);

        // Step 10. Store the result in the transposition table.
        let (bound, code) = match last {
            Some(cut_by) if best >= beta => {
                (Bound::Lower, Some(self.game.move_code(position, cut_by)))
            }
            _ => (Bound::Upper, found.tt_move),
        };
        self.leave(address, TableEntry { value: best, bound, depth }, code, ply)
    }

    /// The value with which a table entry cuts off a non-PV node, if it does. A proof has to come from
    /// the same game history, since a repetition can win or lose a game (the graph history
    /// interaction problem). A selective search accepts an estimate from any history.
    #[inline(always)]
    fn table_cutoff(&self, found: &TableHit, depth: u32, beta: Value) -> Option<Value> {
        let entry = found.entry?;
        let is_estimate = entry.value.verdict().is_none() && entry.value != Value::DRAW;
        let answers = if self.is_selective() && is_estimate {
            entry.answers(depth, beta) || self.parameters.cuts_by_margin(entry, depth, beta)
        } else {
            found.is_own && entry.answers(depth, beta)
        };
        answers.then_some(entry.value)
    }

    /// The least and the most that a node can be worth: no result comes sooner than the next ply, and
    /// the game may know its winner already.
    #[inline(always)]
    fn mate_distance_bounds(&self, position: &G::Position, ply: u32) -> (Value, Value) {
        let (least, most) = (-Value::win_at(ply + 1), Value::win_at(ply + 1));
        match self.game.static_result(position) {
            StaticResult::Winner(side) if side == self.game.side_to_move(position) => {
                (Value::LEAST_WIN, most)
            }
            StaticResult::Winner(_) => (least, -Value::LEAST_WIN),
            _ => (least, most),
        }
    }

    /// The position's place in the table. A draw proof, and an evaluation that depends on the side at the
    /// root, give other values, so each changes the key.
    #[inline(always)]
    fn address(&self, position: &G::Position) -> Address {
        let horizon = match self.horizon {
            Horizon::Estimated => 0,
            Horizon::Against(side) => 1 + side as u64,
        };
        let key = self.game.key(position) ^ horizon ^ self.viewpoint;
        Address::new(key, self.history.fingerprint(&self.game, position))
    }

    #[inline(always)]
    fn enter(&mut self, position: &G::Position) {
        debug_assert!(self.game.outcome(position).is_none());
        self.counters.expand(self.game.move_count(position));
        self.history.push(&self.game, position);
    }

    #[inline(always)]
    fn leave(
        &mut self,
        address: Option<Address>,
        result: TableEntry,
        best_code: Option<u16>,
        ply: u32,
    ) -> Value {
        self.history.pop();
        if let Some(address) = address
            && !self.aborted
        {
            self.shared.table.store(address, result, best_code, ply);
        }
        result.value
    }
}
