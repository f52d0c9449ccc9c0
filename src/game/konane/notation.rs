//! Reading and writing Konane's squares, moves and positions.

use super::{Konane, Move, Position};
use crate::base::bits::Bits;
use crate::game::grid::Grid;
use crate::game::{IllegalMove, PositionError, Side};

/// A column and a row, both from 0 at the top left.
type Place = (u32, u32);

pub(super) fn column_letter(column: u32) -> char {
    char::from(b'a' + column as u8)
}

impl<B: Bits> Konane<B> {
    fn square(&self, (column, row): Place) -> u32 {
        row * self.size.width + column
    }

    pub(super) fn square_name(&self, square: u8) -> String {
        let (row, column) =
            (u32::from(square) / self.size.width, u32::from(square) % self.size.width);
        format!("{}{}", column_letter(column), self.size.height - row)
    }

    pub(super) fn grid(&self, position: &Position<B>) -> Grid {
        Grid::new(self.size, position.mover, |column, row| {
            let owns = |&side: &Side| {
                (position.stones & self.squares_of(side)).has(self.square((column, row)))
            };
            Side::BOTH.into_iter().find(owns)
        })
    }

    pub(super) fn read_fen(&self, fen: &str) -> Result<Position<B>, PositionError> {
        let grid = Grid::parse(fen, self.size)?;
        let mut position = Position { stones: B::EMPTY, mover: grid.mover };
        for side in Side::BOTH {
            let stones = B::from_indices(grid.stones(side).map(|place| self.square(place)));
            if !(stones & self.squares_of(!side)).is_empty() {
                return Err(PositionError::Impossible(
                    "stones keep to the squares of their colour, and the top left one is x's",
                ));
            }
            position.stones = position.stones | stones;
        }
        let holes = self.holes(&position);
        let by_black = (holes & self.squares_of(Side::Second)).is_empty();
        match (holes.count(), position.mover) {
            (0, Side::Second) => Err(PositionError::Impossible("on a full board x is to move")),
            (1, mover) if mover == Side::First || !by_black => Err(PositionError::Impossible(
                "a board with one hole lacks a stone of x's and has o to move",
            )),
            _ => Ok(position),
        }
    }

    pub(super) fn read_move(
        &self,
        position: &Position<B>,
        text: &str,
    ) -> Result<Move, IllegalMove> {
        let removing = self.is_at_removal(position);
        let malformed = IllegalMove::Notation {
            expected: match removing {
                true => "the square of the stone to remove, such as d5",
                false => "the two squares of a jump, such as d2d4",
            },
        };
        let (from, rest) = split_square(text).ok_or(malformed)?;
        let (to, rest) =
            if removing { (from, rest) } else { split_square(rest).ok_or(malformed)? };
        if !rest.is_empty() {
            return Err(malformed);
        }
        let (from, to) = (self.place(from)?, self.place(to)?);
        if !(position.stones & self.squares_of(position.mover)).has(self.square(from)) {
            return Err(IllegalMove::NotOwnStone);
        }
        if removing {
            self.check_removal(position, from)?;
        } else {
            self.check_jump(position, from, to)?;
        }
        Ok(Move::new(self.square(from), self.square(to)))
    }

    fn place(&self, (column, rank): (u32, u32)) -> Result<Place, IllegalMove> {
        let on_board = column < self.size.width && (1..=self.size.height).contains(&rank);
        on_board.then(|| (column, self.size.height - rank)).ok_or(IllegalMove::OffBoard)
    }

    fn check_removal(&self, position: &Position<B>, place: Place) -> Result<(), IllegalMove> {
        match position.mover {
            _ if self.removals(*position).has(self.square(place)) => Ok(()),
            Side::First => Err(IllegalMove::NotCornerOrMiddle),
            Side::Second => Err(IllegalMove::NotNextToHole),
        }
    }

    fn check_jump(
        &self,
        position: &Position<B>,
        from: Place,
        to: Place,
    ) -> Result<(), IllegalMove> {
        if from.0 != to.0 && from.1 != to.1 {
            return Err(IllegalMove::NotStraight);
        }
        let length = from.0.abs_diff(to.0) + from.1.abs_diff(to.1);
        let path = self.path(Move::new(self.square(from), self.square(to)));
        let jumped = path & self.squares_of(!position.mover);
        if length == 0 || length % 2 == 1 || position.stones & jumped != jumped {
            return Err(IllegalMove::NothingToJump);
        }
        if position.stones & path != jumped | B::cell(self.square(from)) {
            return Err(IllegalMove::LandingTaken);
        }
        Ok(())
    }
}

/// Splits a leading square such as `d12` into its column from 0 and its rank from 1.
fn split_square(text: &str) -> Option<((u32, u32), &str)> {
    let letter = text.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let digits = text[1..].bytes().take_while(u8::is_ascii_digit).count();
    let (rank, rest) = text[1..].split_at(digits);
    Some((((letter.to_ascii_lowercase() - b'a').into(), rank.parse().ok()?), rest))
}
