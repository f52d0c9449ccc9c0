//! Works on a proof on this machine: forecasts its leaves, and solves them or lists them as jobs.

use std::fmt;
use std::time::Duration;

use sowstone_core::game::PositionLine;
use sowstone_core::{Limit, Score};
use sowstone_search::eval::network::CP_PER_LOGIT;
use sowstone_search::solve::Forecast;
use web_time::Instant;

use super::outlook::{Outlook, Test};
use super::{Node, Proof, ProofError, ROOT};
use crate::{
    Board, Engine, Error, ExactValue, Options, Question, Solution, Solver, SolverOptions,
    SolverProgress,
};

/// A leaf is split once it has taken this share of the proof's nodes so far, within these limits. So
/// a kill loses little, and the file grows slowly.
const ATTEMPT_SHARE: u64 = 64;
const ATTEMPT_NODES: (u64, u64) = (100_000, 500_000_000);
/// A leaf that is forecast to take more nodes than this is split untried, since forecasts choose among
/// its moves better than the solver does.
const MOST_TRIED_NODES: f32 = 2e8;
/// The engine that helps with forecasts gets this share of the solver's memory, besides that.
const ENGINE_SHARE: usize = 32;
/// A forecast gets this share of an attempt's nodes.
const FORECAST_SHARE: u64 = 200;
/// The least nodes of a forecast for jobs, whose size is not known here.
const JOB_FORECAST_NODES: u64 = 20_000;
/// What a point of the score is worth to the engine, and the most that its opinion counts for.
const CP_A_POINT: f32 = 100.0;
const MOST_LOGITS: f32 = 10.0;

/// A line for `solve`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Job {
    pub line: PositionLine,
    /// A game whose only scores are win, loss and draw needs none.
    pub goal: Option<i32>,
}

impl fmt::Display for Job {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.line.fmt(out)?;
        self.goal.iter().try_for_each(|goal| write!(out, " goal {goal}"))
    }
}

pub struct Worker<'a> {
    pub(super) solver: Solver,
    engine: Engine,
    first_goal: Option<i32>,
    last_path: Vec<Test>,
    deadline: Option<Instant>,
    on_progress: &'a (dyn Fn(&SolverProgress) + Sync),
}

impl<'a> Worker<'a> {
    pub fn new(
        solver: Solver,
        time_limit: Option<Duration>,
        on_progress: &'a (dyn Fn(&SolverProgress) + Sync),
    ) -> Self {
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let (usual, SolverOptions { threads, hash_megabytes, .. }) =
            (Options::default(), solver.options.clone());
        let hash_megabytes = (hash_megabytes / ENGINE_SHARE).max(usual.hash_megabytes);
        let engine = Engine::new(Options { threads, hash_megabytes, ..usual });
        let last_path = Vec::new();
        Self { solver, engine, first_goal: None, last_path, deadline, on_progress }
    }

