//! The three passes of a review: a quick analysis, the solver, and a deeper analysis of what is open.

use std::time::Duration;

use sowstone_core::Verdict;
use sowstone_core::game::Outcome;
use web_time::Instant;

use super::{Grade, ReviewedMove, grade};
use crate::analysis::Analyser;
use crate::{Analysis, Board, Engine, Error, ExactValue, Question, Request, Solver, SolverOptions};

/// The first pass gets the time divided by this.
const FIRST_PASS: u32 = 8;
/// With no more open positions than this the whole game may be proven, so the solver gets nearly all
/// of the time that is left for one of them. With more it gets a quarter.
const FEW_OPEN: usize = 14;

/// What is known of one move.
struct Ply {
    board: Board,
    played: String,
    analyser: Analyser,
    analysis: Option<Analysis>,
    /// The moves whose results are proven.
    proofs: Vec<(String, Verdict)>,
    reported: Option<ReviewedMove>,
    /// What was known when it was reported: the two values, and the numbers of proofs and of nodes.
    known: ([Option<Verdict>; 2], usize, Option<u64>),
}

pub(super) struct Reviewer<'a> {
    engine: &'a mut Engine,
    game: &'a Board,
    request: &'a Request,
    on_move: &'a mut dyn FnMut(&ReviewedMove),
    plies: Vec<Ply>,
    /// The proven result of each position for its side to move, the last position included.
    values: Vec<Option<Verdict>>,
    started: Instant,
}

fn sign(verdict: Verdict) -> i32 {
    i32::from(verdict == Verdict::Win) - i32::from(verdict == Verdict::Loss)
}

/// The result of `child` for the side to move at `board`.
fn seen_from(board: &Board, child: &Board, verdict: Verdict) -> Verdict {
    if board.turn() == child.turn() { verdict } else { Verdict::of_sign(-sign(verdict)) }
}

impl<'a> Reviewer<'a> {
    pub(super) fn new(
        engine: &'a mut Engine,
        game: &'a Board,
        request: &'a Request,
        on_move: &'a mut dyn FnMut(&ReviewedMove),
    ) -> Self {
        let (mut board, mut plies) = (game.clone(), Vec::new());
        while let Some(played) = board.pop() {
            let (board, analyser) = (board.clone(), Analyser::default());
            plies.push(Ply {
                board,
                played,
                analyser,
                analysis: None,
                proofs: Vec::new(),
                reported: None,
                known: Default::default(),
            });
        }
        plies.reverse();
        let mut values = vec![None; plies.len()];
        values.push(game.result().map(|outcome| match outcome {
            Outcome::Win(side) if side == game.turn() => Verdict::Win,
            Outcome::Win(_) => Verdict::Loss,
            Outcome::Draw => Verdict::Draw,
        }));
        Self { engine, game, request, on_move, plies, values, started: Instant::now() }
    }

    pub(super) fn run(mut self) -> Result<Vec<ReviewedMove>, Error> {
        let movetime = self.request.limit.movetime;
        for at in (0..self.plies.len()).rev() {
            self.analyse(at, movetime.map(|time| time / FIRST_PASS))?;
        }
        if let Some(movetime) = movetime {
            self.solve()?;
            for at in (0..self.plies.len()).rev() {
                let share = self.time_left()
                    / (0..=at).filter(|&it| self.is_open(it)).count().max(1) as u32;
                if self.is_open(at) && share > movetime / FIRST_PASS {
                    self.analyse(at, Some(share))?;
                }
            }
        }
        Ok(self.plies.into_iter().filter_map(|ply| ply.reported).collect())
    }

    fn time_left(&self) -> Duration {
        let pool =
            self.request.limit.movetime.unwrap_or_default().saturating_mul(self.plies.len() as u32);
        if self.request.stop.is_stopped() {
            Duration::ZERO
        } else {
            pool.saturating_sub(self.started.elapsed())
        }
    }

    fn board(&self, at: usize) -> &Board {
        self.plies.get(at).map_or(self.game, |ply| &ply.board)
    }

    /// The result after a move, for the side that has played it.
    fn after(&self, at: usize) -> Option<Verdict> {
        Some(seen_from(self.board(at), self.board(at + 1), self.values[at + 1]?))
    }

    /// Whether more time could still change the move's grade, or the better move.
    fn is_open(&self, at: usize) -> bool {
        let has_best = |value| self.plies[at].proofs.iter().any(|&(_, proven)| proven == value);
        self.after(at).is_none() || !self.values[at].is_some_and(has_best)
    }

    fn analyse(&mut self, at: usize, movetime: Option<Duration>) -> Result<(), Error> {
        if self.request.stop.is_stopped() {
            return Ok(());
        }
        let (mut request, ply) = (self.request.clone(), &mut self.plies[at]);
        request.limit.movetime = movetime;
        let analysis = ply.analyser.search(self.engine, &ply.board, &request, &mut |_| {})?;
        if !request.stop.is_stopped() {
            ply.proofs.extend(
                analysis.scores.iter().filter_map(|it| Some((it.text.clone(), it.proven?))),
            );
            ply.analysis = Some(analysis);
            self.infer();
        }
        Ok(())
    }

