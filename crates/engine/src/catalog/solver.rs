//! A solver with its game's type erased: it takes a [`Board`] and answers in text.

use sowstone_core::Verdict;
use sowstone_core::game::Game;
use sowstone_search::solve::{Bounds, Effort, Forecast, GameSolver, MoveBounds, Opinion};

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

    fn is_graded(&self) -> bool;

    fn first_goal(&self, board: &Board) -> i32;

    fn forecast(&self, board: &Board, goal: i32, nodes: u64, opinion: Opinion) -> Option<Forecast>;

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
        let banked = solver.banked(state.position());
        let goal = question.goal.filter(|_| solver.is_graded());
        let goal = goal.map(|goal| {
            goal.saturating_add(banked).clamp(Bounds::ANY.lower + 1, Bounds::ANY.upper)
        });
        let window = goal.map_or(if weak { Bounds::SIGN } else { Bounds::ANY }, Bounds::around);
        let value = |bounds: Bounds| match (bounds.clamped_to(window).exact(), goal) {
            (None, _) => ExactValue::Unknown,
            (Some(_), Some(goal)) if bounds.lower >= goal => {
                ExactValue::AtLeast(bounds.lower - banked)
            }
            (Some(_), Some(_)) => ExactValue::AtMost(bounds.upper - banked),
            (Some(sign), None) if weak => ExactValue::Verdict(Verdict::of_sign(sign)),
            (Some(score), None) => ExactValue::Score(score - banked),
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

    fn is_graded(&self) -> bool {
        self.as_ref().is_graded()
    }

    fn first_goal(&self, board: &Board) -> i32 {
        self.as_ref().first_goal(board.typed())
    }

    fn forecast(&self, board: &Board, goal: i32, nodes: u64, opinion: Opinion) -> Option<Forecast> {
        self.as_ref().forecast(board.typed(), goal, nodes, opinion)
    }

    fn forget(&mut self) {
        self.as_mut().forget();
    }
}
