//! An agent with its game's type erased: it takes a [`Board`] and answers in text.

use std::time::{Duration, Instant};

use sowstone_core::game::{Board, GameState, LineError};
use sowstone_core::random::Seed;
use sowstone_core::{Counters, Info, Limit, Verdict};
use thiserror::Error;

use crate::agent::{Agent, Options};
use sowstone_search::eval::DefaultEvaluation;
use sowstone_search::{ScoredLine, Signals, Task, Trace};

pub(crate) struct Request<'a> {
    pub(crate) board: &'a dyn Board,
    pub(crate) limits: &'a Limit,
    /// The moves to choose among, as a user would list them. Empty means all.
    pub(crate) search_moves: &'a str,
    pub(crate) signals: &'a Signals,
    pub(crate) settings: &'a Options,
    pub(crate) trace: Option<Trace<'a>>,
}

#[derive(Default)]
pub(crate) struct Answer {
    /// The chosen move and the line expected after it. It is empty if the game is over.
    pub(crate) line: Vec<String>,
    pub(crate) counters: Counters,
}

#[derive(Debug, Error)]
pub(crate) enum ThinkError {
    #[error("searchmoves: {0}")]
    SearchMoves(#[from] LineError),
    #[error("the agent was made for another game")]
    WrongGame,
}

/// Hears of each line that a search reports, and of what is proven of its first move.
pub(crate) type Audience<'a> = &'a mut dyn FnMut(Info, Option<Verdict>);

pub(crate) trait Searcher: Send {
    fn think(&mut self, request: &Request, audience: Audience) -> Result<Answer, ThinkError>;
    fn new_game(&mut self, seed: Seed);
}

impl<G: DefaultEvaluation> Searcher for Box<dyn Agent<G>> {
    fn think(&mut self, request: &Request, audience: Audience) -> Result<Answer, ThinkError> {
        let started = Instant::now();
        let state = request.board.state::<G>().ok_or(ThinkError::WrongGame)?;
        let choices = choices(state, request)?;
        if choices.is_empty() {
            return Ok(Answer::default());
        }
        let Request { limits, signals, trace, settings: &Options { overhead, lines, .. }, .. } =
            *request;
        let task = Task { state, choices: &choices, limits, signals, overhead, lines, trace };
        let decision = self.choose(&task, &mut |found: &[ScoredLine<G::Move>], nodes| {
            let effort = effort(nodes, started.elapsed());
            if found.is_empty() {
                audience(effort.clone(), None);
            }
            for (rank, line) in (1..).zip(found) {
                let mut info = effort.clone();
                (info.depth, info.seldepth) = (Some(line.depth.into()), Some(line.seldepth.into()));
                info.multipv = (lines > 1).then_some(rank);
                (info.score, info.proven) = (Some(line.score), line.verdict);
                info.lower_bound = !line.complete;
                info.pv = state.format_line(&line.moves);
                audience(info, line.verdict);
            }
        });
        Ok(Answer { line: state.format_line(&decision.line), counters: decision.counters })
    }

    fn new_game(&mut self, seed: Seed) {
        self.as_mut().new_game(seed);
    }
}

/// The legal moves that the request allows, in the game's own order.
fn choices<G: DefaultEvaluation>(
    state: &GameState<G>,
    request: &Request,
) -> Result<Vec<G::Move>, LineError> {
    let mut allowed = Vec::new();
    for (place, text) in (1..).zip(request.board.split_moves(request.search_moves)) {
        let legal =
            state.parse_move(text).map_err(|cause| request.board.refusal(text, place, cause))?;
        allowed.push(legal);
    }
    let mut moves = state.moves();
    moves.retain(|legal| allowed.is_empty() || allowed.contains(legal));
    Ok(moves)
}

fn effort(nodes: u64, time: Duration) -> Info {
    let nps = u128::from(nodes) * 1_000_000 / time.as_micros().max(1);
    let mut info = Info::default();
    (info.nodes, info.nps, info.time) = (Some(nodes), Some(nps as u64), Some(time));
    info
}
