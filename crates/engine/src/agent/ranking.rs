//! The order of MultiPV lines, in which scores never rise.

use std::cmp::Reverse;

use sowstone_core::sort::sort_by_key;
use sowstone_core::{Score, Verdict};
use sowstone_search::ScoredLine;

/// A key by which scores sort from the worst to the best: what is proven, and then the estimate.
pub(crate) fn score_key(score: Score, verdict: Option<Verdict>) -> ((i32, i32), i32) {
    match (score, verdict) {
        (Score::Mate(plies), _) => ((2 * plies.signum(), -plies), 0),
        (Score::Cp(cp), Some(Verdict::Win)) => ((1, 0), cp),
        (Score::Cp(cp), Some(Verdict::Loss)) => ((-1, 0), cp),
        (Score::Cp(cp), _) => ((0, 0), cp),
    }
}

/// Puts the best line first. What is proven counts most, then a move's `standing` with the solver,
/// and then its estimate. An estimate is lowered to that of the line above it, since the move is
/// known or taken to be no better.
pub(super) fn rank<M: Copy, S: Ord>(lines: &mut [ScoredLine<M>], standing: impl Fn(M) -> S) {
    sort_by_key(lines, |line| {
        let (proven, estimate) = score_key(line.score, line.verdict);
        Reverse((proven, standing(line.moves[0]), estimate))
    });
    let mut ceiling = i32::MAX;
    for line in lines {
        if let Score::Cp(cp) = &mut line.score {
            ceiling = ceiling.min(*cp);
            *cp = ceiling;
        }
    }
}
