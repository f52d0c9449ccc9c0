//! The usual boards of Kalah in a book of solved openings.

use std::sync::LazyLock;

use super::key::Keys;
use crate::solved_book::BookGame;
use crate::sowing::rules::{Kalah, Pit, Pits, Sowing, SowingGame};

pub(super) const BUILT_IN: &[u8] = include_bytes!("../../data/kalah-6x4.book");
/// With this many seeds on the board, or fewer, `best` solves a position in the time of a move.
const QUICK_SEEDS: u32 = 35;
/// With more seeds, a score might not fit.
const MOST_SEEDS: u32 = 63;

impl BookGame for Sowing<Kalah> {
    fn fits_book(&self) -> bool {
        self.total_seeds() <= MOST_SEEDS
    }

    fn book_key(&self, pits: &Pits) -> (u64, bool) {
        static KEYS: LazyLock<Keys> = LazyLock::new(|| Keys::new(6));
        (KEYS.of(&pits.into()), false)
    }

    fn book_number(&self, pit: Pit, _: bool) -> u32 {
        pit.index()
    }

    /// The pit nearest the store comes first.
    fn book_order(&self, pit: Pit) -> u32 {
        5 - pit.index()
    }

    fn is_trivial(&self, pits: &Pits) -> bool {
        pits.seeds() <= QUICK_SEEDS
    }
}
