//! Counts of each side's stones and squares, such as the stones that can move and that can be jumped.

use sowstone_core::bits::Bits;
use sowstone_search::eval::inputs::count_pair;

use crate::konane::rules::{Konane, KonanePosition};

pub(super) const PAIRS: usize = 12;
const COUNT_CHOICES: u16 = 16;
pub(super) const CHOICES: u16 = COUNT_CHOICES * COUNT_CHOICES;
pub(super) const ROWS: u16 = PAIRS as u16 * CHOICES;

#[derive(Clone)]
pub(super) struct Counts<B> {
    edges: B,
    corners: B,
    /// The factor from the number of holes to the game phase, in fixed point with 8 fraction bits.
    phase_step: u32,
}

impl<B: Bits> Counts<B> {
    pub(super) fn new(game: &Konane<B>) -> Self {
        let ([sides, ends], phase_step) = (game.rims(), 256 * 6 / game.size().cells());
        Self { edges: sides | ends, corners: sides & ends, phase_step }
    }

    /// The phase of the game, and each pair of counts.
    #[inline(always)]
    pub(super) fn of(&self, game: &Konane<B>, position: &KonanePosition<B>) -> (u32, [u16; PAIRS]) {
        let (own, other) = (game.squares_of(position.mover), game.squares_of(!position.mover));
        let stones = position.stones;
        let take_offs = game.take_offs(position);
        let jumpers = take_offs.on(stones);
        let (movable, victims) = (jumpers.any(), game.advance(jumpers, 1));
        let (attacked, landings) = (victims.any(), game.advance(jumpers, 2).any());
        let sure = game.advance(jumpers.on(!attacked), 1).on(!movable).any();
        let touching = game.beside(stones);
        let sets: [B; PAIRS] = [
            movable,
            attacked,
            landings,
            sure,
            movable & self.edges,
            movable & attacked,
            landings & take_offs.any(),
            stones & !touching,
            stones & self.corners,
            stones & self.edges & touching,
            stones & touching,
            (movable | landings) & self.corners,
        ];
        let mut pairs = [0; PAIRS];
        for (pair, set) in pairs.iter_mut().zip(sets) {
            let (own, other) = ((set & own).count() as u16, (set & other).count() as u16);
            *pair = count_pair(own, other, COUNT_CHOICES);
        }
        (((game.size().cells() - stones.count()) * self.phase_step) >> 8, pairs)
    }
}
