//! Where the search saves effort, if its evaluation knows the odds. All of it only moves the
//! horizon or trusts an estimate, so none of it can make a proof false.
//!
//! The numbers were tuned by matches in Konane and in Oware, which came to nearly the same.

use super::table::TableEntry;
use crate::Value;

/// Reductions are worked out in parts of a ply.
const PLY: i32 = 4096;
/// What each cp costs that a move falls short by, and what each ply that is left adds to that.
const PER_CP: i32 = 72;
const PER_CP_AND_PLY: i32 = 4;
/// Beyond this many cp all positions look alike: won or lost.
const DECISIVE: i32 = 1800;
/// A result that is at stake within so many plies is searched in full, to get its distance right.
const NEAR_END: u32 = 6;
/// A shallower result will do if it is this many cp from the goal for each ply that it lacks.
const MARGIN_PER_PLY: i32 = 100;

/// How many plies less a move is searched that looks worth `seen` where `goal` is needed.
#[inline(always)]
pub(super) fn reduction(seen: Value, goal: Value, depth: u32, ply: u32) -> u32 {
    let cp = |value: Value| value.above(Value::DRAW).clamp(-DECISIVE, DECISIVE);
    let shortfall = cp(goal) - cp(seen);
    if shortfall <= 0 || goal.distance().is_some_and(|end| end <= ply + NEAR_END) {
        return 0;
    }
    let parts = (shortfall + 10) * (PER_CP + PER_CP_AND_PLY * depth as i32);
    // Given the time, every move is searched to any depth.
    ((parts / PLY) as u32).min(3 + depth * 3 / 4)
}

/// Whether an estimate from less than `depth` is so far from `beta` that it will do.
#[inline(always)]
pub(super) fn is_convincing(entry: TableEntry, depth: u32, beta: Value) -> bool {
    let lacking = depth.saturating_sub(entry.depth) as i32;
    entry.answers(0, beta) && entry.value.above(beta).abs() > MARGIN_PER_PLY * lacking
}
