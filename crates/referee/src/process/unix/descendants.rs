//! An engine's processes and their CPU time, as Linux's `/proc` lists them. Other systems list none.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

/// The walk ends here, so that a fork bomb cannot hold up the referee.
const MOST_PROCESSES: usize = 4096;

/// `leader` and everything that descends from it.
pub(super) fn family(leader: Pid) -> Vec<Pid> {
    let (mut family, mut next) = (vec![leader], 0);
    while let Some(&parent) = family.get(next).filter(|_| family.len() < MOST_PROCESSES) {
        let threads = fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero()));
        for thread in threads.into_iter().flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            let pid = |word: &str| Pid::from_raw(word.parse().ok()?);
            family.extend(children.split_whitespace().filter_map(pid));
        }
        next += 1;
    }
    family
}

/// Some of the numbers in a process's `stat` file, by their places in the manual page proc(5).
fn stat<const N: usize>(process: Pid, places: [usize; N]) -> Option<[u64; N]> {
    let stat = fs::read(format!("/proc/{}/stat", process.as_raw_nonzero())).ok()?;
    // The second field is the program's name in brackets, which may hold any bytes.
    let rest = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
    let number = |place: usize| rest.split_whitespace().nth(place - 3)?.parse().ok();
    places.into_iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The CPU time of a process and of the children that it has waited for.
pub(super) fn cpu_time(process: Pid) -> Option<Duration> {
    let ticks: u64 = stat(process, [14, 15, 16, 17])?.iter().sum();
    Some(Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()))
}

/// The descendants that a signal to their engine's process group may miss, each with its start time,
/// which tells it from a later process that gets the same number.
#[derive(Default)]
pub(super) struct Strays(HashMap<Pid, u64>);

fn start_time(process: Pid) -> Option<u64> {
    stat(process, [22]).map(|[time]| time)
}

impl Strays {
    /// Earlier ones stay for as long as they live, since a walk misses the children of a process that
    /// exits during it.
    pub(super) fn add(&mut self, strays: impl IntoIterator<Item = Pid>) {
        self.0.retain(|&pid, &mut started| start_time(pid) == Some(started));
        self.0.extend(strays.into_iter().filter_map(|pid| Some((pid, start_time(pid)?))));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn signal(&self, signal: Signal) {
        for (&pid, &started) in &self.0 {
            if start_time(pid) == Some(started) {
                let _ = kill_process(pid, signal);
            }
        }
    }
}

/// Makes this process the parent of its orphaned descendants, so that a daemon stays in its
/// [`family`]. The setting survives `exec`.
pub(super) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::Command;

    use super::*;

    #[test]
    fn a_stray_that_a_later_walk_misses_is_still_killed() {
        let mut child = Command::new("sleep").arg("20").process_group(0).spawn().unwrap();
        let mut strays = Strays::default();
        strays.add([Pid::from_child(&child)]);
        strays.add([]);
        strays.signal(Signal::KILL);
        assert_eq!(child.wait().unwrap().signal(), Some(Signal::KILL.as_raw()));
    }
}
