//! The referee's side of a conversation with one engine process.

mod dialogue;
mod ugi;

use std::fmt::Write;
use std::time::{Duration, Instant};

use sowstone_core::random::Seed;
use sowstone_core::text::quote;
use sowstone_engine::{Board, OptionSpec};
use sowstone_protocol::{Command, Flavor, Go, Reply, Stats};

use super::bots::{Dialogue, Protocol, Said};
use super::player::{Choice, Fault, Turn};
use super::process::{Heard, Process};
use super::record::Reason;
use super::{Entrant, Observer};

/// How long to keep waiting after a loss on time, in order to report how late the move was.
const AFTER_THE_FLAG: Duration = Duration::from_millis(500);
/// The quiet after a provisional move before the bot is told to stop. The Python client of FAU's
/// course kills its search then, and deadlocks if that is still sending.
const BEFORE_STOP: Duration = Duration::from_millis(20);
/// The grace after a pause is this fraction of the pause, so that it never slows a match by much.
const PAUSE_PER_GRACE: u128 = 8;
const MOST_GRACE_MILLIS: u128 = 10;

pub(super) struct Link<'a> {
    pub(super) process: Process<'a>,
    entrant: &'a Entrant,
    timeout: Duration,
    options: Vec<OptionSpec>,
    /// The words of its protocol, unless that is UGI or UCI.
    dialogue: Option<Box<dyn Dialogue>>,
    /// The game as the bot knows it, if its protocol follows the moves.
    known: Option<Board>,
    /// The time that the bot should take for this move. A provisional move stands after it.
    advised: Duration,
    /// Whether a position has been sent. Until it reads one, a bot without a handshake may still be starting.
    awake: bool,
    /// When a `line` bot was sent its first line, if it has answered without reading any of it.
    unread_since: Option<Instant>,
    /// Whether the engine has named itself as Sowstone.
    pub(super) is_sowstone: bool,
}

impl<'a> Link<'a> {
    pub(super) fn new(
        process: Process<'a>,
        entrant: &'a Entrant,
        dialogue: Option<Box<dyn Dialogue>>,
        timeout: Duration,
    ) -> Self {
        Self {
            process,
            entrant,
            timeout,
            options: Vec::new(),
            dialogue,
            known: None,
            advised: Duration::ZERO,
            awake: false,
            unread_since: None,
            is_sowstone: false,
        }
    }

    /// Shakes hands and sets the options, if the engine's protocol has such things.
    pub(super) fn set_up(&mut self, game: &str) -> Result<(), Fault> {
        match self.flavor() {
            Some(flavor) => self.set_up_engine(flavor, game),
            None => self.greet(),
        }
    }

    pub(super) fn new_game(&mut self, seed: Seed) -> Result<(), Fault> {
        match &mut self.dialogue {
            Some(dialogue) => dialogue.new_game(),
            None => self.begin_engine_game(seed)?,
        }
        Ok(())
    }

    pub(super) fn ask_for_move(
        &mut self,
        turn: &Turn,
        observer: Option<&mut Observer>,
    ) -> Result<Choice, Fault> {
        self.pose(turn)?;
        let mut choice = self.await_move(turn.board, turn.patience, observer)?;
        // Such a bot has peeked at its line. Had it printed a banner, that would be its fault instead.
        if let Some(sent) =
            self.unread_since.take().filter(|_| turn.board.clone().push(&choice.text).is_ok())
        {
            choice.spent = self.process.heard_at().saturating_duration_since(sent);
        }
        if let Some(dialogue) = &mut self.dialogue {
            self.process.send(&dialogue.after_move());
        }
        self.process.write_log();
        Ok(Choice { text: self.entrant.dialect().read_move(turn.board, choice.text), ..choice })
    }

    /// Sends the position. The engine's clock starts when this returns.
    pub(super) fn pose(&mut self, turn: &Turn) -> Result<(), Fault> {
        if self.awake {
            let grace = self.process.resume().map(|pause| self.grace_after(pause));
            self.process.discard_output(grace.unwrap_or_default());
        }
        if self.flavor().is_some() {
            self.send_search(turn.board, Go { limits: turn.limits, ..Go::default() });
        } else {
            self.prompt(turn)?;
        }
        self.awake = true;
        Ok(())
    }

    /// How long an engine may run, on nobody's clock, to finish printing what a pause has cut short.
    /// A `line` bot always gets some time, since any stray line of its own would count as its move.
    fn grace_after(&self, pause: Duration) -> Duration {
        let least = u128::from(self.flavor().is_none());
        Duration::from_millis(
            (pause.as_millis() / PAUSE_PER_GRACE).clamp(least, MOST_GRACE_MILLIS) as u64
        )
    }

