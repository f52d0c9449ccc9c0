//! Reads and parses the engine's input on a thread of its own.

use std::io::{self, ErrorKind, Read};
use std::sync::mpsc::SyncSender;
use std::thread;

use super::options;
use crate::base::lines::{Line, Lines};
use crate::base::text::{content, quote};
use crate::protocol::{Command, LONGEST_LINE};

pub(super) enum Event {
    Orders(Vec<Order>),
    EndOfInput,
    JobDone,
}

/// One line of input.
pub(super) struct Order {
    pub(super) command: Result<Command, Refusal>,
    /// The memory that it takes while it waits.
    pub(super) bytes: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(super) subject: Subject,
    pub(crate) message: String,
}

/// What a refused line meant to set. The engine then knows it no longer has what the user wants.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Subject {
    Game,
    Position,
    Other,
}

impl Subject {
    fn of(line: &str) -> Self {
        let mut words = line.split_whitespace();
        match words.next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "position" | "moves" => Self::Position,
            "setoption" if words.take(2).any(options::sets_game) => Self::Game,
            _ => Self::Other,
        }
    }

    pub(super) fn refuse(self, message: impl ToString) -> Refusal {
        Refusal { subject: self, message: message.to_string() }
    }
}

impl Order {
    /// A blank line or a comment is no order.
    fn parse(line: Line) -> Option<Self> {
        log::debug!("< {}", quote(&line.text));
        let text = Some(content(&line.text)).filter(|text| !text.is_empty())?;
        let command = match line.cut {
            true => Err("the line is longer than 1 MiB".to_owned()),
            false => Command::parse(text).map_err(|error| error.to_string()),
        };
        let refuse = |cause| Subject::of(text).refuse(format!("in {}: {cause}", quote(text)));
        Some(Self { command: command.map_err(refuse), bytes: size_of::<Self>() + text.len() })
    }

    pub(super) fn is_stop(&self) -> bool {
        matches!(self.command, Ok(Command::Stop | Command::Quit))
    }

    /// Whether it may run during a finite search, once it is at the head of the queue.
    pub(super) fn is_urgent(&self) -> bool {
        matches!(self.command, Ok(Command::IsReady | Command::PonderHit | Command::Debug(_)))
    }

    pub(super) fn changes_state(&self) -> bool {
        use Command::{Go, Handshake, Moves, NewGame, Perft, Position, SetOption};
        match &self.command {
            Ok(command) => matches!(
                command,
                Handshake(_)
                    | SetOption { .. }
                    | NewGame
                    | Position(_)
                    | Moves(_)
                    | Go(_)
                    | Perft(_)
            ),
            Err(refusal) => refusal.subject != Subject::Other,
        }
    }
}

pub(super) fn read_in_background(
    mut input: impl Read + Send + 'static,
    events: SyncSender<Event>,
) -> io::Result<()> {
    let read = move || {
        let (mut lines, mut chunk) = (Lines::new(LONGEST_LINE), [0; 8192]);
        loop {
            let length = match input.read(&mut chunk) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                read => read.inspect_err(|error| log::warn!("input failed: {error}")).unwrap_or(0),
            };
            match length {
                0 => lines.finish(),
                _ => lines.feed(&chunk[..length]),
            }
            let orders = lines.by_ref().filter_map(Order::parse).collect();
            if events.send(Event::Orders(orders)).is_err() || length == 0 {
                let _ = events.send(Event::EndOfInput);
                return;
            }
        }
    };
    thread::Builder::new().name("input".into()).spawn(read).map(drop)
}
