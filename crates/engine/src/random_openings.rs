//! Random openings that are distinct, and that neither side wins at once.

use std::collections::HashSet;

use sowstone_core::hash;
use sowstone_core::random::{Random, Seed};

use crate::Board;

/// An opening that either side wins by force within this many plies says nothing about the players.
const SAFE_PLIES: u32 = 4;
/// The least and greatest default length. Openings get a ply longer whenever a length runs out.
const DEFAULT_PLIES: (u32, u32) = (4, 16);
/// After this many random tries in a row without a new opening, the length grows, or at the
/// greatest length the iterator ends.
const MISSES_TO_LENGTHEN: u32 = 20;
const MISSES_TO_END: u32 = 2000;

/// An iterator of openings. They depend on the game, the length and the seed alone.
pub struct RandomOpenings {
    rules: Board,
    random: Random,
    /// Hashes of the positions generated, whether they were kept or not.
    seen: HashSet<u64>,
    plies: u32,
    longest: u32,
}

impl RandomOpenings {
    /// Without a length in `plies`, the openings are as short as their number allows.
    pub fn new(rules: &Board, plies: Option<u32>, seed: Seed) -> Self {
        let (rules, random) = (rules.at_start(), Random::new(seed));
        // Only an opening of one ply leaves the swap to the players, so those come first.
        let shortest = if rules.is_swap_open() { 1 } else { DEFAULT_PLIES.0 };
        let (plies, longest) = plies.map_or((shortest, DEFAULT_PLIES.1), |plies| (plies, plies));
        Self { rules, random, seen: HashSet::new(), plies, longest }
    }

    fn draw(&mut self) -> Option<Board> {
        let mut board = self.rules.clone();
        board.play_randomly(self.plies, &mut self.random);
        // Each opening is played from both sides, so one with a swap would repeat one without.
        let fresh = board.result().is_none()
            && !board.has_swapped()
            && self.seen.insert(hash::text(0, &board.fen()));
        (fresh && !board.state().is_won_within(SAFE_PLIES)).then_some(board)
    }
}

impl Iterator for RandomOpenings {
    type Item = Board;

    fn next(&mut self) -> Option<Board> {
        while self.plies <= self.longest {
            let patience =
                if self.plies < self.longest { MISSES_TO_LENGTHEN } else { MISSES_TO_END };
            if let Some(board) = (0..patience).find_map(|_| self.draw()) {
                return Some(board);
            }
            self.plies = self.plies.checked_add(1)?;
        }
        None
    }
}
