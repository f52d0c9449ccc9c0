//! The features of Yang, "A minimax approach to the Bohnenspiel game", and of the Awari player Ayo.

use super::network::{SowingInputs, SowingNetwork};
use crate::PublishedFeatures;
use sowstone_search::eval::Leaf;
use sowstone_search::eval::features::{FeatureVisitor, Features};

impl<G: SowingNetwork> Features<G> for PublishedFeatures {
    type Inputs = SowingInputs;

    #[inline(always)]
    fn visit(game: &G, position: &G::Position, _: Leaf, visitor: &mut impl FeatureVisitor) {
        let (pits, majority) = (G::pits(position), game.total_seeds() / 2 + 1);
        let row = |side| pits.seen_by(side).own;
        visitor.count("store", "seeds in the store", |side| row(side).store());
        visitor.count(
            "seeds-to-win",
            "seeds that the store lacks to hold more than half",
            |side| majority.saturating_sub(row(side).store()),
        );
        visitor.count("seeds", "seeds in the row", |side| row(side).seeds());
        visitor.count("filled-pits", "pits that are not empty", |side| row(side).filled().size());
        visitor.count("empty-pits", "empty pits", |side| (!row(side).filled()).size());
        visitor.count(
            "captures-of-2",
            "pits whose last seed would make 2 in the row across",
            #[inline(always)]
            |side| G::spreads().pits_that_make(&pits.seen_by(side), 2),
        );
        visitor.count(
            "captures-of-3",
            "pits whose last seed would make 3 in the row across",
            #[inline(always)]
            |side| G::spreads().pits_that_make(&pits.seen_by(side), 3),
        );
        visitor.count("reaching-pits", "pits with enough seeds to reach the row across", |side| {
            row(side).reaching(1).size()
        });
        visitor.count("pits-over-12", "pits with more than 12 seeds", |side| {
            row(side).at_least(13).size()
        });
    }
}
