//! Hints for the tuned search in Konane: move codes and an estimate of the moves left.

use sowstone_core::bits::Bits;
use sowstone_core::game::Game;

use crate::konane::rules::{Konane, KonaneMove, KonanePosition};
use sowstone_search::SearchHints;

impl<B: Bits> SearchHints for Konane<B> {
    const MOVE_CODES: usize = (B::CAPACITY * B::CAPACITY) as usize;

    #[inline(always)]
    fn move_code(&self, _: &KonanePosition<B>, legal: KonaneMove) -> u16 {
        (u32::from(legal.from) * B::CAPACITY + u32::from(legal.to)) as u16
    }

    /// Decodes only jumps. Missing the removals costs nothing: there are only two in a game.
    #[inline(always)]
    fn decode(&self, position: &KonanePosition<B>, code: u16) -> Option<KonaneMove> {
        let (from, to) =
            (u32::from(code) / B::CAPACITY % B::CAPACITY, u32::from(code) % B::CAPACITY);
        let jump = KonaneMove { from: from as u8, to: to as u8 };
        self.allows_jump(position, jump).then_some(jump)
    }

    /// Games end with about a third of the board still full, and the last moves take no search
    /// time.
    fn moves_left(&self, position: &KonanePosition<B>) -> u32 {
        let squares = self.start().stones.count();
        position.stones.count().saturating_sub(squares / 2) / 2 + 3
    }
}
