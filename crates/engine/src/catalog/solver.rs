//! A solver with its game's type erased: it takes a [`Board`] and answers in text.

use sowstone_core::Verdict;
use sowstone_core::game::Game;
use sowstone_search::solve::{Bounds, Effort, GameSolver, MoveBounds};

use crate::{Board, ExactValue, Question};

pub(crate) trait DynSolver: Send {
    /// The value of a board of the solver's game, and those of its moves if they are asked for.
    fn solve(
        &mut self,
        board: &Board,
        question: &Question,
        effort: &Effort,
    ) -> (ExactValue, Vec<(String, ExactValue)>);

    /// The part of the mover's final score that is won already, and so is in no value.
    fn banked(&self, board: &Board) -> i32;

    fn forget(&mut self);
}

impl<G: Game> DynSolver for Box<dyn GameSolver<G>> {
    fn solve(
        &mut self,
        board: &Board,
        question: &Question,
        effort: &Effort,
    ) -> (ExactValue, Vec<(String, ExactValue)>) {
        let (solver, state) = (self.as_mut(), board.typed::<G>());
        let weak = question.weak || !solver.is_graded();
        let window = if weak { Bounds::SIGN } else { Bounds::ANY };
        let banked = solver.banked(state.position());
        let value = |bounds: Bounds| match bounds.clamped_to(window).exact() {
            Some(sign) if weak => ExactValue::Verdict(Verdict::of_sign(sign)),
            Some(score) => ExactValue::Score(score - banked),
            None => ExactValue::Unknown,
        };
        let known = solver.solve(state, window, effort);
        if !question.all_moves {
            return (value(known), Vec::new());
        }
        let mut options = MoveBounds::new(state, &state.moves());
        options.cap(known.upper);
        options.solve_all(solver, window, effort);
        let name = |legal| state.game().format_move(state.position(), legal);
        let moves = options.iter().map(|(legal, bounds)| (name(legal), value(bounds))).collect();
        (value(known.and(options.best())), moves)
    }

    fn banked(&self, board: &Board) -> i32 {
        self.as_ref().banked(board.typed::<G>().position())
    }

    fn forget(&mut self) {
        self.as_mut().forget();
    }
}
