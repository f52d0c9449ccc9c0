//! An engine's process, which cannot block the referee, nor on Unix outlive it.
//!
//! Platform code is behind the trait `System`: `unix` gives all the guarantees, and `portable` is a
//! fallback that uses only the standard library.

mod command;
mod launcher;
#[cfg(any(test, not(unix)))]
mod portable;
mod tcp;
mod transcript;
#[cfg(unix)]
mod unix;

use std::collections::VecDeque;
use std::io;
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

#[cfg(not(unix))]
use portable as system;
use sowstone_system::lines::{Line, Lines};
#[cfg(unix)]
use unix as system;

pub(crate) use command::{Invocation, check_container};
pub use launcher::{LaunchError, Launcher};
pub use system::reap;
pub(crate) use system::{interrupted, watch_for_interrupts};
pub use transcript::Transcript;

use self::transcript::{Direction, Notes};

/// The longest single wait. It bounds how late an exit or a cancellation is noticed.
const SLICE: Duration = Duration::from_millis(50);
/// How long an engine gets to exit by itself.
const FAREWELL: Duration = Duration::from_millis(500);
/// A wait that overruns by this much shows that the referee itself was suspended.
const SUSPENSION: Duration = Duration::from_millis(100);
/// How long a signal that has ended an engine may take to reach the referee too.
const SIGNAL_DELAY: Duration = Duration::from_secs(1);
/// Longer lines are truncated.
const STDOUT_LINE_BYTES: usize = 1 << 16;
const STDERR_LINES_KEPT: usize = 20;
const OUTPUT_LINES_KEPT: usize = 60;
const STDERR_LINE_BYTES: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Stream {
    Stdout,
    Stderr,
}

/// A child with its three pipes. No method blocks beyond the time it is given.
trait System: Sized {
    fn spawn(command: &mut Command, reaper: &system::Reaper) -> io::Result<Self>;
    fn child(&mut self) -> &mut Child;
    /// Puts a socket in the place of the child's stdin and stdout. What it prints counts as stderr.
    fn attach(&mut self, socket: TcpStream) -> io::Result<()>;
    /// Queues bytes for the child. What it does not read in time is lost.
    fn write(&mut self, bytes: &[u8]);
    /// Ends the child's input once all that is queued has gone.
    fn close_input(&mut self);
    /// How many of the bytes that it was sent the child is known not to have read.
    fn unread_input(&self) -> usize;
    /// Keeps the child and all that it started off the CPU, where the system can.
    fn pause(&mut self);
    fn resume(&mut self);
    /// The CPU time so far of the child and all that it started, where the system tells it.
    fn cpu_time(&mut self) -> Option<Duration>;
    /// Passes what arrives within `patience` to `receive`. An empty slice marks a stream's end.
    fn wait(&mut self, patience: Duration, receive: &mut dyn FnMut(Stream, &[u8]));
    /// Notes all that the child has started, for `kill`: nothing can be traced to it once it has exited.
    fn remember_descendants(&mut self) {}
    /// Ends the child and, where the system can, all that it started.
    fn kill(&mut self);
}

pub enum Heard {
    Line(Line),
    /// The engine has exited or closed its output.
    Gone,
    /// The time is up, or the match was cancelled.
    Silence,
}

pub struct Process<'a> {
    launcher: &'a Launcher,
    notes: Notes<'a>,
    system: system::Spawned,
    stdout: Lines,
    stderr: Lines,
    last_stderr: VecDeque<String>,
    open_streams: Vec<Stream>,
    /// The latest time at which the lines in `stdout` can have arrived.
    heard_at: Instant,
    /// All output written before this moment has been read.
    read_until: Instant,
    paused_at: Option<Instant>,
    is_connected: bool,
    /// Whether its stderr is heard as stdout, as a compiler's is.
    merges_streams: bool,
}

impl<'a> Process<'a> {
    fn new(launcher: &'a Launcher, name: &str, mut system: system::Spawned) -> Self {
        Self {
            launcher,
            notes: Notes::new(launcher.transcript(), &format!("{name}[{}]", system.child().id())),
            system,
            stdout: Lines::new(STDOUT_LINE_BYTES),
            stderr: Lines::new(STDERR_LINE_BYTES),
            last_stderr: VecDeque::new(),
            open_streams: vec![Stream::Stdout, Stream::Stderr],
            heard_at: Instant::now(),
            read_until: Instant::now(),
            paused_at: None,
            is_connected: false,
            merges_streams: false,
        }
    }

