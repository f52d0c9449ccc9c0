//! Minimax and alpha-beta as in Russell and Norvig, "Artificial Intelligence: A Modern Approach".
//!
//! Students compare their own counters with these, so nothing here may be made cleverer. Unless a
//! [`Style`] says otherwise, moves are tried in the game's order. The first best move wins, and
//! MAX is the side to move at the root.

mod tree;

use sowstone_core::game::{Game, GameState, Outcome, Side};
use sowstone_core::random::Seed;
use sowstone_core::{Counters, NodeKind, TraceNode, Verdict, cpu, hash};

use super::{BestLine, LineCallback, ScoredLine, SearchHints, Task, TimeManager, Value};
use crate::eval::{Evaluator, Leaf};
pub use tree::{GameTree, Problem};

/// The variant of the search to run. The default is plain minimax.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub prunes: bool,
    /// Whether nodes two plies or more from the horizon order their moves by static evaluation.
    pub orders: bool,
    /// Whether the root's moves keep their given order even with `orders`.
    pub keeps_root_order: bool,
    pub noise: Option<Noise>,
}

/// Evaluation noise. It is hashed from the position, so a position always gets the same error.
#[derive(Clone, Copy)]
pub struct Noise {
    pub seed: Seed,
    /// The largest error, in cp. The distribution is triangular, so small errors are likelier.
    pub reach: i32,
    /// Whether the evaluation is also negated.
    pub reverses: bool,
}

impl Noise {
    #[inline(always)]
    fn distort(self, cp: i32, key: u64) -> i32 {
        let bits = hash::combine(key, self.seed.0);
        let spread = i64::from(bits as u16) - i64::from((bits >> 16) as u16);
        let error = (spread * i64::from(self.reach) / 65536) as i32;
        if self.reverses { error - cp } else { error + cp }
    }
}

/// Searches once for a fixed depth, and by iterative deepening under any other limit.
pub fn search<G: SearchHints>(
    task: &Task<G>,
    evaluator: &impl Evaluator<G>,
    style: Style,
    listener: LineCallback<G::Move>,
) -> BestLine<G::Move> {
    let time = TimeManager::new(task);
    let mut counters = Counters::default();
    // Each further line of MultiPV is a search of the moves that are not yet listed.
    let pass = |depth, counters: &mut Counters| {
        let (mut found, mut left) = (Vec::new(), task.choices.to_vec());
        while found.len() < task.lines.max(1) && !left.is_empty() {
            let task = &Task { choices: &left, ..*task };
            let best = Pass::new(task, evaluator, style, time, depth).run(counters)?;
            left.retain(|&legal| legal != best.moves[0]);
            found.push(best);
        }
        Some(found)
    };
    let mut line = Vec::new();
    let first_depth = if time.is_fixed_depth() { time.depth() } else { 1 };
    for depth in first_depth..=time.depth() {
        // If no pass has finished, fall back to depth 1, which is never aborted, to have a move.
        let fallback = line.is_empty().then_some(1);
        let finished = pass(depth, &mut counters).or_else(|| pass(fallback?, &mut counters));
        let found = finished.unwrap_or_default();
        listener(&found, counters.nodes);
        let Some(best) = found.first() else { break };
        line.clone_from(&best.moves);
        let is_settled = |it: &ScoredLine<_>| it.verdict.is_some() || it.seldepth < it.depth;
        if found.iter().all(is_settled) || !time.may_deepen(counters.nodes) {
            break;
        }
    }
    BestLine { line, counters }
}

/// One search of a typed game to a fixed depth.
struct Pass<'a, G: Game, E> {
    task: &'a Task<'a, G>,
    /// The game and the evaluator are copies, which spares the hot loops an indirection.
    game: G,
    evaluator: E,
    style: Style,
    time: TimeManager<'a>,
    depth: u32,
    max: Side,
    next_poll: u64,
}

impl<'a, G: Game, E: Evaluator<G>> Pass<'a, G, E> {
    fn new(
        task: &'a Task<G>,
        evaluator: &E,
        style: Style,
        time: TimeManager<'a>,
        depth: u32,
    ) -> Self {
        let (game, max) = (task.state.game().clone(), task.state.side_to_move());
        let next_poll = if depth == 1 { u64::MAX } else { 0 };
        Self { task, game, evaluator: evaluator.clone(), style, time, depth, max, next_poll }
    }

    fn run(self, counters: &mut Counters) -> Option<ScoredLine<G::Move>> {
        let (mut state, depth, prunes) = (self.task.state.clone(), self.depth, self.style.prunes);
        let scores_endings = self.evaluator.scores_endings();
        let mut tree = GameTree::new(self, depth, prunes, *counters);
        let found = tree.search(&mut state);
        *counters = tree.counters;
        let (value, moves) = found?;
        let verdict =
            value.verdict().or((tree.sees_all && !scores_endings).then_some(Verdict::Draw));
        Some(ScoredLine {
            depth,
            seldepth: tree.deepest,
            score: value.score(),
            verdict,
            complete: true,
            moves,
        })
    }

