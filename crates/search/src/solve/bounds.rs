//! What is known of an exact score.

use std::ops::Neg;

/// Inclusive lower and upper bounds on a score, or a search window. A score's sign says who wins.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

/// No score of any game is this large.
pub(crate) const BEYOND: i32 = 255;

impl Bounds {
    /// Nothing is known. As a window, it asks for the exact score.
    pub const ANY: Self = Self::within(BEYOND);
    /// The window that asks only who wins.
    pub const SIGN: Self = Self::within(1);

    #[inline(always)]
    pub const fn exactly(score: i32) -> Self {
        Self { lower: score, upper: score }
    }

    #[inline(always)]
    pub const fn within(most: i32) -> Self {
        Self { lower: -most, upper: most }
    }

    /// The null window that asks only whether the score reaches `goal`.
    pub fn around(goal: i32) -> Self {
        Self { lower: goal - 1, upper: goal }
    }

    pub fn exact(self) -> Option<i32> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// These bounds, clamped to `window`.
    pub fn clamped_to(self, window: Self) -> Self {
        let clamp = |score: i32| score.clamp(window.lower, window.upper);
        Self { lower: clamp(self.lower), upper: clamp(self.upper) }
    }

    /// Whether these bounds leave nothing to find out inside `window`. That includes contradictory
    /// bounds, which a table with wrong values can give.
    pub fn settles(self, window: Self) -> bool {
        let Self { lower, upper } = self.clamped_to(window);
        lower >= upper
    }

    /// The intersection of two bounds on the same score.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.min(other.upper) }
    }

    /// The bounds of whichever of two scores is higher.
    pub fn or_better(self, other: Self) -> Self {
        Self { lower: self.lower.max(other.lower), upper: self.upper.max(other.upper) }
    }

    #[inline(always)]
    pub fn plus(self, points: i32) -> Self {
        Self { lower: self.lower + points, upper: self.upper + points }
    }

    /// Negates the bounds for the other side, unless `same_side`.
    #[inline(always)]
    pub fn negated_unless(self, same_side: bool) -> Self {
        if same_side { self } else { -self }
    }

    /// The fail-soft result of a null-window test against `goal`, if these bounds decide it: the
    /// lower bound for a fail high, and the upper for a fail low.
    #[inline(always)]
    pub fn answer(self, goal: i32) -> Option<i32> {
        if self.lower >= goal {
            Some(self.lower)
        } else {
            (self.upper < goal).then_some(self.upper)
        }
    }

    /// The bounds that a fail-soft [`answer`](Self::answer) for `goal` proves.
    pub(crate) fn of_answer(answer: i32, goal: i32) -> Self {
        if answer >= goal {
            Self { lower: answer, ..Self::ANY }
        } else {
            Self { upper: answer, ..Self::ANY }
        }
    }
}

impl Neg for Bounds {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { lower: -self.upper, upper: -self.lower }
    }
}
