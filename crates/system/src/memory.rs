//! Large zeroed tables straight from the operating system.

use std::io;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicU16, AtomicU64, Ordering};

use memmap2::{MmapMut, MmapRaw};

/// An atomic integer, for which zeroed memory is a valid value.
pub trait Word {}

impl Word for AtomicU16 {}
impl Word for AtomicU64 {}

/// Page-aligned words that threads can share. They cost nothing until they are touched.
pub struct Words<W = AtomicU64> {
    map: MmapRaw,
    touched: bool,
    word: PhantomData<W>,
}

impl<W: Word> Words<W> {
    pub fn zeroed(count: usize) -> io::Result<Self> {
        let map = MmapRaw::from(MmapMut::map_anon(count.saturating_mul(size_of::<W>()))?);
        // Random access misses the TLB on most look-ups without huge pages. They are only a wish.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, touched: false, word: PhantomData })
    }
}

impl Words {
    pub fn clear(&mut self) {
        // SAFETY: the map is writable and this long, and `&mut self` rules out any other use of it.
        // This is several times as fast as a loop over the atomics.
        unsafe { self.map.as_mut_ptr().write_bytes(0, self.map.len()) };
        self.touched = true;
    }

    /// Takes the page faults now that the first use of each page would take.
    pub fn touch(&mut self) {
        if !std::mem::replace(&mut self.touched, true) {
            for word in self.iter().step_by(512) {
                word.store(word.swap(0, Ordering::Relaxed), Ordering::Relaxed);
            }
        }
    }
}

impl<W: Word> Deref for Words<W> {
    type Target = [W];

    #[inline(always)]
    fn deref(&self) -> &[W] {
        // SAFETY: the map is private to `self`, writable, page-aligned and initialised to zero, it
        // lives as long as the slice, and it is only ever reached through these atomics.
        unsafe {
            std::slice::from_raw_parts(
                self.map.as_mut_ptr().cast(),
                self.map.len() / size_of::<W>(),
            )
        }
    }
}
