//! The n-tuples that users' older networks for Konane 8x8 take.

use sowstone_core::game::Side;
use sowstone_search::eval::network::NetworkShape;

use crate::konane::windows::transposed;

/// Each game stage has its own n-tuple tables. A stage lasts for `STAGE_LENGTH` captures.
const STAGES: usize = 6;
const STAGE_LENGTH: usize = 6;
pub(super) const SHAPE: NetworkShape = NetworkShape::Patterns { pages: 2 * STAGES };

/// The n-tuples are the blocks of 4x3 and of 6x2 squares that begin in the top three rows, and each
/// of the top four rows. Applying them to four symmetric images covers the rest of the board.
#[inline(always)]
pub(super) fn show_all(stones: u64, mover: Side, mut show: impl FnMut(usize, u16)) {
    // A vertical flip swaps the colours, so that Black is to move.
    let rows = std::hint::select_unpredictable(mover == Side::First, stones, stones.swap_bytes());
    let holes = rows.count_zeros() as usize;
    let page = 2 * (holes.saturating_sub(STAGE_LENGTH) / STAGE_LENGTH).min(STAGES - 1);
    let columns = transposed(rows);
    for image in [rows, columns, rows.reverse_bits(), columns.reverse_bits()] {
        for column in 0..5 {
            let strip = image >> column & 0x0f0f_0f0f_0f0f_0f0f;
            // The 12 bits from the start of row r now hold the block's rows r, r + 2 and r + 1.
            let strip = strip | strip >> 12;
            for row in 0..3 {
                show(page, (3 * column + row) << 12 | (strip >> (8 * row)) as u16 & 0xfff);
            }
        }
        for row in 0..4 {
            show(page, 15 << 12 | row << 8 | (image >> (8 * row)) as u16 & 0xff);
        }
        for column in 0..3 {
            for row in 0..3 {
                let pair = (image >> (8 * row + column)) as u16;
                show(page + 1, (3 * column + row) << 12 | pair & 0x3f | pair >> 2 & 0xfc0);
            }
        }
    }
}
