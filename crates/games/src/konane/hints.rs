//! Hints for the tuned search in Konane: move codes and an estimate of the moves left.

use sowstone_core::bits::Bits;
use sowstone_core::game::Game;

use crate::konane::rules::{Konane, KonaneMove, KonanePosition};
use sowstone_search::SearchHints;

/// On the widest bitboard two squares do not fit a move code, so a code there is the first square and
/// then this many bits for the number of hops and their direction.
const WAY_BITS: u32 = 6;

const fn is_wide<B: Bits>() -> bool {
    B::CAPACITY > 256
}

impl<B: Bits> SearchHints for Konane<B> {
    const MOVE_CODES: usize =
        if is_wide::<B>() { B::CAPACITY << WAY_BITS } else { B::CAPACITY * B::CAPACITY } as usize;

    #[inline(always)]
    fn move_code(&self, _: &KonanePosition<B>, legal: KonaneMove) -> u16 {
        let [from, to] = legal.squares();
        if !is_wide::<B>() {
            return (from * B::CAPACITY + to) as u16;
        }
        let (length, width) = (from.abs_diff(to), self.size().width);
        let hops = if length >= width { length / width } else { length } / 2;
        (from << WAY_BITS | hops << 2 | u32::from(length >= width) << 1 | u32::from(to < from))
            as u16
    }

    /// Decodes only jumps. Missing the removals costs nothing: there are only two in a game.
    #[inline(always)]
    fn decode(&self, position: &KonanePosition<B>, code: u16) -> Option<KonaneMove> {
        let code = u32::from(code);
        let (from, to) = if is_wide::<B>() {
            let step = if code & 2 == 0 { 2 } else { 2 * self.size().width };
            let (from, length) = (code >> WAY_BITS, step * (code % (1 << WAY_BITS) / 4));
            (from, if code & 1 == 0 { from + length } else { from.wrapping_sub(length) })
        } else {
            (code / B::CAPACITY, code)
        };
        let jump = KonaneMove::new(from % B::CAPACITY, to % B::CAPACITY);
        self.allows_jump(position, jump).then_some(jump)
    }

    /// Games end with about a third of the board still full, and the last moves take no search
    /// time.
    fn moves_left(&self, position: &KonanePosition<B>) -> u32 {
        let squares = self.start().stones.count();
        position.stones.count().saturating_sub(squares / 2) / 2 + 3
    }
}
