//! Starting engines, and what all engines of a match share.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use sowstone_core::text::{quote, quote_path};
use sowstone_engine::StopHandle;
use sowstone_system::invocation::OwnCommand;

use super::tcp::Listener;
use super::{Invocation, Process, System, Transcript, interrupted, system};
use crate::Entrant;
use crate::submission::Builds;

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
    builds: Builds,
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
            builds: Builds::default(),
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
        let advice = if cause.starts_with("port") {
            "free it, or give port="
        } else {
            "try a lower --concurrency"
        };
        Some(io::Error::other(format!("the system cannot start another engine: {cause}; {advice}")))
    }

    pub(super) fn transcript(&self) -> Option<&Transcript> {
        self.transcript.as_ref()
    }

    /// Ends the match for a failure that is the machine's, and must not be scored as an engine's.
    pub(crate) fn break_down(&self, error: &io::Error) -> LaunchError {
        self.cancel();
        format!("could not be started: {}", self.breakdown.get_or_init(|| error.to_string())).into()
    }

    /// Starts an engine's process, after its build if it needs one. `file` is a file and more
    /// arguments for it. One that connects by TCP gets `patience` to do so.
    pub(crate) fn launch(
        &self,
        entrant: &Entrant,
        file: Option<(&Path, Vec<String>)>,
        patience: Duration,
    ) -> Result<Process<'_>, LaunchError> {
        let built = self.builds.get(entrant, self)?;
        let entrant = built.as_ref().map_or(entrant, |built| &built.entrant);
        if entrant.hosted && entrant.cmd.is_none() {
            let deed = "is a function, which only the program that began the match can run";
            return Err(deed.to_owned().into());
        }
        let listener = Invocation::port(entrant).map(|port| Listener::open(port, patience, self));
        let listener = listener.transpose().map_err(|error| self.break_down(&error))?;
        let invocation = Invocation::of_bot(entrant, file, listener.as_ref().map(|it| it.port));
        let mut process = self.spawn(&entrant.name, &invocation)?;
        match listener.map_or(Ok(()), |listener| process.accept(listener, patience)) {
            Ok(()) => Ok(process),
            Err(deed) => Err(LaunchError { deed, output: process.kill() }),
        }
    }

    /// Builds an engine now, if it needs that. Returns what was decided in doing so.
    pub(crate) fn build(&self, entrant: &Entrant) -> Result<Option<Vec<String>>, LaunchError> {
        Ok(self.builds.get(entrant, self)?.map(|built| built.remarks.clone()))
    }

    pub(crate) fn spawn(
        &self,
        name: &str,
        invocation: &Invocation,
    ) -> Result<Process<'_>, LaunchError> {
        let dir = invocation.dir.unwrap_or(Path::new("."));
        if !dir.is_dir() {
            return Err(format!("has no folder {}", quote_path(dir)).into());
        }
        let mut command = invocation.command(|| self.own_command.with(Self::ENGINE));
        command
            .current_dir(dir)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let program = PathBuf::from(command.get_program());
        let cause = match system::Spawned::spawn(&mut command, &self.reaper) {
            Ok(spawned) => return Ok(Process::new(self, name, spawned)),
            Err(error) if system::is_shortage(&error) => return Err(self.break_down(&error)),
            Err(error) if error.kind() != ErrorKind::NotFound => error.to_string(),
            Err(_) if program.is_file() => {
                "its #! line names no program, perhaps because it ends in CRLF".into()
            }
            Err(_) => {
                "there is no such program; cmd= takes the program alone, and arg= each argument"
                    .into()
            }
        };
        Err(format!("could not run {}: {cause}", quote(invocation.program.unwrap_or("sowstone")))
            .into())
    }
}

/// Why an engine has no process.
#[derive(Clone, Debug)]
pub struct LaunchError {
    /// A phrase to follow the engine's name.
    pub deed: String,
    /// What its compiler or the engine itself printed.
    pub output: Option<String>,
}

impl From<String> for LaunchError {
    fn from(deed: String) -> Self {
        Self { deed, output: None }
    }
}
