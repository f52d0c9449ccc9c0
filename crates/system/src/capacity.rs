//! Checks a request against the machine's memory. An operating system may overcommit, and then kill
//! the process that uses the memory.

use std::ops::RangeInclusive;

use sysinfo::System;
use thiserror::Error;

/// The hash table sizes in MB that a user may ask for, if the machine has the memory.
pub const MEGABYTES: RangeInclusive<u64> = 1..=1 << 20;

/// More memory was asked for than the machine or its container has.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Error)]
#[error("it needs {wanted} MB of memory, and there are {available} MB in all")]
pub struct NotEnoughMemory {
    /// The megabytes that were asked for.
    pub wanted: u64,
    /// The megabytes that the machine or its container has in total.
    pub available: u64,
}

/// The memory of the machine or its container, as far as a program can address it.
pub fn total_bytes() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    // `sysinfo` reports 0 where the total is unknown.
    Some(total).filter(|&total| total > 0).unwrap_or(u64::MAX).min(isize::MAX as u64)
}

/// Converts `megabytes` to bytes, if the machine or its container has that much memory.
pub fn afford(megabytes: u64) -> Result<usize, NotEnoughMemory> {
    let available = total_bytes() >> 20;
    match megabytes <= available {
        true => Ok((megabytes << 20) as usize),
        false => Err(NotEnoughMemory { wanted: megabytes, available }),
    }
}
