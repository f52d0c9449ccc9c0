//! A table as a file, which is read a block at a time. docs/solving.md describes both formats.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use memmap2::Mmap;
use rayon::prelude::*;
use sowstone_core::hash::{checksum, combine};
use sowstone_core::text::quote_path;
use sowstone_system::files;
use thiserror::Error;

use super::huffman::{Decoder, Encoder, PairCounts};

/// The positions in a block.
pub(super) const BLOCK: usize = 1 << 10;
/// The blocks that a thread packs at a time.
const BATCH: usize = 1 << 8;
const MISMATCH: &str = "its checksum does not match its contents";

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

    fn header(self, format: u32) -> String {
        format!("sowstone endgames {format} {} {}\n", self.game, self.seeds)
    }

    pub fn refuse(self, folder: &Path, cause: impl ToString) -> BadTable {
        BadTable { path: self.path(folder), cause: cause.to_string() }
    }
}

pub(super) struct TableFile {
    path: PathBuf,
    memory: Mmap,
    positions: usize,
    layout: Layout,
}

/// Where the parts of a file are.
enum Layout {
    /// Format 1 has a byte for each position, from this offset on.
    Plain(usize),
    Packed {
        code_lengths: Range<usize>,
        offsets: usize,
        decoder: OnceLock<Decoder>,
    },
}

impl TableFile {
    /// Maps the file, and checks all but the blocks of format 2. `None` if there is no such file.
    pub(super) fn open(label: Label, folder: &Path) -> Result<Option<Self>, BadTable> {
        let path = label.path(folder);
        let file = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened.map_err(|error| label.refuse(folder, error))?,
        };
        // SAFETY: a slice's file is never changed in place, only replaced whole by renaming, which
        // leaves this map on the old file.
        let memory = unsafe { Mmap::map(&file) }.map_err(|error| label.refuse(folder, error))?;
        let layout = match memory.starts_with(label.header(1).as_bytes()) {
            true => plain_layout(label, &memory),
            false => packed_layout(label, &memory),
        };
        let layout = layout.map_err(|cause| label.refuse(folder, cause))?;
        Ok(Some(Self { path, memory, positions: label.positions, layout }))
    }

    /// The entries of block `number`, at the front of `block`. `None` if it is damaged.
    pub(super) fn read<'a>(&self, number: usize, block: &'a mut [u8; BLOCK]) -> Option<&'a [u8]> {
        let block = &mut block[..BLOCK.min(self.positions - number * BLOCK)];
        match &self.layout {
            Layout::Plain(start) => {
                block.copy_from_slice(&self.memory[start + number * BLOCK..][..block.len()])
            }
            Layout::Packed { code_lengths, offsets, decoder } => {
                let new = || Decoder::new(self.memory[code_lengths.clone()].as_chunks().0);
                decoder.get_or_init(new).decode(self.codes(*offsets, number)?, block);
            }
        }
        Some(block)
    }

    fn codes(&self, offsets: usize, number: usize) -> Option<&[u8]> {
        let offset = |number: usize| word(&self.memory, offsets + 8 * number);
        let (codes, &sum) =
            self.memory.get(offset(number)?..offset(number + 1)?)?.split_last_chunk()?;
        (sum == block_checksum(number, codes)).then_some(codes)
    }

    /// Checks every block's checksum.
    pub(super) fn check(&self) -> Result<(), BadTable> {
        let Layout::Packed { offsets, .. } = self.layout else { return Ok(()) };
        let mut numbers = 0..self.positions.div_ceil(BLOCK);
        numbers
            .all(|it| self.codes(offsets, it).is_some())
            .then_some(())
            .ok_or_else(|| self.damage())
    }

    pub(super) fn damage(&self) -> BadTable {
        BadTable { path: self.path.clone(), cause: MISMATCH.into() }
    }
}

fn word(file: &[u8], at: usize) -> Option<usize> {
    u64::from_le_bytes(*file.get(at..)?.first_chunk()?).try_into().ok()
}

