//! Large zeroed tables straight from the operating system.

use std::io;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::{MmapMut, MmapRaw};

/// Page-aligned words that threads can share. They cost nothing until they are touched.
pub(crate) struct Words {
    map: MmapRaw,
    touched: bool,
}

impl Words {
    pub(crate) fn zeroed(count: usize) -> io::Result<Self> {
        let map = MmapRaw::from(MmapMut::map_anon(count.saturating_mul(8))?);
        // Random access misses the TLB on most look-ups without huge pages. They are only a wish.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, touched: false })
    }

    /// Takes the page faults now that the first use of each page would take.
    pub(crate) fn touch(&mut self) {
        if !std::mem::replace(&mut self.touched, true) {
            for word in self.iter().step_by(512) {
                word.store(word.swap(0, Ordering::Relaxed), Ordering::Relaxed);
            }
        }
    }
}

impl Deref for Words {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the map is private to `self`, writable, page-aligned and initialised to zero, it
        // lives as long as the slice, and it is only ever reached through these atomics.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), self.map.len() / 8) }
    }
}
