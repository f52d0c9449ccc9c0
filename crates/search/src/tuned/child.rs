//! The search of one move of a node: steps 6 to 8 of those in [`super::node`].

use sowstone_core::cpu::Tier;

use super::node::NodeDepth;
use super::static_eval::StaticEval;
use super::worker::SearchThread;
use crate::eval::Evaluator;
use crate::{SearchHints, Value};

/// A move, and how many its node has tried before it.
#[derive(Clone, Copy)]
pub(super) struct MoveAttempt<M> {
    pub(super) legal: M,
    pub(super) static_eval: StaticEval,
    pub(super) number: u32,
}

impl<G: SearchHints, E: Evaluator<G>, T: Tier> SearchThread<'_, G, E, T> {
    /// The value of a move at a PV node.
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
        // A win or a loss that is known statically is searched all the same, to get the line to it.
        let is_shown = tried.static_eval.value.distance().is_some_and(|plies| plies > at.ply + 1);
        if at.depth <= 1 || (tried.static_eval.is_final && !is_shown) {
            return tried.static_eval.value;
        }
        // Any move but the first is expected to fail low, so it gets a null window first.
        if tried.number > 0 {
            let value = self.null_window_move(position, tried, at, alpha.next_up());
            if value <= alpha || self.aborted {
                return value;
            }
        }

        // Step 8. Search with the full window. If the same side moves again, nothing is negated.
        let (child, again) = self.make(position, tried.legal);
        let (alpha, beta) = if again { (alpha, beta) } else { (-beta, -alpha) };
        let value = self.tier.run(
            #[inline(always)]
            || self.pv_node(&child, at.below(1), alpha, beta),
        );
        if again { value } else { -value }
    }

    /// Whether a move reaches `beta`, as a fail-soft value.
    #[inline(always)]
    pub(super) fn null_window_move(
        &mut self,
        position: &G::Position,
        tried: MoveAttempt<G::Move>,
        at: NodeDepth,
        beta: Value,
    ) -> Value {
        let StaticEval { value: static_value, is_final, .. } = tried.static_eval;
        if is_final || at.depth <= 1 {
            return static_value;
        }

        // Step 6. Late move reductions (LMR). A move that is reduced to the horizon keeps its static
        // evaluation, which is futility pruning.
        let depth = at.depth;
        let reduced_by =
            if self.is_selective() { self.parameters.reduction(tried, beta, at) } else { 0 };
        if reduced_by + 1 >= depth {
            return static_value;
        }

        // Step 7. Search with a null window, and again at full depth if a reduced move fails high.
        // Meanwhile the other threads are told to defer the move (ABDADA).
        let (child, again) = self.make(position, tried.legal);
        let shared = self.shared;
        let is_shared = tried.number > 0 && depth - reduced_by >= shared.least_shared_depth;
        let _claim = is_shared.then(|| shared.busy.claim(self.game.key(&child)));
        let value = self.null_window_child(&child, again, at.below(1 + reduced_by), beta);
        if reduced_by == 0 || value < beta || value.verdict().is_some() || self.aborted {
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
}
