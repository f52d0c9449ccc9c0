//! The inputs of the network that estimates the cost of a Konane proof.
//!
//! They are counts of stones and squares, and on boards up to 8x8 the windows. None names a square,
//! so one network serves every board.

use sowstone_core::bits::Bits;
use sowstone_search::eval::network::layers::{Inputs, LayerShape};
use sowstone_search::eval::network::{CP_PER_LOGIT, Family};

use crate::konane::rules::{DEFAULT_SIZE, Konane, KonanePosition};
use crate::konane::windows::{WINDOW_ROWS, Windows};

const COUNTS: usize = 9;
const COUNT_CHOICES: u16 = 256;
const COUNT_ROWS: u16 = COUNTS as u16 * COUNT_CHOICES;
/// A phase lasts for this many captures.
const PHASE_LENGTH: i32 = 6;
/// The phases of 8x8, of smaller boards, and of boards without windows.
const PHASES: [u32; 3] = [7, 5, 3];

/// The outputs are the logarithms of the nodes that it takes to prove that the mover loses, and that
/// the mover wins, and of the odds that the mover loses. The guess is for the first two.
pub const SHAPE: LayerShape = LayerShape::quartered(
    (COUNT_ROWS + WINDOW_ROWS) as usize,
    (PHASES[0] + PHASES[1] + PHASES[2]) as usize,
    3,
);
pub static PROOF_COST: Family = family!("konane-proof-cost", SHAPE, "../data/");

pub struct CostInputs<B> {
    pub game: Konane<B>,
    edges: B,
    corners: B,
    squares: i32,
    windows: Option<Windows>,
    /// The board's first phase, and how many it has.
    phases: (u32, u32),
}

impl<B: Bits> CostInputs<B> {
    pub fn new(game: Konane<B>) -> Self {
        let ([sides, ends], size) = (game.rims(), game.size());
        let windows = Windows::new(size, COUNT_ROWS);
        let kind = usize::from(size != DEFAULT_SIZE) + usize::from(windows.is_none());
        let (squares, phases) = (size.cells() as i32, (PHASES[..kind].iter().sum(), PHASES[kind]));
        Self { edges: sides | ends, corners: sides & ends, squares, windows, phases, game }
    }

    /// The stones that are still to be taken, roughly, before most games are decided.
    #[inline(always)]
    pub fn spare_stones(&self, position: &KonanePosition<B>) -> i32 {
        position.stones.count() as i32 - self.squares * 3 / 8
    }

    /// Writes the inputs of a position in which the mover can jump.
    #[inline(always)]
    pub fn write(&self, position: &KonanePosition<B>, inputs: &mut Inputs) {
        // Two more stones make a proof about e times as large.
        let guess = (self.spare_stones(position) + 2).clamp(0, 100) * CP_PER_LOGIT / 2;
        let mut inputs = inputs.begin(self.phase(position), guess);
        inputs.add(self.counts(position), COUNT_CHOICES);
        if let Some(windows) = &self.windows {
            windows.add_to(&mut inputs, position.stones.word(0), position.mover);
        }
    }

    pub fn of(&self, position: &KonanePosition<B>) -> Inputs {
        let mut inputs = Inputs::NONE;
        self.write(position, &mut inputs);
        inputs
    }

    #[inline(always)]
    fn phase(&self, position: &KonanePosition<B>) -> u32 {
        let (first, phases) = self.phases;
        first
            + ((self.spare_stones(position) + 4) / PHASE_LENGTH).clamp(0, phases as i32 - 1) as u32
    }

    #[inline(always)]
    fn counts(&self, position: &KonanePosition<B>) -> [u16; COUNTS] {
        let (game, stones) = (&self.game, position.stones);
        let (own, other) = (game.squares_of(position.mover), game.squares_of(!position.mover));
        let take_offs = game.take_offs(position);
        let jumpers = take_offs.on(stones);
        let (movable, attacked) = (jumpers.any(), game.advance(jumpers, 1).any());
        let (landings, alone) = (game.advance(jumpers, 2).any(), stones & !game.beside(stones));
        let count = |set: B| set.count().min(15) as u16;
        let pair = |one: B, other: B| count(one) << 4 | count(other);
        let each = |set: B| pair(set & own, set & other);
        let spare = (self.spare_stones(position) + 16).clamp(0, 63) as u16;
        [
            each(movable),
            each(landings),
            each(attacked),
            each(landings & take_offs.any()),
            each(movable & self.edges),
            each(alone),
            each(stones & self.corners & !alone),
            each(landings & self.corners),
            spare << 2 | ((self.squares - 26) / 12).clamp(0, 3) as u16,
        ]
    }
}
