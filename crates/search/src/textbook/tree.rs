//! The textbook's mutually recursive `value`, `max_value` and `min_value`.

use std::hint::select_unpredictable;

use sowstone_core::game::Outcome;
use sowstone_core::{Counters, NodeKind};

/// A game and an evaluation, as the textbook search needs them.
pub trait Problem {
    /// The game in play, on which moves are made and taken back.
    type State;
    type Move: Clone;
    /// A value for MAX.
    type Value: Copy + Ord;
    /// What is kept of a state while its moves are tried.
    type Node;

    /// A value below every other, and one above every other.
    fn bounds() -> [Self::Value; 2];
    fn node(&self, state: &Self::State) -> Self::Node;
    /// The number of legal moves, and the moves in the game's order.
    fn moves(node: &Self::Node) -> (usize, impl Iterator<Item = Self::Move>);
    fn is_max(&self, state: &Self::State) -> bool;
    /// Plays a legal move, and returns the result if that ends the game.
    fn make(state: &mut Self::State, legal: &Self::Move) -> Option<Outcome>;
    fn take_back(state: &mut Self::State, before: &Self::Node);

    /// The utility of a finished game, or the evaluation of any other. `None` aborts the search.
    fn static_value(
        &mut self,
        state: &Self::State,
        outcome: Option<Outcome>,
        ply: u32,
    ) -> Option<Self::Value>;

    /// The moves to try, unless they are all the moves in the game's order.
    fn ordered_moves(
        &self,
        _: &mut Self::State,
        _ply: u32,
        _: &mut Counters,
    ) -> Option<Vec<Self::Move>> {
        None
    }

    fn must_stop(&mut self, _nodes: u64) -> bool {
        false
    }

    fn is_traced(&self) -> bool {
        false
    }

    /// Hears of the node at the end of `path`, with the bounds that it was called with.
    fn trace(&self, _path: &[Self::Move], _: NodeKind, _bounds: [Self::Value; 2], _: Self::Value) {}
}

/// One search to a fixed depth. Its functions return `None` once it is aborted.
pub struct GameTree<P: Problem> {
    pub problem: P,
    pub counters: Counters,
    /// The farthest ply that was reached.
    pub deepest: u32,
    /// Whether every leaf was a finished game.
    pub sees_all: bool,
    depth: u32,
    prunes: bool,
    /// The triangular PV table: the best line from the current node of each ply.
    lines: Vec<Vec<P::Move>>,
    /// The moves from the root to the current node, if it is traced.
    path: Vec<P::Move>,
}

impl<P: Problem> GameTree<P> {
    /// A search of at least one ply, which goes on counting from `counters`.
    pub fn new(problem: P, depth: u32, prunes: bool, counters: Counters) -> Self {
        let (lines, path) = (vec![Vec::new(); depth as usize + 1], Vec::new());
        Self { problem, counters, deepest: 0, sees_all: true, depth, prunes, lines, path }
    }

    /// The value of an unfinished game, and its principal variation.
    pub fn search(&mut self, state: &mut P::State) -> Option<(P::Value, Vec<P::Move>)> {
        let [alpha, beta] = P::bounds();
        let (_, value) = self.expand(state, 0, alpha, beta)?;
        Some((value, std::mem::take(&mut self.lines[0])))
    }

    /// Makes a move from `parent`, and returns the value of the resulting node, which is at `ply`.
    #[inline(always)]
    fn value(
        &mut self,
        state: &mut P::State,
        (parent, legal): (&P::Node, &P::Move),
        ply: u32,
        alpha: P::Value,
        beta: P::Value,
    ) -> Option<P::Value> {
        self.counters.nodes += 1;
        self.lines[ply as usize].clear();
        if self.problem.is_traced() {
            self.path.push(legal.clone());
        }
        let outcome = P::make(state, legal);
        let (kind, value) = if ply == self.depth || outcome.is_some() {
            self.sees_all &= outcome.is_some();
            self.counters.evaluations += 1;
            (NodeKind::Leaf, self.problem.static_value(state, outcome, ply)?)
        } else {
            self.expand(state, ply, alpha, beta)?
        };
        P::take_back(state, parent);
        if self.problem.is_traced() {
            self.problem.trace(&self.path, kind, [alpha, beta], value);
            self.path.pop();
        }
        Some(value)
    }

    #[inline(never)]
    fn expand(
        &mut self,
        state: &mut P::State,
        ply: u32,
        alpha: P::Value,
        beta: P::Value,
    ) -> Option<(NodeKind, P::Value)> {
        if self.problem.must_stop(self.counters.nodes) {
            return None;
        }
        self.deepest = self.deepest.max(ply + 1);
        let node = self.problem.node(state);
        let (count, mut listed) = P::moves(&node);
        self.counters.expand(count);
        let mut ordered =
            self.problem.ordered_moves(state, ply, &mut self.counters).map(Vec::into_iter);
        let moves = std::iter::from_fn(
            #[inline(always)]
            || match &mut ordered {
                Some(ordered) => ordered.next(),
                None => listed.next(),
            },
        );
        Some(if self.problem.is_max(state) {
            (NodeKind::Max, self.max_value(state, &node, moves, ply, alpha, beta)?)
        } else {
            (NodeKind::Min, self.min_value(state, &node, moves, ply, alpha, beta)?)
        })
    }

    #[inline(always)]
    fn max_value(
        &mut self,
        state: &mut P::State,
        node: &P::Node,
        moves: impl Iterator<Item = P::Move>,
        ply: u32,
        mut alpha: P::Value,
        beta: P::Value,
    ) -> Option<P::Value> {
        let [mut best, _] = P::bounds();
        for legal in moves {
            let value = self.value(state, (node, &legal), ply + 1, alpha, beta)?;
            self.note_line(ply, legal, value > best);
            best = best.max(value);
            if self.prunes && best >= beta {
                self.counters.cutoffs += 1;
                break;
            }
            alpha = alpha.max(best);
        }
        Some(best)
    }

    #[inline(always)]
    fn min_value(
        &mut self,
        state: &mut P::State,
        node: &P::Node,
        moves: impl Iterator<Item = P::Move>,
        ply: u32,
        alpha: P::Value,
        mut beta: P::Value,
    ) -> Option<P::Value> {
        let [_, mut best] = P::bounds();
        for legal in moves {
            let value = self.value(state, (node, &legal), ply + 1, alpha, beta)?;
            self.note_line(ply, legal, value < best);
            best = best.min(value);
            if self.prunes && best <= alpha {
                self.counters.cutoffs += 1;
                break;
            }
            beta = beta.min(best);
        }
        Some(best)
    }

    /// Updates the PV of `ply` to this move and its child's PV, if the move `is_best` so far.
    #[inline(always)]
    fn note_line(&mut self, ply: u32, legal: P::Move, is_best: bool) {
        let [line, rest, ..] = &mut self.lines[ply as usize..] else { return };
        match &mut line[..] {
            // Most moves lead to leaves, where a conditional move avoids a hard-to-predict branch.
            [first] if rest.is_empty() => {
                *first = select_unpredictable(is_best, legal, first.clone())
            }
            _ if is_best => {
                line.clear();
                line.push(legal);
                line.extend_from_slice(rest);
            }
            _ => {}
        }
    }
}
