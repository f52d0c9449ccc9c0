//! A log of every line that passes between the referee and its engines.

use std::io::Write;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use sowstone_core::text::Printable;

/// The most that is logged per turn, so that a flood of output cannot fill the record's disk.
const BYTES_PER_TURN: usize = 1 << 17;

#[derive(Clone, Copy)]
pub(super) enum Direction {
    ToEngine,
    FromEngine,
    Stderr,
}

pub struct Transcript {
    started: Instant,
    /// Dropped at the first failure, since a match is worth more than its log.
    sink: Mutex<Option<Box<dyn Write + Send>>>,
}

impl Transcript {
    pub fn new(sink: impl Write + Send + 'static) -> Self {
        Self { started: Instant::now(), sink: Mutex::new(Some(Box::new(sink))) }
    }

    fn write(&self, entries: &str) {
        let mut sink = self.sink.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Err(error)) = sink.as_mut().map(|sink| sink.write_all(entries.as_bytes())) {
            log::warn!("the log ends here: {error}");
            *sink = None;
        }
    }
}

/// One process's log entries. They are buffered while its clock runs, since a write may be slow.
pub(super) struct Notes<'a> {
    transcript: Option<&'a Transcript>,
    label: String,
    entries: String,
    left_out: u64,
}

impl<'a> Notes<'a> {
    pub(super) fn new(transcript: Option<&'a Transcript>, label: &str) -> Self {
        Self {
            transcript,
            label: Printable(label).to_string(),
            entries: String::new(),
            left_out: 0,
        }
    }

    pub(super) fn add(&mut self, direction: Direction, lines: &str) {
        let Some(transcript) = self.transcript else { return };
        let arrow = match direction {
            Direction::ToEngine => '<',
            Direction::FromEngine => '>',
            Direction::Stderr => '!',
        };
        let seconds = transcript.started.elapsed().as_secs_f64();
        for line in lines.lines() {
            if self.entries.len() < BYTES_PER_TURN {
                self.entries +=
                    &format!("{seconds:.6} {} {arrow} {}\n", self.label, Printable(line));
            } else {
                self.left_out += 1;
            }
        }
    }

    pub(super) fn flush(&mut self) {
        let Some(transcript) = self.transcript.filter(|_| !self.entries.is_empty()) else { return };
        transcript.write(&std::mem::take(&mut self.entries));
        if let count @ 1.. = std::mem::take(&mut self.left_out) {
            self.add(Direction::Stderr, &format!("({count} more lines are not logged)"));
            self.flush();
        }
    }
}

impl Drop for Notes<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
