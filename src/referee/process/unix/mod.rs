//! Engine processes on Unix: one `poll` for all three pipes, and a process group for each engine.

mod reaper;
mod signals;

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

pub(super) use self::reaper::Reaper;
use self::reaper::kill_group;
pub(crate) use self::reaper::reap;
pub(crate) use self::signals::{interrupted, watch_for_interrupts};
use super::{Stream, System};
use crate::protocol::LONGEST_LINE;

/// Whether a process could not be started because the machine has run out of something.
pub(super) fn is_shortage(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::EAGAIN | libc::ENOMEM))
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
