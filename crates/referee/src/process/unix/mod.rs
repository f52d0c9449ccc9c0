//! Engine processes on Unix: one `poll` for all three pipes, and a process group for each engine.

mod descendants;
mod reaper;
mod signals;

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::net::TcpStream;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, getpgid, kill_process_group, waitid};

use self::descendants::Strays;
pub(super) use self::reaper::Reaper;
use self::reaper::kill_group;
pub use self::reaper::reap;
pub(crate) use self::signals::{interrupted, watch_for_interrupts};
use super::{Stream, System};
use sowstone_protocol::LONGEST_LINE;

/// Whether a process could not be started because the machine has run out of something.
pub(super) fn is_shortage(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::MFILE | Errno::NFILE | Errno::AGAIN | Errno::NOMEM)
    )
}

/// Whether a process ended by one of the signals that end a whole job. Shells and Java report such a
/// signal as the exit code 128 plus its number.
pub(super) fn was_terminated(status: ExitStatus) -> bool {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    [Signal::TERM, Signal::INT, Signal::HUP, Signal::KILL]
        .iter()
        .any(|it| Some(it.as_raw()) == signal)
}

/// The least time between two looks for strays. A look costs more than refereeing a move, so it is
/// skipped while both engines answer at once.
const BETWEEN_LOOKS: Duration = Duration::from_millis(3);

pub(super) struct Spawned {
    child: Child,
    input: Option<PipeWriter>,
    outbox: Vec<u8>,
    closing: bool,
    /// What stands for stdout, stderr, and the real stdout of a child that has a socket.
    outputs: [Option<PipeReader>; 3],
    chunk: Box<[u8]>,
    /// The reaper and this child's id with it, held until the process group has been killed.
    registration: Option<(Reaper, u32)>,
    /// The descendants that have left the child's process group, and when they were looked for.
    strays: Strays,
    looked: Option<Instant>,
    /// How many waits have heard nothing since the child was resumed. `None` unless it has been.
    silences: Option<u32>,
}

impl System for Spawned {
    fn spawn(command: &mut Command, reaper: &Reaper) -> io::Result<Self> {
        static REGISTRATIONS: AtomicU32 = AtomicU32::new(0);
        let (id, told) = (REGISTRATIONS.fetch_add(1, Ordering::Relaxed), reaper.clone());
        // The child registers itself, so there is no moment at which it runs unknown to the reaper.
        let register = move || {
            told.tell(id, std::process::id());
            descendants::adopt_orphans();
            Ok(())
        };
        // SAFETY: between fork and exec `register` only calls getpid, write and prctl.
        unsafe { command.process_group(0).pre_exec(register) };
        let mut child = command.spawn().inspect_err(|_| reaper.tell(id, 0))?;
        let input = child.stdin.take().map(|pipe| PipeWriter::from(OwnedFd::from(pipe)));
        let _ = input.as_ref().map(|pipe| ioctl_fionbio(pipe, true));
        let outputs =
            [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from), None];
        Ok(Self {
            child,
            input,
            outbox: Vec::new(),
            closing: false,
            outputs: outputs.map(|pipe| pipe.map(PipeReader::from)),
            chunk: vec![0; 1 << 16].into(),
            registration: Some((reaper.clone(), id)),
            strays: Strays::default(),
            looked: None,
            silences: None,
        })
    }

    fn child(&mut self) -> &mut Child {
        &mut self.child
    }

    fn attach(&mut self, socket: TcpStream) -> io::Result<()> {
        socket.set_nonblocking(true)?;
        self.input = Some(OwnedFd::from(socket.try_clone()?).into());
        self.outputs[2] = self.outputs[0].replace(OwnedFd::from(socket).into());
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) {
        if self.outbox.len() < LONGEST_LINE {
            self.outbox.extend_from_slice(bytes);
        }
        self.flush();
    }

    fn close_input(&mut self) {
        self.closing = true;
        self.flush();
    }

    fn unread_input(&self) -> usize {
        let waiting = self.input.as_ref().and_then(|pipe| ioctl_fionread(pipe).ok()).unwrap_or(0);
        waiting as usize + self.outbox.len()
    }

    fn pause(&mut self) {
        let leader = Pid::from_child(&self.child);
        self.silences = None;
        let _ = kill_process_group(leader, Signal::STOP);
        if !self.strays.is_empty() || self.looked.is_none_or(|then| then.elapsed() > BETWEEN_LOOKS)
        {
            self.look_for_strays();
            self.strays.signal(Signal::STOP);
        }
    }

    fn resume(&mut self) {
        self.silences = Some(0);
        self.wake();
    }

    fn cpu_time(&mut self) -> Option<Duration> {
        let family = self.look_for_strays();
        family.into_iter().filter_map(descendants::cpu_time).reduce(|sum, time| sum + time)
    }

    fn wait(&mut self, patience: Duration, receive: &mut dyn FnMut(Stream, &[u8])) {
        let ready = self.poll(patience);
        for (at, slot) in self.outputs.iter_mut().enumerate() {
            if let Some(pipe) = slot.as_mut().filter(|_| ready[at]) {
                let length = pipe.read(&mut self.chunk).unwrap_or(0);
                receive(
                    if at == 0 { Stream::Stdout } else { Stream::Stderr },
                    &self.chunk[..length],
                );
                slot.take_if(|_| length == 0);
            }
        }
        if ready[3] {
            self.flush();
        }
        if !ready.contains(&true) && !patience.is_zero() {
            self.note_silence();
        }
    }

    fn remember_descendants(&mut self) {
        // One that is still in the process group may leave it before the group is killed.
        let family = self.look_for_strays();
        self.strays.add(family.into_iter().skip(1));
    }

    fn kill(&mut self) {
        if let Some((reaper, id)) = self.registration.take() {
            self.look_for_strays();
            self.strays.signal(Signal::KILL);
            kill_group(self.child.id());
            // The child may have left its process group.
            let _ = self.child.kill();
            reaper.tell(id, 0);
            let _ = self.child.wait();
        }
    }
}

