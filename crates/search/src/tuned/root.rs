//! The root: iterative deepening, aspiration windows, MultiPV, and the proof of a draw.

use sowstone_core::cpu::Tier;
use sowstone_core::sort::sort_by_key;
use sowstone_core::{Counters, MOST_PLIES, Verdict};

use super::child::MoveAttempt;
use super::node::NodeDepth;
use super::static_eval::StaticEval;
use super::worker::{Horizon, SearchThread};
use crate::eval::Evaluator;
use crate::{BestLine, LineCallback, ScoredLine, SearchHints, Value};

/// An aspiration window reaches at most so many cp to each side before it is opened fully.
const WIDEST_WINDOW: i32 = 1000;
const MIN_ASPIRATION_DEPTH: u32 = 4;
/// A draw proof may reduce nothing, so a selective search gives those only one node in so many.
const DRAW_PROOF_SHARE: u64 = 4;
/// Draw proofs get these nodes besides, which is enough near the end of a game.
const FREE_NODES: u64 = 2000;

/// A move at the root, with what the last search of it found.
struct RootMove<M> {
    first: M,
    rest: Vec<M>,
    static_eval: StaticEval,
    value: Value,
    drawn: bool,
}

impl<M: Copy> RootMove<M> {
    fn unsearched(first: M, static_eval: StaticEval) -> Self {
        Self { first, rest: Vec::new(), static_eval, value: static_eval.value, drawn: false }
    }

    fn line(&self) -> Vec<M> {
        [&[self.first], &self.rest[..]].concat()
    }

    /// Whether searching deeper than `depth` could tell nothing new.
    fn is_settled(&self, depth: u32) -> bool {
        self.drawn || self.value.distance().is_some_and(|plies| plies <= depth)
    }
}

/// What the search of a root move has found. Only an aborted search gives anything but `Value`.
enum RootResult {
    Value(Value),
    AtLeast(Value),
    /// It loses, and is worth no more than this.
    Lost(Value),
    Nothing,
}

fn is_lost(value: Value) -> bool {
    value.verdict() == Some(Verdict::Loss)
}

