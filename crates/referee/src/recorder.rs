//! Opening the record file of a match, new or resumed.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::record::{GameRecord, Header};
use super::{GameSet, MatchError, RecordError, RecordReader, RecordWriter, Schedule, SetupError};

/// Locks the record, checks what it holds against the match, and hands it over for writing.
pub struct MatchRecorder {
    path: Option<PathBuf>,
    /// The locked file. A new one is created only once the match begins.
    writer: Option<RecordWriter>,
    /// What the file held before.
    earlier: Option<RecordReader>,
}

impl MatchRecorder {
    /// Records to `path` if there is one, where `-` is the standard output. A file that is not
    /// empty is refused, unless the match is to `resume` from it.
    pub fn open(path: Option<&Path>, resume: bool) -> Result<Self, MatchError> {
        if resume && path.is_none_or(|path| path.as_os_str() == "-") {
            return Err(
                SetupError::from("--resume needs the file of the match: give --out FILE").into()
            );
        }
        let mut recorder = Self { path: path.map(Into::into), writer: None, earlier: None };
        if let Some(path) = path.filter(|path| path.exists()) {
            let writer = recorder.writer.insert(RecordWriter::claim(path)?);
            let contents = writer.contents();
            if !resume && !matches!(contents, Ok(None)) {
                let advice =
                    "it exists: add --resume to go on with its match, or name another file";
                return Err(writer.error(advice).into());
            }
            recorder.earlier = contents?;
        }
        Ok(recorder)
    }

    /// The first line of the record that is being resumed.
    pub fn resumed(&self) -> Option<&Header> {
        self.earlier.as_ref()?.headers().first()
    }

    /// The record's file, unless there is none or it is the standard output.
    pub(super) fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| path.as_os_str() != "-")
    }

    /// Counts the games of the record that is being resumed, if it is of the `wanted` match.
    pub(super) fn catch_up(
        &mut self,
        wanted: &Header,
        mut count: impl FnMut(&GameRecord),
    ) -> Result<GameSet, RecordError> {
        let (plan, mut played) = (&wanted.plan, GameSet::default());
        let Some(reader) = &mut self.earlier else { return Ok(played) };
        if let Some(found) = reader.headers().first() {
            let mut differences = found.plan.differences(plan);
            differences.extend((found.shard != wanted.shard).then(|| "shard".into()));
            if !differences.is_empty() {
                return Err(reader.error(format!(
                    "this is another match, which differs in {}: give the flags it began with, or name another file",
                    differences.join(", ")
                )));
            }
        }
        let schedule = Schedule::new(plan);
        while let Some(game) = reader.next_game()? {
            if !schedule.has(plan, &game) {
                return Err(reader.error("this game is not of the file's match"));
            }
            if played.insert(game.id) {
                count(&game);
            }
        }
        Ok(played)
    }

    /// Writes the header, or repairs a resumed record's last line. This is the first change to the
    /// file, so a match that is refused earlier leaves no trace.
    pub(super) fn begin(&mut self, header: &Header) -> Result<(), MatchError> {
        let is_new = self.resumed().is_none();
        if let (None, Some(path)) = (&self.writer, &self.path) {
            let writer = self.writer.insert(RecordWriter::claim(path)?);
            if !matches!(writer.contents(), Ok(None)) {
                return Err(writer.error("another referee has just written to it").into());
            }
        }
        let Some(writer) = &mut self.writer else { return Ok(()) };
        self.earlier.iter().try_for_each(|reader| writer.mend(reader))?;
        let written = if is_new { writer.append(header) } else { Ok(()) };
        written.map_err(|error| self.write_failure(error))
    }

    pub(super) fn writer(&mut self) -> Option<&mut RecordWriter> {
        self.writer.as_mut()
    }

    /// Syncs the record to disk, and reports an error in `outcome` or else in the sync.
    pub(super) fn finish(&mut self, outcome: io::Result<()>) -> Result<(), MatchError> {
        let synced = self.writer.as_mut().map_or(Ok(()), RecordWriter::sync);
        outcome.and(synced).map_err(|error| self.write_failure(error))
    }

    fn write_failure(&self, error: io::Error) -> MatchError {
        match &self.writer {
            Some(writer) if error.kind() != ErrorKind::BrokenPipe => {
                let advice = "the games so far are safe, and --resume goes on from them";
                writer.error(format!("{error}; {advice}")).into()
            }
            _ => error.into(),
        }
    }
}
