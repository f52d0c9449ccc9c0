//! The whole tree of a small search, rebuilt from the trace of our own `minimax`.

use std::sync::{Arc, Mutex, PoisonError};

use sowstone_core::game::Side;
use sowstone_core::{Limit, TraceNode};
use sowstone_engine::{Board, Engine, Error, Request};

/// The value of every win, however far away. It is above every estimate.
pub(super) const WIN: i32 = 10_000;
/// From this size on, estimates are fine enough for a search to have rounded them otherwise.
const FINE: i32 = 50;

#[derive(Default)]
pub(super) struct Node {
    /// For a leaf, its value for the side to move at the root.
    pub value: i32,
    /// Whether that side is to move here, or would be if the game went on.
    pub is_max: bool,
    pub is_over: bool,
    pub has_repeated: bool,
    /// In the order of the legal moves.
    pub children: Vec<Node>,
}

impl Node {
    pub(super) fn any(&self, is_so: &dyn Fn(&Self) -> bool) -> bool {
        is_so(self) || self.children.iter().any(|child| child.any(is_so))
    }

    pub(super) fn has_ending(&self) -> bool {
        self.any(&|node| node.is_over)
    }

    pub(super) fn leaves(&self) -> u64 {
        self.children.iter().map(Self::leaves).sum::<u64>().max(1)
    }

    /// The moves in the tree.
    pub(super) fn moves(&self) -> u64 {
        self.children.iter().map(|child| 1 + child.moves()).sum()
    }

    /// The greatest estimate, or for the `sign` -1 the greatest negated one, and at least 0.
    pub(super) fn widest_estimate(&self, sign: i32) -> i32 {
        let own =
            if self.children.is_empty() && self.value.abs() < WIN { sign * self.value } else { 0 };
        self.children.iter().map(|child| child.widest_estimate(sign)).fold(own.max(0), i32::max)
    }

    /// How far two values may be apart and still count as equal.
    pub(super) fn rounding(&self) -> i32 {
        self.any(&|node| (FINE..WIN).contains(&node.value.abs())).into()
    }

    /// Notes whose turn it is, and where games end.
    fn annotate(&mut self, board: &mut Board, root: Side) {
        (self.is_max, self.is_over, self.has_repeated) =
            (board.turn() == root, board.result().is_some(), board.has_repeated());
        if !self.children.is_empty() {
            for (text, child) in board.legal_moves().iter().zip(&mut self.children) {
                let _ = board.push(text);
                child.annotate(board, root);
                board.pop();
            }
        }
    }
}

pub(super) struct Textbook(Engine);

impl Textbook {
    pub(super) fn new(rules: &Board, evaluation: &str) -> Result<Self, Error> {
        let mut engine = Engine::default();
        engine.set_option("Agent", "minimax")?;
        engine.set_game(rules)?;
        engine.set_option("Eval", evaluation)?;
        engine.search(&rules.at_start(), Limit::depth(1))?;
        Ok(Self(engine))
    }

    pub(super) fn trace(
        &mut self,
        agent: &str,
        board: &Board,
        limit: Limit,
    ) -> Result<Vec<TraceNode>, Error> {
        let nodes = Arc::new(Mutex::new(Vec::new()));
        let heard = nodes.clone();
        let request = Request::new(limit).trace(move |node| {
            heard.lock().unwrap_or_else(PoisonError::into_inner).push(node.clone())
        });
        self.0.set_option("Agent", agent)?;
        self.0.search_with(board, &request, |_| {})?;
        Ok(std::mem::take(&mut *nodes.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    pub(super) fn tree(&mut self, board: &Board, depth: u32) -> Result<Node, Error> {
        // A node is traced after its children, which wait for it in the list of their ply.
        let mut waiting = Vec::from_iter((0..=depth).map(|_| Vec::new()));
        for TraceNode { path, value, .. } in
            self.trace("minimax", board, Limit::depth(depth.into()))?
        {
            let children = std::mem::take(&mut waiting[path.len()]);
            waiting[path.len() - 1].push(Node {
                value: value.clamp(-WIN, WIN),
                children,
                ..Node::default()
            });
        }
        let mut root = Node { children: waiting.swap_remove(0), ..Node::default() };
        root.annotate(&mut board.clone(), board.turn());
        Ok(root)
    }
}
