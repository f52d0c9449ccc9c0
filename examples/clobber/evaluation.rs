//! What the agents know of Clobber beyond its rules. Both `impl`s could be empty.

use sowstone::game::Side;
use sowstone::{DefaultEvaluation, Evaluation, SearchHints, Term};

use crate::rules::{Clobber, Move, Position};

impl SearchHints for Clobber {
    const MOVE_CODES: usize = 64 * 64;

    fn move_code(&self, _: &Position, Move { from, to }: Move) -> u16 {
        (64 * from.0 + to.0) as u16
    }
}

impl DefaultEvaluation for Clobber {
    fn evaluation(&self) -> impl Evaluation<Self> {
        Mobility
    }
}

#[derive(Clone)]
struct Mobility;

impl Evaluation<Clobber> for Mobility {
    fn terms(&self, game: &Clobber, position: &Position) -> impl IntoIterator<Item = Term> {
        let movable = |side: Side| {
            let can_move = |&from: &_| game.moves_from(*position, side, from).next().is_some();
            game.places().filter(can_move).count() as i32
        };
        let amount = movable(position.mover) - movable(!position.mover);
        [Term { name: "movable", amount, weight: 100 }]
    }
}
