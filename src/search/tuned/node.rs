//! The search below the root. Values are for the side to move, and may lie outside the window.
//!
//! A *principal* node looks for an exact value and keeps the line to it. A *scout* node only asks
//! whether the value reaches `beta`, and nearly all nodes are of this kind.

use super::ordering::Cursor;
use super::table::{Address, Bound, Entry, Found};
use super::worker::{Horizon, Worker};
use crate::base::cpu::Tier;
use crate::eval::Judge;
use crate::search::{Foresight, Tactics, Value};
use crate::solve::Endgame;

impl<G: Tactics, E: Judge<G>, T: Tier> Worker<'_, G, E, T> {
    /// Scores a move at a principal node. Any move but the first is expected to fail, so a scout
    /// tries it before it gets the whole window.
    #[expect(clippy::too_many_arguments, reason = "a node's own arguments, and the move")]
    pub(super) fn principal_move(
        &mut self,
        position: &G::Position,
        legal: G::Move,
        first: bool,
        depth: u32,
        ply: u32,
        alpha: Value,
        beta: Value,
    ) -> Value {
        let (child, again) = self.make(position, legal);
        if !first && depth > 1 {
            let value = self.scout_child(&child, again, depth - 1, ply + 1, alpha.next_up());
            if value <= alpha || self.aborted {
                return value;
            }
        }
        if again {
            self.principal(&child, depth - 1, ply + 1, alpha, beta)
        } else {
            -self.principal(&child, depth - 1, ply + 1, -beta, -alpha)
        }
    }

    #[inline(always)]
    pub(super) fn scout_move(
        &mut self,
        position: &G::Position,
        legal: G::Move,
        depth: u32,
        ply: u32,
        beta: Value,
    ) -> Value {
        let (child, again) = self.make(position, legal);
        self.scout_child(&child, again, depth - 1, ply + 1, beta)
    }

    /// The position after a move, and whether the same side moves again.
    #[inline(always)]
    fn make(&mut self, position: &G::Position, legal: G::Move) -> (G::Position, bool) {
        self.counters.nodes += 1;
        let child = self.game.play(position, legal);
        (child, self.game.side_to_move(&child) == self.game.side_to_move(position))
    }

    #[inline(always)]
    fn scout_child(
        &mut self,
        child: &G::Position,
        again: bool,
        depth: u32,
        ply: u32,
        beta: Value,
    ) -> Value {
        let beta = if again { beta } else { -beta.next_down() };
        let value = match depth {
            0 => self.tier.run(
                #[inline(always)]
                || self.leaf(child, ply),
            ),
            1 => self.tier.run(
                #[inline(always)]
                || self.hasty_scout::<1>(child, ply, beta),
            ),
            2 => self.tier.run(
                #[inline(always)]
                || self.hasty_scout::<2>(child, ply, beta),
            ),
            3 if G::SORT_DEPTH > 3 => self.tier.run(
                #[inline(always)]
                || self.hasty_scout::<3>(child, ply, beta),
            ),
            _ => self.tier.run(
                #[inline(always)]
                || self.scout(child, depth, ply, beta),
            ),
        };
        if again { value } else { -value }
    }

    fn principal(
        &mut self,
        position: &G::Position,
        depth: u32,
        ply: u32,
        mut alpha: Value,
        beta: Value,
    ) -> Value {
        self.lines[ply as usize].clear();
        self.seldepth = self.seldepth.max(ply);
        if depth == 0 || self.history.outcome(&self.game, position).is_some() {
            return self.leaf(position, ply);
        }
        if let Some(value) = self.endgame_value(position, self.stop_below, ply) {
            return value;
        }
        if self.must_stop() {
            return Value::DRAW;
        }
        // The table only orders moves here, so that the line is never cut short.
        let address = self.address(position);
        let hint = self.team.table.probe(address, ply).hint;
        let mut moves = self.list_moves(position, depth, None);
        self.moves.promote(&moves, hint);
        self.enter(position);
        let (mut best, mut bound, mut best_code) = (-Value::INFINITE, Bound::Upper, hint);
        while let Some(legal) = self.moves.next(&mut moves) {
            let first = best == -Value::INFINITE;
            let value = self.principal_move(position, legal, first, depth, ply, alpha, beta);
            if self.aborted {
                break;
            }
            best = best.max(value);
            if value > alpha {
                (alpha, bound) = (value, Bound::Exact);
                best_code = Some(self.game.move_code(position, legal));
                if let [line, rest, ..] = &mut self.lines[ply as usize..] {
                    line.clear();
                    line.push(legal);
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
    fn scout(&mut self, position: &G::Position, depth: u32, ply: u32, beta: Value) -> Value {
        if let Some(value) = self.known_value(position, ply, beta) {
            return value;
        }
        let address = (depth >= G::TABLE_DEPTH).then(|| self.address(position));
        let found = address.map_or(
            Found::default(),
            #[inline(always)]
            |address| self.team.table.probe(address, ply),
        );
        if let Some(entry) = found.entry.filter(|entry| entry.answers(depth, beta)) {
            return entry.value;
        }
        self.enter(position);

        // A remembered move usually cuts, and then the others need not be listed. Farther from the
        // horizon only the table is trusted to remember.
        let hint = found.hint.or((depth <= G::SORT_DEPTH).then_some(self.experience.killer(ply)));
        let hinted = hint.and_then(
            #[inline(always)]
            |code| self.game.decode(position, code),
        );
        let (mut best, mut last) = (-Value::INFINITE, hinted);
        if let Some(legal) = hinted {
            best = self.scout_move(position, legal, depth, ply, beta);
        }
        if best < beta && !self.aborted {
            let mut moves = self.list_moves(position, depth, hinted);
            while let Some(legal) = self.moves.next(&mut moves) {
                best = best.max(self.scout_move(position, legal, depth, ply, beta));
                if best >= beta || self.aborted {
                    last = Some(legal);
                    self.moves.learn(
                        &moves,
                        self.game.side_to_move(position),
                        self.experience,
                        depth,
                        ply,
                    );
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

    /// A scout so near the horizon that a look in the table or a sorted list would cost more than
    /// it saves. It tries the last move that cut at this ply, and then the rest as they come.
    #[inline(always)]
    fn hasty_scout<const DEPTH: u32>(
        &mut self,
        position: &G::Position,
        ply: u32,
        beta: Value,
    ) -> Value {
        if let Some(value) = self.known_value(position, ply, beta) {
            return value;
        }
        self.enter(position);
        let killer = self.game.decode(position, self.experience.killer(ply));
        let mut best = -Value::INFINITE;
        if let Some(legal) = killer {
            best = self.hasty_move::<DEPTH>(position, legal, ply, beta);
        }
        if best < beta {
            let game = self.game.clone();
            for legal in game.candidates(position) {
                if Some(legal) == killer {
                    continue;
                }
                best = best.max(self.hasty_move::<DEPTH>(position, legal, ply, beta));
                if best >= beta {
                    self.experience.set_killer(ply, game.move_code(position, legal));
                    break;
                }
            }
        }
        self.counters.cutoffs += u64::from(best >= beta);
        self.history.pop();
        best
    }

    #[inline(always)]
    fn hasty_move<const DEPTH: u32>(
        &mut self,
        position: &G::Position,
        legal: G::Move,
        ply: u32,
        beta: Value,
    ) -> Value {
        if DEPTH > 1 {
            return self.scout_move(position, legal, DEPTH, ply, beta);
        }
        let (child, again) = self.make(position, legal);
        let value = self.leaf(&child, ply + 1);
        if again { value } else { -value }
    }

    #[inline(always)]
    fn leaf(&mut self, position: &G::Position, ply: u32) -> Value {
        self.counters.evaluations += 1;
        let mover = self.game.side_to_move(position);
        if let Some(outcome) = self.history.outcome(&self.game, position) {
            return Value::of_outcome(outcome, mover, ply);
        }
        if let Some(value) = self.endgame_value(position, self.tables_below, ply) {
            return value;
        }
        let estimate = Value::estimate(self.evaluation.estimate(&self.game, position, self.root));
        self.horizon_value(position, estimate, ply)
    }

    /// The value of an unfinished position that is not searched.
    #[inline(always)]
    fn horizon_value(&self, position: &G::Position, estimate: Value, ply: u32) -> Value {
        let mover = self.game.side_to_move(position);
        match (self.game.foresee(position), self.horizon) {
            (Foresight::WinIn(plies), _) => Value::win_at(ply + plies),
            (Foresight::LossIn(plies), _) => -Value::win_at(ply + plies),
            (Foresight::Winner(side), _) => estimate.made_certain(side == mover),
            (_, Horizon::Against(side)) if side == mover => Value::DRAW.next_down(),
            (_, Horizon::Estimated) if estimate != Value::DRAW => estimate,
            // Only a drawn game is worth exactly a draw.
            _ => Value::DRAW.next_up(),
        }
    }

    /// What the endgame tables say of an unfinished position with fewer pieces than `below`.
    #[inline(always)]
    fn endgame_value(&self, position: &G::Position, below: u32, ply: u32) -> Option<Value> {
        if self.game.pieces(position) < below { self.probe_endgames(position, ply) } else { None }
    }

    #[inline(never)]
    fn probe_endgames(&self, position: &G::Position, ply: u32) -> Option<Value> {
        let Endgame { score, exact, .. } = self.team.endgames?.probe(position)?;
        let estimate = Value::estimate(100 * score);
        if !exact || self.history.since_irreversible(&self.game, position).next().is_some() {
            return Some(self.horizon_value(position, estimate, ply));
        }
        Some(if score == 0 { Value::DRAW } else { estimate.made_certain(score > 0) })
    }

    /// A value that answers a scout without a search.
    #[inline(always)]
    fn known_value(&mut self, position: &G::Position, ply: u32, beta: Value) -> Option<Value> {
        let mover = self.game.side_to_move(position);
        if let Some(outcome) = self.history.outcome(&self.game, position) {
            self.counters.evaluations += 1;
            return Some(Value::of_outcome(outcome, mover, ply));
        }
        if let Some(value) = self.endgame_value(position, self.stop_below, ply) {
            self.counters.evaluations += 1;
            return Some(value);
        }
        let (mut least, mut most) = (-Value::win_at(ply + 1), Value::win_at(ply + 1));
        match self.game.foresee(position) {
            Foresight::Open => {}
            Foresight::WinIn(plies) => return Some(Value::win_at(ply + plies)),
            Foresight::LossIn(plies) => return Some(-Value::win_at(ply + plies)),
            Foresight::Winner(side) if side == mover => least = Value::LEAST_WIN,
            Foresight::Winner(_) => most = -Value::LEAST_WIN,
        }
        if least >= beta {
            return Some(least);
        }
        (most < beta || self.must_stop()).then_some(most)
    }

    /// A value holds only for the same history, horizon and point of view; a good move holds for any.
    #[inline(always)]
    fn address(&self, position: &G::Position) -> Address {
        let horizon = match self.horizon {
            Horizon::Estimated => 0,
            Horizon::Against(side) => 1 + side as u64,
        };
        Address::new(
            self.game.key(position),
            self.history.fingerprint(&self.game, position) ^ horizon ^ self.viewpoint,
        )
    }

    /// Ranks the candidates, leaving out one that has been `tried`.
    #[inline(always)]
    fn list_moves(&mut self, position: &G::Position, depth: u32, tried: Option<G::Move>) -> Cursor {
        let (cursor, side) = (self.moves.open(), self.game.side_to_move(position));
        for legal in self.game.candidates(position) {
            if Some(legal) != tried {
                // Waiting for the table's memory is the largest cost of a node that looks there.
                if depth > G::TABLE_DEPTH {
                    self.team.table.prefetch(self.game.key(&self.game.play(position, legal)));
                }
                let code = self.game.move_code(position, legal);
                self.moves.push(
                    legal,
                    code,
                    self.promise(position, legal) + self.experience.merit(side, code),
                );
            }
        }
        cursor
    }

    #[inline(always)]
    pub(super) fn promise(&self, position: &G::Position, legal: G::Move) -> i32 {
        let child = self.game.play(position, legal);
        let estimate = self.evaluation.estimate(&self.game, &child, self.root);
        let again = self.game.side_to_move(&child) == self.game.side_to_move(position);
        self.game.promise(position, legal, if again { estimate } else { -estimate })
    }

    #[inline(always)]
    fn enter(&mut self, position: &G::Position) {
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