    /// Whether it is spoken to by TCP.
    pub(crate) fn is_connected(&self) -> bool {
        self.is_connected
    }

    /// Waits for a program to end. Returns its exit status, unless the time ran out first, and the
    /// first lines of all that it printed.
    pub(crate) fn run_to_end(mut self, until: Instant) -> (Option<ExitStatus>, String) {
        self.merges_streams = true;
        self.close_input();
        let (mut lines, mut status) = (Vec::new(), None);
        let mut is_live = true;
        while is_live && Instant::now() < until && !self.launcher.is_cancelled() {
            status = self.exit_status();
            is_live = self.pump(Instant::now() + SLICE / 10) || status.is_none();
            lines.extend(
                self.stdout
                    .by_ref()
                    .map(|line| String::from_iter(line.text.chars().take(STDERR_LINE_BYTES))),
            );
            lines.truncate(OUTPUT_LINES_KEPT);
        }
        if status.is_some_and(system::was_terminated) {
            self.launcher.await_cancellation(SIGNAL_DELAY);
        }
        (status, lines.join("\n"))
    }

    /// Keeps the engine off the CPU until it is next spoken to.
    pub(crate) fn pause(&mut self) {
        if self.paused_at.is_none() && !self.has_gone() {
            self.system.pause();
            self.paused_at = Some(Instant::now());
        }
    }

    /// Lets a paused engine run again, and returns how long it was paused.
    pub(crate) fn resume(&mut self) -> Option<Duration> {
        let paused_at = self.paused_at.take()?;
        self.system.resume();
        Some(paused_at.elapsed())
    }

    pub(crate) fn cpu_time(&mut self) -> Option<Duration> {
        self.system.cpu_time()
    }

    /// Sends whole lines, with their line endings.
    pub fn send(&mut self, lines: &str) {
        self.notes.flush();
        self.notes.add(Direction::ToEngine, lines);
        self.notes.flush();
        self.system.write(lines.as_bytes());
        self.resume();
    }

    /// Flushes the log. The write may be slow, so call this only while no clock runs.
    pub(crate) fn write_log(&mut self) {
        self.notes.flush();
    }

    pub(crate) fn close_input(&mut self) {
        self.system.close_input();
        self.resume();
    }

    pub fn listen(&mut self, until: Instant) -> Heard {
        loop {
            if let Some(line) = self.stdout.next() {
                self.notes.add(Direction::FromEngine, &line.text);
                return Heard::Line(line);
            }
            if !self.open_streams.contains(&Stream::Stdout) {
                return Heard::Gone;
            }
            if self.read_until >= until || self.launcher.is_cancelled() {
                return Heard::Silence;
            }
            // A child of the engine may hold its pipes open after it has died.
            if !self.pump(until) && self.exit_status().is_some() && !self.pump(Instant::now()) {
                return Heard::Gone;
            }
        }
    }

    /// When the last line arrived. If the referee itself was held up, this errs on the early side.
    pub(crate) fn heard_at(&self) -> Instant {
        self.heard_at
    }

    /// Drops unsolicited output, such as a second `bestmove`, for the time `span`.
    pub(crate) fn discard_output(&mut self, span: Duration) {
        let until = Instant::now() + span;
        while let Heard::Line(_) = self.listen(until) {}
    }

    pub(crate) fn unread_input(&self) -> usize {
        self.system.unread_input()
    }

    /// Waits until the engine has read any of the `sent` bytes or said something, and tells whether
    /// it has.
    pub(crate) fn wait_until_awake(&mut self, sent: usize, until: Instant) -> bool {
        let is_awake = |it: &mut Self| it.system.unread_input() < sent || !it.stdout.is_blank();
        while !is_awake(self) {
            if self.exit_status().is_some()
                || Instant::now() >= until
                || self.launcher.is_cancelled()
            {
                self.pump(Instant::now());
                return is_awake(self);
            }
            self.pump(Instant::now() + Duration::from_millis(1));
        }
        true
    }

