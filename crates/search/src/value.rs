//! One scale for estimates and proofs, on which every proof outranks every estimate.

use std::ops::Neg;

use sowstone_core::game::{Outcome, Side};
use sowstone_core::{Score, Verdict};

/// A position's worth to one side. From the middle outward, for either sign, there are estimates,
/// results that are certain at an unknown distance, and results at a known distance.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Value(i32);

const HIGHEST_ESTIMATE: i32 = 9_999;
const CERTAIN: i32 = 20_000;
const FARTHEST_WIN: i32 = 30_000;
const WON: i32 = 32_000;

impl Value {
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(WON + 1);
    /// No win is worth less.
    pub(crate) const LEAST_WIN: Self = Self(HIGHEST_ESTIMATE + 1);

    #[inline(always)]
    pub fn estimate(cp: i32) -> Self {
        Self(cp.clamp(-HIGHEST_ESTIMATE, HIGHEST_ESTIMATE))
    }

    /// This estimate, in a position whose winner is already certain.
    #[inline(always)]
    pub(crate) fn made_certain(self, won: bool) -> Self {
        Self(self.0 + if won { CERTAIN } else { -CERTAIN })
    }

    /// A win on the given ply from the root.
    #[inline(always)]
    pub(crate) fn win_at(ply: u32) -> Self {
        Self(WON - ply as i32)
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

    /// How far it lies above `other`, in cp if both are estimates.
    #[inline(always)]
    pub fn above(self, other: Self) -> i32 {
        self.0 - other.0
    }

    /// The number itself, unless it is a bound that nothing reaches.
    pub(crate) fn finite(self) -> Option<i32> {
        (self.0.abs() < Self::INFINITE.0).then_some(self.0)
    }

    /// The plies from the root to the end of the game, if they are known.
    pub fn distance(self) -> Option<u32> {
        (self.0.abs() >= FARTHEST_WIN).then(|| WON.abs_diff(self.0.abs()))
    }

    /// A proven win or loss. A value alone cannot show that a draw is proven.
    pub fn verdict(self) -> Option<Verdict> {
        (self.0.abs() > HIGHEST_ESTIMATE).then(|| Verdict::of_sign(self.0))
    }

    pub fn score(self) -> Score {
        let sign = self.0.signum();
        match (self.distance(), self.verdict()) {
            (Some(plies), _) => Score::Mate(sign * plies as i32),
            (None, Some(_)) => Score::Cp(self.0 - sign * CERTAIN),
            (None, None) => Score::Cp(self.0),
        }
    }

    /// For a table: distances are counted from the node at `ply`, since it may come up at another.
    #[inline(always)]
    pub(crate) fn pack(self, ply: u32) -> i16 {
        debug_assert!(Self::shift(self.0, ply as i32).abs() <= i16::MAX.into());
        Self::shift(self.0, ply as i32) as i16
    }

    #[inline(always)]
    pub(crate) fn unpack(packed: i16, ply: u32) -> Self {
        Self(Self::shift(packed.into(), -(ply as i32)))
    }

    #[inline(always)]
    fn shift(value: i32, plies: i32) -> i32 {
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
