//! A tablebase slice, which holds all positions with one number of seeds, and its file format.
//!
//! A file is a line of text, `sowstone endgames 1 GAME SEEDS`, a byte for each position in index
//! order, and an eight-byte checksum of those bytes.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use sowstone_core::hash;
use sowstone_core::text::quote_path;
use sowstone_system::files;
use thiserror::Error;

use super::MOST_SEEDS;
use super::index::{index_of, positions_with};
use crate::sowing::rules::{Pit, Pits};

const FORMAT: &str = "sowstone endgames 1";
const CHECKSUM_BYTES: usize = 8;

/// A tablebase entry: the net seeds that the mover still wins. Only the side that gains has to make
/// progress, so a positive value also stores a pit that does. Bytes 0 to 36 are the values 0 to
/// -36. After them, each value from 1 has six bytes, one for each pit.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TableValue(pub(super) u8);

const FIRST_GAIN: u8 = 37;
const _: () = assert!(MOST_SEEDS < FIRST_GAIN as u32);

impl TableValue {
    #[inline(always)]
    pub(crate) fn new(value: i32, pit: u32) -> Self {
        let gain = i32::from(FIRST_GAIN) + 6 * (value - 1) + pit as i32;
        Self(if value > 0 { gain } else { -value } as u8)
    }

    #[inline(always)]
    pub fn value(self) -> i32 {
        match self.0.checked_sub(FIRST_GAIN) {
            Some(gain) => i32::from(gain / 6) + 1,
            None => -i32::from(self.0),
        }
    }

    pub(crate) fn byte(self) -> u8 {
        self.0
    }

    pub(super) fn progress(self) -> Option<Pit> {
        Pit::new((self.0.checked_sub(FIRST_GAIN)? % 6).into())
    }
}

#[derive(Debug, Error)]
#[error("the table {} is refused: {cause}", quote_path(path))]
pub struct BadTable {
    path: PathBuf,
    cause: String,
}

/// Identifies a slice by its game and its number of seeds.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub game: &'a str,
    pub seeds: u32,
    pub positions: usize,
}

impl Label<'_> {
    pub fn path(self, folder: &Path) -> PathBuf {
        folder.join(format!("{}-{:02}.table", self.game, self.seeds))
    }

    fn header(self) -> String {
        format!("{FORMAT} {} {}\n", self.game, self.seeds)
    }

    pub fn refuse(self, folder: &Path, cause: impl ToString) -> BadTable {
        BadTable { path: self.path(folder), cause: cause.to_string() }
    }
}

pub struct TablebaseSlice {
    memory: Mmap,
    worths: Range<usize>,
}

impl TablebaseSlice {
    pub(crate) fn new(worths: Mmap) -> Self {
        Self { worths: 0..worths.len(), memory: worths }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.memory[self.worths.clone()]
    }

    /// Looks up a position, which must have this slice's number of seeds.
    #[inline(always)]
    pub(super) fn worth(&self, pits: &Pits) -> TableValue {
        debug_assert_eq!(self.worths.len(), positions_with(pits.seeds()));
        self.at(index_of(pits))
    }

    #[inline(always)]
    pub(crate) fn at(&self, index: usize) -> TableValue {
        TableValue(self.bytes()[index])
    }

    /// Maps and validates the slice's file. `None` if there is no such file.
    pub fn open(label: Label, folder: &Path) -> Result<Option<Self>, BadTable> {
        let file = match File::open(label.path(folder)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(|error| label.refuse(folder, error))?,
        };
        // SAFETY: a slice's file is never changed in place, only replaced whole by renaming, which
        // leaves this map on the old file.
        let memory = unsafe { Mmap::map(&file) }.map_err(|error| label.refuse(folder, error))?;
        let worths = check(label, &memory).map_err(|cause| label.refuse(folder, cause))?;
        Ok(Some(Self { memory, worths }))
    }

    pub(super) fn save(&self, label: Label, folder: &Path) -> io::Result<()> {
        std::fs::create_dir_all(folder)?;
        let (header, checksum) = (label.header(), hash::checksum(self.bytes()).to_le_bytes());
        files::replace(&label.path(folder), &[header.as_bytes(), self.bytes(), &checksum])
    }
}

/// Validates a file's header, length and checksum, and returns the byte range of its entries.
fn check(label: Label, file: &[u8]) -> Result<Range<usize>, String> {
    let header = label.header();
    let worths = header.len()..header.len().saturating_add(label.positions);
    let length = worths.end.saturating_add(CHECKSUM_BYTES);
    if !file.starts_with(header.as_bytes()) && !header.as_bytes().starts_with(file) {
        return Err(format!("it does not start with '{}'", header.trim_end()));
    }
    if file.len() != length {
        return Err(format!("it has {} bytes, and should have {length}", file.len()));
    }
    if file[worths.end..] != hash::checksum(&file[worths.clone()]).to_le_bytes() {
        return Err("its checksum does not match its contents".into());
    }
    Ok(worths)
}
