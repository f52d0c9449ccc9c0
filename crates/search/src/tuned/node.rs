//! The search below the root. Values are for the side to move, and may lie outside the window.
//!
//! A *principal* node looks for an exact value and keeps the line to it. A *scout* node only asks
//! whether the value reaches `beta`, and nearly all nodes are of this kind. A node glances at a move
//! before it searches it, so no node is entered whose game is over.

use sowstone_core::cpu::Tier;

use super::ordering::Cursor;
use super::selection::{is_convincing, reduction};
use super::static_eval::StaticEval;
use super::table::{Address, Bound, TableEntry, TableHit};
use super::worker::{Horizon, SearchThread};
use crate::eval::Evaluator;
use crate::{SearchHints, StaticResult, Value};

/// Weighs a move's estimate against its promise and its merit.
const RANK_PER_CP: i32 = 8;

/// Where a node stands in the tree.
#[derive(Clone, Copy)]
pub(super) struct NodeDepth {
    /// The plies that are left to search.
    pub(super) depth: u32,
    pub(super) ply: u32,
}

impl NodeDepth {
    #[inline(always)]
    fn below(self, plies: u32) -> Self {
        Self { depth: self.depth.saturating_sub(plies), ply: self.ply + 1 }
    }
}

/// A move, and how many its node has tried before it.
#[derive(Clone, Copy)]
pub(super) struct MoveAttempt<M> {
    pub(super) legal: M,
    pub(super) static_eval: StaticEval,
    pub(super) number: u32,
}

