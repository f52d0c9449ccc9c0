//! Bots that connect by TCP. The referee listens on the loopback address, and only until its one bot
//! has connected, so bots with the same fixed port can take turns.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use sowstone_system::lines::Lines;

use super::{Launcher, Process, STDERR_LINE_BYTES, STDOUT_LINE_BYTES, System};

const BETWEEN_TRIES: Duration = Duration::from_millis(2);

pub(super) struct Listener {
    socket: TcpListener,
    pub(super) port: u16,
    _turn: Option<MutexGuard<'static, ()>>,
}

impl Listener {
    /// Listens on `port`, or for 0 on any free one. Another referee may have it for a moment.
    pub(super) fn open(port: u16, patience: Duration, launcher: &Launcher) -> io::Result<Self> {
        static FIXED_PORTS: Mutex<()> = Mutex::new(());
        let turn = (port != 0).then(|| FIXED_PORTS.lock().unwrap_or_else(PoisonError::into_inner));
        let started = Instant::now();
        loop {
            let may_wait = started.elapsed() < patience && !launcher.is_cancelled();
            match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
                Ok(socket) => {
                    socket.set_nonblocking(true)?;
                    return Ok(Self { port: socket.local_addr()?.port(), socket, _turn: turn });
                }
                Err(error) if error.kind() == ErrorKind::AddrInUse && may_wait => {
                    std::thread::sleep(BETWEEN_TRIES)
                }
                Err(error) => return Err(io::Error::other(format!("port {port}: {error}"))),
            }
        }
    }
}

impl Process<'_> {
    /// Waits for the bot to connect. The error is a phrase to follow its name.
    pub(super) fn accept(&mut self, listener: Listener, patience: Duration) -> Result<(), String> {
        let (until, port) = (Instant::now() + patience, listener.port);
        loop {
            self.pump(Instant::now() + BETWEEN_TRIES);
            while let Some(line) = self.stdout.next() {
                self.keep_stderr(line.text.chars().take(STDERR_LINE_BYTES).collect());
            }
            if let Ok((socket, _)) = listener.socket.accept() {
                (self.stdout, self.is_connected) = (Lines::new(STDOUT_LINE_BYTES), true);
                self.open_streams.push(super::Stream::Stdout);
                let attached = socket.set_nodelay(true).and_then(|()| self.system.attach(socket));
                return attached.map_err(|error| format!("lost its connection: {error}"));
            }
            if self.has_gone() {
                return Err(format!(
                    "{} before it had connected to port {port}",
                    self.manner_of_leaving()
                ));
            }
            if Instant::now() >= until || self.launcher.is_cancelled() {
                return Err(format!(
                    "did not connect to port {port} within {} s",
                    patience.as_secs_f64()
                ));
            }
        }
    }
}
