//! Reading and writing Konane's squares, moves and positions.

use sowstone_core::bits::Bits;
use sowstone_core::game::{Grid, IllegalMove, Place, PositionError, Side};

use super::{Konane, KonaneMove, KonanePosition};

impl<B: Bits> Konane<B> {
    pub(super) fn grid(&self, position: &KonanePosition<B>) -> Grid {
        Grid::new(self.size, position.mover, |Place(square)| {
            let owns = |&side: &Side| (position.stones & self.squares_of(side)).has(square);
            Side::BOTH.into_iter().find(owns)
        })
    }

    pub(super) fn read_fen(&self, fen: &str) -> Result<KonanePosition<B>, PositionError> {
        let grid = Grid::parse(fen, self.size)?;
        let mut position = KonanePosition { stones: B::EMPTY, mover: grid.mover() };
        for side in Side::BOTH {
            let stones = B::from_indices(grid.stones(side).map(|Place(square)| square));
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
        position: &KonanePosition<B>,
        text: &str,
    ) -> Result<KonaneMove, IllegalMove> {
        let removing = self.is_at_removal(position);
        let [Place(from), Place(to)] = if removing {
            [self.size.read_squares::<1>(text, "the square of the stone to remove, such as d5")?[0];
                2]
        } else {
            self.size.read_squares(text, "the two squares of a jump, such as d2d4")?
        };
        if !(position.stones & self.squares_of(position.mover)).has(from) {
            return Err(IllegalMove::NotOwnStone);
        }
        if removing {
            self.check_removal(position, from)?;
        } else {
            self.check_jump(position, from, to)?;
        }
        Ok(KonaneMove::new(from, to))
    }

    fn check_removal(&self, position: &KonanePosition<B>, square: u32) -> Result<(), IllegalMove> {
        match position.mover {
            _ if self.removals(*position).has(square) => Ok(()),
            Side::First => Err(IllegalMove::NotCornerOrMiddle),
            Side::Second => Err(IllegalMove::NotNextToHole),
        }
    }

    fn check_jump(
        &self,
        position: &KonanePosition<B>,
        from: u32,
        to: u32,
    ) -> Result<(), IllegalMove> {
        let width = self.size.width;
        let (across, down) =
            ((from % width).abs_diff(to % width), (from / width).abs_diff(to / width));
        if across != 0 && down != 0 {
            return Err(IllegalMove::NotStraight);
        }
        let (length, path) = (across + down, self.path(KonaneMove::new(from, to)));
        let jumped = path & self.squares_of(!position.mover);
        if length == 0 || length % 2 == 1 || position.stones & jumped != jumped {
            return Err(IllegalMove::NothingToJump);
        }
        if position.stones & path != jumped | B::cell(from) {
            return Err(IllegalMove::LandingTaken);
        }
        Ok(())
    }
}