    #[inline(always)]
    fn leaf_value(&self, state: &GameState<G>, outcome: Option<Outcome>, ply: u32) -> Value {
        if let Some(outcome) = outcome.filter(|_| !self.evaluator.scores_endings()) {
            return Value::of_outcome(outcome, self.max, ply);
        }
        let (game, position) = (state.game(), state.position());
        let (evaluator, leaf) = (&self.evaluator, Leaf { root: self.max, ply, outcome });
        // Evaluations count bits, so they gain from the CPU tier. The search around them does not.
        let cp = cpu::on_best_tier(
            #[inline(always)]
            || evaluator.leaf_value(game, position, leaf),
        );
        Value::estimate(match self.style.noise {
            Some(noise) => noise.distort(cp, game.key(position)),
            None => cp,
        })
    }

    /// The root's choices or a node's moves. If the style says so, those with the best static value
    /// for the mover come first, and equal ones keep their order.
    #[inline(never)]
    fn in_order(
        &self,
        state: &mut GameState<G>,
        ply: u32,
        counters: &mut Counters,
    ) -> Vec<G::Move> {
        let (style, is_max) = (self.style, self.is_max(state));
        let moves = if ply == 0 { self.task.choices.to_vec() } else { state.moves() };
        if ply == 0 && (!style.orders || style.keeps_root_order || self.depth == 1) {
            return moves;
        }
        counters.evaluations += moves.len() as u64;
        let mut ranks = Vec::with_capacity(moves.len());
        for (at, &legal) in moves.iter().enumerate() {
            let value = state.after(legal, |next| self.leaf_value(next, next.outcome(), ply + 1));
            ranks.push((if is_max { -value } else { value }, at));
        }
        ranks.sort_unstable();
        ranks.into_iter().map(|(_, at)| moves[at]).collect()
    }
}

impl<G: Game, E: Evaluator<G>> Problem for Pass<'_, G, E> {
    type State = GameState<G>;
    type Move = G::Move;
    type Value = Value;
    type Node = (G, G::Position);

    fn bounds() -> [Value; 2] {
        [-Value::INFINITE, Value::INFINITE]
    }

    #[inline(always)]
    fn node(&self, state: &GameState<G>) -> Self::Node {
        (self.game.clone(), *state.position())
    }

    #[inline(always)]
    fn moves((game, position): &Self::Node) -> (usize, impl Iterator<Item = G::Move>) {
        (game.move_count(position), game.moves(position))
    }

    #[inline(always)]
    fn ordered_moves(
        &self,
        state: &mut GameState<G>,
        ply: u32,
        counters: &mut Counters,
    ) -> Option<Vec<G::Move>> {
        let is_ordered = self.style.orders && ply + 1 < self.depth;
        (is_ordered || ply == 0).then(|| self.in_order(state, ply, counters))
    }

    #[inline(always)]
    fn is_max(&self, state: &GameState<G>) -> bool {
        state.side_to_move() == self.max
    }

    #[inline(always)]
    fn make(state: &mut GameState<G>, legal: &G::Move) -> Option<Outcome> {
        state.make(*legal);
        state.outcome()
    }

    #[inline(always)]
    fn take_back(state: &mut GameState<G>, (_, before): &Self::Node) {
        state.take_back(*before);
    }

    #[inline(always)]
    fn static_value(
        &mut self,
        state: &GameState<G>,
        outcome: Option<Outcome>,
        ply: u32,
    ) -> Option<Value> {
        Some(self.leaf_value(state, outcome, ply))
    }

    #[inline(always)]
    fn must_stop(&mut self, nodes: u64) -> bool {
        nodes >= self.next_poll && {
            self.next_poll = nodes + self.time.nodes_until_next_poll(nodes);
            self.time.must_stop(nodes)
        }
    }

    #[inline(always)]
    fn is_traced(&self) -> bool {
        self.task.trace.is_some()
    }

    #[cold]
    fn trace(&self, path: &[G::Move], kind: NodeKind, bounds: [Value; 2], value: Value) {
        let (task, prunes) = (self.task, self.style.prunes);
        let [alpha, beta] = bounds.map(|bound| bound.finite().filter(|_| prunes));
        let is_cut = match kind {
            NodeKind::Max => value >= bounds[1],
            NodeKind::Min => value <= bounds[0],
            NodeKind::Leaf => false,
        };
        let (path, value) = (task.state.format_line(path), value.finite().unwrap_or(0));
        task.trace.inspect(|trace| {
            trace(&TraceNode { path, kind, alpha, beta, value, is_cut: prunes && is_cut })
        });
    }
}
