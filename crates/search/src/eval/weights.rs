//! An evaluation as data: named terms, their weights, and the point of view that they score from.

use serde::{Deserialize, Serialize};

use sowstone_core::game::Side;

#[derive(Clone, PartialEq, Debug)]
pub struct Weights {
    pub view: View,
    pub endings: Endings,
    /// The cp in one unit of the weighted sum.
    pub scale: f64,
    pub terms: Vec<WeightedTerm>,
}

/// The side from whose point of view a leaf's terms are computed.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum View {
    /// The side to move at the leaf. The other side gets the negative, as in negamax.
    #[default]
    Mover,
    /// The side to move at the root.
    Root,
    /// The side to move at the leaf, but the root side uses the sum without negating it.
    MoverNotNegated,
}

/// How a finished game is scored.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Endings {
    /// A win outranks every estimate, and a sooner win a later one.
    #[default]
    Result,
    Terms,
}

#[derive(Clone, PartialEq, Debug)]
pub struct WeightedTerm {
    pub name: String,
    pub weight: Weight,
    /// The range in which a tuner may vary the weight.
    pub range: Option<Range>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Weight {
    Fixed(f64),
    Phased(Phased),
}

/// A tapered weight, interpolated from `start` to `end` as the game goes on.
#[derive(Clone, Copy, PartialEq, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phased {
    pub start: f64,
    pub end: f64,
    #[serde(default)]
    pub curve: Curve,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Curve {
    #[default]
    Linear,
    Sqrt,
    Quadratic,
}

#[derive(Clone, Copy, PartialEq, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Range {
    pub from: f64,
    pub to: f64,
    /// The spacing of the values to try. `None` allows any real number.
    pub step: Option<f64>,
}

impl View {
    /// The side to compute the terms for, and the sign that turns their sum into the root's score.
    #[inline(always)]
    pub(super) fn for_root(self, root: Side, mover: Side) -> (Side, i32) {
        let side = if self == Self::Root { root } else { mover };
        (side, if self == Self::Mover && side != root { -1 } else { 1 })
    }
}

impl Curve {
    /// The interpolation factor at a game `progress` from 0 to 1.
    #[inline(always)]
    pub(super) fn share(self, progress: f64) -> f64 {
        match self {
            Self::Linear => progress,
            Self::Sqrt => progress.sqrt(),
            Self::Quadratic => progress * progress,
        }
    }
}

impl Weight {
    pub(super) fn at(self, progress: f64) -> f64 {
        match self {
            Self::Fixed(weight) => weight,
            Self::Phased(Phased { start, end, curve }) => {
                start + (end - start) * curve.share(progress)
            }
        }
    }

    /// The weight's parameters: its fixed value, or its start and end.
    pub fn numbers_mut(&mut self) -> Vec<&mut f64> {
        match self {
            Self::Fixed(weight) => vec![weight],
            Self::Phased(Phased { start, end, .. }) => vec![start, end],
        }
    }

    pub fn numbers(mut self) -> Vec<f64> {
        self.numbers_mut().into_iter().map(|number| *number).collect()
    }
}

impl Weights {
    /// These weights with one replaced.
    pub fn with(mut self, name: &str, weight: Weight) -> Self {
        self.terms
            .iter_mut()
            .filter(|term| term.name == name)
            .for_each(|term| term.weight = weight);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phased_weight_follows_its_curve() {
        for (curve, at_a_quarter) in
            [(Curve::Linear, 6.0), (Curve::Sqrt, 10.0), (Curve::Quadratic, 3.0)]
        {
            let weight = Weight::Phased(Phased { start: 2.0, end: 18.0, curve });
            assert_eq!([0.0, 0.25, 1.0].map(|now| weight.at(now)), [2.0, at_a_quarter, 18.0]);
        }
    }
}
