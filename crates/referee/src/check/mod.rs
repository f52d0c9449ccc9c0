//! Conformance tests for one engine, with hints that tell its author what to fix.

mod positions;

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use sowstone_core::game::{PositionLine, Start};
use sowstone_core::text::quote;
use sowstone_engine::Board;

use super::entrant::Restart;
use super::game_loop::GameInProgress;
use super::openings::{OpeningSource, Openings};
use super::player::{Fault, Player};
use super::process::{Heard, Launcher, Transcript};
use super::record::Reason;
use super::{EnginePlayer, Entrant, Plan, PlayerLimit};
use sowstone_protocol::{Command, Go, Mode, Reply};

const LINES_SHOWN: usize = 24;
const LONGEST_SHOWN: usize = 400;
/// How long to watch for unexpected output, and to let a search run before `stop`.
const HUSH: Duration = Duration::from_millis(100);
/// How long an engine may take to obey `stop` or `quit`.
const PROMPTLY: Duration = Duration::from_secs(2);

/// How one test went.
pub struct CheckResult {
    pub test: String,
    /// False for a feature that only some matches need, so that a failure is just a note.
    pub required: bool,
    pub problem: Option<Problem>,
}

pub struct Problem {
    pub expected: &'static str,
    pub found: String,
    pub hint: Option<&'static str>,
    pub exchange: Vec<String>,
}

/// The last lines of the transcript, without their times and names.
#[derive(Clone, Default)]
struct Exchange(Arc<Mutex<VecDeque<String>>>);

impl Exchange {
    fn take(&self) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).drain(..).collect()
    }
}

impl Write for Exchange {
    fn write(&mut self, entries: &[u8]) -> io::Result<usize> {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for entry in String::from_utf8_lossy(entries).lines() {
            let said = entry.split_once("] ").map_or(entry, |(_, said)| said);
            lines.push_back(said.chars().take(LONGEST_SHOWN).collect());
            if lines.len() > LINES_SHOWN {
                lines.pop_front();
            }
        }
        Ok(entries.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Tests `entrant` under the game, margin and timeout of `plan`, and reports each test as it ends.
pub fn run(
    plan: &Plan,
    entrant: &Entrant,
    rules: &Board,
    report: &mut dyn FnMut(CheckResult) -> io::Result<()>,
) -> io::Result<()> {
    let exchange = Exchange::default();
    let launcher = Launcher::new(Some(Transcript::new(exchange.clone())))?;
    let entrant = &Entrant { name: "engine".into(), ..entrant.clone() };
    let mut checker = Checker { plan, entrant, rules, launcher: &launcher, exchange, report };
    if checker.start()? {
        checker.moves()?;
        checker.timing()?;
        checker.manners()?;
    }
    Ok(())
}

struct Checker<'a> {
    plan: &'a Plan,
    entrant: &'a Entrant,
    rules: &'a Board,
    launcher: &'a Launcher,
    exchange: Exchange,
    report: &'a mut dyn FnMut(CheckResult) -> io::Result<()>,
}

impl Checker<'_> {
    fn speaks_protocol(&self) -> bool {
        self.entrant.proto.flavor().is_some()
    }

    fn start(&mut self) -> io::Result<bool> {
        let (test, expected) = match self.speaks_protocol() {
            true => ("handshake", "ugiok after ugi (uciok after uci), and readyok after isready"),
            false => ("start", "the program runs and reads its input"),
        };
        let rules = self.rules;
        self.test(test, true, expected, |player| player.start(rules))
    }

    fn moves(&mut self) -> io::Result<()> {
        let mut openings = Openings::new(&OpeningSource::Auto, self.rules, self.plan.seed);
        let opening = openings.for_round(0);
        let mut lines = vec![PositionLine::default()];
        for played in opening.moves.split_whitespace() {
            let mut line = lines.last().cloned().unwrap_or_default();
            line.push(played);
            lines.push(line);
        }
        lines.extend((1..5).map(|round| openings.for_round(round)));
        let limit = self.entrant.limit.or(PlayerLimit::DEFAULT);
        self.test_moves("legal moves in openings", true, &lines, limit)?;
        for (kind, lines) in positions::rare(self.rules) {
            self.test_moves(&format!("legal moves when {kind}"), true, &lines, limit)?;
        }
        if self.speaks_protocol() {
            let fen = self.rules.at(&opening).map_err(io::Error::other)?.fen();
            let line = PositionLine { start: Start::Fen(fen), moves: String::new() };
            self.test_moves("position fen, which opening files may need", false, &[line], limit)?;
        }
        Ok(())
    }

    /// Tests a few time controls. An engine with a limit of its own has been timed under that.
    fn timing(&mut self) -> io::Result<()> {
        if self.entrant.limit != PlayerLimit::default() {
            return Ok(());
        }
        let line = Openings::new(&OpeningSource::Auto, self.rules, self.plan.seed).for_round(1);
        let clock =
            |control: &str| PlayerLimit { tc: control.parse().ok(), ..PlayerLimit::default() };
        for limit in [
            PlayerLimit { movetime: Some(20), ..PlayerLimit::default() },
            clock("5+0.05"),
            clock("0.1+1"),
        ] {
            self.test_moves(
                &format!("timing at {limit}"),
                true,
                std::slice::from_ref(&line),
                limit,
            )?;
        }
        Ok(())
    }

    fn manners(&mut self) -> io::Result<()> {
        let (rules, limit, timeout) =
            (self.rules, self.entrant.limit.or(PlayerLimit::DEFAULT), self.plan.timeout());
        if self.entrant.restart != Restart::Move {
            self.test("one answer for each question", true, "silence after the move", |player| {
                ask(player, rules, &PositionLine::default(), limit, timeout)?;
                expect_silence(player)
            })?;
        }
        if self.speaks_protocol() {
            self.test("stop", true, "bestmove within 2 s of stop, and then readyok", stop)?;
            self.test("quit", true, "the process exits within 2 s of quit", quit)?;
        }
        Ok(())
    }

    fn test_moves(
        &mut self,
        test: &str,
        required: bool,
        lines: &[PositionLine],
        limit: PlayerLimit,
    ) -> io::Result<()> {
        let (rules, margin, seed) = (self.rules, self.plan.margin(), self.plan.seed);
        let exchange = self.exchange.clone();
        self.test(test, required, "a legal move, in time", |player| {
            lines.iter().try_for_each(|line| {
                player.begin_game(seed)?;
                exchange.take();
                ask(player, rules, line, limit, margin)?;
                player.end_game();
                Ok(())
            })
        })
        .map(drop)
    }

    /// Runs one test on a fresh process, and tells whether it passed.
    fn test(
        &mut self,
        test: &str,
        required: bool,
        expected: &'static str,
        steps: impl FnOnce(&mut EnginePlayer) -> Result<(), Fault>,
    ) -> io::Result<bool> {
        let mut player = EnginePlayer::new(self.plan, self.entrant, self.launcher);
        self.exchange.take();
        let outcome = steps(&mut player);
        player.forfeit();
        let problem = outcome.err().map(|fault| {
            let exchange = self.exchange.take();
            Problem {
                expected,
                hint: self.hint(&fault, &exchange),
                found: format!("it {}", fault.deed),
                exchange,
            }
        });
        let passed = problem.is_none();
        (self.report)(CheckResult { test: test.into(), required, problem })?;
        Ok(passed)
    }

    fn hint(&self, fault: &Fault, exchange: &[String]) -> Option<&'static str> {
        let answered = exchange
            .iter()
            .rev()
            .take_while(|line| !line.starts_with('<'))
            .any(|line| line.starts_with('>'));
        match fault.reason {
            Reason::Stall | Reason::Time if !answered => Some(
                "if it did print, flush the output after each line: fflush(stdout), std::endl, System.out.flush(). A bot that knows no protocol needs proto=line",
            ),
            Reason::Time => {
                Some("look at the clock more often, and stop a little before the limit")
            }
            Reason::IllegalMove | Reason::Other if !self.speaks_protocol() => {
                Some("print only the move to stdout, and all else to stderr")
            }
            Reason::Crash if !self.speaks_protocol() && self.entrant.restart != Restart::Move => {
                Some("a program that makes one move and exits needs restart=move")
            }
            _ => None,
        }
    }
}