    pub(super) fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
    }

    pub fn is_out_of_time(&self) -> bool {
        self.time_left().is_zero()
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        self.solver.take_warnings()
    }

    /// The leaf that was tried last.
    pub fn last_leaf<'p>(&self, proof: &'p Proof) -> &'p Board {
        &proof.nodes[self.last_path.last().map_or(ROOT, |&(id, _)| id)].board
    }

    /// The goal that the root of an unfinished proof is being tested for.
    pub(super) fn goal(&mut self, proof: &Proof) -> Result<i32, Error> {
        let first = match self.first_goal {
            Some(goal) => goal,
            None => self.solver.load(proof.root())?.first_goal(proof.root()),
        };
        let known = proof.nodes[ROOT].known;
        Ok((*self.first_goal.insert(first)).clamp(known.lower + 1, known.upper))
    }

    /// Asks the solver whether the final score of `board` reaches `goal`.
    pub(super) fn test(
        &mut self,
        board: &Board,
        goal: i32,
        node_limit: Option<u64>,
    ) -> Result<Solution, Error> {
        let goal = goal - self.solver.load(board)?.banked(board);
        let question =
            Question { node_limit, ..Question::new() }.goal(goal).time_limit(self.time_left());
        self.solver.solve_with(board, &question, self.on_progress)
    }

    /// The solver's forecast, or else one from the engine's score.
    pub(super) fn forecast(
        &mut self,
        board: &Board,
        goal: i32,
        nodes: u64,
    ) -> Result<Forecast, Error> {
        let (engine, mut failure) = (&mut self.engine, None);
        let mut opinion = |nodes| {
            opinion(engine, board, nodes).map_err(|error| failure = Some(error)).unwrap_or(0.0)
        };
        let solver = self.solver.load(board)?;
        let forecast = solver.forecast(board, goal, nodes, &mut opinion);
        let forecast = forecast.unwrap_or_else(|| plain_forecast(board, goal, opinion(nodes)));
        failure.map_or(Ok(forecast), Err)
    }

    /// The outlook for the root's goal, once every open leaf has a forecast.
    pub(super) fn outlook<'p>(
        &mut self,
        proof: &'p mut Proof,
        least_nodes: u64,
    ) -> Result<Outlook<'p>, Error> {
        let (goal, nodes) =
            (self.goal(proof)?, (attempt_nodes(proof) / FORECAST_SHARE).max(least_nodes));
        for (id, goal) in Outlook::new(proof, goal).unforecast {
            let nodes = if self.is_out_of_time() { 1 } else { nodes };
            let forecast = self.forecast(&proof.nodes[id].board, goal, nodes)?;
            proof.nodes[id].forecasts.push((goal, forecast));
        }
        Ok(Outlook::new(proof, goal))
    }

    /// Tries the most-proving leaf of an unfinished proof, and splits it if it is too hard.
    pub fn step(&mut self, proof: &mut Proof) -> Result<(), ProofError> {
        let started = Instant::now();
        self.last_path = self.outlook(proof, 1)?.most_proving(&self.last_path);
        let (id, goal) = self.last_path[self.last_path.len() - 1];
        let Node { board, forecasts, .. } = &proof.nodes[id];
        let is_dear = |it: &Forecast| libm::expf(it.reach.min(it.miss)) > MOST_TRIED_NODES;
        let (value, nodes) = match forecasts.iter().any(|it| it.0 == goal && is_dear(&it.1)) {
            true => (ExactValue::Unknown, 0),
            false => {
                self.test(board, goal, Some(attempt_nodes(proof))).map(|it| (it.value, it.nodes))?
            }
        };
        match value {
            ExactValue::Unknown if self.is_out_of_time() => {}
            ExactValue::Unknown => proof.split(id),
            value => proof.record(id, proof.bounds_of(board, value), nodes),
        }
        proof.spent_nodes = proof.spent_nodes.saturating_add(nodes);
        proof.spent_time = proof.spent_time.saturating_add(started.elapsed());
        proof.back_up()
    }

    /// Up to `count` leaves that the proof needs. While there are fewer, it splits the costliest.
    pub fn jobs(&mut self, proof: &mut Proof, count: usize) -> Result<Vec<Job>, ProofError> {
        // A split may add no leaf, and a small game may have too few.
        let mut splits_left = 4 * count;
        while !proof.is_finished() {
            let mut leaves = self.outlook(proof, JOB_FORECAST_NODES)?.needed_leaves();
            if leaves.len() >= count || splits_left == 0 || self.is_out_of_time() {
                let job = |(id, goal): Test| {
                    let node = &proof.nodes[id];
                    Job {
                        line: node.board.line(),
                        goal: proof.scorer.is_graded().then_some(goal - node.banked),
                    }
                };
                return Ok(leaves.iter().take(count).map(|leaf| job(leaf.test)).collect());
            }
            leaves.sort_by(|one, other| other.cost.total_cmp(&one.cost));
            let splits = (leaves.len().min(count - leaves.len()) / 8).clamp(1, splits_left);
            leaves.iter().take(splits).for_each(|leaf| proof.split(leaf.test.0));
            splits_left -= splits;
            proof.back_up()?;
        }
        Ok(Vec::new())
    }
}

/// The engine's log-odds that the mover wins.
fn opinion(engine: &mut Engine, board: &Board, nodes: u64) -> Result<f32, Error> {
    Ok(match engine.search(board, Limit::nodes(nodes))?.score {
        Some(Score::Cp(cp)) => cp as f32 / CP_PER_LOGIT as f32,
        Some(Score::Mate(plies)) => plies.signum() as f32 * f32::MAX,
        None => 0.0,
    })
}

/// A forecast for any game, from the odds alone.
fn plain_forecast(board: &Board, goal: i32, logits: f32) -> Forecast {
    let needed = CP_A_POINT * (goal as f32 - 0.5) / CP_PER_LOGIT as f32;
    let logits = (logits - needed).clamp(-MOST_LOGITS, MOST_LOGITS);
    // A proof has all moves at every second ply, so each ply takes the root of their number.
    let (mut size, mut earlier) = (0.0, board.clone());
    while earlier.pop().is_some() {
        size -= libm::logf(earlier.legal_moves().len() as f32) / 2.0;
    }
    Forecast { reach: size - logits, miss: size + logits }
}

fn attempt_nodes(proof: &Proof) -> u64 {
    (proof.spent_nodes / ATTEMPT_SHARE).clamp(ATTEMPT_NODES.0, ATTEMPT_NODES.1)
}