/// It depends on the block's number, so that a wrong offset cannot pass one block off as another.
fn block_checksum(number: usize, codes: &[u8]) -> [u8; 4] {
    (combine(checksum(codes), number as u64) as u32).to_le_bytes()
}

fn plain_layout(label: Label, file: &[u8]) -> Result<Layout, String> {
    let start = label.header(1).len();
    let end = start.saturating_add(label.positions);
    has_length(file, end.saturating_add(8))?;
    let is_sound = file[end..] == checksum(&file[start..end]).to_le_bytes();
    is_sound.then_some(Layout::Plain(start)).ok_or(MISMATCH.into())
}

fn packed_layout(label: Label, file: &[u8]) -> Result<Layout, String> {
    let (header, cut_short) = (label.header(2), "it is cut short");
    if !file.starts_with(header.as_bytes()) && !header.as_bytes().starts_with(file) {
        return Err(format!("it does not start with '{}'", header.trim_end()));
    }
    let (start, pairs) = (header.len() + 8, word(file, header.len()).ok_or(cut_short)?);
    let code_lengths = start..start + 3 * pairs.min(1 << 16);
    let (head, rest) = file.split_at_checked(code_lengths.end).ok_or(cut_short)?;
    if !rest.starts_with(&checksum(head).to_le_bytes()) {
        return Err(MISMATCH.into());
    }
    let offsets = code_lengths.end + 8;
    has_length(file, word(file, offsets + 8 * label.positions.div_ceil(BLOCK)).ok_or(cut_short)?)?;
    Ok(Layout::Packed { code_lengths, offsets, decoder: OnceLock::new() })
}

fn has_length(file: &[u8], length: usize) -> Result<(), String> {
    let wrong = || format!("it has {} bytes, and should have {length}", file.len());
    (file.len() == length).then_some(()).ok_or_else(wrong)
}

/// Copies the entries from an index on into a slice.
pub(super) type CopyEntries<'a> = &'a (dyn Fn(usize, &mut [u8]) + Sync);

/// Writes a table in format 2, on the current rayon pool.
pub(super) fn save(label: Label, folder: &Path, copy: CopyEntries) -> io::Result<()> {
    let blocks = label.positions.div_ceil(BLOCK);
    let batches = || (0..blocks).into_par_iter().step_by(BATCH);
    let each_block = |first: usize, visit: &mut dyn FnMut(usize, &[u8])| {
        let mut block = [0; BLOCK];
        for number in first..blocks.min(first + BATCH) {
            let block = &mut block[..BLOCK.min(label.positions - number * BLOCK)];
            copy(number * BLOCK, block);
            visit(number, block);
        }
    };
    let count = |mut counts: PairCounts, first| {
        each_block(first, &mut |_, block| counts.add(block));
        counts
    };
    let counts = batches().fold(PairCounts::new, count).reduce_with(PairCounts::merged);
    let code_lengths = counts.map(|counts| counts.code_lengths()).unwrap_or_default();
    let encoder = Encoder::new(&code_lengths);
    let pack = |first| {
        let (mut bytes, mut lengths) = (Vec::new(), Vec::new());
        each_block(first, &mut |number, block| {
            let start = bytes.len();
            encoder.encode(block, &mut bytes);
            bytes.extend(block_checksum(number, &bytes[start..]));
            lengths.push((bytes.len() - start) as u64);
        });
        bytes.shrink_to_fit();
        (bytes, lengths)
    };
    let packed: Vec<_> = batches().map(pack).collect();
    let mut head = label.header(2).into_bytes();
    head.extend((code_lengths.len() as u64).to_le_bytes());
    head.extend(code_lengths.as_flattened());
    head.extend(checksum(&head).to_le_bytes());
    let mut offset = (head.len() + 8 * (blocks + 1)) as u64;
    for length in packed.iter().flat_map(|(_, lengths)| lengths).chain([&0]) {
        head.extend(offset.to_le_bytes());
        offset += length;
    }
    let parts = std::iter::once(&head).chain(packed.iter().map(|(bytes, _)| bytes));
    std::fs::create_dir_all(folder)?;
    files::replace(&label.path(folder), &Vec::from_iter(parts.map(Vec::as_slice)))
}
