//! Connect N: a stone drops to the lowest free cell of a column, and N or more in a row, column or
//! diagonal win. A full board is a draw.
//!
//! Cells are numbered up each column, with an unused sentinel cell above it so that no line wraps.

use super::lines::LineFinder;
use crate::fit;
use sowstone_core::bits::Bits;
use sowstone_core::game::{
    Effect, Game, Grid, IllegalMove, Outcome, Place, PositionError, Scene, Side, Size, SpecError,
    TensorLayout, places,
};
use sowstone_core::text::number;

pub(crate) const DEFAULT_SIZE: Size = Size { width: 7, height: 6 };
pub(super) const LONGEST_SIDE: u32 = 15;

/// The rules of Connect N at one size, on the bitboard `B`: `u64`, `u128` or `U256`.
///
/// [`cell`](Self::cell) gives the bit index of a cell.
#[derive(Clone)]
pub struct Connect<B> {
    size: Size,
    /// The N of Connect N.
    goal: u32,
    board: B,
    bottom_row: B,
    /// The unused cell above each column.
    sentinels: B,
    pub(super) finder: LineFinder,
    /// One over the bits of a column, with 16 fraction bits, since a division is slow.
    per_column: u32,
}

/// The stones of both sides, and the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ConnectPosition<B> {
    /// The stones of the side to move, and of the other side.
    pub(crate) own: B,
    pub(crate) other: B,
    /// Each side's threats: the empty cells that would complete a line. With them, win detection is
    /// a single bit test.
    pub(crate) own_threats: B,
    pub(crate) other_threats: B,
    pub(crate) mover: Side,
    /// Whether the last move completed a line.
    lost: bool,
}

/// A move: the cell on which the stone lands.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ConnectMove(pub(crate) u8);

impl<B: Bits> ConnectPosition<B> {
    /// The stones of the side to move.
    #[inline(always)]
    pub fn own(&self) -> B {
        self.own
    }

    /// The stones of the other side.
    #[inline(always)]
    pub fn other(&self) -> B {
        self.other
    }
}

/// The bits that a board of this size needs, if the rules allow the size and the goal.
pub fn bits_needed(size: Size, goal: u32) -> Result<u32, SpecError> {
    let sides = 1..=LONGEST_SIDE;
    if !sides.contains(&size.width) || !sides.contains(&size.height) {
        return Err(SpecError::new("each side is 1 to 15"));
    }
    if !(2..=size.width.max(size.height)).contains(&goal) {
        return Err(SpecError::new(format!("N is from 2 to the longer side of the {size} board")));
    }
    Ok(size.width * (size.height + 1))
}

impl<B: Bits> Connect<B> {
    /// The rules in which `goal` stones in a row win. A board needs one bit of `B` for each cell,
    /// and one more for each column.
    pub fn new(size: Size, goal: u32) -> Result<Self, SpecError> {
        fit::<B>(bits_needed(size, goal)?)?;
        let per_column = (1 << 16) / (size.height + 1) + 1;
        let mut game = Self {
            size,
            goal,
            finder: LineFinder::new(size, goal),
            per_column,
            board: B::EMPTY,
            bottom_row: B::EMPTY,
            sentinels: B::EMPTY,
        };
        game.board = game.cells(|_, _| true);
        game.bottom_row = game.cells(|_, level| level == 0);
        game.sentinels = game.bottom_row << size.height;
        Ok(game)
    }

    /// The columns and rows.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The N of Connect N.
    pub fn goal(&self) -> u32 {
        self.goal
    }

    /// The bit index of the cell in `column` and row `level`, both from 0 at the bottom left.
    pub fn cell(&self, column: u32, level: u32) -> u32 {
        column * (self.size.height + 1) + level
    }

    /// The cells whose column and level are `wanted`.
    pub(crate) fn cells(&self, wanted: impl Fn(u32, u32) -> bool) -> B {
        let chosen = places(self.size).filter(|&(column, level)| wanted(column, level));
        B::from_indices(chosen.map(|(column, level)| self.cell(column, level)))
    }

    #[inline(always)]
    pub(crate) fn empty(&self, position: &ConnectPosition<B>) -> B {
        self.board & !(position.own | position.other)
    }

    /// The lowest free cell of each column, or the unused cell above a full one.
    #[inline(always)]
    pub(super) fn column_tops(&self, position: &ConnectPosition<B>) -> B {
        (position.own | position.other).plus(self.bottom_row)
    }

    /// The cells on which a stone can land.
    #[inline(always)]
    pub fn playable(&self, position: &ConnectPosition<B>) -> B {
        self.column_tops(position) & self.board
    }

    /// The playable cells that complete a line for the side to move.
    #[inline(always)]
    pub fn winning_drops(&self, position: &ConnectPosition<B>) -> B {
        self.playable(position) & position.own_threats
    }

