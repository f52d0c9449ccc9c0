//! Writing a record. It has one writer at a time and is only appended to, except that resuming
//! drops a torn last line.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use sowstone_system::files;

use super::{RecordError, RecordReader};

/// The time between syncs, which bounds the games lost to a power cut. A kill loses none.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);
const LOCK_PATIENCE: Duration = Duration::from_millis(500);

pub struct RecordWriter {
    path: PathBuf,
    /// None stands for the standard output.
    file: Option<File>,
    synced: Instant,
}

impl RecordWriter {
    /// Opens or creates the file and locks it, without changing it. `-` is the standard output.
    pub fn claim(path: &Path) -> Result<Self, RecordError> {
        let mut writer = Self { path: path.into(), file: None, synced: Instant::now() };
        if !writer.is_stdout() {
            let file = File::options().read(true).append(true).create(true).open(path);
            let file = file.map_err(|error| writer.error(error))?;
            match lock(&file) {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    return Err(writer.error("another referee is writing to it"));
                }
                Err(TryLockError::Error(error)) => {
                    log::warn!("{}", writer.error(format!("it cannot be locked: {error}")))
                }
            }
            writer.file = Some(file);
        }
        Ok(writer)
    }

    pub(crate) fn is_stdout(&self) -> bool {
        self.path == Path::new("-")
    }

    /// A reader of what the file already holds, unless it is empty.
    pub fn contents(&self) -> Result<Option<RecordReader>, RecordError> {
        let Some(file) = &self.file else { return Ok(None) };
        if file.metadata().map_err(|error| self.error(error))?.len() == 0 {
            return Ok(None);
        }
        let file = file.try_clone().map_err(|error| self.error(error))?;
        RecordReader::new(&self.path, Box::new(BufReader::new(file))).map(Some)
    }

    /// Makes the file end in a whole line, once `reader` has read all its games.
    pub(crate) fn mend(&mut self, reader: &RecordReader) -> Result<(), RecordError> {
        let mend = |mut file: &File| -> io::Result<()> {
            if reader.is_torn() {
                // A file that is open for appending cannot be shortened on Windows.
                return File::options()
                    .write(true)
                    .open(&self.path)?
                    .set_len(reader.intact_bytes());
            }
            let mut last = [0];
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
            if last == *b"\n" { Ok(()) } else { file.write_all(b"\n") }
        };
        self.file.as_ref().map_or(Ok(()), mend).map_err(|error| self.error(error))
    }

    /// Appends one line in one write, so that a kill can tear only the last.
    pub(crate) fn append(&mut self, entry: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        match &mut self.file {
            Some(file) => file.write_all(&line)?,
            None => io::stdout().write_all(&line)?,
        }
        if self.synced.elapsed() > SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    /// Syncs the file to disk. Network file systems may report a full disk only here.
    pub fn sync(&mut self) -> io::Result<()> {
        self.synced = Instant::now();
        match &self.file {
            Some(file) if file.metadata()?.is_file() => files::sync(file),
            _ => Ok(()),
        }
    }

    pub fn error(&self, cause: impl ToString) -> RecordError {
        RecordError::new(&self.path, cause)
    }
}

/// Locks the file, with retries: a child that a killed referee had just forked holds that referee's
/// lock for a moment.
fn lock(file: &File) -> Result<(), TryLockError> {
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < LOCK_PATIENCE => {
                std::thread::sleep(Duration::from_millis(10));
            }
            outcome => return outcome,
        }
    }
}
