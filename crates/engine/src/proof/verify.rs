//! Solves the leaves of a proof again. Reading the file has checked the rest of the tree.

use sowstone_core::Shard;
use sowstone_core::random::Random;

use super::{Node, Proof, ProofError, Worker};
use crate::{ExactValue, Solver, SolverOptions};

/// The plain solver may try a leaf for this many times the nodes that the leaf took, and a few more.
const PLAIN_FACTOR: u64 = 40;
const LEAST_PLAIN_NODES: u64 = 20_000;
/// In all it may take so many nodes, and this share of those of the full solver.
const PLAIN_ALLOWANCE: u64 = 20_000_000;
const PLAIN_SHARE: u64 = 8;

#[derive(Clone, Copy, Default, Debug)]
pub struct Verified {
    /// The leaves that were to be solved again, and those that have been.
    pub wanted: usize,
    pub solved: usize,
    /// Those that were solved without tablebases, pruning rules and learned ordering.
    pub plainly: usize,
}

impl Worker<'_> {
    /// Checks a `sample` of the shard's leaves, or all, until the time is up. The solver must have no
    /// book.
    pub fn verify(
        &mut self,
        proof: &Proof,
        shard: Shard,
        sample: Option<(usize, &mut Random)>,
        on_leaf: &dyn Fn(Verified),
    ) -> Result<Verified, ProofError> {
        let mut leaves = proof.leaves_of(shard);
        if let Some((count, random)) = sample {
            random.shuffle(&mut leaves);
            leaves.truncate(count);
        }
        let options = SolverOptions { book: false, ..SolverOptions::default() };
        let mut spare = Solver { options, plain: true, ..Solver::default() };
        let (mut done, mut allowance) =
            (Verified { wanted: leaves.len(), ..Default::default() }, PLAIN_ALLOWANCE);
        for leaf in leaves {
            let most = leaf.cost.saturating_mul(PLAIN_FACTOR).saturating_add(LEAST_PLAIN_NODES);
            let mut is_plain = false;
            if most <= allowance {
                std::mem::swap(&mut self.solver, &mut spare);
                let checked = self.check(proof, leaf, Some(most));
                std::mem::swap(&mut self.solver, &mut spare);
                let (is_answered, nodes) = checked?;
                (is_plain, allowance) = (is_answered, allowance.saturating_sub(nodes));
            }
            if !is_plain {
                let (true, nodes) = self.check(proof, leaf, None)? else { break };
                allowance += nodes / PLAIN_SHARE;
            }
            (done.solved, done.plainly) = (done.solved + 1, done.plainly + usize::from(is_plain));
            on_leaf(done);
        }
        Ok(done)
    }

    /// Tests each of a leaf's bounds. Returns whether the solver could answer, and its nodes.
    fn check(
        &mut self,
        proof: &Proof,
        leaf: &Node,
        limit: Option<u64>,
    ) -> Result<(bool, u64), ProofError> {
        let (claimed, mut nodes) = (leaf.solved, 0);
        let goals = [claimed.lower, claimed.upper + 1];
        for goal in goals.into_iter().filter(|&goal| proof.span.answer(goal).is_none()) {
            let found = self.test(&leaf.board, goal, limit)?;
            nodes += found.nodes;
            if found.value == ExactValue::Unknown {
                return Ok((false, nodes));
            }
            let both = claimed.and(proof.bounds_of(&leaf.board, found.value));
            if both.lower > both.upper {
                let (position, claimed) =
                    (leaf.board.line().to_string(), proof.describe(leaf, claimed));
                return Err(ProofError::Refuted { position, claimed, found: found.value });
            }
        }
        Ok((true, nodes))
    }
}

impl Proof {
    /// A stretch of the solved leaves that took an equal share of the nodes. Neighbours stay together,
    /// since they share entries of the solver's table.
    fn leaves_of(&self, shard: Shard) -> Vec<&Node> {
        let mut leaves = Vec::from_iter(self.nodes.iter().filter(|node| self.is_solved_leaf(node)));
        leaves.sort_by_key(|leaf| leaf.board.moves());
        let size = |leaf: &Node| u128::from(leaf.cost) + 1;
        let (total, mut end) = (leaves.iter().copied().map(size).sum(), 0);
        leaves.retain(|leaf| {
            end += size(leaf);
            shard.covers(end - 1, total)
        });
        leaves
    }
}