    /// Describes how an engine that is [`Heard::Gone`] ended: its exit status, or a closed stdout.
    pub(crate) fn manner_of_leaving(&mut self) -> String {
        // The pipes close a moment before the exit status is available.
        let until = Instant::now() + FAREWELL;
        while self.exit_status().is_none() && Instant::now() < until {
            self.pump(Instant::now() + Duration::from_millis(1));
        }
        if self.exit_status().is_some_and(system::was_terminated) {
            self.launcher.await_cancellation(SIGNAL_DELAY);
        }
        self.exit_status().map_or("closed its output".into(), |status| format!("exited ({status})"))
    }

    pub(crate) fn has_gone(&mut self) -> bool {
        self.exit_status().is_some()
    }

    /// To be called before the engine is told to exit, so that what it started is killed with it.
    pub(crate) fn remember_descendants(&mut self) {
        // Processes that stand still cannot slip through the walk.
        self.pause();
        self.system.remember_descendants();
    }

    /// Closes the engine's stdin, and gives it a moment to exit by itself.
    pub(crate) fn wait_for_exit(&mut self) {
        self.close_input();
        let until = Instant::now() + FAREWELL;
        while let Heard::Line(_) = self.listen(until) {}
    }

    /// Ends the engine at once and returns the last lines of its stderr.
    pub(crate) fn kill(mut self) -> Option<String> {
        self.system.kill();
        let until = Instant::now() + SLICE;
        while self.open_streams.contains(&Stream::Stderr) && self.read_until < until {
            self.pump(until);
        }
        let text = self.last_stderr.make_contiguous().join("\n");
        (!text.trim().is_empty()).then_some(text)
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        self.system.child().try_wait().ok().flatten()
    }

    /// Reads what arrives within one `SLICE` at most, and returns whether anything did.
    fn pump(&mut self, until: Instant) -> bool {
        let start = Instant::now();
        let patience = until.saturating_duration_since(start).min(SLICE);
        let mut received = false;
        self.system.wait(patience, &mut |stream, bytes| {
            received = true;
            let is_heard = stream == Stream::Stdout || self.merges_streams;
            let lines = if is_heard { &mut self.stdout } else { &mut self.stderr };
            lines.feed(bytes);
            if bytes.is_empty() {
                lines.finish();
                self.open_streams.retain(|&open| open != stream);
            }
        });
        let now = Instant::now();
        if now > start + patience + SUSPENSION {
            self.launcher.note_suspension();
        }
        self.heard_at = now.min(start + patience).min(until);
        self.read_until = if received { start } else { self.heard_at.max(start) };
        while let Some(line) = self.stderr.next() {
            self.keep_stderr(line.text);
        }
        received
    }

    fn keep_stderr(&mut self, line: String) {
        self.notes.add(Direction::Stderr, &line);
        if self.last_stderr.len() == STDERR_LINES_KEPT {
            self.last_stderr.pop_front();
        }
        self.last_stderr.push_back(line);
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        self.system.kill();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Stdio;

    use super::*;

    /// Sends more than a pipe holds, which would deadlock a blocking writer.
    fn echoes_and_reports_its_end<S: System>() {
        let mut command = Command::new("sh");
        command.args(["-c", "cat; echo bye >&2"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = S::spawn(&mut command, &system::Reaper::default()).unwrap();
        child.write(&[b'x'; 300_000]);
        child.close_input();
        let (mut heard, mut ended) = ([Vec::new(), Vec::new()], 0);
        while ended < 2 {
            child.wait(SLICE, &mut |stream, bytes| {
                heard[stream as usize].extend_from_slice(bytes);
                ended += usize::from(bytes.is_empty());
            });
        }
        child.kill();
        assert_eq!(heard, [vec![b'x'; 300_000], b"bye\n".to_vec()]);
    }

    #[test]
    fn a_stop_that_arrives_after_the_pause_does_not_last() {
        let mut command = Command::new("sh");
        command.args(["-c", "read word; kill -STOP $$; echo $word"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = unix::Spawned::spawn(&mut command, &system::Reaper::default()).unwrap();
        child.pause();
        child.resume();
        child.write(b"awake\n");
        let mut heard = Vec::new();
        for _ in 0..400 {
            child.wait(SLICE, &mut |_, bytes| heard.extend_from_slice(bytes));
            if !heard.is_empty() {
                break;
            }
        }
        child.kill();
        assert_eq!(heard, b"awake\n");
    }

    #[test]
    fn both_systems_carry_all_streams() {
        echoes_and_reports_its_end::<unix::Spawned>();
        echoes_and_reports_its_end::<portable::Spawned>();
    }
}
