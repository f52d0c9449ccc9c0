//! The native part of `sowstone.match`: Python functions as players of the referee.

use std::collections::HashMap;
use std::ffi::OsString;
use std::time::Instant;

use pyo3::prelude::*;
use sowstone::hosted::{self, HostedError};
use sowstone::{Info, Score, StopHandle};
use sowstone_core::random::Seed;
use sowstone_protocol::Stats;
use sowstone_referee::record::{EngineFailure, GameRecord, Reason};
use sowstone_referee::report;
use sowstone_referee::stats::SprtState;
use sowstone_referee::{Choice, Fault, Host, MatchListener, Player, Tally, Turn};

use crate::background::{self, Caller};
use crate::board::Board;
use crate::convert::{plain, refuse, warn};
use crate::records::Tables;

/// What the Python side makes of a bot's call. It catches the bot's exceptions itself.
#[derive(FromPyObject)]
enum Answer {
    /// The move, and what the bot's search reported, if it returned that.
    Move(String, Option<Searched>),
    /// The exception in a line, its traceback, and the board that it was raised on.
    Raised(String, String, String),
}

#[derive(FromPyObject)]
struct Searched {
    depth: Option<u64>,
    nodes: u64,
    score: Option<f64>,
    mate: Option<i32>,
    evals: u64,
    cutoffs: u64,
    branching: f64,
}

struct PythonHost<'a, 'b> {
    bots: &'a HashMap<String, Py<PyAny>>,
    caller: &'b Caller<'a>,
}

impl Host for PythonHost<'_, '_> {
    fn has(&self, name: &str) -> bool {
        self.bots.contains_key(name)
    }

    fn player(&self, name: &str) -> Box<dyn Player + '_> {
        Box::new(Function { bot: &self.bots[name], caller: self.caller, traceback: None })
    }

    fn stop_handle(&self) -> StopHandle {
        self.caller.stop.clone()
    }
}

struct Function<'a, 'b> {
    bot: &'a Py<PyAny>,
    caller: &'b Caller<'a>,
    traceback: Option<String>,
}

impl Player for Function<'_, '_> {
    fn begin_game(&mut self, _: Seed) -> Result<(), Fault> {
        Ok(())
    }

    fn choose(&mut self, turn: &Turn) -> Result<Choice, Fault> {
        let (bot, board) = (self.bot, turn.board.clone());
        // Only the call is timed, and not the wait for another game's bot.
        let answer = self.caller.ask(move |py| {
            let started = Instant::now();
            let answer = bot.call1(py, (Board::from(board),))?;
            Ok((started.elapsed(), answer.extract::<Answer>(py)?))
        });
        match answer.ok_or(Fault::new(Reason::Crash, "was interrupted"))? {
            (spent, Answer::Move(text, searched)) => {
                let (mut info, mut stats) = (Info::default(), None);
                if let Some(Searched { depth, nodes, score, mate, evals, cutoffs, branching }) =
                    searched
                {
                    (info.depth, info.nodes) = (depth, Some(nodes));
                    // A record's scores are whole numbers, and an evaluation's need not be.
                    let cp = score.filter(|cp| cp.fract() == 0.0 && cp.abs() <= i32::MAX.into());
                    info.score = mate.map(Score::Mate).or(cp.map(|cp| Score::Cp(cp as i32)));
                    stats = Some(Stats { evals, cutoffs, branching });
                }
                Ok(Choice { as_written: None, text, spent, info, stats })
            }
            (_, Answer::Raised(exception, traceback, fen)) => {
                self.traceback = Some(traceback);
                Err(Fault::new(Reason::Crash, format!("raised {exception} in {fen}")))
            }
        }
    }

    fn forfeit(&mut self) -> Option<String> {
        self.traceback.take()
    }
}

struct Progress<'a, 'b> {
    show: &'a Py<PyAny>,
    caller: &'b Caller<'a>,
    due: Option<u64>,
    games: Vec<GameRecord>,
    warnings: Vec<String>,
}

impl MatchListener for Progress<'_, '_> {
    fn warn(&mut self, warning: &str) {
        self.warnings.push(warning.into());
    }

    fn cannot_start(&mut self, engine: &EngineFailure) {
        self.warnings.push(format!("cannot start: {engine}"));
    }

    fn begin(&mut self, _: u64, due: Option<u64>) {
        self.due = due;
    }

    fn scored(&mut self, game: &GameRecord, tally: &Tally, _: Option<SprtState>) {
        self.games.push(game.clone());
        let (show, counts) = (self.show, (tally.games(), self.due));
        self.caller.ask(move |py| show.call1(py, counts).map(drop));
    }
}

/// Plays a match, and returns its summary as text and as data, and the rows of the games it played.
#[pyfunction]
pub(crate) fn play_match(
    py: Python,
    rules: &Board,
    flags: Vec<OsString>,
    bots: HashMap<String, Py<PyAny>>,
    progress: Py<PyAny>,
) -> PyResult<(String, Py<PyAny>, Tables)> {
    let (bots, show) = (&bots, &progress);
    let ((text, summary, more), mut games, warnings) = background::run(py, |caller| {
        let mut listener =
            Progress { show, caller, due: None, games: Vec::new(), warnings: Vec::new() };
        let played = hosted::play(&flags, &PythonHost { bots, caller }, &mut listener, |summary| {
            (report::text(summary), serde_json::to_value(summary), summary.warnings.clone())
        });
        match played {
            Ok(summary) => Ok((summary, listener.games, listener.warnings)),
            Err(HostedError(cause)) => {
                Err(refuse([listener.warnings, vec![cause]].concat().join("\n")))
            }
        }
    })?;
    warn(py, [warnings, more].concat())?;
    games.sort_by_key(|game| game.id);
    let mut tables = Tables::default();
    games.iter().try_for_each(|game| tables.add(py, game, &rules.0))?;
    Ok((text, plain(py, summary.map_err(refuse)?)?, tables))
}
