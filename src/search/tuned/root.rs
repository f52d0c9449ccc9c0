//! The top of the tree: deepening, several best lines, and the proof of a draw.

use super::worker::{Horizon, Worker};
use crate::base::cpu::Tier;
use crate::eval::Judge;
use crate::protocol::{Counters, Verdict};
use crate::search::{Decision, Listener, MAX_DEPTH, Tactics, Value, Variation};

/// A move at the root, with what the last search of it found.
struct RootMove<M> {
    first: M,
    rest: Vec<M>,
    value: Value,
    drawn: bool,
}

impl<M: Copy> RootMove<M> {
    fn line(&self) -> Vec<M> {
        [&[self.first], &self.rest[..]].concat()
    }

    /// Whether searching deeper than `depth` could tell nothing new.
    fn is_settled(&self, depth: u32) -> bool {
        self.drawn || self.value.distance().is_some_and(|plies| plies <= depth)
    }
}

impl<G: Tactics, E: Judge<G>, T: Tier> Worker<'_, G, E, T> {
    /// Deepens until a limit is hit or the best lines are settled.
    pub(super) fn lead(mut self, listener: Listener<G::Move>) -> Decision<G::Move> {
        let mut moves = self.root_moves();
        let lines = self.team.task.lines.clamp(1, moves.len());
        for depth in 1..=self.team.watch.depth() {
            let favourite = moves[0].first;
            for rank in 0..lines {
                self.find_best(&mut moves[rank..], depth);
                // An estimate is never exactly a draw, so this value comes from a drawn game.
                if moves[rank].value == Value::DRAW && !self.aborted {
                    self.prove_draw(&mut moves[rank..], depth);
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
        for depth in 1 + number % 2..=MAX_DEPTH {
            self.find_best(&mut moves, depth);
            if self.aborted || moves[0].is_settled(depth) {
                break;
            }
        }
        self.counters
    }

    fn root_moves(&self) -> Vec<RootMove<G::Move>> {
        let (mut choices, root) =
            (self.team.task.choices.to_vec(), self.team.task.state.position());
        // Of moves that are worth the same the first is played, and only this one makes progress.
        let progress = self.team.endgames.and_then(|tables| tables.probe(root)?.progress);
        choices.sort_by_key(|&legal| (Some(legal) != progress, -self.promise(root, legal)));
        let unsearched =
            |first| RootMove { first, rest: Vec::new(), value: -Value::INFINITE, drawn: false };
        choices.into_iter().map(unsearched).collect()
    }

    /// Brings the best move to the front. If the search is aborted, that is the best so far.
    fn find_best(&mut self, moves: &mut [RootMove<G::Move>], depth: u32) {
        let root = self.team.task.state.position();
        self.counters.expand(self.game.move_count(root));
        let mut alpha = -Value::INFINITE;
        for at in 0..moves.len() {
            let value = self.principal_move(
                root,
                moves[at].first,
                at == 0,
                depth,
                0,
                alpha,
                Value::INFINITE,
            );
            if self.aborted {
                return;
            }
            if value > alpha {
                alpha = value;
                moves[at] =
                    RootMove { rest: self.lines[1].clone(), value, drawn: false, ..moves[at] };
                moves[..=at].rotate_right(1);
            }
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
            self.aborted || self.scout_move(root, tried.first, depth, 0, goal) >= goal
        })
    }

    fn variation(&self, best: &RootMove<G::Move>, depth: u32) -> Variation<G::Move> {
        // While moves are untried, only a win says anything about the position.
        let verdict = best.value.verdict().or(best.drawn.then_some(Verdict::Draw));
        Variation {
            depth,
            seldepth: self.seldepth,
            score: best.value.score(),
            verdict: verdict.filter(|&verdict| verdict == Verdict::Win || !self.aborted),
            complete: !self.aborted,
            moves: best.line(),
        }
    }
}
