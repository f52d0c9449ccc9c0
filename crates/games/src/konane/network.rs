//! The network's input features for Konane: n-tuples on 8x8, and stone counts on any other board.

use sowstone_core::bits::Bits;
use sowstone_core::game::Side;

use crate::konane::rules::{DEFAULT_SIZE, Konane, KonanePosition};
use crate::konane::windows::transposed;
use sowstone_search::eval::inputs::{InputFeatures, count_pair, layers_of};
use sowstone_search::eval::network::layers::Inputs;
use sowstone_search::eval::network::{Family, NetworkShape};

const COUNTS: u16 = 12;
const COUNT_CHOICES: u16 = 16;
/// Each game stage has its own n-tuple tables. A stage lasts for `STAGE_LENGTH` captures.
const STAGES: usize = 6;
const STAGE_LENGTH: usize = 6;

static ANY_SIZE: Family = family!("konane", layers_of(COUNTS * COUNT_CHOICES * COUNT_CHOICES, 64));
static USUAL_SIZE: Family = family!("konane-8x8", NetworkShape::Patterns { pages: 2 * STAGES });

#[derive(Clone)]
pub struct KonaneInputs<B> {
    edges: B,
    corners: B,
    is_usual: bool,
    /// The factor from the number of holes to the game phase, in fixed point with 8 fraction bits.
    phase_step: u32,
}

impl<B: Bits> InputFeatures<Konane<B>> for KonaneInputs<B> {
    fn new(game: &Konane<B>) -> Self {
        let [sides, ends] = game.rims();
        Self {
            edges: sides | ends,
            corners: sides & ends,
            is_usual: game.size() == DEFAULT_SIZE,
            phase_step: 256 * 6 / game.size().cells(),
        }
    }

    fn family(&self) -> Option<&'static Family> {
        Some(if self.is_usual { &USUAL_SIZE } else { &ANY_SIZE })
    }

    #[inline(always)]
    fn layer_inputs(&self, game: &Konane<B>, position: &KonanePosition<B>, inputs: &mut Inputs) {
        let (own, other) = (game.squares_of(position.mover), game.squares_of(!position.mover));
        let stones = position.stones;
        let holes = game.size().cells() - stones.count();
        let mut inputs = inputs.begin((holes * self.phase_step) >> 8, 0);
        let take_offs = game.take_offs(position);
        let jumpers = take_offs.on(stones);
        let (movable, victims) = (jumpers.any(), game.advance(jumpers, 1));
        let (attacked, landings) = (victims.any(), game.advance(jumpers, 2).any());
        let sure = game.advance(jumpers.on(!attacked), 1).on(!movable).any();
        let touching = game.beside(stones);
        let sets: [B; COUNTS as usize] = [
            movable,
            attacked,
            landings,
            sure,
            movable & self.edges,
            movable & attacked,
            landings & take_offs.any(),
            stones & !touching,
            stones & self.corners,
            stones & self.edges & touching,
            stones & touching,
            (movable | landings) & self.corners,
        ];
        let mut pairs = [0; COUNTS as usize];
        for (pair, set) in pairs.iter_mut().zip(sets) {
            let (own, other) = ((set & own).count() as u16, (set & other).count() as u16);
            *pair = count_pair(own, other, COUNT_CHOICES);
        }
        inputs.add(pairs, COUNT_CHOICES * COUNT_CHOICES);
    }

    /// The n-tuples are the blocks of 4x3 and of 6x2 squares that begin in the top three rows, and
    /// each of the top four rows. Applying them to four symmetric images covers the rest of the
    /// board.
    #[inline(always)]
    fn patterns(&self, position: &KonanePosition<B>, mut show: impl FnMut(usize, u16)) {
        if B::CAPACITY > u64::BITS {
            return;
        }
        let rows = with_black_to_move(position.stones.word(0), position.mover);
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
}

/// Normalises the side to move to Black: a vertical flip of 8x8 swaps the colours.
#[inline(always)]
fn with_black_to_move(stones: u64, mover: Side) -> u64 {
    std::hint::select_unpredictable(mover == Side::First, stones, stones.swap_bytes())
}
