//! Someone who watches an engine think, and may lose interest.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::process::{Heard, Process};
use crate::protocol::{Command, Flavor, Reply};

/// The onlooker is asked at least this often.
const GLANCE: Duration = Duration::from_millis(40);
/// An engine that has not moved so long after the onlooker left is given up.
const TIME_TO_STOP: Duration = Duration::from_millis(500);

/// Gets each reply, or nothing when the engine is quiet. A break ends the search.
type Gaze<'a> = &'a mut dyn FnMut(Option<Reply>) -> ControlFlow<()>;

pub(crate) struct Onlooker<'a> {
    gaze: Gaze<'a>,
    left_at: Option<Instant>,
}

impl<'a> Onlooker<'a> {
    pub(crate) fn new(gaze: Gaze<'a>) -> Self {
        Self { gaze, left_at: None }
    }

    /// Like [`Process::listen`]. A `line` bot has no `flavor`, and cannot be told to stop.
    pub(super) fn listen(
        &mut self,
        process: &mut Process,
        flavor: Option<Flavor>,
        until: Instant,
    ) -> Heard {
        loop {
            let until = self.left_at.map_or(until, |left| until.min(left + TIME_TO_STOP));
            let next_glance = Instant::now() + GLANCE;
            let heard = process.listen(until.min(next_glance));
            let reply = match (&heard, flavor) {
                (Heard::Line(line), Some(flavor)) => Reply::parse(&line.text, flavor),
                _ => None,
            };
            if (self.gaze)(reply).is_break() && self.left_at.is_none() {
                self.left_at = Some(Instant::now());
                if let Some(flavor) = flavor {
                    process.send(&(Command::Stop.line(flavor) + "\n"));
                }
            }
            let only_glanced = (next_glance..until).contains(&Instant::now());
            if !(matches!(heard, Heard::Silence) && only_glanced) {
                return heard;
            }
        }
    }
}
