//! Large zeroed tables straight from the operating system.

use std::io;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use self::mapping::{Mapping, map_zeroed};

/// An atomic integer, for which zeroed memory is a valid value.
pub trait Word {}

impl Word for AtomicU8 {}
impl Word for AtomicU16 {}
impl Word for AtomicU64 {}

/// Page-aligned words that threads can share. They cost nothing until they are touched.
pub struct Words<W = AtomicU64> {
    pages: Arc<Pages>,
    word: PhantomData<W>,
}

struct Pages {
    map: Mapping,
    /// Whether every page has been faulted in. The lock is held during `clear` and `prefault`.
    touched: Mutex<bool>,
}

impl<W: Word> Words<W> {
    pub fn zeroed(count: usize) -> io::Result<Self> {
        let map = map_zeroed(count.saturating_mul(size_of::<W>()))?;
        Ok(Self { pages: Arc::new(Pages { map, touched: false.into() }), word: PhantomData })
    }
}

impl Words {
    pub fn clear(&mut self) {
        let Pages { map, touched } = &*self.pages;
        let mut touched = touched.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the map is writable and `map.len()` bytes long. `&mut self` rules out any access
        // through `self`, and the lock any access by `prefault`. This is several times as fast as a
        // loop over the atomics.
        unsafe { map.as_mut_ptr().write_bytes(0, map.len()) };
        *touched = true;
    }

    /// Returns a task that touches every page, so that a search does not take the page faults. The
    /// task changes no word, and does not keep the memory alive.
    pub fn prefault(&self) -> impl FnOnce() + Send + use<> {
        const WORDS_A_PAGE: usize = 512;
        let pages = Arc::downgrade(&self.pages);
        move || {
            let Some(pages) = pages.upgrade() else { return };
            let words = Self { pages, word: PhantomData };
            let mut touched = words.pages.touched.lock().unwrap_or_else(PoisonError::into_inner);
            if !std::mem::replace(&mut *touched, true) {
                for word in words.iter().step_by(WORDS_A_PAGE) {
                    let _ = word.compare_exchange(0, 0, Ordering::Relaxed, Ordering::Relaxed);
                }
            }
        }
    }
}

impl<W: Word> Deref for Words<W> {
    type Target = [W];

    #[inline(always)]
    fn deref(&self) -> &[W] {
        // SAFETY: the map is private to this module, writable, aligned and initialised to
        // zero, it lives as long as the slice, and it is only ever reached through these atomics.
        unsafe {
            std::slice::from_raw_parts(
                self.pages.map.as_mut_ptr().cast(),
                self.pages.map.len() / size_of::<W>(),
            )
        }
    }
}

#[cfg(not(target_family = "wasm"))]
mod mapping {
    use std::io;

    pub(super) use memmap2::MmapRaw as Mapping;

    pub(super) fn map_zeroed(bytes: usize) -> io::Result<Mapping> {
        let map = Mapping::from(memmap2::MmapMut::map_anon(bytes)?);
        // Without huge pages, most random look-ups miss the TLB. The system may ignore the advice.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(map)
    }
}

/// WebAssembly cannot map memory, so there a table is on the heap.
#[cfg(target_family = "wasm")]
mod mapping {
    use std::io;
    use std::sync::atomic::AtomicU64;

    pub(super) struct Mapping(Vec<AtomicU64>);

    impl Mapping {
        pub(super) fn as_mut_ptr(&self) -> *mut u8 {
            self.0.as_ptr().cast_mut().cast()
        }

        pub(super) fn len(&self) -> usize {
            size_of_val(&self.0[..])
        }
    }

    pub(super) fn map_zeroed(bytes: usize) -> io::Result<Mapping> {
        let (mut words, count) = (Vec::new(), bytes.div_ceil(size_of::<AtomicU64>()));
        words.try_reserve_exact(count)?;
        words.resize_with(count, AtomicU64::default);
        Ok(Mapping(words))
    }
}