    pub(super) fn await_move(
        &mut self,
        board: &Board,
        patience: Option<Duration>,
        mut observer: Option<&mut Observer>,
    ) -> Result<Choice, Fault> {
        let asked = Instant::now();
        let due = asked + patience.unwrap_or(self.timeout);
        let (mut until, mut choice, mut last_words) = (due, Choice::default(), None);
        let mut has_move = false;
        loop {
            let stands_at = asked + self.advised.max(choice.spent + BEFORE_STOP);
            let until_now = if has_move { until.min(stands_at) } else { until };
            let heard = match (&mut observer, self.flavor()) {
                (Some(observer), flavor) => observer.listen(&mut self.process, flavor, until_now),
                (None, _) => self.process.listen(until_now),
            };
            let line = match (heard, patience) {
                (Heard::Line(line), _) => line.text,
                (Heard::Silence, _) if has_move => return Ok(choice),
                (Heard::Gone, _) if until == due => {
                    return Err(self.crash("on its turn, without a move"));
                }
                (Heard::Silence, Some(_)) if until == due => {
                    until += AFTER_THE_FLAG;
                    continue;
                }
                (_, Some(patience)) => {
                    let deed = format!("gave no move within {} ms", patience.as_millis());
                    return Err(with_last_words(Fault::new(Reason::Time, deed), last_words));
                }
                (_, None) => return Err(with_last_words(self.stall("gave no move"), last_words)),
            };
            let said = match &mut self.dialogue {
                Some(dialogue) => dialogue.read(&line, board),
                None => self.read_reply(&line, &mut choice, &mut last_words),
            };
            let is_final = matches!(said, Said::Move(_) | Said::Final);
            match said {
                Said::Move(text) | Said::Provisional(text) => {
                    let is_translated =
                        self.dialogue.is_some() && self.entrant.proto != Protocol::Line;
                    choice.as_written = Some(line).filter(|line| is_translated && *line != text);
                    choice.spent = self.process.heard_at().saturating_duration_since(asked);
                    (choice.text, has_move) = (text, true);
                }
                Said::Question(answer) => self.process.send(&answer),
                Said::Noise if self.dialogue.is_some() && !line.trim().is_empty() => {
                    last_words = Some(line)
                }
                Said::Noise | Said::Final => {}
            }
            if is_final {
                return Ok(choice);
            }
        }
    }

    /// Notes what a line of UGI or UCI says of the search.
    fn read_reply(&self, line: &str, choice: &mut Choice, last_words: &mut Option<String>) -> Said {
        match self.flavor().and_then(|flavor| Reply::parse(line, flavor)) {
            Some(Reply::BestMove { chosen, .. }) => return Said::Move(chosen),
            Some(Reply::Info(news)) => choice.info.absorb(&news),
            reply => {
                if let Some(Reply::Note(note)) = reply {
                    choice.stats = Stats::parse(&note).or(choice.stats);
                }
                *last_words = Some(line.into());
            }
        }
        Said::Noise
    }

    /// Whether a line would be taken for a move at `board`.
    pub(super) fn is_answer(&mut self, line: &str, board: &Board) -> bool {
        let said = match &mut self.dialogue {
            Some(dialogue) => dialogue.read(line, board),
            None => self.read_reply(line, &mut Choice::default(), &mut None),
        };
        matches!(said, Said::Move(_))
    }

    /// Sends `quit` and ends the process. Returns the last lines of its stderr.
    pub(super) fn quit(mut self) -> Option<String> {
        self.process.remember_descendants();
        self.send(&[Command::Quit]);
        self.process.wait_for_exit();
        self.process.kill()
    }

    /// Sends protocol commands. A bot with another protocol is sent nothing.
    pub(super) fn send(&mut self, commands: &[Command]) {
        if let Some(flavor) = self.flavor() {
            let mut lines = String::new();
            let _ =
                commands.iter().try_for_each(|command| writeln!(lines, "{}", command.line(flavor)));
            self.process.send(&lines);
        }
    }

    fn flavor(&self) -> Option<Flavor> {
        self.entrant.proto.flavor()
    }

    fn crash(&mut self, when: &str) -> Fault {
        Fault::new(Reason::Crash, format!("{} {when}", self.process.manner_of_leaving()))
    }

    fn stall(&self, deed: &str) -> Fault {
        Fault::new(Reason::Stall, format!("{deed} within {} s", self.timeout.as_secs_f64()))
    }
}

/// Appends the engine's last line of output to `fault`, since it often shows the cause.
fn with_last_words(mut fault: Fault, last_words: Option<String>) -> Fault {
    fault.deed.extend(last_words.map(|words| format!("; its last line was {}", quote(&words))));
    fault
}
