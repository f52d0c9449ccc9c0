//! Late move reductions (LMR), and cutoffs from table entries that are too shallow.
//!
//! A move is reduced by how far its static evaluation falls short of `beta`, not by its place in the
//! list. That needs cp which mean the same odds in every game, so both apply only with a network. They
//! only move the horizon or trust an estimate, so neither can make a proof false.
//!
//! The numbers were tuned by matches in Konane and in Oware, which came to nearly the same.

use super::table::TableEntry;
use crate::Value;

/// Reductions are worked out in fixed point, with this as one ply.
const PLY: i32 = 4096;
/// The reduction for each cp that a move falls short by, and its growth with each ply of depth.
const PER_CP: i32 = 72;
const PER_CP_AND_PLY: i32 = 4;
/// Beyond this many cp all positions look alike: won or lost.
const DECISIVE: i32 = 1800;
/// Nothing is reduced while the goal is a mate within so many plies, to get its distance right.
const NEAR_END: u32 = 6;
/// A table entry that is too shallow still cuts if it clears `beta` by this many cp for each ply that
/// it lacks.
const MARGIN_PER_PLY: i32 = 100;

/// The plies by which to reduce a move whose static evaluation is `seen`, where `goal` is needed.
#[inline(always)]
pub(super) fn reduction(seen: Value, goal: Value, depth: u32, ply: u32) -> u32 {
    let cp = |value: Value| value.above(Value::DRAW).clamp(-DECISIVE, DECISIVE);
    let shortfall = cp(goal) - cp(seen);
    if shortfall <= 0 || goal.distance().is_some_and(|end| end <= ply + NEAR_END) {
        return 0;
    }
    let parts = (shortfall + 10) * (PER_CP + PER_CP_AND_PLY * depth as i32);
    // The cap grows more slowly than the depth, so deepening searches every move deeper in the end.
    ((parts / PLY) as u32).min(3 + depth * 3 / 4)
}

/// Whether an entry from less than `depth` is so far from `beta` that it may cut all the same.
#[inline(always)]
pub(super) fn cuts_by_margin(entry: TableEntry, depth: u32, beta: Value) -> bool {
    let lacking = depth.saturating_sub(entry.depth) as i32;
    entry.answers(0, beta) && entry.value.above(beta).abs() > MARGIN_PER_PLY * lacking
}
