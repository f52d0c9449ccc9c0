//! Size-limited file reads, and atomic writes.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use thiserror::Error;

use sowstone_core::text::quote_path;

use super::encoding::{as_utf8, decode};

/// The size limit, in bytes, of a file that is read into memory whole.
pub const LARGEST_FILE: u64 = 64 << 20;

/// A file, or for `-` the standard input, as UTF-8.
pub fn open_input(path: &Path) -> io::Result<Box<dyn BufRead>> {
    if path == Path::new("-") { as_utf8(io::stdin()) } else { as_utf8(File::open(path)?) }
}

pub fn read_all(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match input.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 {
        ..=LARGEST_FILE => Ok(bytes),
        _ => Err(io::Error::other(format!("it is larger than {} MiB", LARGEST_FILE >> 20))),
    }
}

/// A file that cannot be read or written.
#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[error("cannot {verb} {}: {cause}", quote_path(path))]
pub struct FileError {
    verb: &'static str,
    path: PathBuf,
    cause: String,
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    File::open(path).and_then(read_all).map_err(|cause| unreadable(path, cause))
}

pub fn read_text(path: &Path) -> Result<String, FileError> {
    decode(&read_bytes(path)?).map_err(|cause| unreadable(path, cause))
}

pub fn unreadable(path: &Path, cause: impl Display) -> FileError {
    FileError { verb: "read", path: path.into(), cause: cause.to_string() }
}

pub fn unwritable(path: &Path, cause: impl Display) -> FileError {
    FileError { verb: "write", path: path.into(), cause: cause.to_string() }
}

/// Whether `path` is an existing file that Sowstone did not write, as its own begin with `start`.
pub fn is_foreign(path: &Path, start: &str) -> bool {
    let mut head = Vec::new();
    let mut read = || File::open(path)?.take(start.len() as u64).read_to_end(&mut head);
    path.is_file() && !(read().is_ok() && start.as_bytes().starts_with(&head))
}

/// Atomically replaces the file with `parts`, concatenated. On an error it is left as it was.
pub fn replace(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    // `create_new` gives the usual permissions, where a temporary file would be private.
    let mut draft =
        tempfile::Builder::new().suffix(".part").make_in(folder, |name| File::create_new(name))?;
    parts.iter().try_for_each(|part| draft.as_file_mut().write_all(part))?;
    draft.as_file().sync_data()?;
    Ok(draft.persist(path).map(drop)?)
}
