//! A Konane board of up to 8x8, as seen from each of its corners.
//!
//! A corner sees the four rows and the four columns that are nearest to it, whole, since a jump can run
//! the length of one. It also sees eight windows of four squares by three, which show how the lines
//! cross. All corners share their weights, and so do rows and columns.

use std::array::from_fn;

use sowstone_core::game::{Side, Size};
use sowstone_search::eval::network::layers::{Inputs, QUARTERS};

use crate::konane::windows::{eight_wide, flips, transposed};

const LINES: usize = 4;
/// A line's stones, with a bit above them that tells its length.
const LINE_FILLINGS: u16 = 1 << 9;
const WINDOW_FILLINGS: u16 = 1 << 12;
/// The inputs from one image of the board: the lines, and as many windows.
const INPUTS: usize = 2 * LINES;
/// Each input has rows for either side's square first.
pub(super) const ROWS: u16 = 2 * LINES as u16 * (LINE_FILLINGS + WINDOW_FILLINGS);
pub(super) const PHASES: u32 = 6;

#[derive(Clone)]
pub(super) struct Corners {
    size: Size,
    /// For each mover and corner, the row of each input when it sees no stone, in 16 bits each.
    empty_rows: [[[u64; 4]; QUARTERS]; 2],
    /// By how many bits each flip of the board, lying and standing, is away from the top left.
    shifts: [[u8; QUARTERS]; 2],
    /// The factor from the number of holes to the phase, with 16 fraction bits.
    phase_step: u32,
}

impl Corners {
    /// A board with a side of more than eight has none.
    pub(super) fn new(size: Size) -> Option<Self> {
        let Size { width, height } = Some(size).filter(|it| it.width.max(it.height) <= 8)?;
        let away = |corner: usize, across: u32, down: u32| {
            across * (corner as u32 % 2) + down * (corner as u32 / 2)
        };
        let row = |mover: usize, corner: usize, input: usize| {
            let owner = (mover as u32 + away(corner, width - 1, height - 1)) as u16 % 2;
            let (length, kind) =
                ([width, height][input / INPUTS], 2 * (input % LINES) as u16 + owner);
            match input % INPUTS < LINES {
                true => kind * LINE_FILLINGS + (1 << length),
                false => 2 * LINES as u16 * LINE_FILLINGS + kind * WINDOW_FILLINGS,
            }
        };
        let word = |mover, corner, word: usize| {
            (0..4).map(|at| u64::from(row(mover, corner, 4 * word + at)) << (16 * at)).sum()
        };
        let shifts = |width, height| from_fn(|at| away(at, 8 - width, 8 * (8 - height)) as u8);
        Some(Self {
            size,
            empty_rows: from_fn(|mover| from_fn(|corner| from_fn(|at| word(mover, corner, at)))),
            shifts: [shifts(width, height), shifts(height, width)],
            // On 8x8 a phase lasts for six captures.
            phase_step: (64_u32 << 16).div_ceil(6 * size.cells()),
        })
    }

    #[inline(always)]
    pub(super) fn write(&self, stones: u64, mover: Side, inputs: &mut Inputs) {
        let phase = ((self.size.cells() - stones.count_ones()) * self.phase_step) >> 16;
        let mut inputs = inputs.begin(phase.clamp(1, PHASES) - 1, 0);
        let rows = eight_wide(stones, self.size);
        let (lying, standing) = (flips(rows), flips(transposed(rows)));
        for corner in 0..QUARTERS {
            // Transposing exchanges the top right corner and the bottom left.
            let across = [0, 2, 1, 3][corner];
            let [a, b] = fillings(lying[corner] >> self.shifts[0][corner]);
            let [c, d] = fillings(standing[across] >> self.shifts[1][across]);
            let empty = &self.empty_rows[mover][corner];
            let words = [empty[0] + a, empty[1] + b, empty[2] + c, empty[3] + d];
            let rows: [u16; 2 * INPUTS] = from_fn(|at| (words[at / 4] >> (16 * (at % 4))) as u16);
            inputs.add_whole_quarter(corner, rows);
        }
    }
}

/// The lines and the windows at the top left of an image, in 16 bits each. The windows begin in the
/// first and the third row and column.
#[inline(always)]
fn fillings(image: u64) -> [u64; 2] {
    let pairs = image & 0xffff | (image & 0xffff_0000) << 16;
    let lines = (pairs | pairs << 8) & 0x00ff_00ff_00ff_00ff;
    let strip = |column: u32| {
        let squares = image >> column & 0x0f_0f0f_0f0f;
        // The 12 bits from the start of row r now hold the rows r, r + 2 and r + 1.
        (squares | squares >> 12) & 0x0fff_0fff
    };
    [lines, strip(0) | strip(2) << 32]
}
