//! Table-driven canonicalisation of Konane positions under symmetry, fast enough for the solver.

use sowstone_core::bits::Bits;
use sowstone_core::game::Size;

use crate::konane::rules::{KonanePosition, Symmetry};

/// A [`Symmetry`] as look-up tables.
struct SymmetryTable<B> {
    /// For each byte of the bitboard, the image of each of its 256 values.
    images: Vec<[B; 256]>,
    /// Whether the symmetry swaps the colours of the squares, and so the sides.
    swaps_sides: bool,
}

/// The board's symmetries, without the identity.
pub(super) struct Symmetries<B>(Vec<SymmetryTable<B>>);

impl<B: Bits> Symmetries<B> {
    pub(super) fn new(size: Size) -> Self {
        let folding = |symmetry: Symmetry| {
            let images_from = |first: u32| {
                std::array::from_fn(|set| {
                    let squares = (set as u64).indices().map(|bit| first + bit);
                    symmetry.image(squares.filter(|&square| square < size.cells()))
                })
            };
            let images = (0..size.cells()).step_by(8).map(images_from).collect();
            SymmetryTable { images, swaps_sides: symmetry.swaps_sides() }
        };
        Self(Symmetry::all(size).skip(1).map(folding).collect())
    }

    /// The canonical form: the least of the position's symmetric images. It has the same score once
    /// the opening removals are over.
    #[inline(always)]
    pub(super) fn canonical(&self, position: KonanePosition<B>) -> KonanePosition<B> {
        let mut least = position;
        for SymmetryTable { images, swaps_sides } in &self.0 {
            let mut stones = B::EMPTY;
            for (at, images) in images.iter().enumerate() {
                stones =
                    stones | images[(position.stones.word(at / 8) >> (at % 8 * 8)) as usize % 256];
            }
            let mover = if *swaps_sides { !position.mover } else { position.mover };
            if (mover as u8, stones) < (least.mover as u8, least.stones) {
                least = KonanePosition { stones, mover };
            }
        }
        least
    }
}
