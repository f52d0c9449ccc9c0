//! Minimax and alpha-beta as in Russell and Norvig, "Artificial Intelligence: A Modern Approach".
//!
//! Students compare their own counters with these, so nothing here may be made cleverer. Unless a
//! [`Style`] says otherwise, moves are tried in the game's order. The first best move wins, and
//! MAX is the side to move at the root.

use std::hint::select_unpredictable;

use sowstone_core::game::{Game, GameState, Outcome, Side};
use sowstone_core::random::Seed;
use sowstone_core::{Counters, NodeKind, TraceNode, Verdict, cpu, hash};

use super::{BestLine, LineCallback, ScoredLine, SearchHints, Task, TimeManager, Value};
use crate::eval::{Evaluator, Leaf};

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
            let best = Pass { task, evaluator, style, time, depth, counters }.run()?;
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

struct Pass<'a, G: Game, E> {
    task: &'a Task<'a, G>,
    evaluator: &'a E,
    style: Style,
    time: TimeManager<'a>,
    depth: u32,
    counters: &'a mut Counters,
}

impl<G: Game, E: Evaluator<G>> Pass<'_, G, E> {
    fn run(self) -> Option<ScoredLine<G::Move>> {
        let (mut state, choices, depth) = (self.task.state.clone(), self.task.choices, self.depth);
        let mut tree = GameTree {
            max: state.side_to_move(),
            game: state.game().clone(),
            evaluator: self.evaluator.clone(),
            lines: vec![Vec::new(); depth as usize + 1],
            path: vec![*choices.first()?; depth as usize],
            next_poll: if depth == 1 { u64::MAX } else { 0 },
            deepest: 0,
            sees_all: true,
            pass: self,
        };
        let (_, value) = tree.expand(&mut state, 0, -Value::INFINITE, Value::INFINITE)?;
        Some(ScoredLine {
            depth,
            seldepth: tree.deepest,
            score: value.score(),
            verdict: value
                .verdict()
                .or((tree.sees_all && !tree.evaluator.scores_endings()).then_some(Verdict::Draw)),
            complete: true,
            moves: tree.lines.swap_remove(0),
        })
    }
}

/// The textbook's mutually recursive `value`, `max_value` and `min_value`. Each returns `None` once
/// the search is aborted.
struct GameTree<'a, G: Game, E> {
    pass: Pass<'a, G, E>,
    /// The game and the evaluator are copies, which spares the hot loops an indirection.
    game: G,
    evaluator: E,

    max: Side,
    /// The triangular PV table: the best line from the current node of each ply.
    lines: Vec<Vec<G::Move>>,
    /// The moves from the root to the current node.
    path: Vec<G::Move>,
    next_poll: u64,
    deepest: u32,
    /// Whether every leaf was a finished game.
    sees_all: bool,
}

