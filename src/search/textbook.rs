//! Minimax and alpha-beta as in Russell and Norvig, "Artificial Intelligence: A Modern Approach".
//!
//! Students compare their own counters with these, so nothing here may be made cleverer: moves are
//! tried in the game's order, and the first best move wins. MAX is the side to move at the root.

use super::{Decision, Listener, Tactics, Task, Value, Variation, Watch};
use crate::base::cpu::{self, Job, Tier};
use crate::eval::Evaluation;
use crate::game::{Game, GameState, Side};
use crate::protocol::{Counters, Verdict};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Pruning {
    None,
    AlphaBeta,
}

/// One pass for a fixed depth; under any other limit, one pass for each depth in turn.
pub(crate) fn search<G: Tactics>(
    task: &Task<G>,
    evaluation: &impl Evaluation<G>,
    pruning: Pruning,
    listener: Listener<G::Move>,
) -> Decision<G::Move> {
    let watch = Watch::new(task);
    let mut counters = Counters::default();
    let pass = |depth, counters: &mut Counters| {
        cpu::dispatch(Pass { task, evaluation, pruning, watch, depth, counters })
    };
    let mut line = Vec::new();
    let first_depth = if watch.is_fixed_depth() { watch.depth() } else { 1 };
    for depth in first_depth..=watch.depth() {
        // A pass of one ply is never cut short, so there is a move even if the only pass was.
        let fallback = line.is_empty().then_some(1);
        let finished = pass(depth, &mut counters).or_else(|| pass(fallback?, &mut counters));
        listener(finished.as_slice(), counters.nodes);
        let Some(found) = finished else { break };
        line = found.moves;
        if found.verdict.is_some() || !watch.may_deepen(counters.nodes) {
            break;
        }
    }
    Decision { line, counters }
}

struct Pass<'a, G: Game, E> {
    task: &'a Task<'a, G>,
    evaluation: &'a E,
    pruning: Pruning,
    watch: Watch<'a>,
    depth: u32,
    counters: &'a mut Counters,
}

impl<G: Game, E: Evaluation<G>> Job for Pass<'_, G, E> {
    type Output = Option<Variation<G::Move>>;

    fn run<T: Tier>(self, tier: T) -> Self::Output {
        let (mut state, choices, depth) = (self.task.state.clone(), self.task.choices, self.depth);
        let mut tree = Tree {
            max: state.side_to_move(),
            game: state.game().clone(),
            lines: vec![Vec::new(); depth as usize + 1],
            next_look: if depth == 1 { u64::MAX } else { 0 },
            deepest: 0,
            guessed: false,
            pass: self,
            tier,
        };
        tree.pass.counters.expand(state.moves().len());
        let (alpha, beta) = (-Value::INFINITE, Value::INFINITE);
        let value = tree.max_value(&mut state, choices.iter().copied(), 0, alpha, beta)?;
        Some(Variation {
            depth,
            seldepth: tree.deepest,
            score: value.score(),
            verdict: value.verdict().or((!tree.guessed).then_some(Verdict::Draw)),
            complete: true,
            moves: tree.lines.swap_remove(0),
        })
    }
}

/// The three functions of the textbook. Each returns `None` once the search has to end.
struct Tree<'a, G: Game, E, T> {
    pass: Pass<'a, G, E>,
    game: G,
    tier: T,
    max: Side,
    /// The best line found from the current node of each ply.
    lines: Vec<Vec<G::Move>>,
    next_look: u64,
    deepest: u32,
    /// Whether any leaf was an unfinished game.
    guessed: bool,
}

impl<G: Game, E: Evaluation<G>, T: Tier> Tree<'_, G, E, T> {
    /// The worth to MAX of the state that a move has just led to.
    #[inline(always)]
    fn value(
        &mut self,
        state: &mut GameState<G>,
        ply: u32,
        alpha: Value,
        beta: Value,
    ) -> Option<Value> {
        self.pass.counters.nodes += 1;
        self.lines[ply as usize].clear();
        if let Some(value) = self.leaf_value(state, ply) {
            self.pass.counters.evaluations += 1;
            self.deepest = self.deepest.max(ply);
            return Some(value);
        }
        self.tier.run(
            #[inline(always)]
            || {
                self.keep_watch()?;
                let (game, position) = (self.game.clone(), *state.position());
                self.pass.counters.expand(game.move_count(&position));
                if state.side_to_move() == self.max {
                    self.max_value(state, game.moves(&position), ply, alpha, beta)
                } else {
                    self.min_value(state, game.moves(&position), ply, alpha, beta)
                }
            },
        )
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
            let before = state.make(legal);
            let value = self.value(state, ply + 1, alpha, beta)?;
            state.take_back(before);
            if value > best {
                best = value;
                self.note_line(ply, legal);
            }
            if self.pass.pruning == Pruning::AlphaBeta && best >= beta {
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
            let before = state.make(legal);
            let value = self.value(state, ply + 1, alpha, beta)?;
            state.take_back(before);
            if value < best {
                best = value;
                self.note_line(ply, legal);
            }
            if self.pass.pruning == Pruning::AlphaBeta && best <= alpha {
                self.pass.counters.cutoffs += 1;
                break;
            }
            beta = beta.min(best);
        }
        Some(best)
    }

    /// The utility of a finished game, or the evaluation at the depth limit.
    #[inline(always)]
    fn leaf_value(&mut self, state: &GameState<G>, ply: u32) -> Option<Value> {
        if let Some(outcome) = state.outcome() {
            return Some(Value::of_outcome(outcome, self.max, ply));
        }
        if ply < self.pass.depth {
            return None;
        }
        self.guessed = true;
        let for_mover =
            Value::estimate(self.pass.evaluation.estimate(state.game(), state.position()));
        Some(if state.side_to_move() == self.max { for_mover } else { -for_mover })
    }

    #[inline(always)]
    fn note_line(&mut self, ply: u32, best: G::Move) {
        if let [line, rest, ..] = &mut self.lines[ply as usize..] {
            line.clear();
            line.push(best);
            if !rest.is_empty() {
                line.extend_from_slice(rest);
            }
        }
    }

    #[inline(always)]
    fn keep_watch(&mut self) -> Option<()> {
        let (nodes, watch) = (self.pass.counters.nodes, &self.pass.watch);
        if nodes >= self.next_look {
            self.next_look = nodes + watch.nodes_until_next_look(nodes);
            return (!watch.must_stop(nodes)).then_some(());
        }
        Some(())
    }
}