impl Spawned {
    fn wake(&self) {
        self.strays.signal(Signal::CONT);
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::CONT);
    }

    /// A process that is being forked, or is leaving the group, can get a pause's SIGSTOP and miss its
    /// SIGCONT. So a silent child is woken again, at ever longer intervals.
    fn note_silence(&mut self) {
        self.silences = self.silences.map(|count| count.saturating_add(1));
        if self.silences.is_some_and(u32::is_power_of_two) {
            self.look_for_strays();
            self.wake();
        }
    }

    /// Returns the child and all its descendants. Once it has exited they cannot be found, so the
    /// strays stay as they were last seen.
    fn look_for_strays(&mut self) -> Vec<Pid> {
        let leader = Pid::from_child(&self.child);
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        match waitid(WaitId::Pid(leader), peek) {
            Ok(None) => {
                let family = descendants::family(leader);
                let has_left = |&it: &Pid| getpgid(Some(it)).is_ok_and(|group| group != leader);
                self.strays.add(family.iter().copied().filter(has_left));
                self.looked = Some(Instant::now());
                family
            }
            Ok(Some(_)) => vec![leader],
            // It has been waited for, so its number may be another process's.
            Err(_) => Vec::new(),
        }
    }

    /// Waits until an output can be read or the input written, and tells which of the four.
    fn poll(&self, patience: Duration) -> [bool; 4] {
        let [stdout, stderr, aside] =
            self.outputs.each_ref().map(|pipe| (pipe.as_ref().map(AsFd::as_fd), PollFlags::IN));
        let input = self.input.as_ref().filter(|_| !self.outbox.is_empty()).map(AsFd::as_fd);
        let pipes = [stdout, stderr, aside, (input, PollFlags::OUT)];
        let open = pipes
            .iter()
            .filter_map(|&(pipe, wanted)| Some(PollFd::from_borrowed_fd(pipe?, wanted)));
        let mut polled = Vec::from_iter(open);
        // After an error, such as a signal, nothing is ready and the caller asks again.
        let _ = poll(&mut polled, Some(&Timespec::try_from(patience).unwrap_or_default()));
        let mut ready = polled.iter().map(|pipe| !pipe.revents().is_empty());
        pipes.map(|(pipe, _)| pipe.is_some() && ready.next() == Some(true))
    }

    fn flush(&mut self) {
        if let Some(input) = self.input.as_mut().filter(|_| !self.outbox.is_empty()) {
            match input.write(&self.outbox) {
                Ok(written) => drop(self.outbox.drain(..written)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                // The pipe is broken. `outbox` is kept, so that `unread_input` still counts it.
                Err(_) => self.input = None,
            }
        }
        self.input.take_if(|_| self.closing && self.outbox.is_empty());
    }
}
