//! Engine processes with the standard library alone: a thread for each pipe. It ends only the
//! engine itself, not what the engine started, and only while the referee lives. It cannot pause
//! an engine.
#![cfg_attr(unix, expect(dead_code, reason = "on Unix it is compiled only to be tested"))]

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use super::{Stream, System, system};

/// How many writes may wait for an engine that does not read.
const QUEUED_WRITES: usize = 64;

pub(crate) fn watch_for_interrupts() {}

pub(crate) fn interrupted() -> bool {
    false
}

pub fn reap() {}

pub(super) fn is_shortage(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::OutOfMemory
}

pub(super) fn was_terminated(_: ExitStatus) -> bool {
    false
}

#[derive(Default)]
pub(super) struct Reaper;

impl Reaper {
    pub(super) fn start(_: Command) -> io::Result<Self> {
        Ok(Self)
    }
}

pub(super) struct Spawned {
    child: Child,
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<(Stream, Vec<u8>)>,
    heard: SyncSender<(Stream, Vec<u8>)>,
    has_socket: Arc<AtomicBool>,
}

impl Spawned {
    fn write_to(&mut self, mut sink: impl Write + Send + 'static) -> io::Result<()> {
        let (input, queued) = mpsc::sync_channel::<Vec<u8>>(QUEUED_WRITES);
        self.input = Some(input);
        let copy = move || queued.iter().try_for_each(|bytes| sink.write_all(&bytes));
        thread::Builder::new().spawn(copy).map(drop)
    }
}

impl System for Spawned {
    fn spawn(command: &mut Command, _: &system::Reaper) -> io::Result<Self> {
        let mut child = command.spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (heard, output) = mpsc::sync_channel(4);
        let mut spawned = Self { child, input: None, output, heard, has_socket: Arc::default() };
        if let (Some(stdin), Some(stdout), Some(stderr)) = pipes {
            let has_socket = spawned.has_socket.clone();
            let stream = move || match has_socket.load(Ordering::SeqCst) {
                true => Stream::Stderr,
                false => Stream::Stdout,
            };
            spawned.write_to(stdin)?;
            forward(stdout, stream, spawned.heard.clone())?;
            forward(stderr, || Stream::Stderr, spawned.heard.clone())?;
        }
        Ok(spawned)
    }

    fn attach(&mut self, socket: TcpStream) -> io::Result<()> {
        socket.set_nonblocking(false)?;
        self.has_socket.store(true, Ordering::SeqCst);
        self.write_to(socket.try_clone()?)?;
        forward(socket, || Stream::Stdout, self.heard.clone())
    }

    fn child(&mut self) -> &mut Child {
        &mut self.child
    }

    fn write(&mut self, bytes: &[u8]) {
        let _ = self.input.as_ref().map(|input| input.try_send(bytes.to_vec()));
    }

    fn close_input(&mut self) {
        self.input = None;
    }

    fn unread_input(&self) -> usize {
        0
    }

    fn pause(&mut self) {}

    fn resume(&mut self) {}

    fn cpu_time(&mut self) -> Option<Duration> {
        None
    }

    fn wait(&mut self, patience: Duration, receive: &mut dyn FnMut(Stream, &[u8])) {
        if let Ok((stream, bytes)) = self.output.recv_timeout(patience) {
            receive(stream, &bytes);
        }
    }

    fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn forward(
    mut pipe: impl Read + Send + 'static,
    stream: impl Fn() -> Stream + Send + 'static,
    to: SyncSender<(Stream, Vec<u8>)>,
) -> io::Result<()> {
    let copy = move || {
        let mut chunk = vec![0; 1 << 16];
        loop {
            let length = pipe.read(&mut chunk).unwrap_or(0);
            if to.send((stream(), chunk[..length].to_vec())).is_err() || length == 0 {
                return;
            }
        }
    };
    thread::Builder::new().spawn(copy).map(drop)
}
