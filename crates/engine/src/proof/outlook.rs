//! What is left to do for one goal: the forecast cost of each node, backed up as proof numbers are.

use std::collections::{HashMap, HashSet};

use sowstone_search::solve::Forecast;

use super::{Edge, NodeId, Proof, ROOT};

/// The search keeps to its last path until another move looks this many times as cheap, since the
/// solver's table holds what lies near that path.
const INERTIA: f64 = 3.0;

/// A node, and the goal that its mover is to reach or to miss.
pub(super) type Test = (NodeId, i32);

/// The nodes that it takes to show that the mover reaches the goal, and that the mover misses it.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    pub(super) reach: f64,
    pub(super) miss: f64,
}

impl From<Forecast> for Costs {
    fn from(Forecast { reach, miss }: Forecast) -> Self {
        Self { reach: libm::exp(reach.into()), miss: libm::exp(miss.into()) }
    }
}

impl Costs {
    pub(super) fn seen_by(self, same_mover: bool) -> Self {
        if same_mover { self } else { Self { reach: self.miss, miss: self.reach } }
    }

    pub(super) fn to(self, reach: bool) -> f64 {
        if reach { self.reach } else { self.miss }
    }
}

/// An open leaf, and the answer that the proof needs of it.
#[derive(Clone, Copy)]
pub(super) struct OpenLeaf {
    pub(super) test: Test,
    pub(super) reaches: bool,
    pub(super) cost: f64,
}

pub(super) struct Outlook<'a> {
    proof: &'a Proof,
    goal: i32,
    costs: HashMap<Test, Costs>,
    /// The open leaves that have no forecast. Until they have, the costs mean nothing.
    pub(super) unforecast: Vec<Test>,
}

impl<'a> Outlook<'a> {
    pub(super) fn new(proof: &'a Proof, goal: i32) -> Self {
        let mut outlook = Self { proof, goal, costs: HashMap::new(), unforecast: Vec::new() };
        outlook.back_up((ROOT, goal));
        outlook
    }

    fn back_up(&mut self, (id, goal): Test) -> Costs {
        if let Some(&costs) = self.costs.get(&(id, goal)) {
            return costs;
        }
        let (node, lost) = (&self.proof.nodes[id], Costs { reach: f64::INFINITY, miss: 0.0 });
        let costs = match node.known.answer(goal) {
            Some(score) => lost.seen_by(score < goal),
            None if node.moves.is_empty() => {
                let forecast = node.forecasts.iter().find(|&&(it, _)| it == goal).map(|it| it.1);
                self.unforecast.extend(forecast.is_none().then_some((id, goal)));
                forecast.unwrap_or(Forecast { reach: 0.0, miss: 0.0 }).into()
            }
            None => {
                let mut distinct = HashSet::new();
                node.moves.iter().filter(|edge| distinct.insert(edge.to)).fold(
                    lost,
                    |costs, edge| {
                        let next =
                            self.back_up((edge.to, edge.goal(goal))).seen_by(edge.same_mover);
                        Costs { reach: costs.reach.min(next.reach), miss: costs.miss + next.miss }
                    },
                )
            }
        };
        self.costs.insert((id, goal), costs);
        costs
    }

    /// The open moves of a node, each with the cost of showing that it reaches the goal.
    fn open_moves(&self, (id, goal): Test) -> impl Iterator<Item = (Edge, f64)> {
        let is_open = move |&edge: &Edge| self.proof.known_of(edge).answer(goal).is_none();
        self.proof.nodes[id].moves.iter().copied().filter(is_open).map(move |edge| {
            (edge, self.costs[&(edge.to, edge.goal(goal))].seen_by(edge.same_mover).reach)
        })
    }

    /// The path to the most-proving leaf, which both a proof and a disproof would need.
    pub(super) fn most_proving(&self, last_path: &[Test]) -> Vec<Test> {
        let mut path = vec![(ROOT, self.goal)];
        loop {
            let test = path[path.len() - 1];
            let weigh = |(edge, cost): (Edge, f64)| {
                let next = (edge.to, edge.goal(test.1));
                (next, if last_path.contains(&next) { cost / INERTIA } else { cost })
            };
            match self.open_moves(test).map(weigh).min_by(|one, other| one.1.total_cmp(&other.1)) {
                Some((next, _)) => path.push(next),
                None => return path,
            }
        }
    }

    /// The leaves that settle the goal in the cheaper way if all go as forecast. The most doubtful
    /// move of each node comes first.
    pub(super) fn needed_leaves(&self) -> Vec<OpenLeaf> {
        let (root, mut leaves) = ((ROOT, self.goal), Vec::new());
        let Costs { reach, miss } = self.costs[&root];
        self.collect(root, reach <= miss, &mut HashSet::new(), &mut leaves);
        leaves
    }

    fn collect(
        &self,
        test: Test,
        reaches: bool,
        seen: &mut HashSet<Test>,
        leaves: &mut Vec<OpenLeaf>,
    ) {
        if !seen.insert(test) {
            return;
        }
        let mut moves = Vec::from_iter(self.open_moves(test));
        if moves.is_empty() {
            leaves.push(OpenLeaf { test, reaches, cost: self.costs[&test].to(reaches) });
        }
        moves.sort_by(|one, other| one.1.total_cmp(&other.1));
        for (edge, _) in moves.into_iter().take(if reaches { 1 } else { usize::MAX }) {
            self.collect((edge.to, edge.goal(test.1)), reaches == edge.same_mover, seen, leaves);
        }
    }
}
