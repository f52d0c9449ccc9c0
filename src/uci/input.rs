//! Reads and parses the engine's input on a thread of its own.

use std::io::{self, Read};
use std::sync::mpsc::SyncSender;
use std::thread;

use sowstone_core::text::{content, quote};
use sowstone_system::encoding::as_utf8;
use sowstone_system::lines::{Line, read_batches};

use super::refusal::{Refusal, Subject};
use sowstone_protocol::{Command, LONGEST_LINE};

pub(super) enum Event {
    Orders(Vec<Order>),
    EndOfInput,
    JobDone,
}

/// One line of input.
pub(super) struct Order {
    pub(super) command: Result<Command, Refusal>,
    /// The memory that the line takes in the queue.
    pub(super) bytes: usize,
}

impl Order {
    /// Parses one line. `None` for a blank line or a comment.
    fn parse(line: Line) -> Option<Self> {
        log::debug!("< {}", quote(&line.text));
        let text = Some(content(&line.text)).filter(|text| !text.is_empty())?;
        let command = match line.flaw() {
            Some(flaw) => Err(flaw.to_owned()),
            None => Command::parse(text).map_err(|error| error.to_string()),
        };
        let refuse = |cause| Subject::of(text).refuse(format!("in {}: {cause}", quote(text)));
        Some(Self { command: command.map_err(refuse), bytes: size_of::<Self>() + text.len() })
    }

    pub(super) fn is_stop(&self) -> bool {
        matches!(self.command, Ok(Command::Stop | Command::Quit))
    }

    /// Whether the command may run during a finite search, once it is at the head of the queue.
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
    input: impl Read + Send + 'static,
    events: SyncSender<Event>,
) -> io::Result<()> {
    let read = move || {
        let pass_on = |input| {
            for lines in read_batches(input, LONGEST_LINE) {
                let orders = lines?.into_iter().filter_map(Order::parse).collect();
                if events.send(Event::Orders(orders)).is_err() {
                    break;
                }
            }
            Ok(())
        };
        as_utf8(input)
            .and_then(pass_on)
            .unwrap_or_else(|error| log::warn!("input failed: {error}"));
        let _ = events.send(Event::EndOfInput);
    };
    thread::Builder::new().name("input".into()).spawn(read).map(drop)
}
