//! Monte Carlo tree search: UCT with uniformly random playouts. It keeps its tree from move to
//! move, and backs up proven results as in Winands and others, "Monte-Carlo Tree Search Solver".

use std::ops::Range;

use sowstone_core::game::{Game, GameState, Outcome, Side};
use sowstone_core::random::{Random, Seed};
use sowstone_core::{Counters, Score, Verdict};

use super::{BestLine, LineCallback, ScoredLine, SearchHints, Task, TimeManager};

/// UCB1's exploration constant, for rewards from 0 to 1.
const EXPLORATION: f32 = 1.0;
/// The playouts that each ply of `go depth` stands for. The search also reports at this count, and
/// each time the count doubles.
const PLAYOUTS_A_PLY: u64 = 1000;
/// Keeps the counts of a node from overflowing.
const MOST_VISITS: u32 = 1 << 30;
/// For tree reuse: how many plies below the old root the new root is looked for.
const REUSE_PLIES: u32 = 4;
/// The score that is reported for a win rate of 100%.
const CP_OF_CERTAINTY: f64 = 1000.0;

#[derive(Clone, Copy)]
struct MctsNode<M> {
    /// The move that leads here.
    played: M,
    visits: u32,
    /// The total reward (win 2, draw 1) of the side that made the move `played`.
    half_points: u32,
    first_child: u32,
    children: u32,
    proven: Option<Outcome>,
}

impl<M> MctsNode<M> {
    fn children(&self) -> Range<usize> {
        self.first_child as usize..(self.first_child + self.children) as usize
    }
}

pub struct MctsTree<G: Game> {
    /// The node arena. The root comes first, and each node's children are contiguous.
    nodes: Vec<MctsNode<G::Move>>,
    root: Option<GameState<G>>,
    most_nodes: usize,
    random: Random,
}

impl<G: SearchHints> MctsTree<G> {
    pub fn new(bytes: usize, seed: Seed) -> Self {
        // Half of the memory is reserved for copying the kept subtree when the root changes.
        let most_nodes = (bytes / 2 / size_of::<MctsNode<G::Move>>()).min(1 << 31);
        Self { nodes: Vec::new(), root: None, most_nodes, random: Random::new(seed) }
    }

    pub fn forget(&mut self, seed: Seed) {
        (self.root, self.random) = (None, Random::new(seed));
    }

    pub fn search(&mut self, task: &Task<G>, listener: LineCallback<G::Move>) -> BestLine<G::Move> {
        let is_whole = task.choices.len() == task.state.moves().len();
        let known = self.root.take().filter(|_| is_whole);
        match known.and_then(|mut root| self.find(0, &mut root, task.state, REUSE_PLIES)) {
            Some(node) => self.keep_only(node),
            None => self.nodes = Vec::from_iter(task.choices.first().map(|&any| fresh(any, None))),
        }
        // A tree of only some root moves is not reused: its proofs may not hold for the position.
        self.root = is_whole.then(|| task.state.clone());
        let (state, counters) = (task.state.clone(), Counters::default());
        MctsSearch {
            tree: self,
            task,
            listener,
            state,
            counters,
            path: Vec::new(),
            undo: Vec::new(),
            deepest: 0,
        }
        .run()
    }

    /// Finds the node of `wanted`, with the same history, at most `plies` below `node`. `state` is
    /// the position at `node`.
    fn find(
        &self,
        node: usize,
        state: &mut GameState<G>,
        wanted: &GameState<G>,
        plies: u32,
    ) -> Option<usize> {
        let past =
            |state: &GameState<G>| state.history().fingerprint(state.game(), state.position());
        if state.position() == wanted.position() && past(state) == past(wanted) {
            return Some(node);
        }
        let mut grown = self.nodes[node]
            .children()
            .filter(|&child| plies > 0 && self.nodes[child].children > 0);
        grown.find_map(|child| {
            state.after(self.nodes[child].played, |next| self.find(child, next, wanted, plies - 1))
        })
    }

    fn keep_only(&mut self, root: usize) {
        let (mut kept, mut next) = (vec![self.nodes[root]], 0);
        while next < kept.len() {
            let children = kept[next].children();
            kept[next].first_child = kept.len() as u32;
            kept.extend_from_slice(&self.nodes[children]);
            next += 1;
        }
        self.nodes = kept;
    }

