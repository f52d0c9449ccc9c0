//! Proofs that outlast a process or a machine.
//!
//! A [`Proof`] is the top of a proof tree. Its leaves are positions for any solver, and its other
//! nodes get their bounds from their moves. It is grown best first, as in Wu and others, "Job-Level
//! Proof-Number Search", with forecasts of the work in place of proof numbers.
//!
//! | module | has |
//! | --- | --- |
//! | `file` | the proof as text |
//! | `outlook` | which leaves to solve, and which first |
//! | `worker` | solving leaves here, and listing them as jobs |
//! | `results` | taking in what other machines have solved |
//! | `estimate` | the work that is left |
//! | `verify` | solving the leaves again |
//! | `strategy` | the part of the tree that the result rests on, and the moves that it gives |

mod estimate;
mod file;
mod outlook;
mod results;
mod strategy;
#[cfg(test)]
mod tests;
mod verify;
mod worker;

use std::collections::HashMap;
use std::time::Duration;

use sowstone_core::Verdict;
use sowstone_search::solve::{Bounds, Effort, Forecast, Resources};
use thiserror::Error;

pub use self::estimate::Estimate;
pub use self::results::{Intake, LeafResult};
pub use self::verify::Verified;
pub use self::worker::{Job, Worker};

use crate::catalog::DynSolver;
use crate::{Board, Error, ExactValue, Question};

/// Why a proof cannot be read or go on.
#[derive(Debug, Error)]
pub enum ProofError {
    #[error("it is no proof")]
    Foreign,
    #[error("it has format {0}, and this version reads {FORMAT}", FORMAT = file::FORMAT)]
    Format(String),
    #[error("it is a proof for {found}, not for {wanted}")]
    OtherGame { found: String, wanted: String },
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: String },
    #[error("the proof is not finished")]
    Unfinished,
    #[error("the values for {0} contradict each other")]
    Contradiction(String),
    #[error("the proof has {claimed} for {position}, but the solver finds {found}")]
    Refuted { position: String, claimed: String, found: ExactValue },
    #[error(transparent)]
    Engine(#[from] Error),
}

/// A node's place in [`Proof::nodes`].
type NodeId = usize;
const ROOT: NodeId = 0;

/// A position, with all its transpositions and mirror images. Scores are final, and for its mover.
struct Node {
    board: Board,
    /// The part of the score that is won already. It is in no value that is printed.
    banked: i32,
    /// What a solver has proven of the position itself, and in how many nodes.
    solved: Bounds,
    cost: u64,
    /// Every legal move if the node has been split, and otherwise none.
    moves: Vec<Edge>,
    /// What `solved` and the moves prove together.
    known: Bounds,
    /// For each goal that has been considered.
    forecasts: Vec<(i32, Forecast)>,
}

#[derive(Clone, Copy)]
struct Edge {
    to: NodeId,
    same_mover: bool,
}

impl Edge {
    /// The goal that the next mover has to reach, or to miss, for this mover to reach `goal`.
    fn goal(self, goal: i32) -> i32 {
        if self.same_mover { goal } else { 1 - goal }
    }
}

pub struct Proof {
    nodes: Vec<Node>,
    by_identity: HashMap<String, NodeId>,
    /// The scores that the proof tells apart: all of them, or only who wins.
    span: Bounds,
    /// A solver without memory, which knows how the game is scored.
    scorer: Box<dyn DynSolver>,
    /// The work so far, with the attempts that gave up.
    pub spent_nodes: u64,
    pub spent_time: Duration,
}

impl Proof {
    /// A proof of the value of `root`, or if it is `weak` only of who wins, with nothing done yet.
    pub fn new(root: &Board, weak: bool) -> Result<Self, ProofError> {
        let scorer =
            root.entry().solver(&Resources { plays: true, plain: true, ..Resources::default() });
        let scorer = scorer.map_err(|cause| Error::Allocation { megabytes: 1, cause })?;
        let mut proof = Self {
            nodes: Vec::new(),
            by_identity: HashMap::new(),
            span: if weak || !scorer.is_graded() { Bounds::SIGN } else { Bounds::ANY },
            scorer,
            spent_nodes: 0,
            spent_time: Duration::ZERO,
        };
        proof.node_for(root.clone());
        Ok(proof)
    }

    pub fn root(&self) -> &Board {
        &self.nodes[ROOT].board
    }

    pub fn is_weak(&self) -> bool {
        self.span == Bounds::SIGN
    }

    pub fn is_finished(&self) -> bool {
        self.nodes[ROOT].known.exact().is_some()
    }

