//! `sowstone-referee match`

use std::io;

use indicatif::ProgressBar;

use super::flags::MatchArgs;
use super::{report, warn};
use crate::Catalog;
use crate::cli::{Failure, progress, tell};
use sowstone_referee::record::{EngineFailure, GameRecord};
use sowstone_referee::report::Summary;
use sowstone_referee::stats::{Results, SprtState};
use sowstone_referee::{
    Entrant, Host, MatchError, MatchListener, MatchRecorder, MatchResult, MatchRun, Plan, Tally,
};

pub(super) fn run(
    catalog: &Catalog,
    arguments: &MatchArgs,
    entrants: &[Entrant],
) -> Result<(), Failure> {
    let mut progress = MatchProgress(ProgressBar::hidden());
    let played = play(catalog, arguments, entrants, None, &mut progress);
    progress.0.finish_and_clear();
    let (plan, MatchResult { tally, absent, interruption }) = played?;
    let summary = Summary::new(&plan.game, &tally, &absent, plan.sprt, None);
    // When the record goes to stdout, the summary goes to stderr.
    match arguments.out.as_ref().is_some_and(|path| path.as_os_str() == "-") {
        true => report::print(&summary, arguments.json, &mut io::stderr())?,
        false => report::print(&summary, arguments.json, &mut io::stdout())?,
    }
    interruption.map_or(Ok(()), |error| Err(error.into()))
}

pub(super) fn play(
    catalog: &Catalog,
    arguments: &MatchArgs,
    entrants: &[Entrant],
    host: Option<&dyn Host>,
    listener: &mut dyn MatchListener,
) -> Result<(Plan, MatchResult), Failure> {
    let recorder = MatchRecorder::open(arguments.out.as_deref(), arguments.resume)?;
    let plan = arguments.plan(catalog, entrants, recorder.resumed().map(|header| &header.plan))?;
    let run = MatchRun {
        plan: &plan,
        rules: &super::rules(catalog, &plan.game)?,
        shard: arguments.shard,
        concurrency: arguments.concurrency,
        skip_broken: arguments.skip_broken,
        log: arguments.log.as_deref(),
        host,
    };
    let result = run.play(recorder, listener)?;
    Ok((plan, result))
}

impl From<MatchError> for Failure {
    fn from(error: MatchError) -> Self {
        match error {
            MatchError::Setup(cause) => Self::usage(cause),
            MatchError::Io(cause) => cause.into(),
            other => Self::failed(other),
        }
    }
}

struct MatchProgress(ProgressBar);

impl MatchListener for MatchProgress {
    fn warn(&mut self, warning: &str) {
        self.0.suspend(|| warn(warning));
    }

    fn cannot_start(&mut self, engine: &EngineFailure) {
        tell(format_args!("cannot start: {engine}"));
    }

    fn begin(&mut self, played: u64, due: Option<u64>) {
        let template = match due {
            Some(_) => "{wide_bar} {pos}/{len} games, {eta} left{msg}",
            None => "{spinner} {pos} games, {elapsed}{msg}",
        };
        self.0 = progress::bar(due, template).with_position(played);
        self.0.reset_eta();
        self.0.tick();
    }

    fn scored(&mut self, _: &GameRecord, tally: &Tally, sprt: Option<SprtState>) {
        if !self.0.is_hidden() && tally.players.len() == 2 {
            let Results { wins, draws, losses } = tally.results(0);
            let llr = sprt.map(|state| format!(", LLR {:.2}", state.llr)).unwrap_or_default();
            self.0.set_message(format!(", +{wins} ={draws} -{losses}{llr}"));
        }
        self.0.inc(1);
    }
}
