//! Clobber, from Albert, Grossman, Nowakowski and Wolfe, "An Introduction to Clobber".
//!
//! The board starts full, in a checker pattern. A stone moves onto an enemy stone next to it in its
//! row or column, and takes it. The player with no move loses.

use sowstone::game::{
    Effect, Game, Grid, IllegalMove, Outcome, Place, PositionError, Scene, Side, Size, SpecError,
    key_of,
};

#[derive(Clone)]
pub struct Clobber {
    size: Size,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Position {
    /// For each side, a bit for each place.
    pub stones: [u64; 2],
    pub mover: Side,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Move {
    pub from: Place,
    pub to: Place,
}

fn bit(Place(index): Place) -> u64 {
    1 << index
}

impl Clobber {
    pub fn new(size: Size) -> Result<Self, SpecError> {
        let fits = [size.width, size.height].iter().all(|side| (2..=8).contains(side));
        fits.then_some(Self { size }).ok_or_else(|| SpecError::new("each side is 2 to 8"))
    }

    fn neighbours(&self, Place(index): Place) -> impl Iterator<Item = Place> + use<> {
        let Size { width, height } = self.size;
        let (column, row) = (index % width, index / width);
        [
            (row > 0).then(|| index - width),
            (column > 0).then(|| index - 1),
            (column + 1 < width).then(|| index + 1),
            (row + 1 < height).then(|| index + width),
        ]
        .into_iter()
        .flatten()
        .map(Place)
    }

    /// The moves of one of `side`'s stones, or none if it has no stone there.
    pub fn moves_from(
        &self,
        position: Position,
        side: Side,
        from: Place,
    ) -> impl Iterator<Item = Move> {
        let prey = if position.stones[side] & bit(from) == 0 { 0 } else { position.stones[!side] };
        self.neighbours(from)
            .filter(move |&to| prey & bit(to) != 0)
            .map(move |to| Move { from, to })
    }

    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.size.width * self.size.height).map(Place)
    }

    fn grid(&self, position: &Position) -> Grid {
        let owner =
            |place| Side::BOTH.into_iter().find(|&side| position.stones[side] & bit(place) != 0);
        Grid::new(self.size, position.mover, owner)
    }
}

impl From<Grid> for Position {
    fn from(grid: Grid) -> Self {
        Self {
            stones: Side::BOTH.map(|side| grid.stones(side).map(bit).sum()),
            mover: grid.mover(),
        }
    }
}

impl Game for Clobber {
    type Position = Position;
    type Move = Move;

    fn spec(&self) -> String {
        format!("clobber:{}", self.size)
    }

    fn start(&self) -> Position {
        let width = self.size.width;
        let checker = |Place(index)| Some(Side::BOTH[(index / width + index % width) as usize % 2]);
        Grid::new(self.size, Side::First, checker).into()
    }

    fn side_to_move(&self, position: &Position) -> Side {
        position.mover
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        self.moves(position).next().is_none().then_some(Outcome::Win(!position.mover))
    }

    fn moves(&self, position: &Position) -> impl Iterator<Item = Move> {
        self.places().flat_map(|from| self.moves_from(*position, position.mover, from))
    }

    fn play(&self, position: &Position, Move { from, to }: Move) -> Position {
        let Position { mut stones, mover } = *position;
        stones[mover] ^= bit(from) | bit(to);
        stones[!mover] ^= bit(to);
        Position { stones, mover: !mover }
    }

    fn key(&self, position: &Position) -> u64 {
        key_of(position)
    }

    fn parse_position(&self, fen: &str) -> Result<Position, PositionError> {
        Grid::parse(fen, self.size).map(Position::from)
    }

    fn format_position(&self, position: &Position) -> String {
        self.grid(position).fen()
    }

    fn parse_move(&self, position: &Position, text: &str) -> Result<Move, IllegalMove> {
        let [from, to] = self.size.read_squares(text, "two squares, such as a1a2")?;
        if position.stones[position.mover] & bit(from) == 0 {
            return Err(IllegalMove::NotOwnStone);
        }
        let found = self.moves_from(*position, position.mover, from).find(|legal| legal.to == to);
        found.ok_or(IllegalMove::Other("a stone has to move onto an enemy stone next to it"))
    }

    fn format_move(&self, _: &Position, Move { from, to }: Move) -> String {
        self.size.square_name(from) + &self.size.square_name(to)
    }

    fn diagram(&self, position: &Position) -> String {
        self.grid(position).diagram()
    }

    fn scene(&self, position: &Position) -> Option<Scene> {
        Some(self.grid(position).scene())
    }

    fn effects(&self, position: &Position, Move { from, to }: Move) -> Vec<Effect> {
        let by = position.mover;
        vec![
            Effect::Lift { place: from },
            Effect::Capture { place: to, by },
            Effect::Drop { place: to },
        ]
    }
}

#[cfg(test)]
mod tests {
    use sowstone::game::check_rules;

    use super::*;

    #[test]
    fn the_rules_keep_the_contract_at_any_size() {
        for (width, height) in [(2, 2), (6, 5), (3, 8), (8, 8)] {
            assert_eq!(check_rules(&Clobber::new(Size { width, height }).unwrap(), 10), Ok(()));
        }
    }

    #[test]
    fn at_the_start_each_pair_of_neighbours_gives_one_move() {
        let game = Clobber::new(Size { width: 6, height: 5 }).unwrap();
        assert_eq!(game.move_count(&game.start()), 5 * 5 + 6 * 4);
    }
}
