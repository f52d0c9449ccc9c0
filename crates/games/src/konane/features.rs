//! The features of Hendrick, "Analysis of Artificial Intelligence Techniques for Konane", and of
//! Thompson, "Teaching a Neural Network to Play Konane".

use sowstone_core::bits::Bits;
use sowstone_core::game::{Game, Side};

use super::network::KonaneInputs;
use crate::PublishedFeatures;
use crate::konane::rules::{Konane, KonanePosition};
use sowstone_search::eval::Leaf;
use sowstone_search::eval::features::{FeatureVisitor, Features, Ratio, whole};

impl<B: Bits> Features<Konane<B>> for PublishedFeatures {
    type Inputs = KonaneInputs<B>;

    #[inline(always)]
    fn visit(
        game: &Konane<B>,
        position: &KonanePosition<B>,
        _: Leaf,
        visitor: &mut impl FeatureVisitor,
    ) {
        let (size, jumpers) = (game.size(), game.jumpers(position).any());
        let movable = |side| jumpers & game.squares_of(side);
        let is_stuck = |side| movable(side).is_empty();
        let in_play =
            !(is_stuck(Side::First) || is_stuck(Side::Second)) || game.is_at_removal(position);
        visitor.count(
            "moves",
            "legal moves, if it were to move",
            #[inline(always)]
            |side| moves(game, position, side),
        );
        visitor.count("movable", "stones that can jump", |side| movable(side).count());
        let meaning = "own stones that can jump, over the other side's or 1";
        visitor.single("movable-ratio", meaning, |side| {
            Ratio(movable(side).count() as i32, movable(!side).count())
        });
        visitor.single(
            "moves-in-play",
            "own moves, while both sides have one",
            #[inline(always)]
            |side| whole(if in_play { moves(game, position, side) as i32 } else { 0 }),
        );
        let meaning = "the board's mean side, while both sides have a move";
        visitor.single("size-in-play", meaning, |_| {
            Ratio(if in_play { (size.width + size.height) as i32 } else { 0 }, 2)
        });
        let stones = |side| (position.stones & game.squares_of(side)).count() as i32;
        visitor.single("stones-at-end", "own stones, once a side has no move", |side| {
            whole(if in_play { 0 } else { stones(side) })
        });
        let meaning =
            "minus the board's squares with no move; else plus them, if the other side has none";
        let area = |side| size.cells() as i32 * if is_stuck(side) { -1 } else { 1 };
        visitor.single("area-won", meaning, |side| whole(if in_play { 0 } else { area(side) }));
    }
}

/// The mobility of `side`. In the two opening plies, both sides count the mover's legal removals.
#[inline(always)]
fn moves<B: Bits>(game: &Konane<B>, position: &KonanePosition<B>, side: Side) -> u32 {
    if game.is_at_removal(position) {
        game.move_count(position) as u32
    } else {
        game.jump_count(position, side)
    }
}
