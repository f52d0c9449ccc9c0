//! A tablebase slice, which holds all positions with one number of seeds.
//!
//! A slice that is read from a file unpacks each block when a probe first needs it. It keeps the
//! block if it has been given the memory, and otherwise only each thread's latest blocks are kept.

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};

use rayon::prelude::*;
use sowstone_core::{cpu, hash};
use sowstone_system::memory::Words;

use super::file::{self, BLOCK, BadTable, Label, TableFile};
use super::retrograde::chunks;
use super::value::TableValue;

/// The blocks that a thread keeps. A build reads some dozens of places in turn.
const RECENT_BLOCKS: usize = 256;

/// A block under its slice's `id` and its number.
type TaggedBlock = ((u64, usize), [u8; BLOCK]);

thread_local! {
    static RECENT: RefCell<Vec<TaggedBlock>> =
        RefCell::new(vec![((0, 0), [0; BLOCK]); RECENT_BLOCKS]);
}

pub struct TablebaseSlice {
    /// Each entry plus one, or 0 if it has not been unpacked. Empty if no block is kept.
    cells: Words<AtomicU8>,
    file: Option<TableFile>,
    id: u64,
    is_damaged: AtomicBool,
}

impl TablebaseSlice {
    fn new(cells: Words<AtomicU8>, file: Option<TableFile>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self { cells, file, id: NEXT_ID.fetch_add(1, Relaxed), is_damaged: false.into() }
    }

    /// A slice that has been built in `cells`. `entry` gives a position's entry from its index and
    /// its cell.
    pub(crate) fn built(
        cells: Words<AtomicU8>,
        entry: impl Fn(usize, u8) -> TableValue + Sync,
    ) -> Self {
        chunks(cells.len()).for_each(|chunk| {
            for (index, cell) in chunk.clone().zip(&cells[chunk]) {
                cell.store(entry(index, cell.load(Relaxed)).0 + 1, Relaxed);
            }
        });
        Self::new(cells, None)
    }

    /// Opens the slice's file, if there is one. If it `keeps_blocks`, it may come to take a byte of
    /// memory for each position.
    pub fn open(label: Label, folder: &Path, keeps_blocks: bool) -> Result<Option<Self>, BadTable> {
        let Some(file) = TableFile::open(label, folder)? else { return Ok(None) };
        let cells = Words::zeroed(if keeps_blocks { label.positions } else { 0 });
        Ok(Some(Self::new(cells.map_err(|error| label.refuse(folder, error))?, Some(file))))
    }

    /// Checks the whole file against its checksums.
    pub fn check(&self) -> Result<(), BadTable> {
        self.file.as_ref().map_or(Ok(()), TableFile::check)
    }

    /// The damage that a probe has met, if any has.
    pub(super) fn damage(&self) -> Option<BadTable> {
        self.file.as_ref().filter(|_| self.is_damaged.load(Relaxed)).map(TableFile::damage)
    }

    /// A position's entry. `None` if its block is damaged.
    #[inline(always)]
    pub(crate) fn at(&self, index: usize) -> Option<TableValue> {
        match self.cells.get(index).map_or(0, |cell| cell.load(Relaxed)) {
            0 => self.unpack(index),
            cell => Some(TableValue(cell - 1)),
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, index: usize) {
        self.cells.get(index).into_iter().for_each(cpu::prefetch);
    }

    /// Two threads may unpack one block at once, and then store the same bytes.
    #[inline(never)]
    fn unpack(&self, index: usize) -> Option<TableValue> {
        let (file, number) = (self.file.as_ref()?, index / BLOCK);
        let byte = RECENT.with_borrow_mut(|recent| {
            let slot = hash::mix(self.id << 40 | number as u64) as usize % RECENT_BLOCKS;
            let (tag, block) = &mut recent[slot];
            if *tag != (self.id, number) {
                let entries = file.read(number, block)?;
                *tag = (self.id, number);
                let cells = self.cells.get(number * BLOCK..).unwrap_or_default();
                cells
                    .iter()
                    .zip(entries)
                    .for_each(|(cell, it)| cell.store(it.wrapping_add(1), Relaxed));
            }
            Some(block[index % BLOCK])
        });
        if byte.is_none() {
            self.is_damaged.store(true, Relaxed);
        }
        byte.map(TableValue)
    }

    /// Saves a slice that has been [built](Self::built).
    pub(super) fn save(&self, label: Label, folder: &Path) -> io::Result<()> {
        file::save(label, folder, &|first, entries| {
            let cells = entries.iter_mut().zip(&self.cells[first..]);
            cells.for_each(|(entry, cell)| *entry = cell.load(Relaxed) - 1);
        })
    }
}
