//! A process that ends the engines' process groups if the referee dies, even by SIGKILL.

use std::collections::HashMap;
use std::io::{self, PipeWriter, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread;

use rustix::process::{Pid, Signal, kill_process_group};

use super::signals::ignore_interrupts;

pub(super) fn kill_group(leader: u32) {
    if let Some(group) = i32::try_from(leader).ok().and_then(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

/// The referee's end of the pipe to the reaper. A message is a child's registration id and its
/// process group, or 0 to unregister it.
#[derive(Clone, Default)]
pub(in crate::process) struct Reaper(Option<Arc<PipeWriter>>);

impl Reaper {
    /// Spawns the reaper. `command` must run a program that calls [`reap`].
    pub(in crate::process) fn start(mut command: Command) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let mut reaper = command
            .stdin(reader)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        // A host may run many matches, and each would leave a zombie.
        thread::Builder::new().spawn(move || reaper.wait())?;
        Ok(Self(Some(Arc::new(writer))))
    }

    /// Sends one message. An eight-byte pipe write is atomic and does not allocate, so this is safe
    /// between fork and exec.
    pub(super) fn tell(&self, id: u32, group: u32) {
        if let Some(mut pipe) = self.0.as_deref() {
            let _ = pipe.write(&(u64::from(id) << 32 | u64::from(group)).to_ne_bytes());
        }
    }
}

/// The reaper's main loop. Its stdin closes however the referee exits, and it then kills every
/// group that is still registered.
pub fn reap() {
    ignore_interrupts();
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
