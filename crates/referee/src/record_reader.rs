//! Reading a record, one game at a time.

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sowstone_core::text::{Printable, quote_path};
use sowstone_system::files::{LARGEST_FILE, open_input};
use thiserror::Error;

use super::record::{FORMAT, GameRecord, Header};

/// Every line that the referee writes starts like this.
const LINE_START: &[u8] = br#"{"type":""#;
const GAME_START: &[u8] = br#"{"type":"game""#;
/// The first line may hold a whole file of openings.
const LONGEST_LINE: u64 = 2 * LARGEST_FILE;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, Error)]
#[error("{}: {}", quote_path(path), Printable(cause))]
pub struct RecordError {
    path: PathBuf,
    cause: String,
}

impl RecordError {
    pub fn new(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.into(), cause: cause.to_string() }
    }

    pub fn cause(&self) -> &str {
        &self.cause
    }
}

enum RecordLine {
    Header(Box<Header>),
    Game(Box<GameRecord>),
}

pub struct RecordReader {
    path: PathBuf,
    input: Box<dyn BufRead>,
    /// The first header, and those of any shards that were joined to it in this file.
    headers: Vec<Header>,
    line: Vec<u8>,
    line_number: u64,
    /// The total length of the complete lines read so far.
    intact: u64,
    torn: bool,
}

impl RecordReader {
    /// `-` is the standard input.
    pub fn open(path: &Path) -> Result<Self, RecordError> {
        let source = open_input(path).map_err(|error| RecordError::new(path, error))?;
        Self::new(path, source)
    }

    /// Reads up to the first header, if there is one.
    pub fn new(path: &Path, input: Box<dyn BufRead>) -> Result<Self, RecordError> {
        let mut reader = Self {
            path: path.into(),
            input,
            headers: Vec::new(),
            line: Vec::new(),
            line_number: 0,
            intact: 0,
            torn: false,
        };
        match reader.next_entry()? {
            Some(RecordLine::Header(header)) => reader.headers.push(*header),
            Some(RecordLine::Game(_)) => {
                return Err(reader.error("a record has to begin with its match line"));
            }
            None => {}
        }
        Ok(reader)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The headers read so far. There are none if the file is empty or its first line is truncated.
    pub fn headers(&self) -> &[Header] {
        &self.headers
    }

    /// Whether the file ended in the middle of a line. That is known once all games are read.
    pub(crate) fn is_torn(&self) -> bool {
        self.torn
    }

    pub(super) fn intact_bytes(&self) -> u64 {
        self.intact
    }

    pub fn next_game(&mut self) -> Result<Option<GameRecord>, RecordError> {
        loop {
            match self.next_entry()? {
                None => return Ok(None),
                Some(RecordLine::Game(game)) => return Ok(Some(*game)),
                Some(RecordLine::Header(header))
                    if self.headers.iter().all(|first| first.plan == header.plan) =>
                {
                    self.headers.push(*header)
                }
                Some(RecordLine::Header(_)) => {
                    return Err(
                        self.error("another match begins here: give each match a file of its own")
                    );
                }
            }
        }
    }

    /// An error at the line that was read last.
    pub fn error(&self, cause: impl std::fmt::Display) -> RecordError {
        RecordError::new(&self.path, format!("line {}: {cause}", self.line_number))
    }

    fn next_entry(&mut self) -> Result<Option<RecordLine>, RecordError> {
        loop {
            self.line.clear();
            let length = (&mut self.input)
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut self.line)
                .map_err(|error| RecordError::new(&self.path, error))?;
            if length == 0 {
                return Ok(None);
            }
            self.line_number += 1;
            if length as u64 == LONGEST_LINE {
                return Err(self.error(format!("it is longer than {} MiB", LONGEST_LINE >> 20)));
            }
            let entry = match parse(&self.line) {
                Ok(entry) => entry,
                Err(_) if self.looks_torn() => {
                    self.torn = true;
                    return Ok(None);
                }
                Err(cause) => return Err(self.error(cause)),
            };
            self.intact += length as u64;
            if entry.is_some() {
                return Ok(entry);
            }
        }
    }

    /// Whether the current line is a torn write. A file that is not a record must not pass for a
    /// torn one, since resuming would then empty it.
    fn looks_torn(&self) -> bool {
        // A power cut can leave zeros where the rest should be.
        let written = self.line.split(|&byte| byte == 0).next().unwrap_or_default();
        let is_ours = !self.headers.is_empty()
            || (self.line_number == 1
                && written.iter().zip(LINE_START).all(|(found, wanted)| found == wanted));
        let rest_is_zeros = self.line[written.len()..].iter().all(|&byte| byte == 0);
        let is_cut_short = match serde_json::from_slice::<serde::de::IgnoredAny>(written) {
            Ok(_) => written.len() < self.line.len(),
            Err(error) => error.is_eof() || written.ends_with(b".") || written.ends_with(b"-"),
        };
        is_ours && rest_is_zeros && is_cut_short && !self.line.ends_with(b"\n")
    }
}

/// Parses one line. Blank lines, comments and lines of an unknown type give `None`.
fn parse(line: &[u8]) -> Result<Option<RecordLine>, String> {
    #[derive(Deserialize)]
    struct Kind {
        #[serde(rename = "type")]
        name: String,
        format: Option<serde_json::Value>,
    }
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii();
    if line.is_empty() || line.starts_with(b"#") {
        return Ok(None);
    }
    let text = str::from_utf8(line).map_err(|_| "it is not UTF-8 text")?;
    if line.contains(&b'\r') {
        return Err("its lines end in CR alone; save it with LF or CRLF".into());
    }
    let broken = |error: serde_json::Error| {
        format!("not a line of a record: {}", error.to_string().replace("line 1 ", ""))
    };
    let game =
        || serde_json::from_str(text).map(|game| Some(RecordLine::Game(game))).map_err(broken);
    // Nearly every line is a game, and this avoids parsing it twice.
    if line.starts_with(GAME_START) {
        return game();
    }
    let kind: Kind = serde_json::from_str(text).map_err(broken)?;
    match (kind.name.as_str(), kind.format) {
        ("game", _) => game(),
        ("match", Some(format)) if format != FORMAT => {
            Err(format!("the record has format {format}, and this Sowstone reads format {FORMAT}"))
        }
        ("match", _) => {
            let header: Box<Header> = serde_json::from_str(text).map_err(broken)?;
            header.plan.validate().map_err(|error| error.to_string())?;
            Ok(Some(RecordLine::Header(header)))
        }
        _ => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    #[test]
    fn a_record_cut_at_any_byte_gives_its_whole_games() {
        let sample =
            include_str!("../../../tests/data/record-format-1.jsonl").replace("buggy", "Zoë");
        for length in 0..sample.len() {
            let head = &sample.as_bytes()[..length];
            let input = Box::new(Cursor::new([head, &[0; 2][..length % 3]].concat()));
            let whole = sample.as_bytes()[length] == b'\n' && length % 3 == 0;
            let lines = head.iter().filter(|&&byte| byte == b'\n').count() + usize::from(whole);
            let mut reader = RecordReader::new(Path::new("sample"), input).unwrap();
            let games = std::iter::from_fn(|| reader.next_game().unwrap()).count();
            assert_eq!(games + reader.headers().len(), lines, "{length}");
        }
    }
}
