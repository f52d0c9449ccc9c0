//! Size-limited file reads, and atomic writes.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufRead, ErrorKind, Read, Write};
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

/// Waits until the file is on the disk, unless its file system has no way to tell.
pub fn sync(file: &File) -> io::Result<()> {
    /// macOS has a code of its own for this, which the standard library does not know.
    const MACOS_ENOTSUP: i32 = 45;
    file.sync_data().or_else(|error| match (error.kind(), error.raw_os_error()) {
        (ErrorKind::Unsupported | ErrorKind::InvalidInput, _) => Ok(()),
        (_, Some(MACOS_ENOTSUP)) if cfg!(target_os = "macos") => Ok(()),
        _ => Err(error),
    })
}

/// Writes a file that the user has named. A plain file is replaced whole or not at all, and a link
/// to it stays a link. Anything else, such as `/dev/stdout`, is simply written to.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => fs::write(path, bytes),
        Ok(_) => replace(&fs::canonicalize(path)?, &[bytes]),
        Err(_) => replace(path, &[bytes]),
    }
}

/// Atomically replaces the file with `parts`, concatenated. On an error it is left as it was.
pub fn replace(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    // `create_new` gives the usual permissions, where a temporary file would be private.
    let mut draft =
        tempfile::Builder::new().suffix(".part").make_in(folder, |name| File::create_new(name))?;
    if let Ok(old) = fs::metadata(path) {
        // Some file systems have no permissions to set.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    parts.iter().try_for_each(|part| draft.as_file_mut().write_all(part))?;
    sync(draft.as_file())?;
    Ok(draft.persist(path).map(drop)?)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_synced_is_no_error() {
        let file = File::open("/proc/self/status").unwrap();
        assert!(file.sync_data().is_err() && sync(&file).is_ok());
    }
}