impl<G: Game, E: Evaluator<G>> GameTree<'_, G, E> {
    /// Makes a move, and returns the value for MAX of the resulting node, which is at `ply`.
    #[inline(always)]
    fn value(
        &mut self,
        state: &mut GameState<G>,
        legal: G::Move,
        ply: u32,
        alpha: Value,
        beta: Value,
    ) -> Option<Value> {
        self.pass.counters.nodes += 1;
        self.path[ply as usize - 1] = legal;
        self.lines[ply as usize].clear();
        let before = state.make(legal);
        let outcome = state.outcome();
        let (kind, value) = if ply == self.pass.depth || outcome.is_some() {
            self.sees_all &= outcome.is_some();
            (NodeKind::Leaf, self.static_value(state, outcome, ply))
        } else {
            self.expand(state, ply, alpha, beta)?
        };
        state.take_back(before);
        if self.pass.task.trace.is_some() {
            self.report(kind, ply, [alpha, beta], value);
        }
        Some(value)
    }

    #[inline(never)]
    fn expand(
        &mut self,
        state: &mut GameState<G>,
        ply: u32,
        alpha: Value,
        beta: Value,
    ) -> Option<(NodeKind, Value)> {
        self.poll_limits()?;
        self.deepest = self.deepest.max(ply + 1);
        let (game, position) = (self.game.clone(), *state.position());
        self.pass.counters.expand(game.move_count(&position));
        let mut listed = game.moves(&position);
        let is_ordered = self.pass.style.orders && ply + 1 < self.pass.depth;
        let mut ordered = (is_ordered || ply == 0).then(|| self.in_order(state, ply).into_iter());
        let moves = std::iter::from_fn(
            #[inline(always)]
            || match &mut ordered {
                Some(ordered) => ordered.next(),
                None => listed.next(),
            },
        );
        Some(if state.side_to_move() == self.max {
            (NodeKind::Max, self.max_value(state, moves, ply, alpha, beta)?)
        } else {
            (NodeKind::Min, self.min_value(state, moves, ply, alpha, beta)?)
        })
    }

    #[inline(always)]
    fn max_value(
        &mut self,
        state: &mut GameState<G>,
        moves: impl Iterator<Item = G::Move>,
        ply: u32,
        mut alpha: Value,
        beta: Value,
    ) -> Option<Value> {
        let mut best = -Value::INFINITE;
        for legal in moves {
            let value = self.value(state, legal, ply + 1, alpha, beta)?;
            self.note_line(ply, legal, value > best);
            best = best.max(value);
            if self.pass.style.prunes && best >= beta {
                self.pass.counters.cutoffs += 1;
                break;
            }
            alpha = alpha.max(best);
        }
        Some(best)
    }

    #[inline(always)]
    fn min_value(
        &mut self,
        state: &mut GameState<G>,
        moves: impl Iterator<Item = G::Move>,
        ply: u32,
        alpha: Value,
        mut beta: Value,
    ) -> Option<Value> {
        let mut best = Value::INFINITE;
        for legal in moves {
            let value = self.value(state, legal, ply + 1, alpha, beta)?;
            self.note_line(ply, legal, value < best);
            best = best.min(value);
            if self.pass.style.prunes && best <= alpha {
                self.pass.counters.cutoffs += 1;
                break;
            }
            beta = beta.min(best);
        }
        Some(best)
    }

    /// The utility of a finished game, or the evaluation of any other.
    #[inline(always)]
    fn static_value(&mut self, state: &GameState<G>, outcome: Option<Outcome>, ply: u32) -> Value {
        self.pass.counters.evaluations += 1;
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
        Value::estimate(match self.pass.style.noise {
            Some(noise) => noise.distort(cp, game.key(position)),
            None => cp,
        })
    }

    /// The root's choices or a node's moves. If the style says so, those with the best static value
    /// for the mover come first, and equal ones keep their order.
    #[inline(never)]
    fn in_order(&mut self, state: &mut GameState<G>, ply: u32) -> Vec<G::Move> {
        let (style, is_max) = (self.pass.style, state.side_to_move() == self.max);
        let moves = if ply == 0 { self.pass.task.choices.to_vec() } else { state.moves() };
        if ply == 0 && (!style.orders || style.keeps_root_order || self.pass.depth == 1) {
            return moves;
        }
        let mut ranks = Vec::with_capacity(moves.len());
        for (at, &legal) in moves.iter().enumerate() {
            let value = state.after(legal, |next| self.static_value(next, next.outcome(), ply + 1));
            ranks.push((if is_max { -value } else { value }, at));
        }
        ranks.sort_unstable();
        ranks.into_iter().map(|(_, at)| moves[at]).collect()
    }

    #[cold]
    fn report(&self, kind: NodeKind, ply: u32, bounds: [Value; 2], value: Value) {
        let (task, prunes) = (self.pass.task, self.pass.style.prunes);
        let [alpha, beta] = bounds.map(|bound| bound.finite().filter(|_| prunes));
        let is_cut = match kind {
            NodeKind::Max => value >= bounds[1],
            NodeKind::Min => value <= bounds[0],
            NodeKind::Leaf => false,
        };
        let (path, value) =
            (task.state.format_line(&self.path[..ply as usize]), value.finite().unwrap_or(0));
        task.trace.inspect(|trace| {
            trace(&TraceNode { path, kind, alpha, beta, value, is_cut: prunes && is_cut })
        });
    }

    /// Updates the PV of `ply` to this move and its child's PV, if the move `is_best` so far.
    #[inline(always)]
    fn note_line(&mut self, ply: u32, legal: G::Move, is_best: bool) {
        let [line, rest, ..] = &mut self.lines[ply as usize..] else { return };
        match &mut line[..] {
            // Most moves lead to leaves, where a conditional move avoids a hard-to-predict branch.
            [first] if rest.is_empty() => *first = select_unpredictable(is_best, legal, *first),
            _ if is_best => {
                line.clear();
                line.push(legal);
                line.extend_from_slice(rest);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn poll_limits(&mut self) -> Option<()> {
        let (nodes, time) = (self.pass.counters.nodes, &self.pass.time);
        if nodes >= self.next_poll {
            self.next_poll = nodes + time.nodes_until_next_poll(nodes);
            return (!time.must_stop(nodes)).then_some(());
        }
        Some(())
    }
}
