//! Static evaluation: what a position is worth without a search, by the rules, the tablebase or the
//! evaluation.

use sowstone_core::cpu::Tier;

use super::worker::{Horizon, SearchThread};
use crate::eval::Evaluator;
use crate::solve::TablebaseHit;
use crate::{SearchHints, StaticResult, Value};

#[derive(Clone, Copy)]
pub(super) struct StaticEval {
    pub(super) value: Value,
    /// The value for move ordering. It differs from `value` in a draw proof, or if the winner is certain.
    pub(super) estimate: Value,
    /// Whether the value is used as it is, without a search below.
    pub(super) is_final: bool,
}

impl StaticEval {
    #[inline(always)]
    fn settled(value: Value) -> Self {
        Self { value, estimate: value, is_final: true }
    }

    /// The same for the side that has just moved, which is the mover only if it moves `again`.
    #[inline(always)]
    fn negated_unless(self, again: bool) -> Self {
        if again { self } else { Self { value: -self.value, estimate: -self.estimate, ..self } }
    }
}

/// The result of a tablebase probe.
enum TablebaseValue {
    Proven(Value),
    /// In cp.
    Suggested(i32),
}

impl<G: SearchHints, E: Evaluator<G>, T: Tier> SearchThread<'_, G, E, T> {
    /// What a move at `ply` is worth to the side that makes it.
    #[inline(always)]
    pub(super) fn evaluate_move(
        &mut self,
        position: &G::Position,
        legal: G::Move,
        ply: u32,
    ) -> StaticEval {
        self.tier.run(
            #[inline(always)]
            || {
                self.counters.nodes += 1;
                self.counters.evaluations += 1;
                let (child, again) = self.make(position, legal);
                self.static_eval(&child, ply + 1).negated_unless(again)
            },
        )
    }

    /// The position after a move, and whether the same side moves again.
    #[inline(always)]
    pub(super) fn make(&self, position: &G::Position, legal: G::Move) -> (G::Position, bool) {
        let child = self.game.play(position, legal);
        (child, self.game.side_to_move(&child) == self.game.side_to_move(position))
    }

    #[inline(always)]
    fn static_eval(&mut self, position: &G::Position, ply: u32) -> StaticEval {
        let mover = self.game.side_to_move(position);
        if let Some(outcome) = self.history.outcome(&self.game, position) {
            return StaticEval::settled(Value::of_outcome(outcome, mover, ply));
        }
        let result = self.game.static_result(position);
        match result {
            StaticResult::WinIn(plies) => return StaticEval::settled(Value::win_at(ply + plies)),
            StaticResult::LossIn(plies) => return StaticEval::settled(-Value::win_at(ply + plies)),
            _ => {}
        }
        let is_tabled = self.game.pieces(position) < self.tables_below;
        let (cp, is_final) = match if is_tabled { self.probe_tablebase(position) } else { None } {
            Some(TablebaseValue::Proven(value)) => {
                return StaticEval { is_final: self.stops_at_tables, ..StaticEval::settled(value) };
            }
            Some(TablebaseValue::Suggested(cp)) => (cp, self.stops_at_tables),
            None => (self.evaluation.estimate(&self.game, position, self.root), false),
        };
        // 0 is kept for drawn games, so that the root knows when to try a draw proof.
        let estimate = Value::estimate(cp + i32::from(cp == 0));
        let value = match (result, self.horizon) {
            (StaticResult::Winner(side), _) => estimate.made_certain(side == mover),
            (_, Horizon::Estimated) => estimate,
            (_, Horizon::Against(side)) if side == mover => Value::DRAW.next_down(),
            _ => Value::DRAW.next_up(),
        };
        StaticEval { value, estimate, is_final }
    }

    /// A stored value assumes that no earlier position can come up again, so after a reversible move it
    /// is only an estimate.
    #[inline(never)]
    fn probe_tablebase(&self, position: &G::Position) -> Option<TablebaseValue> {
        let TablebaseHit { score, exact } = self.shared.tablebase?.probe(position)?;
        if !exact || self.history.since_irreversible(&self.game, position).next().is_some() {
            return Some(TablebaseValue::Suggested(
                100 * score + self.parameters.table_trust * score.clamp(-2, 2),
            ));
        }
        let estimate = Value::estimate(100 * score);
        Some(TablebaseValue::Proven(if score == 0 {
            Value::DRAW
        } else {
            estimate.made_certain(score > 0)
        }))
    }
}
