//! The turns and reflections of a Konane board.

use crate::base::bits::Bits;
use crate::game::Size;
use crate::game::konane::Position;

/// One way to map the board onto itself.
struct Symmetry<B> {
    /// For each eight squares, the image of every set of them.
    images: Vec<[B; 256]>,
    /// Whether it moves the stones onto the other side's squares.
    swaps_sides: bool,
}

/// All but the identity.
pub(super) struct Symmetries<B>(Vec<Symmetry<B>>);

impl<B: Bits> Symmetries<B> {
    pub(super) fn new(Size { width, height }: Size) -> Self {
        let symmetry = |ways: u32| {
            let image = |square: u32| {
                let (column, row) = (square % width, square / width);
                let column = if ways & 1 == 0 { column } else { width - 1 - column };
                let row = if ways & 2 == 0 { row } else { height - 1 - row };
                if ways & 4 == 0 { (column, row) } else { (row, column) }
            };
            let images_from = |first: u32| {
                std::array::from_fn(|set| {
                    let squares = (set as u64).indices().map(|bit| first + bit);
                    let places = squares.filter(|&square| square < width * height).map(image);
                    B::from_indices(places.map(|(column, row)| row * width + column))
                })
            };
            let images = (0..width * height).step_by(8).map(images_from).collect();
            Symmetry { images, swaps_sides: (image(0).0 + image(0).1) % 2 == 1 }
        };
        Self((1..if width == height { 8 } else { 4 }).map(symmetry).collect())
    }

    /// The one image that stands for all. It has the same score once the removals are over.
    #[inline(always)]
    pub(super) fn canonical(&self, position: Position<B>) -> Position<B> {
        let mut least = position;
        for Symmetry { images, swaps_sides } in &self.0 {
            let mut stones = B::EMPTY;
            for (at, images) in images.iter().enumerate() {
                stones =
                    stones | images[(position.stones.word(at / 8) >> (at % 8 * 8)) as usize % 256];
            }
            let mover = if *swaps_sides { !position.mover } else { position.mover };
            if (mover as u8, stones) < (least.mover as u8, least.stones) {
                least = Position { stones, mover };
            }
        }
        least
    }
}
