//! The features of Baly and others, "Teaching Computers to Think: Automated Analysis of Connect
//! Four". For any N, a *three* is N − 1 stones in a row and a *two* is N − 2.

use sowstone_core::bits::Bits;
use sowstone_core::game::Outcome;

use super::network::ConnectInputs;
use crate::PublishedFeatures;
use crate::connect::rules::{Connect, ConnectPosition};
use sowstone_search::eval::Leaf;
use sowstone_search::eval::features::{FeatureVisitor, Features, whole};

impl<B: Bits> Features<Connect<B>> for PublishedFeatures {
    type Inputs = ConnectInputs<B>;

    #[inline(always)]
    fn visit(
        game: &Connect<B>,
        position: &ConnectPosition<B>,
        leaf: Leaf,
        visitor: &mut impl FeatureVisitor,
    ) {
        let result = |side| match leaf.outcome {
            Some(Outcome::Win(winner)) => 2 * i32::from(winner == side) - 1,
            _ => 0,
        };
        let can_win = leaf.outcome.is_none() && !game.winning_drops(position).is_empty();
        let set_up = |side| i32::from(can_win && side != position.mover);
        visitor.single("result", "1 for a won game, -1 for a lost one", |side| whole(result(side)));
        visitor.single("set-up", "1 if the other side is to move and can win at once", |side| {
            whole(set_up(side))
        });
        let meaning = "the plies from the root to a win; minus those to a loss or a set-up";
        visitor.single("plies-to-result", meaning, |side| {
            whole((result(side) - set_up(side)) * leaf.ply as i32)
        });

        // Patterns in a finished game would make a late win look better than an early one.
        let of = |side, own, other| match leaf.outcome {
            Some(_) => B::EMPTY,
            None if side == position.mover => own,
            None => other,
        };
        let (stones, goal) = (|side| of(side, position.own, position.other), game.goal());
        visitor.count("threes", "series of three stones", |side| threes(game, stones(side), false));
        let meaning =
            "series of three, each counted by the rows from the top down to its lowest stone";
        visitor.count("deep-threes", meaning, |side| threes(game, stones(side), true));
        visitor.count("winning-cells", "empty cells that would complete a line", |side| {
            of(side, position.own_threats, position.other_threats).count()
        });
        let open = |side, length| open_series(game, stones(side), game.playable(position), length);
        visitor.count("open-threes", "series of three that can be played at both ends", |side| {
            open(side, goal - 1)
        });
        visitor.count("open-twos", "series of two that can be played at both ends", |side| {
            open(side, goal - 2)
        });
    }
}

/// Counts the threes. With `by_depth`, each is weighted by the rows from the top of the board down
/// to its lowest stone.
fn threes<B: Bits>(game: &Connect<B>, stones: B, by_depth: bool) -> u32 {
    let (rest, height, mut sum) = (game.goal() - 2, game.size().height, 0);
    // The second direction falls to the right, so there the last stone is the lowest.
    for (way, step) in game.steps().into_iter().enumerate() {
        for first in series(stones, rest, step, stones).indices() {
            let lowest = first % (height + 1) - if way == 1 { rest } else { 0 };
            sum += if by_depth { height - lowest } else { 1 };
        }
    }
    sum
}

/// Counts the runs of `length` stones that have a `playable` cell at each end.
fn open_series<B: Bits>(game: &Connect<B>, stones: B, playable: B, length: u32) -> u32 {
    let [_, sideways @ ..] = game.steps();
    let open =
        |step| (series(stones, length, step, playable) & playable << step).indices().count() as u32;
    if length > 0 { sideways.into_iter().map(open).sum() } else { 0 }
}

/// The first stone of each run of `length` stones that is followed by a cell of `ends`.
#[inline(always)]
fn series<B: Bits>(stones: B, length: u32, step: u32, mut ends: B) -> B {
    for _ in 0..length {
        ends = stones & ends >> step;
    }
    ends
}
