//! Late move reductions (LMR), and cutoffs from table entries that are too shallow.
//!
//! A move is reduced by how far its static evaluation falls short of `beta`, not by its place in the
//! list. That needs cp which mean the same odds in every game, so both apply only with a network. They
//! only move the horizon or trust an estimate, so neither can make a proof false.

use super::SearchParameters;
use super::child::MoveAttempt;
use super::node::NodeDepth;
use super::table::TableEntry;
use crate::Value;

/// Reductions are worked out in fixed point, with this as one ply.
const PLY: i32 = 4096;
/// Beyond this many cp all positions look alike: won or lost.
const DECISIVE: i32 = 1800;
/// Nothing is reduced while the goal is a mate within so many plies, to get its distance right.
const NEAR_END: u32 = 6;

impl SearchParameters {
    /// The plies by which to reduce a move, where `goal` is needed.
    #[inline(always)]
    pub(super) fn reduction<M>(&self, tried: MoveAttempt<M>, goal: Value, at: NodeDepth) -> u32 {
        let cp = |value: Value| value.above(Value::DRAW).clamp(-DECISIVE, DECISIVE);
        let allowance = if tried.number == 0 { self.first_allowance } else { 0 };
        let shortfall = cp(goal) - cp(tried.static_eval.value) - allowance;
        let (depth, ply) = (at.depth as i32, at.ply);
        if shortfall <= 0 || goal.distance().is_some_and(|end| end <= ply + NEAR_END) {
            return 0;
        }
        let parts =
            (shortfall + self.shortfall) * (self.per_cp + self.per_cp_and_depth * depth / 16);
        let most = (self.most_reduction + self.most_reduction_per_ply * depth) / 16;
        (parts / PLY).min(most).max(0) as u32
    }

    /// Whether an entry from less than `depth` is so far from `beta` that it may cut all the same.
    #[inline(always)]
    pub(super) fn cuts_by_margin(&self, entry: TableEntry, depth: u32, beta: Value) -> bool {
        let lacking = depth.saturating_sub(entry.depth) as i32;
        entry.answers(0, beta) && entry.value.above(beta).abs() > self.margin_per_ply * lacking
    }
}