/// Asks for one move, and checks its time and legality as a match would.
fn ask(
    player: &mut EnginePlayer,
    rules: &Board,
    line: &PositionLine,
    limit: PlayerLimit,
    margin: Duration,
) -> Result<(), Fault> {
    let refuse = |error| Fault::new(Reason::Other, format!("could not be asked: {error}"));
    let mut game = GameInProgress::new(rules.at(line).map_err(refuse)?, [limit; 2], margin);
    game.take_turn(|turn| player.choose(turn)).map(drop)
}

fn expect_silence(player: &mut EnginePlayer) -> Result<(), Fault> {
    let (link, until) = (player.running()?, Instant::now() + HUSH);
    while let Heard::Line(line) = link.process.listen(until) {
        if link.is_answer(&line.text) {
            return Err(Fault::new(Reason::Other, format!("went on to say {}", quote(&line.text))));
        }
    }
    Ok(())
}

fn stop(player: &mut EnginePlayer) -> Result<(), Fault> {
    let link = player.running()?;
    link.send(&[
        Command::Position(PositionLine::default()),
        Command::Go(Go { mode: Mode::Infinite, ..Go::default() }),
    ]);
    std::thread::sleep(HUSH);
    link.send(&[Command::Stop]);
    link.await_move(Some(PROMPTLY), None)?;
    link.send(&[Command::IsReady]);
    let mut answers = 1;
    link.expect(&Reply::ReadyOk, |reply| {
        answers += u32::from(matches!(reply, Reply::BestMove { .. }))
    })?;
    if answers == 1 {
        Ok(())
    } else {
        Err(Fault::new(Reason::Other, format!("said bestmove {answers} times")))
    }
}

/// Tests `quit`. Stdin stays open, or an engine that exits only at end of file would pass.
fn quit(player: &mut EnginePlayer) -> Result<(), Fault> {
    let (link, until) = (player.running()?, Instant::now() + PROMPTLY);
    link.send(&[Command::Quit]);
    loop {
        match link.process.listen(until) {
            Heard::Line(_) => {}
            Heard::Gone => return Ok(()),
            Heard::Silence => return Err(Fault::new(Reason::Other, "went on running")),
        }
    }
}