    /// The child to play: a proven win first, a proven loss last, and otherwise the most visited.
    fn best_child(&self, node: usize, mover: Side) -> Option<usize> {
        let parent = &self.nodes[node];
        parent.children().rev().max_by_key(|&child| {
            let MctsNode { proven, visits, half_points, children, .. } = self.nodes[child];
            let is_over = proven.is_some() && children == 0;
            match proven.map(|outcome| half_points_of(outcome, mover)) {
                Some(2) => (3, u32::from(is_over), 0),
                Some(0) => (0, visits, 0),
                Some(_) => (2, 0, 0),
                // A sure draw is better than a move that loses most playouts.
                None if half_points < visits && self.has_draw(node) => (1, visits, half_points),
                None => (2, visits, half_points),
            }
        })
    }

    fn has_draw(&self, node: usize) -> bool {
        self.nodes[self.nodes[node].children()]
            .iter()
            .any(|child| child.proven == Some(Outcome::Draw))
    }
}

fn fresh<M>(played: M, proven: Option<Outcome>) -> MctsNode<M> {
    MctsNode { played, visits: 0, half_points: 0, first_child: 0, children: 0, proven }
}

#[inline(always)]
fn half_points_of(outcome: Outcome, side: Side) -> u32 {
    match outcome {
        Outcome::Win(winner) => 2 * u32::from(winner == side),
        Outcome::Draw => 1,
    }
}

struct MctsSearch<'a, 'b, G: SearchHints> {
    tree: &'a mut MctsTree<G>,
    task: &'a Task<'a, G>,
    listener: LineCallback<'b, G::Move>,
    state: GameState<G>,
    counters: Counters,
    /// The tree nodes that this playout selected, each with its side to move.
    path: Vec<(usize, Side)>,
    undo: Vec<G::Position>,
    deepest: usize,
}

impl<G: SearchHints> MctsSearch<'_, '_, G> {
    fn run(mut self) -> BestLine<G::Move> {
        let time = TimeManager::new(self.task);
        let most_playouts =
            self.task.limits.depth.map_or(u64::MAX, |_| u64::from(time.depth()) * PLAYOUTS_A_PLY);
        if self.tree.nodes[0].children == 0 {
            self.expand(0, self.task.choices.iter().copied());
        }
        let (mut next_poll, mut next_report) = (0, PLAYOUTS_A_PLY);
        for playouts in 0..most_playouts {
            let (root, nodes) = (&self.tree.nodes[0], self.counters.nodes);
            if root.proven.is_some() || root.visits >= MOST_VISITS {
                break;
            }
            if nodes >= next_poll {
                next_poll = nodes + time.nodes_until_next_poll(nodes);
                if !time.may_deepen(nodes) {
                    break;
                }
            }
            if playouts == next_report {
                next_report *= 2;
                self.report();
            }
            self.play_once();
        }
        BestLine { line: self.report(), counters: self.counters }
    }

    fn play_once(&mut self) {
        let mut node = 0;
        let outcome = loop {
            let (mover, here) = (self.state.side_to_move(), self.tree.nodes[node]);
            self.path.push((node, mover));
            if let Some(outcome) = here.proven {
                break outcome;
            }
            if here.children == 0 {
                if here.visits == 0 || self.tree.nodes.len() >= self.tree.most_nodes {
                    break self.play_out();
                }
                let (game, position) = (self.state.game().clone(), *self.state.position());
                if let Some(outcome) = self.expand(node, game.moves(&position)) {
                    break outcome;
                }
            }
            node = self.select(node, mover);
            self.make(self.tree.nodes[node].played);
        };
        self.counters.evaluations += 1;
        self.deepest = self.deepest.max(self.path.len() - 1);
        self.back_up(outcome);
        while let Some(before) = self.undo.pop() {
            self.state.take_back(before);
        }
    }

    #[inline(always)]
    fn make(&mut self, legal: G::Move) {
        self.counters.nodes += 1;
        self.undo.push(self.state.make(legal));
    }

