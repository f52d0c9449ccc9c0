//! The scale of search values, on which every proven result outranks every heuristic estimate.

use std::ops::Neg;

use sowstone_core::game::{Outcome, Side};
use sowstone_core::{Score, Verdict};

/// A position's value for one side. From zero outward, for either sign: heuristic estimates, proven
/// results at an unknown distance, and mate scores, whose distance is known. It is 16 bits wide,
/// so that a static evaluation, which has two, fits a register.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Value(i16);

const HIGHEST_ESTIMATE: i16 = 9_999;
const CERTAIN: i16 = 20_000;
const FARTHEST_WIN: i16 = 30_000;
const WON: i16 = 32_000;

impl Value {
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(WON + 1);
    /// A lower bound on the value of any win.
    pub(crate) const LEAST_WIN: Self = Self(HIGHEST_ESTIMATE + 1);

    #[inline(always)]
    pub fn estimate(cp: i32) -> Self {
        Self(cp.clamp((-HIGHEST_ESTIMATE).into(), HIGHEST_ESTIMATE.into()) as i16)
    }

    /// Shifts this estimate into the range of proven results, for a position whose winner is known.
    #[inline(always)]
    pub(crate) fn made_certain(self, won: bool) -> Self {
        Self(self.0 + if won { CERTAIN } else { -CERTAIN })
    }

    /// A win on the given ply from the root.
    #[inline(always)]
    pub(crate) fn win_at(ply: u32) -> Self {
        Self(WON - ply.min(WON.abs_diff(FARTHEST_WIN).into()) as i16)
    }

    /// What a game that ended on `ply` is worth to `side`.
    #[inline(always)]
    pub(crate) fn of_outcome(outcome: Outcome, side: Side, ply: u32) -> Self {
        match outcome {
            Outcome::Win(winner) if winner == side => Self::win_at(ply),
            Outcome::Win(_) => -Self::win_at(ply),
            Outcome::Draw => Self::DRAW,
        }
    }

    #[inline(always)]
    pub(crate) fn next_up(self) -> Self {
        Self(self.0 + 1)
    }

    #[inline(always)]
    pub(crate) fn next_down(self) -> Self {
        Self(self.0 - 1)
    }

    /// The difference `self - other`, which is in cp if both are estimates.
    #[inline(always)]
    pub fn above(self, other: Self) -> i32 {
        i32::from(self.0) - i32::from(other.0)
    }

    /// The raw number, or `None` for an infinite bound.
    pub(crate) fn finite(self) -> Option<i32> {
        (self.0.abs() < Self::INFINITE.0).then_some(self.0.into())
    }

    /// The plies from the root to the end of the game, if they are known.
    pub fn distance(self) -> Option<u32> {
        (self.0.abs() >= FARTHEST_WIN).then(|| WON.abs_diff(self.0.abs()).into())
    }

    /// A proven win or loss. A value alone cannot show that a draw is proven.
    pub fn verdict(self) -> Option<Verdict> {
        (self.0.abs() > HIGHEST_ESTIMATE).then(|| Verdict::of_sign(self.0.into()))
    }

    pub fn score(self) -> Score {
        let (value, sign) = (i32::from(self.0), i32::from(self.0.signum()));
        match (self.distance(), self.verdict()) {
            (Some(plies), _) => Score::Mate(sign * plies as i32),
            (None, Some(_)) => Score::Cp(value - sign * i32::from(CERTAIN)),
            (None, None) => Score::Cp(value),
        }
    }

    /// Mate score adjustment for the transposition table: distances are stored from the node at
    /// `ply`, not from the root, since the position may be probed at another ply.
    #[inline(always)]
    pub(crate) fn pack(self, ply: u32) -> i16 {
        Self::shift(self.0, ply as i16)
    }

    #[inline(always)]
    pub(crate) fn unpack(packed: i16, ply: u32) -> Self {
        Self(Self::shift(packed, -(ply as i16)))
    }

    #[inline(always)]
    fn shift(value: i16, plies: i16) -> i16 {
        if value.abs() >= FARTHEST_WIN { value + value.signum() * plies } else { value }
    }
}

impl Neg for Value {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}