impl<G: SearchHints, E: Evaluator<G>, T: Tier> SearchThread<'_, G, E, T> {
    /// Scores a move at a principal node. Any move but the first is expected to fail, so a scout
    /// tries it before it gets the whole window.
    pub(super) fn pv_move(
        &mut self,
        position: &G::Position,
        tried: MoveAttempt<G::Move>,
        at: NodeDepth,
        alpha: Value,
        beta: Value,
    ) -> Value {
        self.lines[at.ply as usize + 1].clear();
        self.seldepth = self.seldepth.max(at.ply + 1);
        // A result that is foreseen is searched all the same, for the line to it.
        let is_shown = tried.static_eval.value.distance().is_some_and(|plies| plies > at.ply + 1);
        if at.depth <= 1 || (tried.static_eval.is_final && !is_shown) {
            return tried.static_eval.value;
        }
        if tried.number > 0 {
            let value = self.null_window_move(position, tried, at, alpha.next_up());
            if value <= alpha || self.aborted {
                return value;
            }
        }
        let (child, again) = self.make(position, tried.legal);
        let (alpha, beta) = if again { (alpha, beta) } else { (-beta, -alpha) };
        let value = self.tier.run(
            #[inline(always)]
            || self.pv_node(&child, at.below(1), alpha, beta),
        );
        if again { value } else { -value }
    }

    /// A move that looks too poor is searched less deep, and again in full if that surprises.
    #[inline(always)]
    pub(super) fn null_window_move(
        &mut self,
        position: &G::Position,
        tried: MoveAttempt<G::Move>,
        at: NodeDepth,
        beta: Value,
    ) -> Value {
        let StaticEval { value: seen, is_final, .. } = tried.static_eval;
        if is_final || at.depth <= 1 {
            return seen;
        }
        let NodeDepth { depth, ply } = at;
        let may_reduce = self.is_selective() && tried.number > 0;
        let saved = if may_reduce { reduction(seen, beta, depth, ply) } else { 0 };
        if saved + 1 >= depth {
            return seen;
        }
        let (child, again) = self.make(position, tried.legal);
        let shared = self.shared;
        let is_shared = tried.number > 0 && depth - saved >= shared.least_shared_depth;
        let _claim = is_shared.then(|| shared.busy.claim(self.game.key(&child)));
        let value = self.null_window_child(&child, again, at.below(1 + saved), beta);
        if saved == 0 || value < beta || value.verdict().is_some() || self.aborted {
            return value;
        }
        self.null_window_child(&child, again, at.below(1), beta)
    }

    #[inline(always)]
    fn null_window_child(
        &mut self,
        child: &G::Position,
        again: bool,
        at: NodeDepth,
        beta: Value,
    ) -> Value {
        let beta = if again { beta } else { -beta.next_down() };
        let value = self.tier.run(
            #[inline(always)]
            || self.non_pv_node(child, at, beta),
        );
        if again { value } else { -value }
    }

    #[inline(always)]
    fn pv_node(
        &mut self,
        position: &G::Position,
        at: NodeDepth,
        mut alpha: Value,
        beta: Value,
    ) -> Value {
        debug_assert!(alpha < beta && at.depth > 0);
        if self.must_stop() {
            return Value::DRAW;
        }
        // The table only orders moves here, so that the line is never cut short.
        let (address, NodeDepth { depth, ply }) = (self.address(position), at);
        let tt_move = self.shared.table.probe(address, ply).tt_move;
        self.enter(position);
        let mut moves = self.list_moves(position, at, true, None);
        self.moves.promote(&moves, tt_move);
        let (mut best, mut bound, mut best_code) = (-Value::INFINITE, Bound::Upper, tt_move);
        let mut number = 0;
        while let Some(tried) = self.next_move(position, &mut moves, at, number) {
            number += 1;
            let value = self.pv_move(position, tried, at, alpha, beta);
            if self.aborted {
                break;
            }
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
        self.leave(Some(address), TableEntry { value: best, bound, depth }, best_code, ply)
    }

    #[inline(always)]
    fn non_pv_node(&mut self, position: &G::Position, at: NodeDepth, beta: Value) -> Value {
        let NodeDepth { depth, ply } = at;
        if let Some(value) = self.bound(position, ply, beta) {
            return value;
        }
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

        // A remembered move usually cuts, and then the others need not be listed. Farther from the
        // horizon only the table is trusted to remember.
        let tt_move = found.tt_move.or((depth <= 1).then_some(self.move_history.killer(ply)));
        let first_move = tt_move.and_then(
            #[inline(always)]
            |code| self.game.decode(position, code),
        );
        let (mut best, mut last) = (-Value::INFINITE, first_move);
        if let Some(legal) = first_move {
            let static_eval = self.evaluate_move(position, legal, ply);
            best = self.null_window_move(
                position,
                MoveAttempt { legal, static_eval, number: 0 },
                at,
                beta,
            );
        }
        if best < beta && !self.aborted {
            let mut moves = self.list_moves(position, at, depth > 1, first_move);
            let mut number = u32::from(first_move.is_some());
            while let Some(tried) = self.next_move(position, &mut moves, at, number) {
                number += 1;
                best = best.max(self.null_window_move(position, tried, at, beta));
                if best >= beta || self.aborted {
                    last = Some(tried.legal);
                    let side = self.game.side_to_move(position);
                    self.moves.learn(&moves, side, self.move_history, depth, ply);
                    break;
                }
            }
            self.moves.close(moves);
        }
        self.counters.cutoffs += u64::from(best >= beta);
        let (bound, code) = match last {
            Some(cut_by) if best >= beta => {
                (Bound::Lower, Some(self.game.move_code(position, cut_by)))
            }
            _ => (Bound::Upper, found.tt_move),
        };
        self.leave(address, TableEntry { value: best, bound, depth }, code, ply)
    }

    /// A value from the table that answers a scout. A proof holds only after the same history, since
    /// a repetition can win or lose a game.
    #[inline(always)]
    fn table_cutoff(&self, found: &TableHit, depth: u32, beta: Value) -> Option<Value> {
        let entry = found.entry?;
        let is_estimate = entry.value.verdict().is_none() && entry.value != Value::DRAW;
        let answers = if self.is_selective() && is_estimate {
            entry.answers(depth, beta) || is_convincing(entry, depth, beta)
        } else {
            found.is_own && entry.answers(depth, beta)
        };
        answers.then_some(entry.value)
    }

    /// A bound that answers a scout without a search.
    #[inline(always)]
    fn bound(&mut self, position: &G::Position, ply: u32, beta: Value) -> Option<Value> {
        let (mut least, mut most) = (-Value::win_at(ply + 1), Value::win_at(ply + 1));
        match self.game.static_result(position) {
            StaticResult::Winner(side) if side == self.game.side_to_move(position) => {
                least = Value::LEAST_WIN;
            }
            StaticResult::Winner(_) => most = -Value::LEAST_WIN,
            _ => {}
        }
        if least >= beta {
            return Some(least);
        }
        (most < beta || self.must_stop()).then_some(most)
    }

    /// With another horizon or point of view it is another position.
    #[inline(always)]
    fn address(&self, position: &G::Position) -> Address {
        let horizon = match self.horizon {
            Horizon::Estimated => 0,
            Horizon::Against(side) => 1 + side as u64,
        };
        let key = self.game.key(position) ^ horizon ^ self.viewpoint;
        Address::new(key, self.history.fingerprint(&self.game, position))
    }

    /// Ranks the candidates, leaving out one that has been `tried`. Ranking them by a glance costs
    /// an estimate for each, which is wasted if an early one cuts.
    #[inline(always)]
    fn list_moves(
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
                // Waiting for the table's memory is the largest cost of a node that looks there.
                if at.depth > G::TABLE_DEPTH {
                    self.shared.table.prefetch(game.key(&game.play(position, legal)));
                }
                let code = game.move_code(position, legal);
                let static_eval = if by_static_eval {
                    Some(self.evaluate_move(position, legal, at.ply))
                } else {
                    None
                };
                let estimate =
                    static_eval.map_or(0, |static_eval| static_eval.estimate.above(Value::DRAW));
                let rank = RANK_PER_CP * estimate
                    + game.move_order_score(position, legal)
                    + self.move_history.history(side, code);
                self.moves.push(legal, code, rank, static_eval);
            }
        }
        cursor
    }

    #[inline(always)]
    fn next_move(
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

    /// Leaves for last the moves that other threads are busy with.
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
