//! Receives an engine's `info` lines, and can cancel its search.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::process::{Heard, Process};
use sowstone_protocol::{Command, Flavor, Reply};

/// The callback is called at least this often, so that it can cancel a silent engine.
const POLL_INTERVAL: Duration = Duration::from_millis(40);
/// How long to wait for the engine's move after a cancellation.
const TIME_TO_STOP: Duration = Duration::from_millis(500);

/// Gets each reply, or `None` when the engine is quiet. Returning `Break` cancels the search.
type ReplyCallback<'a> = &'a mut dyn FnMut(Option<Reply>) -> ControlFlow<()>;

pub struct Observer<'a> {
    on_reply: ReplyCallback<'a>,
    cancelled_at: Option<Instant>,
}

impl<'a> Observer<'a> {
    pub fn new(on_reply: ReplyCallback<'a>) -> Self {
        Self { on_reply, cancelled_at: None }
    }

    /// Like [`Process::listen`], but runs the callback. A `line` bot has no `flavor`, and cannot be
    /// sent `stop`.
    pub(super) fn listen(
        &mut self,
        process: &mut Process,
        flavor: Option<Flavor>,
        until: Instant,
    ) -> Heard {
        loop {
            let until = self.cancelled_at.map_or(until, |left| until.min(left + TIME_TO_STOP));
            let next_poll = Instant::now() + POLL_INTERVAL;
            let heard = process.listen(until.min(next_poll));
            let reply = match (&heard, flavor) {
                (Heard::Line(line), Some(flavor)) => Reply::parse(&line.text, flavor),
                _ => None,
            };
            if (self.on_reply)(reply).is_break() && self.cancelled_at.is_none() {
                self.cancelled_at = Some(Instant::now());
                if let Some(flavor) = flavor {
                    process.send(&(Command::Stop.line(flavor) + "\n"));
                }
            }
            let only_polled = (next_poll..until).contains(&Instant::now());
            if !(matches!(heard, Heard::Silence) && only_polled) {
                return heard;
            }
        }
    }
}
