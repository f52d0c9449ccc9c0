//! The bookkeeping of a match: its record, its tally, its progress bar and its summary.

use std::io::{self, ErrorKind};
use std::ops::ControlFlow;

use indicatif::ProgressBar;
use sowstone_core::text::Printable;

use super::flags::MatchArgs;
use super::{report, warn};
use crate::cli::{Failure, progress};
use crate::referee::record::{Absence, GameRecord, Header};
use crate::referee::stats::SprtState;
use crate::referee::{GameSet, Plan, RecordReader, RecordWriter, Schedule, Scorer, Tally, process};
use crate::report::Summary;

/// Where finished games go: into the record first, and only then into the count.
pub(super) struct MatchRecorder<'a> {
    plan: &'a Plan,
    record: Option<RecordWriter>,
    tally: Tally,
    progress: ProgressBar,
}

impl<'a> MatchRecorder<'a> {
    pub(super) fn new(plan: &'a Plan, record: Option<RecordWriter>) -> Self {
        let tally = Tally::new(plan.engines.iter().map(|engine| engine.name.clone()));
        Self { plan, record, tally, progress: ProgressBar::hidden() }
    }

    /// `due` is the number of games in all, if that is known.
    pub(super) fn show_progress(&mut self, due: Option<u64>) {
        let template = match due {
            Some(_) => "{wide_bar} {pos}/{len} games, {eta} left{msg}",
            None => "{spinner} {pos} games, {elapsed}{msg}",
        };
        self.progress = progress::bar(due, template).with_position(self.tally.games());
        self.progress.reset_eta();
        self.progress.tick();
    }

    /// Counts the games of the record that is being resumed, if it is of the `wanted` match.
    pub(super) fn catch_up(
        &mut self,
        reader: &mut RecordReader,
        wanted: &Header,
    ) -> Result<GameSet, Failure> {
        if let Some(found) = reader.headers().first() {
            let mut differences = found.plan.differences(&wanted.plan);
            differences.extend((found.shard != wanted.shard).then(|| "shard".into()));
            if !differences.is_empty() {
                let differences = differences.join(", ");
                return Err(reader.error(format!("this is another match, which differs in {differences}: give the flags it began with, or name another file")).into());
            }
        }
        let (schedule, mut played) = (Schedule::new(self.plan), GameSet::default());
        while let Some(game) = reader.next_game()? {
            if !schedule.has(self.plan, &game) {
                return Err(reader.error("this game is not of the file's match").into());
            }
            if played.insert(game.id) {
                self.tally.add(&game);
            }
        }
        Ok(played)
    }

    /// This is the first change to the file, so a match that is refused leaves no trace.
    pub(super) fn open_record(
        &mut self,
        arguments: &MatchArgs,
        earlier: Option<&RecordReader>,
        header: Option<&Header>,
    ) -> Result<(), Failure> {
        if let (None, Some(path)) = (&self.record, &arguments.out) {
            let record = self.record.insert(RecordWriter::claim(path)?);
            if !matches!(record.contents(), Ok(None)) {
                return Err(record.error("another referee has just written to it").into());
            }
        }
        let Some(record) = &mut self.record else { return Ok(()) };
        earlier.map_or(Ok(()), |reader| record.mend(reader))?;
        header
            .map_or(Ok(()), |header| record.append(header))
            .map_err(|error| self.write_failure(error))
    }

    fn sprt(&self) -> Option<SprtState> {
        self.plan.sprt.map(|test| test.judge(&self.tally.duel(0, 1).pairs))
    }

    pub(super) fn is_decided(&self) -> bool {
        self.sprt().is_some_and(|state| state.verdict.is_some())
    }

    fn write_failure(&self, error: io::Error) -> Failure {
        match &self.record {
            Some(record) if error.kind() != ErrorKind::BrokenPipe => record
                .error(format!(
                    "{error}; the games so far are safe, and --resume goes on from them"
                ))
                .into(),
            _ => error.into(),
        }
    }

    pub(super) fn conclude(
        mut self,
        outcome: io::Result<()>,
        absent: &[Absence],
        json: bool,
    ) -> Result<(), Failure> {
        self.progress.finish_and_clear();
        let synced = self.record.as_mut().map_or(Ok(()), RecordWriter::sync);
        outcome.and(synced).map_err(|error| self.write_failure(error))?;
        let summary = Summary::new(&self.plan.game, &self.tally, absent, self.plan.sprt, None);
        // When the record has the standard output, the summary makes way.
        match self.record.as_ref().is_some_and(RecordWriter::is_stdout) {
            true => report::print(&summary, json, &mut io::stderr())?,
            false => report::print(&summary, json, &mut io::stdout())?,
        }
        match (process::interrupted(), self.record) {
            (false, _) => Ok(()),
            (true, Some(record)) if !record.is_stdout() => {
                Err(record.error("interrupted; add --resume to go on").into())
            }
            (true, _) => Err(Failure::failed("interrupted")),
        }
    }
}

impl Scorer for MatchRecorder<'_> {
    fn keep(&mut self, game: &GameRecord) -> io::Result<ControlFlow<()>> {
        self.record.iter_mut().try_for_each(|record| record.append(game))?;
        self.tally.add(game);
        if let Some(detail) = &game.detail {
            log::info!("game {}: {}", game.id, Printable(detail));
        }
        if !self.progress.is_hidden() && self.plan.engines.len() == 2 {
            let (results, llr) =
                (self.tally.results(0), self.sprt().map(|state| format!(", LLR {:.2}", state.llr)));
            self.progress.set_message(format!(
                ", +{} ={} -{}{}",
                results.wins,
                results.draws,
                results.losses,
                llr.unwrap_or_default()
            ));
        }
        self.progress.inc(1);
        Ok(if self.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn warn(&mut self, warning: String) {
        self.progress.suspend(|| warn(&warning));
    }
}
