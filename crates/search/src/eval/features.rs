//! The hand-crafted features that the published evaluations use. A weights file may name any of
//! them.

use super::Leaf;
use super::inputs::{InputFeatures, NoInputs};
use sowstone_core::game::{Game, Side};

pub trait Features<G: Game>: Clone + Send + Sync + 'static {
    /// The input features of the game's network, which does not use these features.
    type Inputs: InputFeatures<G>;

    /// Offers every feature to `visitor`, always in the same order. The game may be over.
    fn visit(game: &G, position: &G::Position, leaf: Leaf, visitor: &mut impl FeatureVisitor);
}

/// Visits a position's features. Each comes as a closure, so unused ones are never computed.
pub trait FeatureVisitor {
    /// A count that each side has. It gives three terms: `own-NAME`, `other-NAME` and `NAME-lead`.
    fn count(&mut self, name: &'static str, meaning: &'static str, of: impl Fn(Side) -> u32);

    /// One term, for the side that the position is scored for.
    fn single(&mut self, name: &'static str, meaning: &'static str, of: impl Fn(Side) -> Ratio);
}

/// An amount and its divisor. A divisor of 0 counts as 1.
pub struct Ratio(pub i32, pub u32);

#[inline(always)]
pub fn whole(amount: i32) -> Ratio {
    Ratio(amount, 1)
}

/// For a user-defined game, which has only the terms of its own evaluation.
#[derive(Clone)]
pub struct NoFeatures;

impl<G: Game> Features<G> for NoFeatures {
    type Inputs = NoInputs;

    fn visit(_: &G, _: &G::Position, _: Leaf, _: &mut impl FeatureVisitor) {}
}
