//! The referee's side of a conversation with one engine process.

use std::fmt::Write;
use std::time::{Duration, Instant};

use sowstone_core::Info;
use sowstone_core::random::Seed;
use sowstone_core::text::{Printable, quote};
use sowstone_engine::{OptionKind, OptionSpec};
use sowstone_protocol::{Command, Dialect, Flavor, Go, Reply, Stats};

use super::entrant::Restart;
use super::player::{Choice, Fault, Turn};
use super::process::{Heard, Process};
use super::record::Reason;
use super::{Entrant, Observer};

/// How long to keep waiting after a loss on time, in order to report how late the move was.
const AFTER_THE_FLAG: Duration = Duration::from_millis(500);
/// The move time suggested to a `line` bot is its clock divided by this, plus its increment.
const CLOCK_SHARE: u32 = 20;
/// The move time suggested to a `line` bot under a depth or node limit, which it cannot be sent.
const UNTIMED_ADVICE: Duration = Duration::from_secs(1);
/// The grace after a pause is this fraction of the pause, so that it never slows a match by much.
const PAUSE_PER_GRACE: u128 = 8;
const MOST_GRACE_MILLIS: u128 = 10;
const MOST_OPTIONS: usize = 1000;

pub(super) struct Link<'a> {
    pub(super) process: Process<'a>,
    entrant: &'a Entrant,
    timeout: Duration,
    options: Vec<OptionSpec>,
    /// Whether a position has been sent. Until it reads one, a `line` bot may still be starting.
    awake: bool,
    /// When a `line` bot was sent its first line, if it has answered without reading any of it.
    unread_since: Option<Instant>,
    /// Whether the engine has named itself as Sowstone.
    pub(super) is_sowstone: bool,
}

impl<'a> Link<'a> {
    pub(super) fn new(process: Process<'a>, entrant: &'a Entrant, timeout: Duration) -> Self {
        Self {
            process,
            entrant,
            timeout,
            options: Vec::new(),
            awake: false,
            unread_since: None,
            is_sowstone: false,
        }
    }

    /// Shakes hands and sets the options, if the engine speaks a protocol.
    pub(super) fn set_up(&mut self, game: &str) -> Result<(), Fault> {
        let Some(flavor) = self.flavor() else { return Ok(()) };
        self.shake_hands(flavor)?;
        let commands = self.settings(game).map_err(|deed| Fault::new(Reason::Crash, deed))?;
        self.synchronise(commands)?.map_or(Ok(()), |error| {
            Err(Fault::new(Reason::Crash, format!("refused its set-up: {}", Printable(&error))))
        })
    }

    /// The user's options in the user's order, and then the variant, since an option such as
    /// `VariantPath` may define it.
    fn settings(&self, game: &str) -> Result<Vec<Command>, String> {
        let names_variant = |name: &str| {
            ["Game", "UCI_Variant", "UGI_Variant"].iter().any(|it| it.eq_ignore_ascii_case(name))
        };
        let mut options = Vec::from_iter(&self.entrant.options);
        options.sort_by_key(|(name, _)| names_variant(name));
        let checked = options.into_iter().map(|(name, value)| self.checked_option(name, value));
        let mut commands = checked.collect::<Result<Vec<_>, _>>()?;
        commands.extend(self.unless_overridden("Game").map(|option| set(option, game)));
        if self.entrant.dialect() == Dialect::Cfour {
            let variant = self.unless_overridden("UCI_Variant");
            commands.extend(variant.map(|option| set(option, Dialect::CFOUR_VARIANT)));
        }
        Ok(commands)
    }

    fn shake_hands(&mut self, flavor: Flavor) -> Result<(), Fault> {
        let (mut options, mut is_sowstone) = (Vec::new(), false);
        self.send(&[Command::Handshake(flavor)]);
        self.expect(&Reply::HandshakeOk(flavor), |reply| match reply {
            Reply::Option(option) if options.len() < MOST_OPTIONS && option.name.len() < 100 => {
                // Only spin ranges are checked later. The rest could be long, so it is dropped.
                let kind = if let OptionKind::Spin { .. } = option.kind {
                    option.kind
                } else {
                    OptionKind::Text
                };
                options.push(OptionSpec { default: String::new(), kind, ..option });
            }
            Reply::Id { field, text } if field == "name" => {
                is_sowstone = text.starts_with("Sowstone ")
            }
            _ => {}
        })?;
        (self.options, self.is_sowstone) = (options, is_sowstone);
        Ok(())
    }

