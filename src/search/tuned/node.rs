//! The search below the root. Values are for the side to move, and may lie outside the window.
//!
//! A *principal* node looks for an exact value and keeps the line to it. A *scout* node only asks
//! whether the value reaches `beta`, and nearly all nodes are of this kind. A node glances at a move
//! before it searches it, so no node is entered whose game is over.

use super::glance::Glance;
use super::ordering::Cursor;
use super::selection::{is_convincing, reduction};
use super::table::{Address, Bound, Entry, Found};
use super::worker::{Horizon, Worker};
use crate::base::cpu::Tier;
use crate::eval::Judge;
use crate::search::{SearchHints, StaticResult, Value};

/// Weighs a move's estimate against its promise and its merit.
const RANK_PER_CP: i32 = 8;

/// Where a node stands in the tree.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The plies that are left to search.
    pub(super) depth: u32,
    pub(super) ply: u32,
}

impl Place {
    #[inline(always)]
    fn below(self, plies: u32) -> Self {
        Self { depth: self.depth.saturating_sub(plies), ply: self.ply + 1 }
    }
}

/// A move, and how many its node has tried before it.
#[derive(Clone, Copy)]
pub(super) struct Try<M> {
    pub(super) legal: M,
    pub(super) glance: Glance,
    pub(super) number: u32,
}

