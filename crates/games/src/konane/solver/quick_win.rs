//! The search for a win by moves that leave hardly a reply, which needs no table.
//!
//! It runs at every node, so it finds jumps by their middle squares: a jump either way
//! along a line turns over the same squares, which makes two sets of moves out of four.

use std::hint::select_unpredictable;

use sowstone_core::bits::Bits;
use sowstone_core::cpu::Tier;
use sowstone_core::game::{Game, Side};

use crate::konane::rules::{Konane, KonanePosition, squares};

/// The search follows the move that leaves the fewest defences, if they are at most so many, for up
/// to so many rounds.
const MOST_DEFENCES: u32 = 2;
const MOST_ROUNDS: u32 = 6;

/// The jumps of one length along the rows, or along the columns.
struct JumpKind<B> {
    /// For each side, the squares that can be the middle of such a jump.
    middles: [B; 2],
    /// For each middle, the squares that the jump empties or fills.
    changes: Vec<B>,
}

impl<B: Bits> JumpKind<B> {
    fn new(game: &Konane<B>, is_upright: bool, hops: u32) -> Self {
        let size = game.size();
        let (step, length) = if is_upright { (size.width, size.height) } else { (1, size.width) };
        let fits = |place: u32| place >= hops && place + hops < length;
        let room: B = squares(size, |column, row| fits(if is_upright { row } else { column }));
        let change = |middle: u32| {
            let along = (0..=2 * hops).filter(|&at| room.has(middle) && (hops == 1 || at != hops));
            B::from_indices(along.map(|at| middle + at * step - hops * step))
        };
        Self {
            middles: Side::BOTH.map(|it| room & game.squares_of(if hops == 1 { !it } else { it })),
            changes: (0..size.cells()).map(change).collect(),
        }
    }
}

pub(super) struct QuickWins<B> {
    game: Konane<B>,
    /// Along the rows, and along the columns.
    singles: [JumpKind<B>; 2],
    doubles: [JumpKind<B>; 2],
}

impl<B: Bits> QuickWins<B> {
    pub(super) fn new(game: Konane<B>) -> Self {
        let kinds = |hops| [false, true].map(|is_upright| JumpKind::new(&game, is_upright, hops));
        Self { singles: kinds(1), doubles: kinds(2), game }
    }

    #[inline(always)]
    fn step(&self, axis: usize) -> u32 {
        if axis == 0 { 1 } else { self.game.size().width % 32 }
    }

    #[inline(always)]
    fn singles(&self, stones: B, side: Side, axis: usize) -> B {
        let step = self.step(axis);
        self.singles[axis].middles[side] & stones & (stones << step ^ stones >> step)
    }

    #[inline(always)]
    fn doubles(&self, stones: B, side: Side, axis: usize) -> B {
        let step = self.step(axis);
        let (before, after) = (stones << step, stones >> step);
        self.doubles[axis].middles[side]
            & !stones
            & before
            & after
            & (before << step ^ after >> step)
    }

    /// Whether the mover is shown to win. The opening removals must be over.
    #[inline(always)]
    pub(super) fn wins(&self, tier: impl Tier, position: &KonanePosition<B>) -> bool {
        self.wins_within(tier, position, MOST_ROUNDS)
    }

    /// It tries no jump of more than two hops.
    #[inline(always)]
    fn wins_within(&self, tier: impl Tier, position: &KonanePosition<B>, rounds: u32) -> bool {
        let KonanePosition { stones, mover } = *position;
        let (mut fewest, mut best) = (u32::MAX, stones);
        let kinds = [
            (self.singles(stones, mover, 0), &self.singles[0]),
            (self.singles(stones, mover, 1), &self.singles[1]),
            (self.doubles(stones, mover, 0), &self.doubles[0]),
            (self.doubles(stones, mover, 1), &self.doubles[1]),
        ];
        for (middles, kind) in kinds {
            for middle in middles.indices() {
                let next = stones ^ kind.changes[middle as usize];
                let count =
                    self.singles(next, !mover, 0).count() + self.singles(next, !mover, 1).count();
                (fewest, best) =
                    select_unpredictable(count < fewest, (count, next), (fewest, best));
            }
        }
        let next = KonanePosition { stones: best, mover: !mover };
        fewest == 0
            || rounds > 0 && fewest <= MOST_DEFENCES && self.loses_within(tier, &next, rounds)
    }

    #[inline(always)]
    fn loses_within(&self, tier: impl Tier, position: &KonanePosition<B>, rounds: u32) -> bool {
        for defence in self.game.jumps(position) {
            let defended = self.game.play(position, defence);
            if !tier.run(
                #[inline(always)]
                || self.wins_within(tier, &defended, rounds - 1),
            ) {
                return false;
            }
        }
        true
    }
}