    /// The drops after which the other side cannot win at once.
    #[inline(always)]
    pub fn safe_drops(&self, position: &ConnectPosition<B>) -> B {
        let playable = self.playable(position);
        let blocks = playable & position.other_threats;
        let allowed = if blocks.is_empty() { playable } else { blocks };
        let safe = allowed & !(position.other_threats >> 1);
        if blocks.without_lowest().is_empty() { safe } else { B::EMPTY }
    }

    /// A collision-free key: the mover's stones, and a marker bit on top of each column.
    #[inline(always)]
    pub(crate) fn identity(&self, position: &ConnectPosition<B>) -> B {
        position.own | self.column_tops(position)
    }

    /// A move's column, from 0 at the left.
    #[inline]
    pub fn column_of(&self, ConnectMove(cell): ConnectMove) -> u32 {
        (u32::from(cell) * self.per_column) >> 16
    }

    /// The whole of each column that has one of `cells`.
    #[inline(always)]
    pub(crate) fn columns_of(&self, cells: B) -> B {
        let marked = cells.plus(self.board) & self.sentinels;
        marked.minus(marked >> self.steps()[1])
    }

    /// The cells that have one of `cells` somewhere below them.
    #[inline(always)]
    pub(crate) fn above(&self, cells: B) -> B {
        let stops = cells | self.sentinels;
        self.board & !(stops.minus(self.bottom_row) ^ stops)
    }

    /// Mirrors a bitboard left to right, including the sentinel cells.
    #[inline(always)]
    pub(crate) fn mirrored(&self, cells: B) -> B {
        let stride = self.size.height + 1;
        let first_column = B::cell(stride).minus(B::ONE);
        let (mut rest, mut mirrored) = (cells, B::EMPTY);
        for _ in 0..self.size.width {
            (rest, mirrored) = (rest >> stride, mirrored << stride | (rest & first_column));
        }
        mirrored
    }

    /// Every set of N cells in a row.
    pub(crate) fn lines(&self) -> Vec<B> {
        let line_from = |start: u32, step: u32| {
            let cells = (0..self.goal).map(|along| start + along * step);
            let fits = cells.clone().all(|cell| cell < B::CAPACITY && self.board.has(cell));
            fits.then(|| B::from_indices(cells))
        };
        let lines_from =
            |start| self.steps().into_iter().filter_map(move |step| line_from(start, step));
        self.board.indices().flat_map(lines_from).collect()
    }

    /// The shift from a cell to its neighbour in each of the four line directions.
    #[inline(always)]
    pub(crate) fn steps(&self) -> [u32; 4] {
        self.finder.steps::<B>()
    }

    #[inline(always)]
    pub(crate) fn has_line(&self, stones: B) -> bool {
        self.finder.has_line(stones)
    }

    fn grid(&self, position: &ConnectPosition<B>) -> Grid {
        Grid::new(self.size, position.mover, |place| {
            let cell = self.cell_at(place);
            let own = position.own.has(cell).then_some(position.mover);
            own.or(position.other.has(cell).then_some(!position.mover))
        })
    }

    fn cell_at(&self, Place(index): Place) -> u32 {
        self.cell(index % self.size.width, self.size.height - 1 - index / self.size.width)
    }

    fn place(&self, cell: u32) -> Place {
        let column = self.column_of(ConnectMove(cell as u8));
        let level = cell - self.cell(column, 0);
        Place((self.size.height - 1 - level) * self.size.width + column)
    }

    fn set_up(&self, own: B, other: B, mover: Side) -> ConnectPosition<B> {
        let empty = self.board & !(own | other);
        ConnectPosition {
            own,
            other,
            own_threats: self.finder.completions(own) & empty,
            other_threats: self.finder.completions(other) & empty,
            mover,
            lost: self.has_line(other),
        }
    }

    fn validate(&self, position: &ConnectPosition<B>) -> Result<(), &'static str> {
        let ConnectPosition { own, other, mover, .. } = *position;
        if !(self.empty(position) << 1 & (own | other)).is_empty() {
            return Err("a stone floats above an empty cell");
        }
        if other.count() != own.count() + u32::from(mover == Side::Second) {
            return Err("x moves when the stones are equal in number, and o when x has one more");
        }
        let mut last_moves = (self.column_tops(position) >> 1 & other).indices();
        let just_won = last_moves.any(|cell| !self.has_line(other ^ B::cell(cell)));
        if self.has_line(own) || (position.lost && !just_won) {
            return Err("play went on after a line was completed");
        }
        Ok(())
    }
}

impl<B: Bits> Game for Connect<B> {
    type Position = ConnectPosition<B>;
    type Move = ConnectMove;

    fn spec(&self) -> String {
        format!("connect{}:{}", self.goal, self.size)
    }

