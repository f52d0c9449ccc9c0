//! Konane, as in Bryn Mawr College's CS372 project "Konane (Hawaiian Checkers)".
//!
//! The board starts full, with Black at the top left. Black removes a stone from a corner or the
//! middle, and White one next to the hole. From then on a move jumps over enemy stones in one
//! straight line and takes them. The player with no move loses.
//!
//! A stone never leaves the squares of its colour, so one bitboard holds both sides, and any
//! neighbour of a stone is an enemy. Squares are numbered in reading order from the top left.

mod movegen;
mod notation;
mod symmetry;

use std::hint::select_unpredictable;

use crate::fit;
use sowstone_core::bits::Bits;
use sowstone_core::game::{
    Effect, Game, IllegalMove, Outcome, Place, PositionError, Scene, Side, Size, SpecError,
    TensorLayout, places,
};

pub use symmetry::Symmetry;

pub(crate) const DEFAULT_SIZE: Size = Size { width: 8, height: 8 };
pub(crate) const ANY_OPENING: &str = "any-opening";
const LONGEST_SIDE: u32 = 18;

/// The rules of Konane at one size, on the bitboard `B`: `u64`, `u128`, `U256` or `U384`.
///
/// Squares are numbered in reading order from the top left, and a square's number is its bit index.
#[derive(Clone)]
pub struct Konane<B> {
    size: Size,
    board: B,
    colours: [B; 2],
    left_column: B,
    /// The squares with two more to their right, and those with two more to their left.
    room_right: B,
    room_left: B,
    first_removals: B,
    opens_anywhere: bool,
}

/// The stones of both sides, and the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct KonanePosition<B> {
    pub(crate) stones: B,
    pub(crate) mover: Side,
}

/// A jump, or a removal if both squares are the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct KonaneMove {
    pub(crate) from: u16,
    pub(crate) to: u16,
}

impl<B: Bits> KonanePosition<B> {
    /// The squares with a stone of either side. [`Konane::squares_of`] tells the sides apart.
    #[inline(always)]
    pub fn stones(&self) -> B {
        self.stones
    }

    /// The same stones with the other side to move. The rules allow no such move.
    #[doc(hidden)]
    #[must_use]
    pub fn passed(self) -> Self {
        Self { mover: !self.mover, ..self }
    }
}

impl KonaneMove {
    /// The move's origin and destination squares.
    #[inline(always)]
    pub fn squares(self) -> [u32; 2] {
        [self.from.into(), self.to.into()]
    }

    #[inline(always)]
    pub(crate) fn new(from: u32, to: u32) -> Self {
        Self { from: from as u16, to: to as u16 }
    }
}

/// The bits that a board of this size needs, if the rules allow the size.
pub(crate) fn bits_needed(size: Size) -> Result<u32, SpecError> {
    let sides = 1..=LONGEST_SIDE;
    if sides.contains(&size.width) && sides.contains(&size.height) && size.width * size.height > 1 {
        Ok(size.width * size.height)
    } else {
        Err(SpecError::new("each side is 1 to 18, with at least two squares in all"))
    }
}

/// The squares whose column and row are `wanted`.
pub(crate) fn squares<B: Bits>(size: Size, wanted: impl Fn(u32, u32) -> bool) -> B {
    let chosen = places(size).filter(|&(column, row)| wanted(column, row));
    B::from_indices(chosen.map(|(column, row)| row * size.width + column))
}

fn rims<B: Bits>(size: Size) -> [B; 2] {
    [
        squares(size, |column, _| column == 0 || column == size.width - 1),
        squares(size, |_, row| row == 0 || row == size.height - 1),
    ]
}

