//! Engine processes on Unix: one `poll` for all three pipes, a process group for each engine, and
//! a reaper process that ends those groups if the referee dies, even by SIGKILL.

use std::collections::HashMap;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use super::{Stream, System};
use crate::protocol::LONGEST_LINE;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on the first Ctrl-C or SIGTERM only sets [`interrupted`]; a second one kills.
pub(crate) fn watch_for_interrupts() {
    extern "C" fn note(signal: libc::c_int) {
        INTERRUPTED.store(true, Ordering::SeqCst);
        set_handler(signal, libc::SIG_DFL);
    }
    set_handler(libc::SIGINT, note as *const () as libc::sighandler_t);
    set_handler(libc::SIGTERM, note as *const () as libc::sighandler_t);
}

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::SeqCst)
}

/// Whether a process could not be started because the machine has run out of something.
pub(super) fn is_shortage(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::EAGAIN | libc::ENOMEM))
}

fn set_handler(signal: libc::c_int, handler: libc::sighandler_t) {
    // SAFETY: the only handler is `note` above, which does nothing that is unsafe in a signal.
    unsafe { libc::signal(signal, handler) };
}

fn kill_group(leader: u32) {
    // SAFETY: a system call without pointers.
    unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) };
}

/// The referee's end of the pipe to the reaper. A message is a ticket and the process group that
/// it now stands for, or 0 for none.
#[derive(Clone, Default)]
pub(super) struct Reaper(Option<Arc<PipeWriter>>);

impl Reaper {
    /// `command` must end up in [`reap`].
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        command
            .stdin(reader)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self(Some(Arc::new(writer))))
    }

    /// Eight bytes are written whole or not at all, and without allocating.
    fn tell(&self, ticket: u32, group: u32) {
        if let Some(mut pipe) = self.0.as_deref() {
            let _ = pipe.write(&(u64::from(ticket) << 32 | u64::from(group)).to_ne_bytes());
        }
    }
}

/// The reaper's whole life: its input ends when the referee does, however that came about.
pub(crate) fn reap() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        set_handler(signal, libc::SIG_IGN);
    }
    let (mut groups, mut message) = (HashMap::new(), [0; 8]);
    while io::stdin().read_exact(&mut message).is_ok() {
        let message = u64::from_ne_bytes(message);
        match message as u32 {
            0 | 1 => groups.remove(&(message >> 32)),
            group => groups.insert(message >> 32, group),
        };
    }
    groups.into_values().for_each(kill_group);
}

pub(super) struct Spawned {
    child: Child,
    input: Option<PipeWriter>,
    outbox: Vec<u8>,
    closing: bool,
    outputs: [Option<PipeReader>; 2],
    chunk: Box<[u8]>,
    /// Held until the group has been killed.
    registration: Option<(Reaper, u32)>,
}

impl System for Spawned {
    fn spawn(command: &mut Command, reaper: &Reaper) -> io::Result<Self> {
        static TICKETS: AtomicU32 = AtomicU32::new(0);
        let (ticket, told) = (TICKETS.fetch_add(1, Ordering::Relaxed), reaper.clone());
        // The child registers itself, so there is no moment at which it runs unknown to the reaper.
        let register = move || {
            told.tell(ticket, std::process::id());
            Ok(())
        };
        // SAFETY: between fork and exec `register` only calls getpid and write.
        unsafe { command.process_group(0).pre_exec(register) };
        let mut child = command.spawn().inspect_err(|_| reaper.tell(ticket, 0))?;
        let input = child.stdin.take().map(|pipe| PipeWriter::from(OwnedFd::from(pipe)));
        // SAFETY: a system call without pointers, on a descriptor that is open or -1.
        unsafe { libc::fcntl(descriptor(&input), libc::F_SETFL, libc::O_NONBLOCK) };
        let outputs =
            [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
        Ok(Self {
            child,
            input,
            outbox: Vec::new(),
            closing: false,
            outputs: outputs.map(|pipe| pipe.map(PipeReader::from)),
            chunk: vec![0; 1 << 16].into(),
            registration: Some((reaper.clone(), ticket)),
        })
    }

    fn child(&mut self) -> &mut Child {
        &mut self.child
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

    fn has_unread_input(&self) -> bool {
        let mut waiting: libc::c_int = 0;
        // SAFETY: FIONREAD writes one int, and `waiting` is one.
        unsafe { libc::ioctl(descriptor(&self.input), libc::FIONREAD, &raw mut waiting) };
        waiting > 0 || !self.outbox.is_empty()
    }

    fn wait(&mut self, patience: Duration, receive: &mut dyn FnMut(Stream, &[u8])) {
        let watch = |fd, events| libc::pollfd { fd, events, revents: 0 };
        let mut watched = [
            watch(descriptor(&self.outputs[0]), libc::POLLIN),
            watch(descriptor(&self.outputs[1]), libc::POLLIN),
            watch(if self.outbox.is_empty() { -1 } else { descriptor(&self.input) }, libc::POLLOUT),
        ];
        let millis = patience.as_micros().div_ceil(1000) as libc::c_int;
        // SAFETY: the pointer and the count describe `watched`. Negative descriptors are ignored.
        unsafe { libc::poll(watched.as_mut_ptr(), 3, millis) };
        for stream in [Stream::Stdout, Stream::Stderr] {
            let slot = &mut self.outputs[stream as usize];
            if let Some(pipe) = slot.as_mut().filter(|_| watched[stream as usize].revents != 0) {
                let length = pipe.read(&mut self.chunk).unwrap_or(0);
                receive(stream, &self.chunk[..length]);
                slot.take_if(|_| length == 0);
            }
        }
        if watched[2].revents != 0 {
            self.flush();
        }
    }

    fn kill(&mut self) {
        if let Some((reaper, ticket)) = self.registration.take() {
            kill_group(self.child.id());
            // It may have left its group.
            let _ = self.child.kill();
            reaper.tell(ticket, 0);
            let _ = self.child.wait();
        }
    }
}

impl Spawned {
    fn flush(&mut self) {
        if let Some(input) = self.input.as_mut().filter(|_| !self.outbox.is_empty()) {
            match input.write(&self.outbox) {
                Ok(written) => drop(self.outbox.drain(..written)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                // Nobody will ever read it. The bytes stay, as the sign of that.
                Err(_) => self.input = None,
            }
        }
        self.input.take_if(|_| self.closing && self.outbox.is_empty());
    }
}

fn descriptor(pipe: &Option<impl AsRawFd>) -> RawFd {
    pipe.as_ref().map_or(-1, AsRawFd::as_raw_fd)
}
