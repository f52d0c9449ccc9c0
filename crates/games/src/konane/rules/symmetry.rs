//! The symmetries of a Konane board: rotations and reflections.

use sowstone_core::bits::Bits;
use sowstone_core::game::Size;

/// One way to map the board onto itself.
#[derive(Clone, Copy)]
pub struct Symmetry {
    size: Size,
    /// One bit each: flip left to right, flip top to bottom, and transpose.
    swaps: u32,
}

impl Symmetry {
    /// All symmetries of a board of this size, the identity first.
    pub(crate) fn all(size: Size) -> impl Iterator<Item = Self> {
        (0..if size.width == size.height { 8 } else { 4 }).map(move |swaps| Self { size, swaps })
    }

    pub(crate) fn image<B: Bits>(self, squares: impl Iterator<Item = u32>) -> B {
        let places = squares.map(|square| self.place(square));
        B::from_indices(places.map(|(column, row)| row * self.size.width + column))
    }

    /// Whether the symmetry swaps the colours of the squares, and so the sides.
    pub(crate) fn swaps_sides(self) -> bool {
        let (column, row) = self.place(0);
        (column + row) % 2 == 1
    }

    fn place(self, square: u32) -> (u32, u32) {
        let Size { width, height } = self.size;
        let (column, row) = (square % width, square / width);
        let column = if self.swaps & 1 == 0 { column } else { width - 1 - column };
        let row = if self.swaps & 2 == 0 { row } else { height - 1 - row };
        if self.swaps & 4 == 0 { (column, row) } else { (row, column) }
    }
}
