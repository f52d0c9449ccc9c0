//! How much memory the machine has. A system may promise more than that, and kill whoever uses it.

use std::ops::RangeInclusive;

/// The sizes of a table that a user may ask for, if the machine has the memory.
pub(crate) const MEGABYTES: RangeInclusive<u64> = 1..=1 << 20;

/// The bytes in so many megabytes, or why they are not to be had.
pub(crate) fn afford(megabytes: u64) -> Result<usize, String> {
    let most = physical_bytes().into_iter().chain(container_bytes()).min();
    let most = most.unwrap_or(u64::MAX).min(isize::MAX as u64) >> 20;
    match megabytes <= most {
        true => Ok((megabytes << 20) as usize),
        false => Err(format!("it needs {megabytes} MB of memory, and there are {most} MB in all")),
    }
}

#[cfg(unix)]
fn physical_bytes() -> Option<u64> {
    // SAFETY: a system call without pointers.
    let ask = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    ask(libc::_SC_PHYS_PAGES)?.checked_mul(ask(libc::_SC_PAGESIZE)?)
}

/// Windows promises no more than it has, so there the request itself fails.
#[cfg(not(unix))]
fn physical_bytes() -> Option<u64> {
    None
}

/// The limit of a Linux container.
fn container_bytes() -> Option<u64> {
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    limits.into_iter().find_map(|path| std::fs::read_to_string(path).ok()?.trim().parse().ok())
}
