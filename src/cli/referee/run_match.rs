//! `sowstone-referee match`

use std::fs::File;

use sowstone_system::files::unwritable;
use sowstone_system::threads;

use super::flags::MatchArgs;
use super::recorder::MatchRecorder;
use super::warn;
use crate::Catalog;
use crate::cli::{Failure, tell};
use crate::referee::process::{self, Launcher, Transcript};
use crate::referee::record::{Absence, Header};
use crate::referee::{Entrant, Plan, RecordReader, RecordWriter, Runner, Schedule, Shard};
use crate::report::absence;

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
    let mut recorder = MatchRecorder::new(&plan, record);
    let played = earlier
        .as_mut()
        .map(|reader| recorder.catch_up(reader, &header))
        .transpose()?
        .unwrap_or_default();

    let rules = super::rules(catalog, &plan.game)?;
    let launcher = Launcher::new(transcript(arguments)?)?;
    let runner = Runner {
        plan: &plan,
        rules: &rules,
        launcher: &launcher,
        concurrency: arguments.concurrency,
    };
    warn_of_crowding(&plan, arguments.concurrency);
    header.absent = runner.roll_call()?;
    let absent = excuse(&plan, &header.absent, arguments.skip_broken, resumed.as_ref())?;

    recorder.open_record(arguments, earlier.as_ref(), resumed.is_none().then_some(&header))?;
    let shard = header.shard.unwrap_or(Shard::WHOLE);
    let due = Schedule::new(&plan).games_of(shard, &absent);
    recorder.show_progress(plan.games.map(|_| due));
    process::watch_for_interrupts();
    let outcome = if recorder.is_decided() {
        Ok(())
    } else {
        runner.run(shard, &absent, &played, &mut recorder)
    };
    recorder.conclude(outcome, &header.absent, arguments.json)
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
    Ok(Some(Transcript::new(file.map_err(|error| Failure::Failed(unwritable(path, error)))?)))
}

fn warn_of_crowding(plan: &Plan, concurrency: usize) {
    let cores = threads::cores();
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
