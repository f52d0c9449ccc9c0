//! The features of Yang, "A minimax approach to the Bohnenspiel game", and of the Awari player Ayo.

use super::any_kalah::{AnyKalah, KalahInputs, KalahPosition};
use super::counts::RowCounts;
use super::network::{SowingInputs, SowingNetwork};
use crate::PublishedFeatures;
use sowstone_core::game::Side;
use sowstone_search::eval::Leaf;
use sowstone_search::eval::features::{FeatureVisitor, Features};

impl<G: SowingNetwork> Features<G> for PublishedFeatures {
    type Inputs = SowingInputs;

    #[inline(always)]
    fn visit(game: &G, position: &G::Position, _: Leaf, visitor: &mut impl FeatureVisitor) {
        let pits = G::pits(position);
        visit_rows(
            visitor,
            [6, game.total_seeds()],
            #[inline(always)]
            |side| pits.seen_by(side).own,
            #[inline(always)]
            |side, seeds| G::spreads().pits_that_make(&pits.seen_by(side), seeds),
        );
    }
}

impl Features<AnyKalah> for PublishedFeatures {
    type Inputs = KalahInputs;

    #[inline(always)]
    fn visit(
        game: &AnyKalah,
        position: &KalahPosition,
        _: Leaf,
        visitor: &mut impl FeatureVisitor,
    ) {
        let row = |side| (position.seen_by(side).own, position.seen_by(side).own_store);
        let makes = |side, seeds| game.pits_that_make(&position.seen_by(side), seeds);
        visit_rows(visitor, [game.pits(), game.total_seeds()], row, makes);
    }
}

/// `makes` counts a side's pits whose last seed would bring an enemy pit to so many seeds.
#[inline(always)]
fn visit_rows<R: RowCounts>(
    visitor: &mut impl FeatureVisitor,
    [pits, total_seeds]: [u32; 2],
    row: impl Fn(Side) -> R,
    makes: impl Fn(Side, u32) -> u32,
) {
    let majority = total_seeds / 2 + 1;
    visitor.count("store", "seeds in the store", |side| row(side).store());
    visitor.count("seeds-to-win", "seeds that the store lacks to hold more than half", |side| {
        majority.saturating_sub(row(side).store())
    });
    visitor.count("seeds", "seeds in the row", |side| row(side).seeds());
    visitor.count("filled-pits", "pits that are not empty", |side| row(side).pits_with(1));
    visitor.count("empty-pits", "empty pits", |side| pits - row(side).pits_with(1));
    visitor.count(
        "captures-of-2",
        "pits whose last seed would make 2 in the row across",
        #[inline(always)]
        |side| makes(side, 2),
    );
    visitor.count(
        "captures-of-3",
        "pits whose last seed would make 3 in the row across",
        #[inline(always)]
        |side| makes(side, 3),
    );
    visitor.count("reaching-pits", "pits with enough seeds to reach the row across", |side| {
        row(side).reaching_pits()
    });
    visitor.count("pits-over-12", "pits with more than 12 seeds", |side| row(side).pits_with(13));
}
