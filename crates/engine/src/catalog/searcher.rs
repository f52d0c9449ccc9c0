//! An agent with its game's type erased: it takes a [`Board`] and answers in text.

use std::time::Duration;

use sowstone_core::game::Game;
use sowstone_core::random::Seed;
use sowstone_core::{Counters, Info, Limit};
use sowstone_search::{ScoredLine, SearchHints, Signals, Task, TimeManager, Trace};
use web_time::Instant;

use crate::Board;
use crate::agent::Agent;

/// A [`Task`] whose position is a board and whose moves are text.
#[derive(Clone, Copy)]
pub(crate) struct TextTask<'a> {
    /// The position, which has to be unfinished and of the searcher's game.
    pub(crate) board: &'a Board,
    /// The legal moves to choose among, if not all.
    pub(crate) choices: Option<&'a [String]>,
    pub(crate) limit: &'a Limit,
    pub(crate) signals: &'a Signals,
    pub(crate) overhead: Duration,
    pub(crate) lines: usize,
    pub(crate) trace: Option<Trace<'a>>,
}

pub(crate) trait Searcher: Send {
    /// The chosen move with the line expected after it, and the work that it took.
    fn search(
        &mut self,
        task: &TextTask,
        on_info: &mut dyn FnMut(&Info),
    ) -> (Vec<String>, Counters);

    /// How long the move should take, if it is timed.
    fn planned_time(&self, task: &TextTask) -> Option<Duration>;

    fn new_game(&mut self, seed: Seed);
}

impl<'a> TextTask<'a> {
    fn typed<G: Game>(&self, choices: &'a [G::Move]) -> Task<'a, G> {
        let Self { board, limit, signals, overhead, lines, trace, .. } = *self;
        Task { state: board.typed(), choices, limits: limit, signals, overhead, lines, trace }
    }
}

impl<G: SearchHints> Searcher for Box<dyn Agent<G>> {
    fn search(
        &mut self,
        task: &TextTask,
        on_info: &mut dyn FnMut(&Info),
    ) -> (Vec<String>, Counters) {
        let (started, state) = (Instant::now(), task.board.typed::<G>());
        let mut choices = state.moves();
        if let Some(allowed) = task.choices {
            choices.retain(|&legal| {
                allowed.contains(&state.game().format_move(state.position(), legal))
            });
        }
        let (lines, task) = (task.lines, task.typed(&choices));
        let best = self.choose(&task, &mut |found: &[ScoredLine<G::Move>], nodes| {
            let mut info = work_so_far(nodes, started.elapsed());
            if found.is_empty() {
                on_info(&info);
            }
            for (rank, line) in (1..).zip(found) {
                (info.depth, info.seldepth) = (Some(line.depth.into()), Some(line.seldepth.into()));
                info.multipv = (lines > 1).then_some(rank);
                (info.score, info.proven) = (Some(line.score), line.verdict);
                info.lower_bound = !line.complete;
                info.pv = state.format_line(&line.moves);
                on_info(&info);
            }
        });
        (state.format_line(&best.line), best.counters)
    }

    fn planned_time(&self, task: &TextTask) -> Option<Duration> {
        TimeManager::new(&task.typed::<G>(&task.board.typed::<G>().moves())).planned()
    }

    fn new_game(&mut self, seed: Seed) {
        self.as_mut().new_game(seed);
    }
}

pub(crate) fn work_so_far(nodes: u64, time: Duration) -> Info {
    let nps = u128::from(nodes) * 1_000_000 / time.as_micros().max(1);
    let mut info = Info::default();
    (info.nodes, info.nps, info.time) = (Some(nodes), Some(nps as u64), Some(time));
    info
}
