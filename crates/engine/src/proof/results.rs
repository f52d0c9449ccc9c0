//! Takes into a proof what `solve` has printed elsewhere.

use std::collections::HashMap;
use std::time::Duration;

use sowstone_search::solve::Bounds;

use super::Proof;
use crate::{Board, ExactValue};

/// One line of `solve`'s output.
pub struct LeafResult {
    /// The file and the line, for messages.
    pub source: String,
    pub board: Board,
    pub value: ExactValue,
    /// Zero unless `solve` was asked for them.
    pub nodes: u64,
    pub time: Duration,
}

/// What became of the results.
#[derive(Default, PartialEq, Eq, Debug)]
pub struct Intake {
    pub solved: usize,
    /// The solver gave up on these, so their moves are the leaves now.
    pub split: usize,
    /// These were known already, or lie in a part of the tree that is no longer needed.
    pub unneeded: usize,
}

impl Proof {
    /// Takes in the results, or names each that cannot be believed. The proof is then of no more use.
    pub fn take_in(&mut self, results: &[LeafResult]) -> Result<Intake, Vec<String>> {
        let (mut intake, mut refusals) = (Intake::default(), Vec::new());
        let mut earlier = HashMap::<String, Vec<(Bounds, &LeafResult)>>::new();
        for result in results {
            let LeafResult { source, board, value, .. } = result;
            let (bounds, line) = (value.bounds(self.scorer.banked(board)), board.line());
            let alike = earlier.entry(board.state().identity()).or_default();
            if let Some((_, other)) = alike.iter().find(|&&(it, _)| is_empty(it.and(bounds))) {
                refusals.push(format!(
                    "{source} has {value} for {line}, but {} has {}",
                    other.source, other.value
                ));
                continue;
            }
            alike.push((bounds, result));
            if let Err(cause) = self.take_one(result, &mut intake) {
                refusals.push(format!("{source}: {cause}"));
            }
        }
        if refusals.is_empty() { Ok(intake) } else { Err(refusals) }
    }

    fn take_one(&mut self, result: &LeafResult, intake: &mut Intake) -> Result<(), String> {
        let (LeafResult { board, value, .. }, root) = (result, self.root());
        let Some(id) = self.find(board) else {
            let is_below =
                board.line().start == root.line().start && board.moves().starts_with(root.moves());
            intake.unneeded += 1;
            return is_below
                .then_some(())
                .ok_or(format!("{} is no position of this proof", board.line()));
        };
        let (node, bounds) = (&self.nodes[id], self.bounds_of(board, *value));
        if is_empty(node.known.and(bounds)) {
            let known = self.describe(node, node.known);
            return Err(format!("it has {value} for {}, but the proof has {known}", board.line()));
        }
        if *value == ExactValue::Unknown && node.moves.is_empty() && node.known.exact().is_none() {
            self.split(id);
            intake.split += 1;
        } else if node.known.and(bounds) != node.known {
            self.record(id, bounds, result.nodes);
            intake.solved += 1;
        } else {
            intake.unneeded += 1;
            return Ok(());
        }
        self.spent_nodes = self.spent_nodes.saturating_add(result.nodes);
        self.spent_time = self.spent_time.saturating_add(result.time);
        self.back_up().map_err(|error| format!("with it, {error}"))
    }
}

fn is_empty(bounds: Bounds) -> bool {
    bounds.lower > bounds.upper
}
