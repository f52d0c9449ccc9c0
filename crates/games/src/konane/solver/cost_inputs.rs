//! The inputs of the network that estimates the cost of a Konane proof.
//!
//! The side to move is the *defender*, who is to be shown to lose, and the other side is the
//! *prover*. Each input selects one entry of a page, and the estimate is the sum of the entries.
//! No input names a square, so one network serves every board.

use sowstone_core::bits::Bits;
use sowstone_core::game::{Side, Size, places};
use sowstone_search::eval::network::{Family, NetworkShape};

use crate::konane::network::transposed;
use crate::konane::rules::{Konane, KonanePosition};

/// Each stage of the game has a page. The later stages begin below these numbers of spare stones.
const STAGES: [i32; 2] = [7, 14];
pub const PAGES: usize = STAGES.len() + 1;
const COUNTS: usize = 9;
/// A window is four squares by three, and has an entry for each way to fill it.
const WINDOW_ENTRIES: u16 = 1 << 12;
/// The counts' entries come first in a page.
const FIRST_WINDOW: u16 = WINDOW_ENTRIES;

/// Its first pages are for the size of a proof, and the others for the odds that there is one.
pub static PROOF_COST: Family =
    family!("konane-proof-cost", NetworkShape::Patterns { pages: 2 * PAGES }, "../data/");

/// A window, as it lies in the symmetric image of the board in which it is nearest the top left.
#[derive(Clone, Copy)]
struct Window {
    image: u8,
    shift: u8,
    /// Its first entry. That depends on how far the edges are, and on whose square its first is.
    entries: u16,
}

pub struct CostInputs<B> {
    pub game: Konane<B>,
    edges: B,
    corners: B,
    squares: i32,
    /// For each defender. A board with a side of more than eight has none.
    windows: [Vec<Window>; 2],
}

impl<B: Bits> CostInputs<B> {
    pub fn new(game: Konane<B>) -> Self {
        let ([sides, ends], size) = (game.rims(), game.size());
        let windows = Side::BOTH.map(|defender| windows(size, defender));
        let squares = size.cells() as i32;
        Self { edges: sides | ends, corners: sides & ends, squares, windows, game }
    }

    /// The stones that are still to be taken, roughly, before most games are decided.
    #[inline(always)]
    pub fn spare_stones(&self, position: &KonanePosition<B>) -> i32 {
        position.stones.count() as i32 - self.squares * 3 / 8
    }

    #[inline(always)]
    pub fn page(&self, position: &KonanePosition<B>) -> usize {
        let spare = self.spare_stones(position);
        STAGES.iter().map(|&first| usize::from(spare >= first)).sum()
    }

    /// The entries for counts of stones and squares, which are quick to find.
    #[inline(always)]
    pub fn counts(&self, position: &KonanePosition<B>) -> [u16; COUNTS] {
        let (game, stones) = (&self.game, position.stones);
        let (defender, prover) =
            (game.squares_of(position.mover), game.squares_of(!position.mover));
        let take_offs = game.take_offs(position);
        let jumpers = take_offs.on(stones);
        let (movable, attacked) = (jumpers.any(), game.advance(jumpers, 1).any());
        let (landings, alone) = (game.advance(jumpers, 2).any(), stones & !game.beside(stones));
        let count = |set: B| set.count().min(15) as u16;
        let pair = |one: B, other: B| count(one) << 4 | count(other);
        let each = |set: B| pair(set & defender, set & prover);
        let spare = (self.spare_stones(position) + 16).clamp(0, 63) as u16;
        let mut entries = [
            each(movable),
            each(landings),
            each(attacked),
            each(landings & take_offs.any()),
            each(movable & self.edges),
            each(alone),
            each(stones & self.corners & !alone),
            each(landings & self.corners),
            spare << 2 | ((self.squares - 26) / 12).clamp(0, 3) as u16,
        ];
        (0..).zip(&mut entries).for_each(|(at, entry)| *entry += at << 8);
        entries
    }

    /// Shows the entries for the windows, which correct the sum of those for the counts.
    #[inline(always)]
    pub fn windows(&self, position: &KonanePosition<B>, mut show: impl FnMut(u16)) {
        let windows = &self.windows[position.mover];
        if windows.is_empty() {
            return;
        }
        let (Size { width, height }, mut rows) = (self.game.size(), 0);
        for row in 0..height {
            rows |= (position.stones.word(0) >> (row * width) & ((1 << width) - 1)) << (8 * row);
        }
        let flips =
            |it: u64| [it, it.reverse_bits().swap_bytes(), it.swap_bytes(), it.reverse_bits()];
        let images = [flips(rows), flips(transposed(rows))];
        for window in windows {
            let image = images.as_flattened()[usize::from(window.image) % 8];
            let block = (image >> window.shift) as u32 & 0x000f_0f0f;
            show(window.entries + ((block | block >> 12) as u16 & 0xfff));
        }
    }
}

/// Every window of the board, lying and standing.
fn windows(size: Size, defender: Side) -> Vec<Window> {
    if size.width.max(size.height) > 8 {
        return Vec::new();
    }
    let of_image = |(first_image, Size { width, height }): (u32, Size)| {
        let room = Size { width: width.saturating_sub(3), height: height.saturating_sub(2) };
        places(room).map(move |(left, top)| {
            let (right, bottom) = (room.width - 1 - left, room.height - 1 - top);
            let (mirrors, flips) = (right < left, bottom < top);
            // The square that comes first in the image, and where the image has it.
            let (column, x) = if mirrors { (left + 3, 4 - left) } else { (left, left) };
            let (row, y) = if flips { (top + 2, 5 - top) } else { (top, top) };
            let class = 3 * left.min(right).min(1) + top.min(bottom).min(2);
            let owner = (column + row + defender as u32) % 2;
            Window {
                image: (first_image + u32::from(mirrors) + 2 * u32::from(flips)) as u8,
                shift: (8 * y + x) as u8,
                entries: FIRST_WINDOW + (2 * class + owner) as u16 * WINDOW_ENTRIES,
            }
        })
    };
    let standing = Size { width: size.height, height: size.width };
    [(0, size), (4, standing)].into_iter().flat_map(of_image).collect()
}
