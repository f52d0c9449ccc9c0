//! Inputs for a network from the windows of a Konane board: its blocks of four squares by three.
//!
//! A window has a row for each way to fill it. It is read from the symmetric image of the board in
//! which it is nearest the top left, and shares its rows with the windows that are about as far from
//! the edges. So no input names a square, and one network serves every board up to 8x8.

use sowstone_core::game::{Side, Size};
use sowstone_search::eval::network::layers::{InputWriter, QUARTERS};

const FILLINGS: u16 = 1 << 12;
/// A window touches the side or does not, has none, one or more rows above it, and has either side's
/// square first.
pub const WINDOW_ROWS: u16 = 2 * 3 * 2 * FILLINGS;

/// Up to three windows, each one row below the last, in one image of the board.
#[derive(Clone, Copy)]
struct Strip {
    image: u8,
    shift: u8,
    count: u8,
    /// The first rows of the windows, in 16 bits each.
    rows: u64,
}

#[derive(Clone)]
pub struct Windows {
    size: Size,
    /// For each mover, the strips of each quarter of the board.
    strips: [[Vec<Strip>; QUARTERS]; 2],
}

impl Windows {
    /// The windows take the rows from `first_row` on. A board with a side of more than eight has none.
    pub fn new(size: Size, first_row: u16) -> Option<Self> {
        let strips = |mover| strips(size, mover, first_row);
        (size.width.max(size.height) <= 8).then(|| Self { size, strips: Side::BOTH.map(strips) })
    }

    /// Adds all four quarters to `inputs`.
    #[inline(always)]
    pub fn add_to(&self, inputs: &mut InputWriter, stones: u64, mover: Side) {
        let rows = eight_wide(stones, self.size);
        let images = [flips(rows), flips(transposed(rows))];
        for (quarter, strips) in self.strips[mover].iter().enumerate() {
            inputs.add_quarter(quarter, strips.iter().map(|strip| strip.read(&images)));
        }
    }
}

impl Strip {
    #[inline(always)]
    fn read(&self, images: &[[u64; 4]; 2]) -> ([u16; 4], u8) {
        let image = images.as_flattened()[usize::from(self.image) % 8];
        let squares = image >> self.shift & 0x0f_0f0f_0f0f;
        // The 12 bits from the start of row r now hold the rows r, r + 2 and r + 1.
        let squares = squares | squares >> 12;
        let fillings = squares & 0xfff | squares << 8 & 0xfff << 16 | squares << 16 & 0xfff << 32;
        let rows = self.rows + fillings;
        ([0, 16, 32, 48].map(|shift| (rows >> shift) as u16), self.count)
    }
}

/// Every window of the board, lying and standing.
fn strips(size: Size, mover: Side, first_row: u16) -> [Vec<Strip>; QUARTERS] {
    let mut quarters: [Vec<Strip>; QUARTERS] = Default::default();
    for stands in [false, true] {
        let (width, height) =
            if stands { (size.height, size.width) } else { (size.width, size.height) };
        let (across, down) = (width.saturating_sub(3), height.saturating_sub(2));
        for (left, flips) in (0..across).flat_map(|left| [(left, false), (left, true)]) {
            let (right, count) = (across - 1 - left, (down + u32::from(!flips)) / 2);
            let mirrors = right < left;
            // The square that comes first in the image, and where the image has it.
            let (column, x) = if mirrors { (left + 3, 4 - left) } else { (left, left) };
            let (row, y) = if flips { (height - 1, 8 - height) } else { (0, 0) };
            let rows = (0..count).map(|inward| {
                let class = 3 * left.min(right).min(1) + inward;
                let owner = (column + row + inward + mover as u32) % 2;
                u64::from(first_row + (2 * class + owner) as u16 * FILLINGS) << (16 * inward)
            });
            // The strips in the middle go to the quarters like the sails of a windmill.
            let is_far = mirrors || (right == left && flips != stands);
            let (east, south) = if stands { (flips, is_far) } else { (is_far, flips) };
            quarters[usize::from(east) + 2 * usize::from(south)].push(Strip {
                image: 4 * u8::from(stands) + u8::from(mirrors) + 2 * u8::from(flips),
                shift: (8 * y + x) as u8,
                count: count as u8,
                rows: rows.sum(),
            });
        }
    }
    quarters
}

/// The stones of a board of this `size`, at the top left of an 8x8 bitboard.
#[inline(always)]
pub(super) fn eight_wide(stones: u64, Size { width, height }: Size) -> u64 {
    let row = |row: u32| (stones >> (row * width) & ((1 << width) - 1)) << (8 * row);
    if width < 8 { (0..height).map(row).sum() } else { stones }
}

/// The images of an 8x8 bitboard that have each of its corners at the top left, in reading order.
#[inline(always)]
pub(super) fn flips(stones: u64) -> [u64; 4] {
    let turned = stones.reverse_bits();
    [stones, turned.swap_bytes(), stones.swap_bytes(), turned]
}

/// Transposes an 8x8 bitboard with three delta swaps.
#[inline(always)]
pub(super) fn transposed(mut stones: u64) -> u64 {
    for (distance, movers) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)]
    {
        let differing = (stones ^ stones >> distance) & movers;
        stones ^= differing | differing << distance;
    }
    stones
}
