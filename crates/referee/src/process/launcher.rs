//! Starting engines, and what all engines of a match share.

use std::io::{self, ErrorKind};
use std::path::{self, Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use sowstone_core::text::{quote, quote_path};
use sowstone_engine::StopHandle;
use sowstone_system::invocation::OwnCommand;

use super::{Process, System, Transcript, interrupted, system};
use crate::Entrant;

pub struct Launcher {
    /// The referee's own program, which also runs the built-in engine.
    own_command: OwnCommand,
    reaper: system::Reaper,
    transcript: Option<Transcript>,
    cancelled: AtomicBool,
    /// A host's way to interrupt the match.
    stop: StopHandle,
    suspensions: AtomicU64,
    breakdown: OnceLock<String>,
}

impl Launcher {
    /// Hidden first arguments that make any of our programs run as the engine or as the reaper.
    pub const ENGINE: &str = "__engine";
    pub const REAPER: &str = "__reaper";

    pub fn new(transcript: Option<Transcript>) -> io::Result<Self> {
        let own_command = OwnCommand::find()?;
        Ok(Self {
            reaper: system::Reaper::start(own_command.with(Self::REAPER))?,
            own_command,
            stop: StopHandle::new(),
            transcript,
            cancelled: AtomicBool::new(false),
            suspensions: AtomicU64::new(0),
            breakdown: OnceLock::new(),
        })
    }

    pub(crate) fn stopped_by(self, stop: StopHandle) -> Self {
        Self { stop, ..self }
    }

    /// Aborts every wait for an engine, now and later. Games that this cuts short must not count.
    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::SeqCst) || self.stop.is_stopped() || interrupted()
    }

    /// Waits for at most `patience`, to see whether the match is being ended.
    pub(crate) fn await_cancellation(&self, patience: Duration) {
        let started = Instant::now();
        while !self.is_cancelled() && started.elapsed() < patience {
            thread::sleep(Duration::from_millis(5));
        }
    }

    pub(super) fn note_suspension(&self) {
        self.suspensions.fetch_add(1, Ordering::Relaxed);
    }

    /// A count that grows whenever the referee finds that it has been suspended.
    pub(crate) fn suspensions(&self) -> u64 {
        self.suspensions.load(Ordering::Relaxed)
    }

    /// The resource shortage that cancelled the match, if one did.
    pub(crate) fn breakdown(&self) -> Option<io::Error> {
        let cause = self.breakdown.get()?;
        Some(io::Error::other(format!(
            "the system cannot start another engine: {cause}; try a lower --concurrency"
        )))
    }

    pub(super) fn transcript(&self) -> Option<&Transcript> {
        self.transcript.as_ref()
    }

    /// Starts an engine's process. The error is a phrase to follow the engine's name.
    pub(crate) fn launch(&self, entrant: &Entrant) -> Result<Process<'_>, String> {
        let dir = entrant.dir.as_deref().unwrap_or(Path::new("."));
        if !dir.is_dir() {
            return Err(format!("has no folder {}", quote_path(dir)));
        }
        let mut command = match &entrant.cmd {
            Some(cmd) => Command::new(locate(cmd, entrant.dir.as_deref())),
            None if entrant.hosted => {
                return Err(
                    "is a function, which only the program that began the match can run".into()
                );
            }
            None => self.own_command.with(Self::ENGINE),
        };
        command.args(&entrant.args).current_dir(dir);
        // Python buffers its output to a pipe unless it is told not to.
        command.env("PYTHONUNBUFFERED", "1");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let program = PathBuf::from(command.get_program());
        let cause = match system::Spawned::spawn(&mut command, &self.reaper) {
            Ok(spawned) => return Ok(Process::new(self, &entrant.name, spawned)),
            // This is no fault of the engine's, so it must not be scored as one.
            Err(error) if system::is_shortage(&error) => {
                self.cancel();
                self.breakdown.get_or_init(|| error.to_string()).clone()
            }
            Err(error) if error.kind() != ErrorKind::NotFound => error.to_string(),
            Err(_) if program.is_file() => {
                "its #! line names no program, perhaps because it ends in CRLF".into()
            }
            Err(_) => {
                "there is no such program; cmd= takes the program alone, and arg= each argument"
                    .into()
            }
        };
        Err(format!(
            "could not run {}: {cause}",
            quote(entrant.cmd.as_deref().unwrap_or("sowstone"))
        ))
    }
}

/// Resolves `cmd`. A bare name is looked up on the `PATH` first, and any name then in the engine's
/// folder. Only a path with folders in it falls back to the referee's working directory; otherwise
/// a student's missing `./run` would resolve to the teacher's.
fn locate(cmd: &str, dir: Option<&Path>) -> PathBuf {
    let (cmd, in_dir) = (Path::new(cmd), dir.unwrap_or(Path::new(".")).join(cmd));
    // On Windows a command may omit `.exe`.
    let with_suffix = in_dir.with_extension(std::env::consts::EXE_EXTENSION);
    let in_dir =
        if in_dir.extension().is_none() && with_suffix.is_file() { with_suffix } else { in_dir };
    let is_bare = cmd.components().count() == 1;
    let on_path = || {
        std::env::var_os("PATH")
            .is_some_and(|all| std::env::split_paths(&all).any(|folder| folder.join(cmd).is_file()))
    };
    if is_bare && (on_path() || !in_dir.is_file()) {
        return cmd.into();
    }
    let has_folders = cmd.components().filter(|&part| part != Component::CurDir).count() > 1;
    let found = if has_folders && !in_dir.is_file() { cmd.into() } else { in_dir };
    path::absolute(&found).unwrap_or(found)
}
