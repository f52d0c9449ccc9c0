//! The solver under the pie rule. While the swap is open, it backs values up from the base game's.

use sowstone_core::Verdict;
use sowstone_core::game::{SWAP, Side};
use sowstone_search::solve::{Effort, Forecast, Opinion};

use super::DynSolver;
use crate::{Board, ExactValue, Question};

pub(super) struct SwapSolver(pub(super) Box<dyn DynSolver>);

type Answer = (ExactValue, Vec<(String, ExactValue)>);

/// A value as the final score, or for a verdict as its sign.
fn final_score(value: ExactValue, banked: i32) -> Option<i32> {
    match value {
        ExactValue::Score(score) => Some(score + banked),
        ExactValue::Verdict(verdict) => {
            Some(i32::from(verdict == Verdict::Win) - i32::from(verdict == Verdict::Loss))
        }
        _ => None,
    }
}

/// The reverse of [`final_score`], in the same kind of value as `like`.
fn value_of(score: Option<i32>, banked: i32, like: ExactValue) -> ExactValue {
    match (score, like) {
        (Some(score), ExactValue::Score(_)) => ExactValue::Score(score - banked),
        (Some(score), ExactValue::Verdict(_)) => ExactValue::Verdict(Verdict::of_sign(score)),
        _ => ExactValue::Unknown,
    }
}

impl SwapSolver {
    /// The second player takes whichever side is better.
    fn solve_choice(&mut self, board: &Board, question: &Question, effort: &Effort) -> Answer {
        let ((staying, mut moves), banked) =
            (self.0.solve(board, question, effort), self.banked(board));
        let score = final_score(staying, banked);
        let swapping = value_of(score.map(|score| -score), banked, staying);
        moves.extend(question.all_moves.then(|| (SWAP.into(), swapping)));
        (value_of(score.map(i32::abs), banked, staying), moves)
    }

    fn solve_opening(&mut self, board: &Board, question: &Question, effort: &Effort) -> Answer {
        let (banked, plain) =
            (self.banked(board), Question { all_moves: false, ..question.clone() });
        // No opening that can be swapped is worth more than a draw.
        let ceiling = board.children().all(|(_, child)| child.may_swap()).then_some(0);
        let (mut best, mut is_complete, mut moves) =
            ((None, ExactValue::Unknown), true, Vec::new());
        for (text, child) in board.children() {
            let (reply, _) = self.solve(&child, &plain, effort);
            let sign = if child.turn() == board.turn() { 1 } else { -1 };
            let score = final_score(reply, self.banked(&child)).map(|score| sign * score);
            let value = value_of(score, banked, reply);
            is_complete &= score.is_some();
            best = if score > best.0 { (score, value) } else { best };
            match question.all_moves {
                true => moves.push((text, value)),
                false if score.is_some() && score == ceiling => break,
                false => {}
            }
        }
        (
            if is_complete || (ceiling.is_some() && best.0 == ceiling) {
                best.1
            } else {
                ExactValue::Unknown
            },
            moves,
        )
    }
}

impl DynSolver for SwapSolver {
    fn solve(&mut self, board: &Board, question: &Question, effort: &Effort) -> Answer {
        // The choice of a side takes the whole score, which also answers any goal.
        let weak = question.weak && question.goal.is_none();
        let whole = Question { goal: None, weak, ..question.clone() };
        match (board.is_swap_open(), board.turn()) {
            (false, _) => self.0.solve(board, question, effort),
            (true, Side::First) => self.solve_opening(board, &whole, effort),
            (true, Side::Second) => self.solve_choice(board, &whole, effort),
        }
    }

    fn banked(&self, board: &Board) -> i32 {
        self.0.banked(board)
    }

    fn is_graded(&self) -> bool {
        self.0.is_graded()
    }

    fn first_goal(&self, board: &Board) -> i32 {
        if board.is_swap_open() { 0 } else { self.0.first_goal(board) }
    }

    fn forecast(&self, board: &Board, goal: i32, nodes: u64, opinion: Opinion) -> Option<Forecast> {
        self.0.forecast(board, goal, nodes, opinion)
    }

    fn forget(&mut self) {
        self.0.forget();
    }
}
