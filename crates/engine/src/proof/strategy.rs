//! The part of a proof that its values rest on, and the moves that it gives a player.

use sowstone_search::solve::Bounds;

use super::{Edge, NodeId, Proof, ProofError, ROOT};
use crate::Board;
use crate::book::{Book, Page};

/// The score that a book from a proof gives a won move, in cp.
const WON: i32 = 2000;

impl Proof {
    /// Forgets the failed tries and the open leaves below the nodes that are settled, which keeps the
    /// file small.
    pub fn prune(&mut self) -> Result<(), ProofError> {
        let mut needs = vec![None; self.nodes.len()];
        let mut is_open = vec![false; self.nodes.len()];
        self.keep_open(ROOT, &mut is_open, &mut needs);
        for ((node, need), is_open) in self.nodes.iter_mut().zip(needs).zip(is_open) {
            if !is_open {
                node.forecasts.clear();
                if need.is_none_or(|need| node.solved.and(need) == node.solved) {
                    node.moves.clear();
                }
                if need.is_none() && node.board.result().is_none() {
                    (node.solved, node.cost) = (self.span, 0);
                }
            }
        }
        self.back_up()
    }

    /// Keeps what is known of a node, and all its moves too unless that is its whole value.
    fn keep_open(&self, id: NodeId, is_open: &mut [bool], needs: &mut [Option<Bounds>]) {
        let node = &self.nodes[id];
        self.keep(id, node.known, needs);
        if node.known.exact().is_none() && !std::mem::replace(&mut is_open[id], true) {
            node.moves.iter().for_each(|edge| self.keep_open(edge.to, is_open, needs));
        }
    }

    /// Keeps what shows that a node's score is within `need`.
    fn keep(&self, id: NodeId, need: Bounds, needs: &mut [Option<Bounds>]) {
        let (node, kept) = (&self.nodes[id], needs[id].unwrap_or(self.span));
        if kept.and(need) == kept {
            return;
        }
        needs[id] = Some(kept.and(need));
        let mut keep = |edge: Edge, need: Bounds| {
            self.keep(edge.to, need.negated_unless(edge.same_mover), needs)
        };
        if need.lower > node.solved.lower.max(kept.lower) {
            let best = node.moves.iter().find(|&&edge| self.known_of(edge).lower >= need.lower);
            best.into_iter()
                .for_each(|&edge| keep(edge, Bounds { lower: need.lower, ..self.span }));
        }
        if need.upper < node.solved.upper.min(kept.upper) {
            node.moves
                .iter()
                .for_each(|&edge| keep(edge, Bounds { upper: need.upper, ..self.span }));
        }
    }

    /// The moves that keep the proven value, for whichever side has one to keep.
    pub(crate) fn book(&self) -> Result<Book, ProofError> {
        let mut book = Book::beginning_at(self.root());
        self.is_finished().then_some(()).ok_or(ProofError::Unfinished)?;
        self.add_pages(self.root(), &mut book, &mut Default::default());
        Ok(book)
    }

    /// It follows the game and not the nodes, since a book may not know a game's mirror images.
    fn add_pages(&self, board: &Board, book: &mut Book, seen: &mut std::collections::HashSet<u64>) {
        let node = self.find(board).map(|id| &self.nodes[id]).filter(|node| !node.moves.is_empty());
        let Some(node) = node.filter(|_| seen.insert(board.canonical_key())) else { return };
        let (sure, mut moves) = (node.known.lower, Vec::new());
        for (text, child) in board.children() {
            let edge =
                self.find(&child).map(|to| Edge { to, same_mover: child.turn() == board.turn() });
            if sure > self.span.lower && edge.is_some_and(|edge| self.known_of(edge).lower >= sure)
            {
                moves.push((text, WON * sure.signum()));
            }
            self.add_pages(&child, book, seen);
        }
        if !moves.is_empty() {
            let line = board.moves()[self.root().moves().len()..].to_vec();
            book.add(board, Page { line, moves });
        }
    }
}
