//! One game between a person at a terminal, or in a pipe, and an engine.

use std::io::{self, Write};
use std::time::Duration;

use sowstone_core::Limit;
use sowstone_core::game::{LineError, PositionLine, Scene, Side};
use sowstone_core::random::Seed;
use sowstone_core::text::{Printable, content, quote};
use sowstone_engine::{Board, Engine};
use sowstone_protocol::Stats;
use sowstone_referee::PlayerLimit;
use sowstone_system::lines::Line;

use super::wording::{ending, side_names};
use super::{EngineHandle, understand};

const HINT_TIME: Duration = Duration::from_millis(500);
const HINTED_MOVES: usize = 5;
const HELP: &str = "\
Type one of the legal moves, or:
  hint    the best moves, with their scores for you
  undo    take back your last move
  board   show the board again
  line    the game so far, for --position or sowstone analyse
  quit    leave the game";

/// Why a game could not go on.
pub enum TerminalError {
    Io(io::Error),
    Engine(String),
}

impl From<io::Error> for TerminalError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

pub struct Terminal<'a, W> {
    pub person: Side,
    pub opponent: EngineHandle<'a>,
    pub limit: PlayerLimit,
    /// The engine that gives the hints.
    pub adviser: Engine,
    pub out: W,
    /// Whether the input is interactive. If so there is a prompt, and undo works after the end.
    pub is_live: bool,
}

/// The game at one moment. Undo restores an earlier snapshot.
pub struct Snapshot {
    board: Board,
    /// The counters of the opponent's searches.
    work: Vec<Stats>,
}

impl Snapshot {
    pub fn new(rules: &Board, opening: PositionLine) -> Result<Self, LineError> {
        Ok(Self { board: rules.at(&opening)?, work: Vec::new() })
    }

    fn after(&self, legal: &str, stats: Option<Stats>) -> Self {
        let mut board = self.board.clone();
        let played = board.push(legal);
        debug_assert!(played.is_ok());
        Self { board, work: self.work.iter().copied().chain(stats).collect() }
    }
}

impl<W: Write> Terminal<'_, W> {
    pub fn play(
        &mut self,
        mut now: Snapshot,
        mut input: impl Iterator<Item = io::Result<Line>>,
    ) -> Result<(), TerminalError> {
        let (seed, mut earlier) = (Seed::fresh(), Vec::new());
        let [own, other] = [self.person, !self.person].map(|side| label(&now.board, side));
        let opponent = Printable(self.opponent.name());
        writeln!(
            self.out,
            "You are {own}, and {opponent} is {other}. Type help for the commands."
        )?;
        now = self.replies(now, seed)?;
        while now.board.result().is_none() || (self.is_live && !earlier.is_empty()) {
            let Some(typed) = self.read(&mut input)? else { break };
            match typed.to_ascii_lowercase().as_str() {
                "quit" | "exit" | "q" => break,
                "help" | "?" => writeln!(self.out, "{HELP}")?,
                "hint" => self.hint(&now)?,
                "board" | "moves" => self.show(&now)?,
                "line" => writeln!(self.out, "{}", now.board.line())?,
                "undo" | "u" => match earlier.pop() {
                    Some(before) => now = self.replies(before, seed)?,
                    None => writeln!(self.out, "You have no move to take back.")?,
                },
                _ => match understand(&now.board, &typed) {
                    Ok(legal) => {
                        writeln!(self.out, "You play {legal}.")?;
                        let next = now.after(&legal, None);
                        earlier.push(now);
                        now = self.replies(next, seed)?;
                    }
                    Err(cause) => writeln!(self.out, "{} is illegal: {cause}.", quote(&typed))?,
                },
            }
        }
        if now.board.result().is_none() {
            let (spec, side) = (now.board.spec(), ["first", "second"][self.person]);
            let flags = format!("--game {spec} --side {side} --position '{}'", now.board.line());
            writeln!(self.out, "The game is not over. To go on, use {flags}")?;
        }
        Ok(())
    }

    /// The next line of input that is neither blank nor a comment.
    fn read(
        &mut self,
        input: impl Iterator<Item = io::Result<Line>>,
    ) -> io::Result<Option<String>> {
        let mut lines = input.map(|line| line.map(|line| content(&line.text).to_owned()));
        loop {
            if self.is_live {
                write!(self.out, "> ")?;
            }
            self.out.flush()?;
            match lines.next().transpose()? {
                Some(text) if text.is_empty() => {}
                typed => return Ok(typed),
            }
        }
    }

    /// Lets the opponent move for as long as it is its turn, and shows the board.
    fn replies(&mut self, mut now: Snapshot, game: Seed) -> Result<Snapshot, TerminalError> {
        while now.board.result().is_none() && now.board.turn() != self.person {
            if !now.board.moves().is_empty() {
                writeln!(self.out, "\n{}\n", now.board)?;
            }
            let choice = self.opponent.ask(&now.board, (game, self.limit), None);
            let so_far = |fault| {
                TerminalError::Engine(format!("{fault}\nThe game so far: {}", now.board.line()))
            };
            let choice = choice.map_err(so_far)?;
            writeln!(self.out, "{} plays {}.", Printable(self.opponent.name()), choice.text)?;
            now = now.after(&choice.text, choice.stats);
        }
        self.show(&now)?;
        Ok(now)
    }

    fn show(&mut self, Snapshot { board, work }: &Snapshot) -> io::Result<()> {
        writeln!(self.out, "\n{}\n", board)?;
        let Some(ending) = ending(board) else {
            let (side, moves) = (label(board, self.person), board.legal_moves().join(" "));
            return writeln!(self.out, "Your move as {side}: {moves}");
        };
        writeln!(self.out, "{ending}\nThe game: {}", board.line())?;
        if !work.is_empty() {
            writeln!(self.out, "{}'s searches: {}", Printable(self.opponent.name()), total(work))?;
        }
        if self.is_live { writeln!(self.out, "Type undo to go back, or quit.") } else { Ok(()) }
    }

    fn hint(&mut self, now: &Snapshot) -> io::Result<()> {
        let scores = match self.adviser.analyse(&now.board, Limit::movetime(HINT_TIME)) {
            Ok(analysis) => analysis.scores,
            Err(cause) => return writeln!(self.out, "There is no hint: {cause}"),
        };
        let Some(best) = scores.first() else { return writeln!(self.out, "The game is over.") };
        let listed = Vec::from_iter(scores.iter().take(HINTED_MOVES).map(ToString::to_string));
        writeln!(self.out, "Hint: play {}. Scores: {}", best.text, listed.join(" "))
    }
}

/// A side's name, with the letter that its stones have in the diagram.
fn label(board: &Board, side: Side) -> String {
    match board.scene() {
        Some(Scene::Squares { .. } | Scene::Columns { .. }) => {
            format!("{} ({})", side_names(board)[side], ['x', 'o'][board.colour_of(side)])
        }
        _ => side_names(board)[side].into(),
    }
}

/// Evaluations, cut-offs and branching factor for a whole game. The last is the mean over searches.
fn total(work: &[Stats]) -> String {
    let sum = |count: fn(&Stats) -> u64| work.iter().map(count).fold(0, u64::saturating_add);
    let branching = work.iter().map(|it| it.branching).sum::<f64>() / work.len() as f64;
    let (evals, cutoffs) = (sum(|it| it.evals), sum(|it| it.cutoffs));
    format!("{evals} evaluations, {cutoffs} cut-offs, branching factor {branching:.2}")
}
