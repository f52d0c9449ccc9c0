//! What the published evaluations measure in a position. A weights file may name any of it.

use super::Leaf;
use super::inputs::{InputFeatures, NoInputs};
use sowstone_core::game::{Game, Side};

pub trait Features<G: Game>: Clone + Send + Sync + 'static {
    /// What the game's network is told instead.
    type Inputs: InputFeatures<G>;

    /// Offers every feature to `visitor`, always in the same order. The game may be over.
    fn offer(game: &G, position: &G::Position, leaf: Leaf, visitor: &mut impl FeatureVisitor);
}

/// Takes the features that it wants. The others are never worked out.
pub trait FeatureVisitor {
    /// A number that each side has. It gives three terms: the own, the other side's, and the lead.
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

/// A game from another crate has only the terms of its own evaluation.
#[derive(Clone)]
pub struct NoFeatures;

impl<G: Game> Features<G> for NoFeatures {
    type Inputs = NoInputs;

    fn offer(_: &G, _: &G::Position, _: Leaf, _: &mut impl FeatureVisitor) {}
}