    /// Solves the open positions from the last to the first, until one is too hard.
    fn solve(&mut self) -> Result<(), Error> {
        let options = self.engine.options();
        let (threads, hash_megabytes, tables) =
            (options.threads, options.hash_megabytes, options.tables.clone());
        let mut solver = Solver {
            options: SolverOptions { threads, hash_megabytes, book: true, tables },
            ..Solver::default()
        };
        for at in (0..self.values.len()).rev() {
            if self.values[at].is_none() {
                self.values[at] = self.value_of(&mut solver, self.board(at), at)?;
                self.infer();
            }
            if self.values[at].is_none() {
                break;
            }
            self.find_better(&mut solver, at)?;
        }
        Ok(())
    }

    /// Proves a move that keeps the position's value, if the one that was played does not.
    fn find_better(&mut self, solver: &mut Solver, at: usize) -> Result<(), Error> {
        let scores = self
            .plies
            .get(at)
            .and_then(|ply| ply.reported.as_ref())
            .map(|it| it.analysis.scores.clone());
        for score in scores.into_iter().flatten().filter(|it| it.proven.is_none()) {
            let mut child = self.board(at).clone();
            if !self.is_open(at) || child.push(&score.text).is_err() {
                break;
            }
            let Some(value) = self.value_of(solver, &child, at)? else { break };
            let proof = (score.text, seen_from(self.board(at), &child, value));
            self.plies[at].proofs.push(proof);
            self.infer();
        }
        Ok(())
    }

    fn value_of(
        &self,
        solver: &mut Solver,
        board: &Board,
        at: usize,
    ) -> Result<Option<Verdict>, Error> {
        let (open, left) =
            (self.values[..=at].iter().filter(|it| it.is_none()).count(), self.time_left());
        if left.is_zero() {
            return Ok(None);
        }
        let time = if open <= FEW_OPEN { left - left / 10 } else { left / 4 };
        let question = Question::new().weak().time_limit(time).stop(&self.request.stop);
        Ok(match solver.solve_with(board, &question, |_| {})?.value {
            ExactValue::Verdict(verdict) => Some(verdict),
            _ => None,
        })
    }

    /// Carries the proofs along the game in both directions, and reports each move that has changed.
    fn infer(&mut self) {
        for at in (0..self.plies.len()).chain((0..self.plies.len()).rev()) {
            let (after, ply) = (self.after(at), &mut self.plies[at]);
            ply.proofs.extend(after.map(|verdict| (ply.played.clone(), verdict)));
            ply.proofs.sort_by(|one, other| one.0.cmp(&other.0));
            ply.proofs.dedup();
            let best =
                ply.proofs.iter().map(|&(_, verdict)| sign(verdict)).max().map(Verdict::of_sign);
            let is_whole =
                ply.analysis.as_ref().is_some_and(|it| it.scores.len() == ply.proofs.len());
            self.values[at] =
                self.values[at].or(best.filter(|&best| best == Verdict::Win || is_whole));
            let played = ply
                .proofs
                .iter()
                .find(|(text, _)| *text == ply.played)
                .map(|&(_, verdict)| verdict);
            let played = played.or(self.values[at].filter(|&value| value == Verdict::Loss));
            let next = played.map(|verdict| seen_from(self.board(at), self.board(at + 1), verdict));
            self.values[at + 1] = self.values[at + 1].or(next);
        }
        for at in (0..self.plies.len()).rev() {
            let (values, ply) = ([self.values[at], self.after(at)], &mut self.plies[at]);
            let known = (values, ply.proofs.len(), ply.analysis.as_ref().map(|it| it.nodes));
            if std::mem::replace(&mut ply.known, known) != known {
                self.plies[at].reported = self.judge(at).inspect(|news| (self.on_move)(news));
            }
        }
    }

    fn judge(&self, at: usize) -> Option<ReviewedMove> {
        let Ply { board, played, analysis, proofs, .. } = &self.plies[at];
        let (mut analysis, before, after) = (analysis.clone()?, self.values[at], self.after(at));
        analysis.take_in(proofs, before);
        let grade = match (before, after) {
            (Some(before), Some(after)) => (before != after).then_some(Grade::Blunder),
            _ => grade(&analysis, played),
        };
        let better = grade.and(analysis.scores.first()).map(|best| best.text.clone());
        let (side, fen, played) = (board.turn(), board.fen(), played.clone());
        Some(ReviewedMove {
            ply: at + 1,
            side,
            fen,
            played,
            grade,
            better,
            before,
            after,
            analysis,
        })
    }
}
