//! The top of the tree: deepening, several best lines, and the proof of a draw.

use super::glance::Glance;
use super::node::{Place, Try};
use super::worker::{Horizon, Worker};
use crate::base::cpu::Tier;
use crate::eval::Judge;
use crate::protocol::{Counters, MOST_PLIES, Verdict};
use crate::search::{Decision, Listener, SearchHints, Value, Variation};

/// An aspiration window reaches so many cp either way at first, and at last before it is opened.
const FIRST_REACH: i32 = 60;
const LAST_REACH: i32 = 1000;
const LEAST_DEPTH_TO_ASPIRE: u32 = 4;
/// A selective search gives one node in so many to proofs of a draw, which leave nothing out.
const DRAW_PROOF_SHARE: u64 = 4;
/// They get these too, which is enough near the end of a game.
const FREE_NODES: u64 = 2000;

/// A move at the root, with what the last search of it found.
struct RootMove<M> {
    first: M,
    rest: Vec<M>,
    glance: Glance,
    value: Value,
    drawn: bool,
}

impl<M: Copy> RootMove<M> {
    fn unsearched(first: M, glance: Glance) -> Self {
        Self { first, rest: Vec::new(), glance, value: glance.value, drawn: false }
    }

    fn line(&self) -> Vec<M> {
        [&[self.first], &self.rest[..]].concat()
    }

    /// Whether searching deeper than `depth` could tell nothing new.
    fn is_settled(&self, depth: u32) -> bool {
        self.drawn || self.value.distance().is_some_and(|plies| plies <= depth)
    }
}

/// What the search of a root move has found. All but the first are from one that was aborted.
enum Finding {
    Value(Value),
    AtLeast(Value),
    /// It loses, and is worth no more than this.
    Lost(Value),
    Nothing,
}

fn is_lost(value: Value) -> bool {
    value.verdict() == Some(Verdict::Loss)
}

impl<G: SearchHints, E: Judge<G>, T: Tier> Worker<'_, G, E, T> {
    /// Deepens until a limit is hit or the best lines are settled.
    pub(super) fn lead(mut self, listener: Listener<G::Move>) -> Decision<G::Move> {
        let mut moves = self.root_moves();
        let lines = self.team.task.lines.clamp(1, moves.len());
        let mut spent_on_draws = 0;
        for depth in 1..=self.team.watch.depth() {
            let favourite = moves[0].first;
            for rank in 0..lines {
                self.find_best(&mut moves[rank..], depth);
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
            let nodes = self.team_nodes();
            listener(&found, nodes);
            let settled = moves[..lines].iter().all(|best| best.is_settled(depth));
            if self.aborted || settled || !self.team.watch.may_deepen(nodes) {
                break;
            }
        }
        Decision { line: moves[0].line(), counters: self.counters }
    }

    /// Searches the same position only to fill the table. Every other helper runs a ply ahead.
    pub(super) fn help(mut self, number: u32) -> Counters {
        let mut moves = self.root_moves();
        for depth in 1 + number % 2..=MOST_PLIES {
            self.find_best(&mut moves, depth);
            if self.aborted || moves[0].is_settled(depth) {
                break;
            }
        }
        self.counters
    }

    fn root_moves(&mut self) -> Vec<RootMove<G::Move>> {
        let (task, root) = (self.team.task, self.team.task.state.position());
        let unsearched =
            |&first: &G::Move| RootMove::unsearched(first, self.glance_at(root, first, 0));
        let mut moves = Vec::from_iter(task.choices.iter().map(unsearched));
        // Of moves that are worth the same the first is played, and only this one makes progress.
        let progress = self.team.endgames.and_then(|tables| tables.probe(root)?.progress);
        moves.sort_by_key(|it| {
            (
                Some(it.first) != progress,
                -it.glance.estimate,
                -self.game.move_order_score(root, it.first),
            )
        });
        moves
    }

    /// Brings the best move to the front. If the search is aborted, that is the best so far.
    fn find_best(&mut self, moves: &mut [RootMove<G::Move>], depth: u32) {
        self.counters.expand(self.game.move_count(self.team.task.state.position()));
        let (expected, mut alpha) = (moves[0].value, -Value::INFINITE);
        for at in 0..moves.len() {
            let RootMove { first: legal, glance, .. } = moves[at];
            let tried = Try { legal, glance, number: at as u32 };
            let value = match self.aspire(tried, depth, alpha, expected) {
                Finding::Value(value) => value,
                Finding::Lost(value) if at == 0 => value,
                unfinished => {
                    // Any move is better than those that have just been refuted.
                    let escapes =
                        at > 0 && is_lost(alpha) && !is_lost(expected) && !is_lost(glance.value);
                    let value = match unfinished {
                        Finding::AtLeast(value) if at > 0 && value > alpha => value,
                        Finding::Nothing if escapes => glance.value,
                        _ => return,
                    };
                    moves[at] = RootMove { value, ..RootMove::unsearched(legal, glance) };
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

    /// The value of a root move, if it is above `alpha`. It looks near the `expected` one first.
    fn aspire(
        &mut self,
        tried: Try<G::Move>,
        depth: u32,
        alpha: Value,
        expected: Value,
    ) -> Finding {
        let (root, place) = (self.team.task.state.position(), Place { depth, ply: 0 });
        let (mut low, mut high, mut reach) = (alpha, Value::INFINITE, FIRST_REACH);
        let away = |from: Value, cp: i32| match from.verdict() {
            None if cp.abs() <= LAST_REACH => Value::estimate(from.above(Value::DRAW) + cp),
            _ if cp < 0 => -Value::INFINITE,
            _ => Value::INFINITE,
        };
        if depth >= LEAST_DEPTH_TO_ASPIRE && self.is_selective() {
            low = if tried.number == 0 { away(expected, -reach) } else { alpha };
            high = away(expected.max(alpha), reach);
            high = if high > low { high } else { Value::INFINITE };
        }
        let mut so_far = Finding::Nothing;
        loop {
            let value = self.principal_move(root, tried, place, low, high);
            reach = reach.saturating_mul(3);
            if self.aborted {
                return so_far;
            } else if value >= high {
                (so_far, high) = (Finding::AtLeast(value), away(value, reach));
            } else if value <= low && low > alpha {
                so_far = if is_lost(value) { Finding::Lost(value) } else { Finding::Nothing };
                low = away(value, -reach).max(alpha);
            } else {
                return Finding::Value(value);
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
        let mover = self.team.task.state.side_to_move();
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
        let root = self.team.task.state.position();
        moves.iter().position(|tried| {
            let (legal, place) = (tried.first, Place { depth, ply: 0 });
            let tried = Try { legal, glance: self.glance_at(root, legal, 0), number: 0 };
            self.aborted || self.scout_move(root, tried, place, goal) >= goal
        })
    }

    fn variation(&self, best: &RootMove<G::Move>, depth: u32) -> Variation<G::Move> {
        let is_bare_bound = [best.value, -best.value].contains(&Value::LEAST_WIN);
        // While moves are untried, only a win says anything about the position.
        let verdict = best.value.verdict().or(best.drawn.then_some(Verdict::Draw));
        Variation {
            depth,
            seldepth: self.seldepth,
            score: if is_bare_bound { best.glance.estimate } else { best.value }.score(),
            verdict: verdict.filter(|&verdict| verdict == Verdict::Win || !self.aborted),
            complete: !self.aborted,
            moves: best.line(),
        }
    }
}