impl<B: Bits> Konane<B> {
    /// The rules on a board of this size, which needs one bit of `B` for each square.
    pub fn new(size: Size) -> Result<Self, SpecError> {
        fit::<B>(bits_needed(size)?)?;
        let Size { width, height } = size;
        let squares = |wanted: &dyn Fn(u32, u32) -> bool| squares::<B>(size, wanted);
        let in_middle = |index, length| index == length / 2 || index == (length - 1) / 2;
        let black = squares(&|column, row| (column + row) % 2 == 0);
        let [sides, ends] = rims::<B>(size);
        let middle = squares(&|column, row| in_middle(column, width) && in_middle(row, height));
        let board = squares(&|_, _| true);
        Ok(Self {
            size,
            board,
            colours: [black, board ^ black],
            left_column: squares(&|column, _| column == 0),
            room_right: squares(&|column, _| column + 2 < width),
            room_left: squares(&|column, _| column >= 2),
            first_removals: black & ((sides & ends) | middle),
            opens_anywhere: false,
        })
    }

    /// The same rules, except that Black may begin by taking off any black stone.
    #[must_use]
    pub fn with_any_opening(self) -> Self {
        Self { first_removals: self.squares_of(Side::First), opens_anywhere: true, ..self }
    }

    /// The columns and rows.
    pub fn size(&self) -> Size {
        self.size
    }

    /// A removal, and a jump of each possible length in each direction.
    fn actions_per_square(&self) -> u32 {
        1 + 4 * ((self.size.width.max(self.size.height) - 1) / 2)
    }

    /// The two outer columns, and the two outer rows.
    pub(crate) fn rims(&self) -> [B; 2] {
        rims(self.size)
    }

    /// The squares on which `side`'s stones stand.
    #[inline(always)]
    pub fn squares_of(&self, side: Side) -> B {
        self.colours[side]
    }

    #[inline(always)]
    fn holes(&self, position: &KonanePosition<B>) -> B {
        self.board ^ position.stones
    }

    #[inline(always)]
    pub(crate) fn is_at_removal(&self, position: &KonanePosition<B>) -> bool {
        self.holes(position).without_lowest().is_empty()
    }

    /// The stones that may be removed in one of the first two plies.
    #[cold]
    fn removals(&self, position: KonanePosition<B>) -> B {
        let hole = self.holes(&position);
        if hole.is_empty() { self.first_removals } else { self.beside(hole) }
    }

    /// The squares next to any of `squares`.
    #[inline(always)]
    pub(crate) fn beside(&self, squares: B) -> B {
        let in_row = ((squares << 1) & !self.left_column) | (squares & !self.left_column) >> 1;
        (in_row | squares << self.size.width | squares >> self.size.width) & self.board
    }

    /// The squares from one end of a straight move to the other.
    #[inline(always)]
    fn path(&self, straight: KonaneMove) -> B {
        let (from, to) = (u32::from(straight.from), u32::from(straight.to));
        let (first, length) = (from.min(to), from.abs_diff(to));
        let line = select_unpredictable(length >= self.size.width, self.left_column, !B::EMPTY);
        (line & (!B::EMPTY >> (B::CAPACITY - 1 - length))) << first
    }
}

impl<B: Bits> Game for Konane<B> {
    type Position = KonanePosition<B>;
    type Move = KonaneMove;

    fn spec(&self) -> String {
        let rule = if self.opens_anywhere { format!("+{ANY_OPENING}") } else { String::new() };
        format!("konane:{}{rule}", self.size)
    }

    fn start(&self) -> KonanePosition<B> {
        KonanePosition { stones: self.board, mover: Side::First }
    }

    #[inline(always)]
    fn side_to_move(&self, position: &KonanePosition<B>) -> Side {
        position.mover
    }

    #[inline(always)]
    fn outcome(&self, position: &KonanePosition<B>) -> Option<Outcome> {
        let is_over = self.is_stuck(position) && !self.is_at_removal(position);
        is_over.then_some(Outcome::Win(!position.mover))
    }

    #[inline(always)]
    fn moves(&self, position: &KonanePosition<B>) -> impl Iterator<Item = KonaneMove> {
        movegen::Moves::new(self, position)
    }

    #[inline(always)]
    fn move_count(&self, position: &KonanePosition<B>) -> usize {
        if self.is_at_removal(position) {
            return self.removals(*position).count() as usize;
        }
        self.jump_count(position, position.mover) as usize
    }