    /// The root's value, as `solve` would print it.
    pub fn value(&self) -> ExactValue {
        let root = &self.nodes[ROOT];
        root.known.exact().map_or(ExactValue::Unknown, |score| self.exactly(root, score))
    }

    /// What is proven of the root so far.
    pub fn bounds(&self) -> String {
        self.describe(&self.nodes[ROOT], self.nodes[ROOT].known)
    }

    /// The positions that a solver has answered.
    pub fn solved_leaves(&self) -> usize {
        self.nodes.iter().filter(|node| self.is_solved_leaf(node)).count()
    }

    fn is_solved_leaf(&self, node: &Node) -> bool {
        node.solved != self.span && node.board.result().is_none()
    }

    fn exactly(&self, node: &Node, score: i32) -> ExactValue {
        match self.is_weak() {
            true => ExactValue::Verdict(Verdict::of_sign(score)),
            false => ExactValue::Score(score - node.banked),
        }
    }

    /// Bounds on a node's score, as one value or as two with a space between them.
    fn describe(&self, node: &Node, bounds: Bounds) -> String {
        let lower = ExactValue::AtLeast(bounds.lower - node.banked);
        let upper = ExactValue::AtMost(bounds.upper - node.banked);
        match (bounds.exact(), bounds.lower > self.span.lower, bounds.upper < self.span.upper) {
            (Some(score), ..) => self.exactly(node, score).to_string(),
            (None, true, true) => format!("{lower} {upper}"),
            (None, true, false) => lower.to_string(),
            (None, false, true) => upper.to_string(),
            (None, false, false) => ExactValue::Unknown.to_string(),
        }
    }

    /// The bounds that a solver's value for `board` gives.
    fn bounds_of(&self, board: &Board, value: ExactValue) -> Bounds {
        value.bounds(self.scorer.banked(board)).clamped_to(self.span)
    }

    fn find(&self, board: &Board) -> Option<NodeId> {
        self.by_identity.get(&board.state().identity()).copied()
    }

    /// The node of `board`, which is added if it is new.
    fn node_for(&mut self, board: Board) -> NodeId {
        let id = *self.by_identity.entry(board.state().identity()).or_insert(self.nodes.len());
        if id == self.nodes.len() {
            let value = match board.result() {
                Some(_) => self.scorer.solve(&board, &Question::new(), &Effort::unlimited()).0,
                None => ExactValue::Unknown,
            };
            let (solved, banked) = (self.bounds_of(&board, value), self.scorer.banked(&board));
            let (moves, forecasts) = (Vec::new(), Vec::new());
            self.nodes.push(Node {
                board,
                banked,
                solved,
                cost: 0,
                moves,
                known: solved,
                forecasts,
            });
        }
        id
    }

    /// Makes a leaf's moves the leaves in its place.
    fn split(&mut self, id: NodeId) {
        let board = self.nodes[id].board.clone();
        let edge = |(_, child): (_, Board)| Edge {
            same_mover: child.turn() == board.turn(),
            to: self.node_for(child),
        };
        self.nodes[id].moves = board.children().map(edge).collect();
    }

    /// Notes what a solver has proven, in so many nodes.
    fn record(&mut self, id: NodeId, bounds: Bounds, cost: u64) {
        let node = &mut self.nodes[id];
        let solved = node.solved.and(bounds);
        if solved != node.solved {
            (node.solved, node.cost) = (solved, node.cost.max(cost));
        }
    }

    /// What is known of a move's score, for the side that plays it.
    fn known_of(&self, edge: Edge) -> Bounds {
        self.nodes[edge.to].known.negated_unless(edge.same_mover)
    }

    /// Works out every node's `known` by minimax. An error names a node whose bounds cannot all hold.
    fn back_up(&mut self) -> Result<(), ProofError> {
        let mut is_done = vec![false; self.nodes.len()];
        (0..self.nodes.len()).try_for_each(|id| self.back_up_from(id, &mut is_done))
    }

    fn back_up_from(&mut self, id: NodeId, is_done: &mut [bool]) -> Result<(), ProofError> {
        if std::mem::replace(&mut is_done[id], true) {
            return Ok(());
        }
        for at in 0..self.nodes[id].moves.len() {
            self.back_up_from(self.nodes[id].moves[at].to, is_done)?;
        }
        let best =
            self.nodes[id].moves.iter().map(|&edge| self.known_of(edge)).reduce(Bounds::or_better);
        let node = &mut self.nodes[id];
        node.known = node.solved.and(best.unwrap_or(self.span));
        match node.known.lower <= node.known.upper {
            true => Ok(()),
            false => Err(ProofError::Contradiction(node.board.line().to_string())),
        }
    }
}