    pub(super) fn new_game(&mut self, seed: Seed) -> Result<(), Fault> {
        if self.flavor().is_none() {
            return Ok(());
        }
        let seed = self.unless_overridden("Seed").map(|option| match option.kind {
            OptionKind::Spin { min, max } if min <= max => set(
                option,
                &(i128::from(min) + i128::from(seed.0) % (i128::from(max) - i128::from(min) + 1))
                    .to_string(),
            ),
            _ => set(option, &seed.to_string()),
        });
        self.synchronise(seed.into_iter().chain([Command::NewGame]).collect()).map(drop)
    }

    pub(super) fn ask_for_move(
        &mut self,
        turn: &Turn,
        observer: Option<&mut Observer>,
    ) -> Result<Choice, Fault> {
        self.pose(turn)?;
        let mut choice = self.await_move(turn.patience, observer)?;
        // Such a bot has peeked at its line. Had it printed a banner, that would be its fault instead.
        if let Some(sent) =
            self.unread_since.take().filter(|_| turn.board.clone().push(&choice.text).is_ok())
        {
            choice.spent = self.process.heard_at().saturating_duration_since(sent);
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
            self.send(&[
                Command::Position(self.entrant.dialect().write_line(&turn.board.line())),
                Command::Go(Go { limits: turn.limits, ..Go::default() }),
            ]);
        } else {
            self.pose_to_line_bot(turn)?;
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

    fn pose_to_line_bot(&mut self, turn: &Turn) -> Result<(), Fault> {
        let (side, limits) = (turn.board.turn(), &turn.limits);
        let moves = limits
            .moves_to_go
            .map_or(CLOCK_SHARE, |moves| moves.clamp(1, CLOCK_SHARE.into()) as u32);
        let share = |clock: Duration| {
            (clock / moves + limits.increment[side].unwrap_or_default()).min(clock / 2)
        };
        let advised = limits
            .movetime
            .into_iter()
            .chain(limits.time[side].map(share))
            .min()
            .unwrap_or(UNTIMED_ADVICE.min(self.timeout / 2));
        let (dialect, fen) = (self.entrant.dialect(), turn.board.fen());
        let (fen, moves) = (dialect.write_fen(&fen), dialect.legal_moves(turn.board).join(" "));
        let line = format!("{fen}\t{moves}\t{}\n", advised.as_millis());
        self.process.send(&line);
        let sent = Instant::now();
        if !self.awake && !self.process.wait_until_awake(line.len(), Instant::now() + self.timeout)
        {
            return Err(match self.process.listen(Instant::now()) {
                Heard::Gone => self.crash("before it read its input"),
                _ => self.stall("did not read its input"),
            });
        }
        self.unread_since =
            (!self.awake && self.process.unread_input() >= line.len()).then_some(sent);
        // A program that is run once a move may well read to the end of its input.
        if self.entrant.restart == Restart::Move {
            self.process.close_input();
        }
        Ok(())
    }

    pub(super) fn await_move(
        &mut self,
        patience: Option<Duration>,
        mut observer: Option<&mut Observer>,
    ) -> Result<Choice, Fault> {
        let asked = Instant::now();
        let due = asked + patience.unwrap_or(self.timeout);
        let (mut until, mut info, mut last_words) = (due, Info::default(), None);
        let mut stats = None;
        loop {
            let heard = match (&mut observer, self.flavor()) {
                (Some(observer), flavor) => observer.listen(&mut self.process, flavor, until),
                (None, _) => self.process.listen(until),
            };
            let line = match (heard, patience) {
                (Heard::Line(line), _) => line,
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
            let text = match self.flavor().map(|flavor| Reply::parse(&line.text, flavor)) {
                None => Some(line.text.trim_start_matches('\u{feff}').trim().to_owned())
                    .filter(|text| !text.is_empty()),
                Some(Some(Reply::BestMove { chosen, .. })) => Some(chosen),
                Some(Some(Reply::Info(news))) => {
                    info.absorb(&news);
                    None
                }
                Some(reply) => {
                    if let Some(Reply::Note(note)) = reply {
                        stats = Stats::parse(&note).or(stats);
                    }
                    last_words = Some(line.text);
                    None
                }
            };
            if let Some(text) = text {
                return Ok(Choice {
                    text,
                    spent: self.process.heard_at().saturating_duration_since(asked),
                    info,
                    stats,
                });
            }
        }
    }

    /// Whether a line would be taken for a move.
    pub(super) fn is_answer(&self, line: &str) -> bool {
        match self.flavor() {
            Some(flavor) => matches!(Reply::parse(line, flavor), Some(Reply::BestMove { .. })),
            None => !line.trim().is_empty(),
        }
    }

    /// Sends `quit` and ends the process. Returns the last lines of its stderr.
    pub(super) fn quit(mut self) -> Option<String> {
        // A pause finds the engine's daemons, which cannot be traced to it once it has exited.
        self.process.pause();
        self.send(&[Command::Quit]);
        self.process.wait_for_exit();
        self.process.kill()
    }

    /// Sends protocol commands. A `line` bot is sent nothing.
    pub(super) fn send(&mut self, commands: &[Command]) {
        if let Some(flavor) = self.flavor() {
            let mut lines = String::new();
            let _ =
                commands.iter().try_for_each(|command| writeln!(lines, "{}", command.line(flavor)));
            self.process.send(&lines);
        }
    }

    /// Sends `commands` and `isready`, and waits for `readyok`. Returns the first error that the
    /// engine reported meanwhile.
    fn synchronise(&mut self, mut commands: Vec<Command>) -> Result<Option<String>, Fault> {
        commands.push(Command::IsReady);
        self.send(&commands);
        let mut error = None;
        self.expect(&Reply::ReadyOk, |reply| {
            if let (Reply::Note(note), None) = (reply, &error) {
                error = note.strip_prefix("error: ").map(|error| error.chars().take(500).collect());
            }
        })?;
        self.process.write_log();
        Ok(error)
    }

    /// Reads up to the `wanted` reply, and passes the others to `meanwhile`.
    pub(super) fn expect(
        &mut self,
        wanted: &Reply,
        mut meanwhile: impl FnMut(Reply),
    ) -> Result<(), Fault> {
        let (until, flavor) = (Instant::now() + self.timeout, self.flavor().unwrap_or(Flavor::Ugi));
        let mut last_words = None;
        loop {
            let line = match self.process.listen(until) {
                Heard::Line(line) => line,
                Heard::Gone => {
                    return Err(self.crash(&format!("before it had said {}", wanted.line(flavor))));
                }
                Heard::Silence => {
                    return Err(with_last_words(
                        self.stall(&format!("did not say {}", wanted.line(flavor))),
                        last_words,
                    ));
                }
            };
            match Reply::parse(line.text.trim_start_matches('\u{feff}'), flavor) {
                Some(reply) if reply == *wanted => return Ok(()),
                reply => reply.into_iter().for_each(&mut meanwhile),
            }
            last_words = Some(line.text);
        }
    }

    fn flavor(&self) -> Option<Flavor> {
        self.entrant.proto.flavor()
    }

    fn listed(&self, name: &str) -> Option<&OptionSpec> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// An option that the referee sets itself if the engine lists it and the user did not set it.
    fn unless_overridden(&self, name: &str) -> Option<&OptionSpec> {
        self.listed(name).filter(|_| self.entrant.option(name).is_none())
    }

    fn checked_option(&self, name: &str, value: &str) -> Result<Command, String> {
        let option = self.listed(name).ok_or_else(|| {
            let names: Vec<_> = self.options.iter().map(|option| option.name.as_str()).collect();
            let listed = if names.is_empty() { "none".into() } else { names.join(", ") };
            format!("has no option {}; it lists {}", quote(name), Printable(&listed))
        })?;
        match option.kind {
            OptionKind::Spin { min, max }
                if !value.parse().is_ok_and(|number| (min..=max).contains(&number)) =>
            {
                Err(format!("takes {min} to {max} for {name}, not {}", quote(value)))
            }
            _ => Ok(set(option, value)),
        }
    }

    fn crash(&mut self, when: &str) -> Fault {
        Fault::new(Reason::Crash, format!("{} {when}", self.process.manner_of_leaving()))
    }

    fn stall(&self, deed: &str) -> Fault {
        Fault::new(Reason::Stall, format!("{deed} within {} s", self.timeout.as_secs_f64()))
    }
}

fn set(option: &OptionSpec, value: &str) -> Command {
    Command::SetOption { name: option.name.clone(), value: value.into() }
}

/// Appends the engine's last line of output to `fault`, since it often shows the cause.
fn with_last_words(mut fault: Fault, last_words: Option<String>) -> Fault {
    fault.deed.extend(last_words.map(|words| format!("; its last line was {}", quote(&words))));
    fault
}
