//! A solver with its game's type erased: it takes a [`Board`] and answers in text.

use std::fmt;

use serde::{Serialize, Serializer};
use sowstone_core::Verdict;
use sowstone_core::game::{Board, Game};

use sowstone_search::solve::{Bounds, Effort, GameSolver, MoveBounds};

#[derive(Clone, Copy)]
pub(crate) struct Question {
    /// Whether it is enough to know who wins.
    pub(crate) weak: bool,
    pub(crate) all_moves: bool,
}

/// The value of a position or of a move, for the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Finding {
    /// Without the points that are won already.
    Score(i32),
    Verdict(Verdict),
    Unknown,
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Score(score) => score.fmt(out),
            Self::Verdict(verdict) => verdict.fmt(out),
            Self::Unknown => out.write_str("unknown"),
        }
    }
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Score(score) => serializer.serialize_i32(score),
            _ => serializer.collect_str(self),
        }
    }
}

pub(crate) struct Solution {
    pub(crate) value: Finding,
    /// Empty unless all moves were asked for.
    pub(crate) moves: Vec<(String, Finding)>,
}

pub(crate) trait DynSolver: Send {
    /// `None` if the board is of another game.
    fn solve(&mut self, board: &dyn Board, question: Question, effort: &Effort)
    -> Option<Solution>;
    fn forget(&mut self);
}

impl<G: Game> DynSolver for Box<dyn GameSolver<G>> {
    fn solve(
        &mut self,
        board: &dyn Board,
        question: Question,
        effort: &Effort,
    ) -> Option<Solution> {
        let (solver, state) = (self.as_mut(), board.state::<G>()?);
        let weak = question.weak || !solver.is_graded();
        let window = if weak { Bounds::SIGN } else { Bounds::ANY };
        let banked = solver.banked(state.position());
        let finding = |bounds: Bounds| match bounds.seen_through(window).exact() {
            Some(sign) if weak => Finding::Verdict(Verdict::of_sign(sign)),
            Some(score) => Finding::Score(score - banked),
            None => Finding::Unknown,
        };
        let known = solver.solve(state, window, effort);
        if !question.all_moves {
            return Some(Solution { value: finding(known), moves: Vec::new() });
        }
        let mut options = MoveBounds::new(state, &state.moves());
        options.cap(known.upper);
        options.solve_all(solver, window, effort);
        let name = |legal| state.game().format_move(state.position(), legal);
        let moves = options.iter().map(|(legal, bounds)| (name(legal), finding(bounds))).collect();
        Some(Solution { value: finding(known.and(options.best())), moves })
    }

    fn forget(&mut self) {
        self.as_mut().forget();
    }
}