impl<G: SearchHints, E: Evaluator<G>, T: Tier> SearchThread<'_, G, E, T> {
    /// Deepens until a limit is hit or the best lines are settled.
    pub(super) fn iterative_deepening(
        mut self,
        listener: LineCallback<G::Move>,
    ) -> BestLine<G::Move> {
        let mut moves = self.root_moves();
        let lines = self.shared.task.lines.clamp(1, moves.len());
        let mut spent_on_draws = 0;
        for depth in 1..=self.shared.time.depth() {
            let favourite = moves[0].first;
            for rank in 0..lines {
                self.search_root(&mut moves[rank..], depth);
                // An estimate is never exactly a draw, so this value comes from a drawn game.
                if moves[rank].value == Value::DRAW && !self.aborted {
                    self.try_to_prove_draw(&mut moves[rank..], depth, &mut spent_on_draws);
                }
                if self.aborted {
                    break;
                }
            }
            let news = if self.aborted { usize::from(moves[0].first != favourite) } else { lines };
            let found: Vec<_> =
                moves[..news].iter().map(|best| self.variation(best, depth)).collect();
            let nodes = self.total_nodes();
            listener(&found, nodes);
            let settled = moves[..lines].iter().all(|best| best.is_settled(depth));
            if self.aborted || settled || !self.shared.time.may_deepen(nodes) {
                break;
            }
        }
        BestLine { line: moves[0].line(), counters: self.counters }
    }

    /// A Lazy SMP helper thread: it searches the same root only to fill the transposition table. Every
    /// other helper runs a ply ahead.
    pub(super) fn help(mut self, number: u32) -> Counters {
        let mut moves = self.root_moves();
        for depth in 1 + number % 2..=MOST_PLIES {
            self.search_root(&mut moves, depth);
            if self.aborted || moves[0].is_settled(depth) {
                break;
            }
        }
        self.counters
    }

    fn root_moves(&mut self) -> Vec<RootMove<G::Move>> {
        let (task, root) = (self.shared.task, self.shared.task.state.position());
        let unsearched =
            |&first: &G::Move| RootMove::unsearched(first, self.evaluate_move(root, first, 0));
        let mut moves = Vec::from_iter(task.choices.iter().map(unsearched));
        // Of equal moves the first is played. The tablebase's move goes first, since the others could
        // keep the same value for ever without winning it.
        let progress = self.shared.tablebase.and_then(|tables| tables.progress(&self.game, root));
        sort_by_key(&mut moves, |it| {
            (
                Some(it.first) != progress,
                -it.static_eval.estimate,
                -self.game.move_order_score(root, it.first),
            )
        });
        moves
    }

    /// Brings the best move to the front. If the search is aborted, that is the best so far.
    fn search_root(&mut self, moves: &mut [RootMove<G::Move>], depth: u32) {
        self.counters.expand(self.game.move_count(self.shared.task.state.position()));
        let (expected, mut alpha) = (moves[0].value, -Value::INFINITE);
        for at in 0..moves.len() {
            let RootMove { first: legal, static_eval, .. } = moves[at];
            let tried = MoveAttempt { legal, static_eval, number: at as u32 };
            let value = match self.aspiration_search(tried, depth, alpha, expected) {
                RootResult::Value(value) => value,
                RootResult::Lost(value) if at == 0 => value,
                unfinished => {
                    // Any move is better than those that have just been refuted.
                    let escapes = at > 0
                        && is_lost(alpha)
                        && !is_lost(expected)
                        && !is_lost(static_eval.value);
                    let value = match unfinished {
                        RootResult::AtLeast(value) if at > 0 && value > alpha => value,
                        RootResult::Nothing if escapes => static_eval.value,
                        _ => return,
                    };
                    moves[at] = RootMove { value, ..RootMove::unsearched(legal, static_eval) };
                    return moves[..=at].rotate_right(1);
                }
            };
            if value > alpha {
                alpha = value;
                let rest = if self.aborted { Vec::new() } else { self.lines[1].clone() };
                moves[at] = RootMove { rest, value, drawn: false, ..moves[at] };
                moves[..=at].rotate_right(1);
            }
        }
    }

    /// The value of a root move, if it is above `alpha`. The window begins around the `expected` value,
    /// and widens each time that the search fails high or low.
    fn aspiration_search(
        &mut self,
        tried: MoveAttempt<G::Move>,
        depth: u32,
        alpha: Value,
        expected: Value,
    ) -> RootResult {
        let (root, at) = (self.shared.task.state.position(), NodeDepth { depth, ply: 0 });
        let (mut low, mut high, mut reach) = (alpha, Value::INFINITE, self.parameters.first_window);
        let away = |from: Value, cp: i32| match from.verdict() {
            None if cp.abs() <= WIDEST_WINDOW => Value::estimate(from.above(Value::DRAW) + cp),
            _ if cp < 0 => -Value::INFINITE,
            _ => Value::INFINITE,
        };
        if depth >= MIN_ASPIRATION_DEPTH && self.is_selective() {
            low = if tried.number == 0 { away(expected, -reach) } else { alpha };
            high = away(expected.max(alpha), reach);
            high = if high > low { high } else { Value::INFINITE };
        }
        let mut so_far = RootResult::Nothing;
        loop {
            let value = self.pv_move(root, tried, at, low, high);
            reach = reach.saturating_mul(3);
            if self.aborted {
                return so_far;
            } else if value >= high {
                (so_far, high) = (RootResult::AtLeast(value), away(value, reach));
            } else if value <= low && low > alpha {
                so_far = if is_lost(value) { RootResult::Lost(value) } else { RootResult::Nothing };
                low = away(value, -reach).max(alpha);
            } else {
                return RootResult::Value(value);
            }
        }
    }

    fn try_to_prove_draw(&mut self, moves: &mut [RootMove<G::Move>], depth: u32, spent: &mut u64) {
        if !self.is_selective() {
            return self.prove_draw(moves, depth);
        }
        for plies in 1..=depth {
            let before = self.counters.nodes;
            if moves[0].drawn || self.aborted || *spent > before / DRAW_PROOF_SHARE + FREE_NODES {
                return;
            }
            self.prove_draw(moves, plies);
            *spent += self.counters.nodes - before;
        }
    }

    /// A draw is proven if some move holds it with the horizon against the mover, and none gets
    /// more with the horizon against the other side.
    fn prove_draw(&mut self, moves: &mut [RootMove<G::Move>], depth: u32) {
        let mover = self.shared.task.state.side_to_move();
        self.horizon = Horizon::Against(mover);
        let holding = self.first_to_reach(moves, depth, Value::DRAW);
        self.horizon = Horizon::Against(!mover);
        if let Some(at) = holding
            && self.first_to_reach(moves, depth, Value::DRAW.next_up()).is_none()
            && !self.aborted
        {
            if at != 0 {
                moves[at].rest.clear();
            }
            (moves[at].value, moves[at].drawn) = (Value::DRAW, true);
            moves[..=at].rotate_right(1);
        }
        self.horizon = Horizon::Estimated;
    }

    /// The answer means nothing if the search is aborted.
    fn first_to_reach(
        &mut self,
        moves: &[RootMove<G::Move>],
        depth: u32,
        goal: Value,
    ) -> Option<usize> {
        let root = self.shared.task.state.position();
        moves.iter().position(|tried| {
            let (legal, at) = (tried.first, NodeDepth { depth, ply: 0 });
            let tried =
                MoveAttempt { legal, static_eval: self.evaluate_move(root, legal, 0), number: 0 };
            self.aborted || self.null_window_move(root, tried, at, goal) >= goal
        })
    }

    fn variation(&self, best: &RootMove<G::Move>, depth: u32) -> ScoredLine<G::Move> {
        let is_bare_bound = [best.value, -best.value].contains(&Value::LEAST_WIN);
        // While moves are untried, only a win says anything about the position.
        let verdict = best.value.verdict().or(best.drawn.then_some(Verdict::Draw));
        ScoredLine {
            depth,
            seldepth: self.seldepth,
            score: if is_bare_bound { best.static_eval.estimate } else { best.value }.score(),
            verdict: verdict.filter(|&verdict| verdict == Verdict::Win || !self.aborted),
            complete: !self.aborted,
            moves: best.line(),
        }
    }
}