    /// Expands `node`, the current position, and returns its result if its children prove one.
    #[inline(always)]
    fn expand(&mut self, node: usize, moves: impl Iterator<Item = G::Move>) -> Option<Outcome> {
        let nodes = &mut self.tree.nodes;
        let first = nodes.len();
        for legal in moves {
            nodes.push(fresh(legal, self.state.after(legal, |next| next.outcome())));
        }
        // Unvisited children are selected in order, so shuffle them to avoid a bias.
        self.tree.random.shuffle(&mut nodes[first..]);
        let count = nodes.len() - first;
        (nodes[node].first_child, nodes[node].children) = (first as u32, count as u32);
        self.counters.nodes += count as u64;
        self.counters.expand(count);
        self.prove(node, self.state.side_to_move())
    }

    /// The MCTS-Solver backup: a node is proven if a child is a proven win for the mover, or if all
    /// its children are proven.
    fn prove(&mut self, node: usize, mover: Side) -> Option<Outcome> {
        let children = &self.tree.nodes[self.tree.nodes[node].children()];
        let best = children
            .iter()
            .filter_map(|child| child.proven)
            .max_by_key(|&outcome| half_points_of(outcome, mover));
        let all_proven = children.iter().all(|child| child.proven.is_some());
        self.tree.nodes[node].proven =
            best.filter(|&best| all_proven || best == Outcome::Win(mover));
        self.tree.nodes[node].proven
    }

    #[inline(always)]
    fn select(&self, node: usize, mover: Side) -> usize {
        let parent = &self.tree.nodes[node];
        let log_visits = libm::logf(parent.visits.max(1) as f32);
        let (mut best, mut highest) = (parent.first_child as usize, f32::MIN);
        for child in parent.children() {
            let MctsNode { visits, half_points, proven, .. } = self.tree.nodes[child];
            let ucb = match proven {
                Some(outcome) => half_points_of(outcome, mover) as f32 / 2.0,
                None if visits == 0 => return child,
                None => {
                    half_points as f32 / (2 * visits) as f32
                        + EXPLORATION * (log_visits / visits as f32).sqrt()
                }
            };
            if ucb > highest {
                (best, highest) = (child, ucb);
            }
        }
        best
    }

    #[inline(always)]
    fn play_out(&mut self) -> Outcome {
        let game = self.state.game().clone();
        loop {
            if let Some(outcome) = self.state.outcome() {
                return outcome;
            }
            let position = *self.state.position();
            let skipped = self.tree.random.below(game.move_count(&position));
            let Some(legal) = game.moves(&position).nth(skipped) else { return Outcome::Draw };
            self.make(legal);
        }
    }

    #[inline(always)]
    fn back_up(&mut self, outcome: Outcome) {
        while let Some((node, _)) = self.path.pop() {
            self.tree.nodes[node].visits += 1;
            if let Some(&(parent, mover)) = self.path.last() {
                self.tree.nodes[node].half_points += half_points_of(outcome, mover);
                if self.tree.nodes[node].proven.is_some() {
                    self.prove(parent, mover);
                }
            }
        }
    }

    /// Reports the principal variation to the listener, and returns it.
    fn report(&mut self) -> Vec<G::Move> {
        let (mut state, mut line) = (self.state.clone(), Vec::new());
        let (mover, mut node) = (state.side_to_move(), 0);
        while let Some(child) = self.tree.best_child(node, state.side_to_move()) {
            line.push(self.tree.nodes[child]);
            state.make(self.tree.nodes[child].played);
            node = child;
        }
        let Some(&MctsNode { proven, visits, half_points, .. }) = line.first() else {
            return Vec::new();
        };
        let sign = proven.map(|outcome| half_points_of(outcome, mover) as i32 - 1);
        let lead = sign.map_or(
            (f64::from(half_points) - f64::from(visits)) / f64::from(visits.max(1)),
            f64::from,
        );
        let variation = ScoredLine {
            depth: line.len() as u32,
            seldepth: self.deepest.max(line.len()) as u32,
            score: Score::Cp((CP_OF_CERTAINTY * lead) as i32),
            verdict: sign.map(Verdict::of_sign),
            complete: true,
            moves: line.iter().map(|node| node.played).collect(),
        };
        (self.listener)(std::slice::from_ref(&variation), self.counters.nodes);
        variation.moves
    }
}
