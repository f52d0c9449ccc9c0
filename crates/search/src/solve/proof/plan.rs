//! Sharpens a position's proof numbers by planning its proof, without carrying any of it out.
//!
//! A proof-number search follows one line to its end, and learns little of the rest. A plan refines
//! the dearest leaves of the cheapest proof first, as AO* does (Nilsson, "Principles of Artificial
//! Intelligence").

use super::proof_tree::{BestFirstGame, CAUTION, ProofNumbers, ProofTree};

/// A plan keeps to a move until it looks this many times as dear as the next best.
const SLACK: f32 = 1.3;

/// The numbers of `node`, from a tree of about so many `nodes`.
pub fn planned<P: BestFirstGame>(game: &P, node: P::Node, nodes: u64) -> ProofNumbers {
    let mut tree = ProofTree::leaf(game, node);
    let mut planner = Planner { game, cheap: tree.numbers.least(), nodes_left: nodes };
    while planner.nodes_left > 0 && planner.cheap > 1.0 {
        planner.cheap /= 2.0;
        let ProofNumbers { win, loss } = tree.numbers;
        planner.refine(&mut tree, win < loss, SLACK * win.max(loss));
    }
    tree.numbers
}

struct Planner<'a, P> {
    game: &'a P,
    /// A leaf that costs no more than this is left as it is.
    cheap: f32,
    nodes_left: u64,
}

impl<P: BestFirstGame> Planner<'_, P> {
    /// Refines the proof that the mover `wins`, or loses, until it looks dearer than `most`.
    fn refine(&mut self, tree: &mut ProofTree<P::Node>, wins: bool, most: f32) {
        if tree.children.is_empty() {
            let cost = if wins { tree.numbers.win } else { tree.numbers.loss };
            if cost <= self.cheap || self.nodes_left == 0 {
                return;
            }
            tree.children = ProofTree::leaves_below(self.game, &tree.node);
            self.nodes_left = self.nodes_left.saturating_sub(1 + tree.children.len() as u64);
            if tree.children.is_empty() {
                return;
            }
            tree.back_up();
        }
        if wins { self.refine_cheapest(tree, most) } else { self.refine_all(tree, most) }
    }

    fn refine_cheapest(&mut self, tree: &mut ProofTree<P::Node>, most: f32) {
        while tree.numbers.win <= most && self.nodes_left > 0 {
            tree.children.sort_by(|one, other| one.numbers.loss.total_cmp(&other.numbers.loss));
            let rival = tree.children.get(1).map_or(f32::INFINITY, |it| it.numbers.loss);
            self.refine(&mut tree.children[0], false, most.min(SLACK * rival));
            tree.back_up();
            if tree.children[0].numbers.loss <= rival {
                return;
            }
        }
    }

    fn refine_all(&mut self, tree: &mut ProofTree<P::Node>, most: f32) {
        tree.children.sort_by(|one, other| other.numbers.win.total_cmp(&one.numbers.win));
        for at in 0..tree.children.len() {
            let (spare, child) = (most - tree.numbers.loss, &mut tree.children[at]);
            if spare < 0.0 {
                return;
            }
            self.refine(child, true, child.numbers.win + spare / CAUTION);
            tree.back_up();
        }
    }
}