impl<G: SearchHints, E: Judge<G>, T: Tier> Worker<'_, G, E, T> {
    /// Scores a move at a principal node. Any move but the first is expected to fail, so a scout
    /// tries it before it gets the whole window.
    pub(super) fn principal_move(
        &mut self,
        position: &G::Position,
        tried: Try<G::Move>,
        place: Place,
        alpha: Value,
        beta: Value,
    ) -> Value {
        self.lines[place.ply as usize + 1].clear();
        self.seldepth = self.seldepth.max(place.ply + 1);
        // A result that is foreseen is searched all the same, for the line to it.
        let is_shown = tried.glance.value.distance().is_some_and(|plies| plies > place.ply + 1);
        if place.depth <= 1 || (tried.glance.is_final && !is_shown) {
            return tried.glance.value;
        }
        if tried.number > 0 {
            let value = self.scout_move(position, tried, place, alpha.next_up());
            if value <= alpha || self.aborted {
                return value;
            }
        }
        let (child, again) = self.make(position, tried.legal);
        let (alpha, beta) = if again { (alpha, beta) } else { (-beta, -alpha) };
        let value = self.tier.run(
            #[inline(always)]
            || self.principal(&child, place.below(1), alpha, beta),
        );
        if again { value } else { -value }
    }

    /// A move that looks too poor is searched less deep, and again in full if that surprises.
    #[inline(always)]
    pub(super) fn scout_move(
        &mut self,
        position: &G::Position,
        tried: Try<G::Move>,
        place: Place,
        beta: Value,
    ) -> Value {
        let Glance { value: seen, is_final, .. } = tried.glance;
        if is_final || place.depth <= 1 {
            return seen;
        }
        let Place { depth, ply } = place;
        let may_reduce = self.is_selective() && tried.number > 0;
        let saved = if may_reduce { reduction(seen, beta, depth, ply) } else { 0 };
        if saved + 1 >= depth {
            return seen;
        }
        let (child, again) = self.make(position, tried.legal);
        let team = self.team;
        let is_shared = tried.number > 0 && depth - saved >= team.least_shared_depth;
        let _claim = is_shared.then(|| team.busy.claim(self.game.key(&child)));
        let value = self.scout_child(&child, again, place.below(1 + saved), beta);
        if saved == 0 || value < beta || value.verdict().is_some() || self.aborted {
            return value;
        }
        self.scout_child(&child, again, place.below(1), beta)
    }

    #[inline(always)]
    fn scout_child(
        &mut self,
        child: &G::Position,
        again: bool,
        place: Place,
        beta: Value,
    ) -> Value {
        let beta = if again { beta } else { -beta.next_down() };
        let value = self.tier.run(
            #[inline(always)]
            || self.scout(child, place, beta),
        );
        if again { value } else { -value }
    }

    #[inline(always)]
    fn principal(
        &mut self,
        position: &G::Position,
        place: Place,
        mut alpha: Value,
        beta: Value,
    ) -> Value {
        debug_assert!(alpha < beta && place.depth > 0);
        if self.must_stop() {
            return Value::DRAW;
        }
        // The table only orders moves here, so that the line is never cut short.
        let (address, Place { depth, ply }) = (self.address(position), place);
        let hint = self.team.table.probe(address, ply).hint;
        self.enter(position);
        let mut moves = self.list_moves(position, place, true, None);
        self.moves.promote(&moves, hint);
        let (mut best, mut bound, mut best_code) = (-Value::INFINITE, Bound::Upper, hint);
        let mut number = 0;
        while let Some(tried) = self.next_move(position, &mut moves, place, number) {
            number += 1;
            let value = self.principal_move(position, tried, place, alpha, beta);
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
        self.leave(Some(address), Entry { value: best, bound, depth }, best_code, ply)
    }

    #[inline(always)]
    fn scout(&mut self, position: &G::Position, place: Place, beta: Value) -> Value {
        let Place { depth, ply } = place;
        if let Some(value) = self.bound(position, ply, beta) {
            return value;
        }
        let address = (depth >= G::TABLE_DEPTH).then(|| self.address(position));
        let found = address.map_or(
            Found::default(),
            #[inline(always)]
            |address| self.team.table.probe(address, ply),
        );
        if let Some(value) = self.recall(&found, depth, beta) {
            return value;
        }
        self.enter(position);

        // A remembered move usually cuts, and then the others need not be listed. Farther from the
        // horizon only the table is trusted to remember.
        let hint = found.hint.or((depth <= 1).then_some(self.experience.killer(ply)));
        let hinted = hint.and_then(
            #[inline(always)]
            |code| self.game.decode(position, code),
        );
        let (mut best, mut last) = (-Value::INFINITE, hinted);
        if let Some(legal) = hinted {
            let glance = self.glance_at(position, legal, ply);
            best = self.scout_move(position, Try { legal, glance, number: 0 }, place, beta);
        }
        if best < beta && !self.aborted {
            let mut moves = self.list_moves(position, place, depth > 1, hinted);
            let mut number = u32::from(hinted.is_some());
            while let Some(tried) = self.next_move(position, &mut moves, place, number) {
                number += 1;
                best = best.max(self.scout_move(position, tried, place, beta));
                if best >= beta || self.aborted {
                    last = Some(tried.legal);
                    let side = self.game.side_to_move(position);
                    self.moves.learn(&moves, side, self.experience, depth, ply);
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
            _ => (Bound::Upper, found.hint),
        };
        self.leave(address, Entry { value: best, bound, depth }, code, ply)
    }

    /// A value from the table that answers a scout. A proof holds only after the same history, since
    /// a repetition can win or lose a game.
    #[inline(always)]
    fn recall(&self, found: &Found, depth: u32, beta: Value) -> Option<Value> {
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
        place: Place,
        by_glance: bool,
        tried: Option<G::Move>,
    ) -> Cursor {
        let (cursor, game) = (self.moves.open(), self.game.clone());
        let side = game.side_to_move(position);
        for legal in game.candidates(position) {
            if Some(legal) != tried {
                // Waiting for the table's memory is the largest cost of a node that looks there.
                if place.depth > G::TABLE_DEPTH {
                    self.team.table.prefetch(game.key(&game.play(position, legal)));
                }
                let code = game.move_code(position, legal);
                let glance =
                    if by_glance { Some(self.glance_at(position, legal, place.ply)) } else { None };
                let estimate = glance.map_or(0, |glance| glance.estimate.above(Value::DRAW));
                let rank = RANK_PER_CP * estimate
                    + game.move_order_score(position, legal)
                    + self.experience.merit(side, code);
                self.moves.push(legal, code, rank, glance);
            }
        }
        cursor
    }

    #[inline(always)]
    fn next_move(
        &mut self,
        position: &G::Position,
        moves: &mut Cursor,
        Place { depth, ply }: Place,
        number: u32,
    ) -> Option<Try<G::Move>> {
        let (legal, glance) = if number > 0 && depth >= self.team.least_shared_depth {
            self.next_free_move(position, moves)?
        } else {
            self.moves.next(moves)?
        };
        let glance = match glance {
            Some(glance) => glance,
            None => self.glance_at(position, legal, ply),
        };
        Some(Try { legal, glance, number })
    }

    /// Leaves for last the moves that other threads are busy with.
    #[cold]
    fn next_free_move(
        &mut self,
        position: &G::Position,
        moves: &mut Cursor,
    ) -> Option<(G::Move, Option<Glance>)> {
        loop {
            let (legal, glance) = self.moves.next(moves)?;
            let key = self.game.key(&self.game.play(position, legal));
            if !(self.team.busy.is_claimed(key) && self.moves.put_off(moves)) {
                return Some((legal, glance));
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
        result: Entry,
        best_code: Option<u16>,
        ply: u32,
    ) -> Value {
        self.history.pop();
        if let Some(address) = address
            && !self.aborted
        {
            self.team.table.store(address, result, best_code, ply);
        }
        result.value
    }
}
