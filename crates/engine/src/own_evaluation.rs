//! The textbook searches with a caller's own evaluation, which sees a [`Board`] and gives any number.

use std::cmp::Ordering;

use sowstone_core::game::{Outcome, Side};
use sowstone_core::{Counters, MOST_PLIES, Verdict};
use sowstone_search::textbook::{GameTree, Problem};

use crate::{Board, Error};

/// What such a search found, for the side to move.
pub struct Found {
    pub pv: Vec<String>,
    /// The evaluation at the end of the PV, unless there is a `mate`.
    pub estimate: f64,
    /// The plies to a win, or minus those to a loss.
    pub mate: Option<i32>,
    pub proven: Option<Verdict>,
    pub counters: Counters,
}

/// Minimax, or alpha-beta if it `prunes`. `evaluate` scores an unfinished board for its side to
/// move, and never gives NaN. Its first error ends the search.
pub fn search<E: From<Error>>(
    board: &Board,
    depth: u64,
    prunes: bool,
    evaluate: impl FnMut(&Board) -> Result<f64, E>,
) -> Result<Found, E> {
    let depth =
        u32::try_from(depth.max(1)).ok().filter(|&it| it <= MOST_PLIES).ok_or(Error::TooDeep)?;
    if board.result().is_some() {
        return Err(Error::GameOver.into());
    }
    let problem = OwnEvaluation { evaluate, max: board.turn(), failure: None };
    let mut tree = GameTree::new(problem, depth, prunes, Counters::default());
    let Some((Worth { decision, estimate }, pv)) = tree.search(&mut board.clone()) else {
        return Err(tree.problem.failure.unwrap_or(Error::GameOver.into()));
    };
    let mate = (decision != 0).then(|| decision.signum() * (WON - decision.abs()));
    let proven = mate.map(Verdict::of_sign).or(tree.sees_all.then_some(Verdict::Draw));
    Ok(Found { pv, estimate, mate, proven, counters: tree.counters })
}

const WON: i32 = MOST_PLIES as i32 + 1;

/// A value for MAX. A win outranks every estimate, and a quicker win a slower one.
#[derive(Clone, Copy, PartialEq)]
struct Worth {
    /// 0, or for a game that is won or lost, ±[`WON`] less its distance.
    decision: i32,
    estimate: f64,
}

impl Eq for Worth {}

impl Ord for Worth {
    fn cmp(&self, other: &Self) -> Ordering {
        let estimates = self.estimate.partial_cmp(&other.estimate).unwrap_or(Ordering::Equal);
        self.decision.cmp(&other.decision).then(estimates)
    }
}

impl PartialOrd for Worth {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

struct OwnEvaluation<F, E> {
    evaluate: F,
    max: Side,
    failure: Option<E>,
}

impl<F: FnMut(&Board) -> Result<f64, E>, E> Problem for OwnEvaluation<F, E> {
    type State = Board;
    type Move = String;
    type Value = Worth;
    type Node = Vec<String>;

    fn bounds() -> [Worth; 2] {
        [-WON, WON].map(|decision| Worth { decision, estimate: 0.0 })
    }

    fn node(&self, board: &Board) -> Vec<String> {
        board.legal_moves()
    }

    fn moves(node: &Vec<String>) -> (usize, impl Iterator<Item = String>) {
        (node.len(), node.iter().cloned())
    }

    fn is_max(&self, board: &Board) -> bool {
        board.turn() == self.max
    }

    fn make(board: &mut Board, legal: &String) -> Option<Outcome> {
        board.push(legal).ok().and(board.result())
    }

    fn take_back(board: &mut Board, _: &Vec<String>) {
        board.pop();
    }

    fn static_value(&mut self, board: &Board, outcome: Option<Outcome>, ply: u32) -> Option<Worth> {
        let (decision, estimate) = match outcome {
            Some(Outcome::Win(side)) if side == self.max => (WON - ply as i32, 0.0),
            Some(Outcome::Win(_)) => (ply as i32 - WON, 0.0),
            Some(Outcome::Draw) => (0, 0.0),
            None => {
                let own =
                    (self.evaluate)(board).map_err(|error| self.failure = Some(error)).ok()?;
                // Unlike a negation, this gives no negative zero.
                (0, if self.is_max(board) { own } else { 0.0 - own })
            }
        };
        Some(Worth { decision, estimate })
    }
}
