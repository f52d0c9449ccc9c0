//! Estimates the work that the open leaves of a proof need, after Knuth, "Estimating the Efficiency
//! of Backtrack Programs".
//!
//! A probe walks down from a leaf: along the cheapest move where one move will do, and along a random
//! one where all are needed. It solves the highest position of that path that is quick, and divides
//! the nodes by the path's probability. That counts a transposition once for each way to reach it,
//! and nothing for moves that are tried in vain. So each probe also solves a position whole and as
//! the walk would split it, and the ratio is applied at every level above.

use sowstone_core::random::Random;

use super::outlook::Costs;
use super::{Proof, ProofError, Worker};
use crate::{Board, Error, ExactValue};

/// A probe solves positions of about this many nodes for each second of the time limit.
const NODES_A_SECOND: f64 = 4000.0;
/// The walk ends at a position that takes this share of those nodes. Forecasts get as many.
const QUICK_SHARE: u64 = 100;
/// A position is given up at this many times those nodes.
const OVERRUN: u64 = 30;
/// The share of a move's probability that does not depend on its forecast.
const UNIFORM: f64 = 0.3;
const MOST_PROBES: usize = 2000;
const RESAMPLES: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The goal that the root is being tested for, as a value of `solve`.
    pub goal: i32,
    pub leaves: usize,
    pub probes: usize,
    pub nodes: f64,
    /// The 5th and the 95th percentile of `nodes`, by the bootstrap.
    pub range: [f64; 2],
    pub nodes_a_second: f64,
}

/// A position of a probe's path, and the answer that the proof needs there.
struct Visit {
    board: Board,
    goal: i32,
    reaches: bool,
    /// One over the probability of the path so far, and the number of its random choices.
    weight: f64,
    levels: i32,
}

#[derive(Clone, Copy, Default)]
struct Probe {
    /// The estimate if a position cost the sum of its parts, and the levels at which that matters.
    nodes: f64,
    levels: i32,
    /// The nodes of one position, solved whole and part by part.
    whole: f64,
    apart: f64,
}

fn mean(probes: &[Probe]) -> f64 {
    let sum = |part: &dyn Fn(&Probe) -> f64| probes.iter().map(part).sum::<f64>();
    let ratio = (1.0 + sum(&|it| it.whole)) / (1.0 + sum(&|it| it.apart));
    sum(&|it| it.nodes * libm::pow(ratio, it.levels.into())) / probes.len() as f64
}

/// Draws a place in `costs`, mostly in proportion to them, and returns it with its probability.
fn draw(costs: &[f64], random: &mut Random) -> (usize, f64) {
    let total: f64 = costs.iter().sum();
    let chance = |at: usize| UNIFORM / costs.len() as f64 + (1.0 - UNIFORM) * costs[at] / total;
    let mut rest = random.share();
    let is_drawn = |&at: &usize| {
        rest -= chance(at);
        rest <= 0.0
    };
    let at = (0..costs.len()).find(is_drawn).unwrap_or(0);
    (at, chance(at))
}

struct Prober<'a, 'w> {
    worker: &'a mut Worker<'w>,
    random: &'a mut Random,
    most_nodes: u64,
    /// The nodes of each search, and its nodes a second.
    speeds: Vec<(u64, f64)>,
}

impl Worker<'_> {
    /// Probes an unfinished proof until the time is up. `None` if no probe has ended by then.
    pub fn estimate(
        &mut self,
        proof: &mut Proof,
        random: &mut Random,
    ) -> Result<Option<Estimate>, ProofError> {
        let most_nodes = (self.time_left().as_secs_f64() * NODES_A_SECOND).clamp(1e4, 1e8) as u64;
        let goal = self.goal(proof)? - proof.nodes[super::ROOT].banked;
        let leaves = self.outlook(proof, most_nodes / QUICK_SHARE)?.needed_leaves();
        let costs = Vec::from_iter(leaves.iter().map(|leaf| leaf.cost));
        let mut prober = Prober { worker: self, random, most_nodes, speeds: Vec::new() };
        let mut probes = Vec::new();
        while probes.len() < MOST_PROBES {
            let (at, chance) = draw(&costs, prober.random);
            let ((id, goal), reaches) = (leaves[at].test, leaves[at].reaches);
            let board = proof.nodes[id].board.clone();
            let probe =
                prober.probe(Visit { board, goal, reaches, weight: 1.0 / chance, levels: 0 })?;
            if prober.worker.is_out_of_time() {
                break;
            }
            probes.push(probe);
        }
        let mut resample =
            || Vec::from_iter(probes.iter().filter_map(|_| prober.random.pick(&probes)).copied());
        let mut means = Vec::from_iter((0..RESAMPLES).map(|_| mean(&resample())));
        means.sort_by(f64::total_cmp);
        Ok((!probes.is_empty()).then(|| Estimate {
            goal,
            leaves: leaves.len(),
            probes: probes.len(),
            nodes: mean(&probes),
            range: [means[RESAMPLES / 20], means[RESAMPLES - 1 - RESAMPLES / 20]],
            nodes_a_second: prober.speed(),
        }))
    }
}

