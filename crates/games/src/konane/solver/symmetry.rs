//! Folds the images of a Konane position into one, fast enough for a solver.

use sowstone_core::bits::Bits;
use sowstone_core::game::Size;

use crate::konane::rules::{KonanePosition, Symmetry};

/// A [`Symmetry`] as tables.
struct Folding<B> {
    /// For each eight squares, the image of every set of them.
    images: Vec<[B; 256]>,
    /// Whether it moves the stones onto the other side's squares.
    swaps_sides: bool,
}

/// All but the identity.
pub(super) struct Symmetries<B>(Vec<Folding<B>>);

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
            Folding { images, swaps_sides: symmetry.swaps_sides() }
        };
        Self(Symmetry::all(size).skip(1).map(folding).collect())
    }

    /// The one image that stands for all. It has the same score once the removals are over.
    #[inline(always)]
    pub(super) fn canonical(&self, position: KonanePosition<B>) -> KonanePosition<B> {
        let mut least = position;
        for Folding { images, swaps_sides } in &self.0 {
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