    fn start(&self) -> ConnectPosition<B> {
        self.set_up(B::EMPTY, B::EMPTY, Side::First)
    }

    #[inline(always)]
    fn side_to_move(&self, position: &ConnectPosition<B>) -> Side {
        position.mover
    }

    #[inline(always)]
    fn outcome(&self, position: &ConnectPosition<B>) -> Option<Outcome> {
        if position.lost {
            return Some(Outcome::Win(!position.mover));
        }
        self.empty(position).is_empty().then_some(Outcome::Draw)
    }

    #[inline(always)]
    fn moves(&self, position: &ConnectPosition<B>) -> impl Iterator<Item = ConnectMove> {
        self.playable(position).indices().map(|cell| ConnectMove(cell as u8))
    }

    #[inline(always)]
    fn move_count(&self, position: &ConnectPosition<B>) -> usize {
        self.playable(position).count() as usize
    }

    #[inline(always)]
    fn play(
        &self,
        position: &ConnectPosition<B>,
        ConnectMove(cell): ConnectMove,
    ) -> ConnectPosition<B> {
        debug_assert!(self.playable(position).has(cell.into()));
        let stone = B::cell(cell.into());
        let (stones, empty) = (position.own | stone, self.empty(position) ^ stone);
        ConnectPosition {
            own: position.other,
            other: stones,
            own_threats: position.other_threats & empty,
            other_threats: self.finder.completions(stones) & empty,
            mover: !position.mover,
            lost: !(position.own_threats & stone).is_empty(),
        }
    }

    #[inline(always)]
    fn key(&self, position: &ConnectPosition<B>) -> u64 {
        self.identity(position).hash()
    }

    fn mirror_images(&self, position: &ConnectPosition<B>) -> Vec<ConnectPosition<B>> {
        let [own, other] = [position.own, position.other].map(|stones| self.mirrored(stones));
        vec![self.set_up(own, other, position.mover)]
    }

    fn parse_position(&self, fen: &str) -> Result<ConnectPosition<B>, PositionError> {
        let grid = Grid::parse(fen, self.size)?;
        let stones = |side| B::from_indices(grid.stones(side).map(|place| self.cell_at(place)));
        let position = self.set_up(stones(grid.mover()), stones(!grid.mover()), grid.mover());
        self.validate(&position).map_err(PositionError::Impossible)?;
        Ok(position)
    }

    fn format_position(&self, position: &ConnectPosition<B>) -> String {
        self.grid(position).fen()
    }

    fn parse_move(
        &self,
        position: &ConnectPosition<B>,
        text: &str,
    ) -> Result<ConnectMove, IllegalMove> {
        let expected = "a column number, counted from 1";
        let column: u32 = number(text).ok_or(IllegalMove::Notation { expected })?;
        if !(1..=self.size.width).contains(&column) {
            return Err(IllegalMove::OffBoard);
        }
        let mut moves = self.moves(position);
        moves.find(|&legal| self.column_of(legal) + 1 == column).ok_or(IllegalMove::ColumnFull)
    }

    fn format_move(&self, _: &ConnectPosition<B>, legal: ConnectMove) -> String {
        (self.column_of(legal) + 1).to_string()
    }

    fn is_run_of_moves(&self, word: &str) -> bool {
        self.size.width <= 9 && word.bytes().all(|byte| byte.is_ascii_digit())
    }

    fn diagram(&self, position: &ConnectPosition<B>) -> String {
        self.grid(position).diagram_with(|column| (column + 1).to_string())
    }

    fn scene(&self, position: &ConnectPosition<B>) -> Option<Scene> {
        let lines = if position.lost { self.lines() } else { Vec::new() };
        let complete = lines.into_iter().filter(|&line| line & position.other == line);
        let winners = complete.fold(B::EMPTY, |all, line| all | line).indices();
        let winners = winners.map(|cell| self.place(cell)).collect();
        Some(Scene::Columns { size: self.size, stones: self.grid(position).into_cells(), winners })
    }

    fn effects(&self, _: &ConnectPosition<B>, ConnectMove(cell): ConnectMove) -> Vec<Effect> {
        vec![Effect::Drop { place: self.place(cell.into()) }]
    }

    fn tensor_layout(&self) -> Option<TensorLayout> {
        Some(TensorLayout::of_grid(self.size, self.size.width))
    }

    fn action_index(&self, legal: ConnectMove) -> usize {
        self.column_of(legal) as usize
    }

    fn write_observation(&self, position: &ConnectPosition<B>, side: Side, out: &mut [i16]) {
        for (stones, owner) in [(position.own, position.mover), (position.other, !position.mover)] {
            let plane = usize::from(owner != side);
            stones.indices().for_each(|cell| out[2 * self.place(cell).0 as usize + plane] = 1);
        }
    }
}