impl Prober<'_, '_> {
    /// The median speed of the longer searches. A mean would count the building of tablebases.
    fn speed(&self) -> f64 {
        let longest = self.speeds.iter().map(|&(nodes, _)| nodes).max().unwrap_or(0);
        let long = self.speeds.iter().filter(|&&(nodes, _)| nodes >= longest / 2);
        let mut speeds = Vec::from_iter(long.map(|&(_, speed)| speed));
        speeds.sort_by(f64::total_cmp);
        speeds.get(speeds.len() / 2).map_or(1.0, |speed| speed.max(1.0))
    }

    /// The nodes of a test from an empty table, if they are within `most`.
    fn cost(&mut self, board: &Board, goal: i32, most: u64) -> Result<Option<f64>, Error> {
        self.worker.solver.forget();
        let found = self.worker.test(board, goal, Some(most))?;
        self.speeds.push((found.nodes, found.nodes as f64 / found.time.as_secs_f64().max(1e-6)));
        Ok((found.value != ExactValue::Unknown).then_some(found.nodes as f64))
    }

    /// The distinct unfinished positions after a visit's moves.
    fn next_visits(visit: &Visit) -> Vec<Visit> {
        let mut seen = std::collections::HashSet::new();
        let children = visit.board.children().map(|(_, child)| child);
        let next = |board: Board| {
            let same_mover = board.turn() == visit.board.turn();
            let goal = if same_mover { visit.goal } else { 1 - visit.goal };
            Visit { board, goal, reaches: visit.reaches == same_mover, ..*visit }
        };
        children
            .filter(|it| it.result().is_none() && seen.insert(it.state().identity()))
            .map(next)
            .collect()
    }

    /// One step of a walk, unless the game ends with every move.
    fn step(&mut self, visit: &Visit) -> Result<Option<Visit>, Error> {
        let (quick, mut next) = (self.most_nodes / QUICK_SHARE, Self::next_visits(visit));
        let forecast = |it: &Visit| {
            Ok(Costs::from(self.worker.forecast(&it.board, it.goal, quick)?).to(it.reaches))
        };
        let costs = next.iter().map(forecast).collect::<Result<Vec<_>, Error>>()?;
        let cheapest = (0..costs.len()).min_by(|&one, &other| costs[one].total_cmp(&costs[other]));
        Ok(cheapest.map(|cheapest| {
            let (at, chance) =
                if visit.reaches { (cheapest, 1.0) } else { draw(&costs, self.random) };
            let (weight, levels) =
                (visit.weight / chance, visit.levels + i32::from(!visit.reaches));
            Visit { weight, levels, ..next.swap_remove(at) }
        }))
    }

    fn walk(&mut self, leaf: Visit) -> Result<Vec<Visit>, Error> {
        let (quick, mut path) = (self.most_nodes / QUICK_SHARE, vec![leaf]);
        while let Some(visit) = path.last()
            && !self.worker.is_out_of_time()
            && self.cost(&visit.board, visit.goal, quick)?.is_none()
            && let Some(next) = self.step(visit)?
        {
            path.push(next);
        }
        Ok(path)
    }

    /// The nodes of a position that should take no more than `most_nodes`, but may.
    fn work(&mut self, visit: &Visit) -> Result<f64, Error> {
        let most = self.most_nodes * OVERRUN;
        Ok(self.cost(&visit.board, visit.goal, most)?.unwrap_or(most as f64))
    }

    fn probe(&mut self, leaf: Visit) -> Result<Probe, Error> {
        let path = self.walk(leaf)?;
        let end = &path[path.len() - 1];
        // The choice must not depend on a position's own cost, or it would favour the easy ones.
        let is_affordable = |visit: &&Visit| end.weight / visit.weight <= QUICK_SHARE as f64;
        let visit = path.iter().filter(is_affordable).find(|it| !it.reaches).unwrap_or(end);
        let nodes = self.work(visit)?;
        let mut probe =
            Probe { nodes: visit.weight * nodes, levels: visit.levels, ..Probe::default() };
        if !visit.reaches && visit.levels > 0 {
            probe.whole = nodes;
            for mut next in Self::next_visits(visit) {
                while next.reaches
                    && let Some(cheapest) = self.step(&next)?
                {
                    next = cheapest;
                }
                probe.apart += self.work(&next)?;
            }
        }
        Ok(probe)
    }
}