    #[inline(always)]
    fn play(&self, position: &KonanePosition<B>, legal: KonaneMove) -> KonanePosition<B> {
        debug_assert!((position.stones & self.squares_of(position.mover)).has(legal.from.into()));
        // A removal starts and ends on one square, so its two cells cancel out here.
        let landing = B::cell(legal.to.into()) & !B::cell(legal.from.into());
        KonanePosition {
            stones: (position.stones & !self.path(legal)) | landing,
            mover: !position.mover,
        }
    }

    #[inline(always)]
    fn key(&self, position: &KonanePosition<B>) -> u64 {
        position.stones.hash() ^ position.mover.key()
    }

    fn canonical_key(&self, position: &KonanePosition<B>) -> u64 {
        self.mirror_images(position).iter().map(|image| self.key(image)).min().unwrap_or_default()
    }

    fn mirror_images(&self, position: &KonanePosition<B>) -> Vec<KonanePosition<B>> {
        let image = |symmetry: Symmetry| KonanePosition {
            stones: symmetry.image(position.stones.indices()),
            mover: if symmetry.swaps_sides() { !position.mover } else { position.mover },
        };
        Symmetry::all(self.size).map(image).collect()
    }

    fn parse_position(&self, fen: &str) -> Result<KonanePosition<B>, PositionError> {
        self.read_fen(fen)
    }

    fn format_position(&self, position: &KonanePosition<B>) -> String {
        self.grid(position).fen()
    }

    fn parse_move(
        &self,
        position: &KonanePosition<B>,
        text: &str,
    ) -> Result<KonaneMove, IllegalMove> {
        self.read_move(position, text)
    }

    fn format_move(&self, _: &KonanePosition<B>, legal: KonaneMove) -> String {
        let [from, to] = [legal.from, legal.to].map(|it| self.size.square_name(Place(it.into())));
        if from == to { from } else { from + &to }
    }

    fn diagram(&self, position: &KonanePosition<B>) -> String {
        self.grid(position).diagram()
    }

    fn scene(&self, position: &KonanePosition<B>) -> Option<Scene> {
        Some(self.grid(position).scene())
    }

    fn effects(&self, position: &KonanePosition<B>, legal: KonaneMove) -> Vec<Effect> {
        let (by, mut path) =
            (position.mover, Vec::from_iter(self.path(legal).indices().map(Place)));
        if legal.to < legal.from {
            path.reverse();
        }
        if let [place] = path[..] {
            return vec![Effect::Capture { place, by }];
        }
        let hop = |squares: &[Place]| {
            [
                Effect::Lift { place: squares[0] },
                Effect::Drop { place: squares[2] },
                Effect::Capture { place: squares[1], by },
            ]
        };
        path.windows(3).step_by(2).flat_map(hop).collect()
    }

    fn tensor_layout(&self) -> Option<TensorLayout> {
        Some(TensorLayout::of_grid(self.size, self.size.cells() * self.actions_per_square()))
    }

    /// For each square: its removal, then its single jumps up, right, down and left, then its double
    /// jumps, and so on.
    fn action_index(&self, legal: KonaneMove) -> usize {
        let ([from, to], width) = (legal.squares(), self.size.width);
        let (length, is_forward) = (from.abs_diff(to), u32::from(to > from));
        let kind = match length {
            0 => 0,
            _ if length >= width => 2 * (length / width - 2) + 1 + 2 * is_forward,
            _ => 2 * (length - 2) + 4 - 2 * is_forward,
        };
        (from * self.actions_per_square() + kind) as usize
    }

    fn write_observation(&self, position: &KonanePosition<B>, side: Side, out: &mut [i16]) {
        for (plane, owner) in [side, !side].into_iter().enumerate() {
            let stones = position.stones & self.squares_of(owner);
            stones.indices().for_each(|square| out[2 * square as usize + plane] = 1);
        }
    }
}
