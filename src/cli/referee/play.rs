//! `sowstone-referee match`

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::ControlFlow;

use crate::cli::progress;
use indicatif::ProgressBar;

use super::flags::MatchArgs;
use super::{report, warn};
use crate::base::text::{Printable, quote_path};
use crate::catalog::Catalog;
use crate::cli::{Failure, tell};
use crate::referee::process::{self, Launcher, Transcript};
use crate::referee::record::{Absence, GameRecord, Header};
use crate::referee::stats::SprtState;
use crate::referee::{
    Entrant, GameSet, Plan, RecordReader, RecordWriter, Runner, Schedule, Scorer, Shard, Tally,
};
use crate::report::{Summary, absence};

pub(super) fn run(
    catalog: &Catalog,
    arguments: &MatchArgs,
    entrants: &[Entrant],
) -> Result<(), Failure> {
    let (record, mut earlier) = existing_record(arguments)?;
    let resumed = earlier.as_ref().and_then(|reader| reader.headers().first().cloned());
    let plan = arguments.plan(catalog, entrants, resumed.as_ref().map(|header| &header.plan))?;
    let mut header = Header::new(
        plan.clone(),
        arguments.shard.or(resumed.as_ref().and_then(|header| header.shard)),
    );
    let mut ledger = Ledger {
        plan: &plan,
        record,
        tally: Tally::new(plan.engines.iter().map(|engine| engine.name.clone())),
        progress: ProgressBar::hidden(),
    };
    let played = earlier
        .as_mut()
        .map(|reader| ledger.catch_up(reader, &header))
        .transpose()?
        .unwrap_or_default();

    let rules = super::rules(catalog, &plan.game)?;
    let launcher = Launcher::new(transcript(arguments)?)?;
    let runner = Runner {
        plan: &plan,
        rules: &*rules,
        launcher: &launcher,
        concurrency: arguments.concurrency,
    };
    warn_of_crowding(&plan, arguments.concurrency);
    header.absent = runner.roll_call()?;
    let absent = excuse(&plan, &header.absent, arguments.skip_broken, resumed.as_ref())?;

    ledger.open_record(arguments, earlier.as_ref(), resumed.is_none().then_some(&header))?;
    let shard = header.shard.unwrap_or(Shard::WHOLE);
    let due = Schedule::new(&plan).games_of(shard, &absent);
    ledger.progress = progress_bar(plan.games.map(|_| due), ledger.tally.games());
    process::watch_for_interrupts();
    let outcome =
        if ledger.is_decided() { Ok(()) } else { runner.run(shard, &absent, &played, &mut ledger) };
    ledger.progress.finish_and_clear();
    ledger.conclude(outcome, &header.absent, arguments.json)
}

/// The record and what it holds, if `--out` names a file that is there already.
fn existing_record(
    arguments: &MatchArgs,
) -> Result<(Option<RecordWriter>, Option<RecordReader>), Failure> {
    if arguments.resume && arguments.out.as_ref().is_none_or(|path| path.as_os_str() == "-") {
        return Err(Failure::usage("--resume needs the file of the match: give --out FILE"));
    }
    let Some(path) = arguments.out.as_ref().filter(|path| path.exists()) else {
        return Ok((None, None));
    };
    let record = RecordWriter::claim(path)?;
    let contents = record.contents();
    if !arguments.resume && !matches!(contents, Ok(None)) {
        return Err(record
            .error("it exists: add --resume to go on with its match, or name another file")
            .into());
    }
    Ok((Some(record), contents?))
}

fn transcript(arguments: &MatchArgs) -> Result<Option<Transcript>, Failure> {
    let Some(path) = &arguments.log else { return Ok(None) };
    if arguments
        .out
        .as_ref()
        .is_some_and(|out| std::path::absolute(out).ok() == std::path::absolute(path).ok())
    {
        return Err(Failure::usage("--log and --out need a file each"));
    }
    let file = File::options().append(true).create(true).open(path);
    Ok(Some(Transcript::new(file.map_err(|error| {
        Failure::Failed(format!("cannot write {}: {error}", quote_path(path)))
    })?)))
}

fn warn_of_crowding(plan: &Plan, concurrency: usize) {
    let cores = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
    if concurrency > cores
        && plan
            .engines
            .iter()
            .any(|engine| engine.limit.tc.is_some() || engine.limit.movetime.is_some())
    {
        warn(&format!(
            "{concurrency} timed games share {cores} cores, so engines will be slowed and may lose on time"
        ));
    }
}

/// Names the engines that cannot start, and returns their places if the match may do without them.
fn excuse(
    plan: &Plan,
    absences: &[Absence],
    skip_broken: bool,
    resumed: Option<&Header>,
) -> Result<Vec<usize>, Failure> {
    absences.iter().for_each(|broken| tell(format_args!("cannot start: {}", absence(broken))));
    let was_excused = |broken: &Absence| {
        resumed.is_some_and(|header| header.absent.iter().any(|known| known.name == broken.name))
    };
    let absent: Vec<_> =
        absences.iter().filter_map(|broken| plan.engine_named(&broken.name)).collect();
    if Schedule::new(plan).games_of(Shard::WHOLE, &absent) == 0 {
        return Err(Failure::failed("no game was played, since no two opponents could be started"));
    }
    if !skip_broken && !absences.iter().all(was_excused) {
        return Err(Failure::failed(
            "no game was played: mend the engines above, or add --skip-broken to play without them",
        ));
    }
    Ok(absent)
}

fn progress_bar(games: Option<u64>, played: u64) -> ProgressBar {
    let template = match games {
        Some(_) => "{wide_bar} {pos}/{len} games, {eta} left{msg}",
        None => "{spinner} {pos} games, {elapsed}{msg}",
    };
    let bar = progress::bar(games, template).with_position(played);
    bar.reset_eta();
    bar.tick();
    bar
}

/// Where finished games go: into the record first, and only then into the count.
struct Ledger<'a> {
    plan: &'a Plan,
    record: Option<RecordWriter>,
    tally: Tally,
    progress: ProgressBar,
}

impl Ledger<'_> {
    /// Counts the games of the record that is being resumed, if it is of the `wanted` match.
    fn catch_up(&mut self, reader: &mut RecordReader, wanted: &Header) -> Result<GameSet, Failure> {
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
    fn open_record(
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

    fn is_decided(&self) -> bool {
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

    fn conclude(
        mut self,
        outcome: io::Result<()>,
        absent: &[Absence],
        json: bool,
    ) -> Result<(), Failure> {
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

impl Scorer for Ledger<'_> {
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
