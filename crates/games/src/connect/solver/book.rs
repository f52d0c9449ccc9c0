//! Connect N in a book of solved openings. Of two mirror images only one is stored.

use sowstone_core::bits::Bits;

use crate::connect::rules::{Connect, ConnectMove, ConnectPosition, bits_needed};
use crate::solved_book::{BookGame, KEY_BITS};

pub(super) const BUILT_IN: &[u8] = include_bytes!("../data/connect4.book");

impl<B: Bits> BookGame for Connect<B> {
    fn fits_book(&self) -> bool {
        bits_needed(self.size(), self.goal()).is_ok_and(|bits| bits <= KEY_BITS)
    }

    fn book_key(&self, position: &ConnectPosition<B>) -> (u64, bool) {
        let identity = self.identity(position);
        let mirrored = self.mirrored(identity);
        (identity.min(mirrored).word(0), mirrored < identity)
    }

    fn book_number(&self, legal: ConnectMove, mirrored: bool) -> u32 {
        let column = self.column_of(legal);
        if mirrored { self.size().width - 1 - column } else { column }
    }

    fn book_order(&self, legal: ConnectMove) -> u32 {
        (2 * self.column_of(legal) + 1).abs_diff(self.size().width)
    }

    fn is_trivial(&self, position: &ConnectPosition<B>) -> bool {
        !self.winning_drops(position).is_empty()
    }
}
