//! A whole match or tournament, from the engines' start-up check to the last line of its record.

use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::{self, Path};

use sowstone_core::text::Printable;
use sowstone_engine::Board;
use sowstone_system::files::unwritable;
use sowstone_system::threads;

use super::process::{Launcher, Transcript};
use super::record::{EngineFailure, GameRecord, Header};
use super::rounds::Rounds;
use super::runner::{Runner, Scorer};
use super::schedule::Fixture;
use super::stats::SprtState;
use super::{
    GameSet, Host, MatchError, MatchRecorder, Plan, RecordError, RecordWriter, Schedule,
    SetupError, Shard, Tally, fairness, process,
};

/// One run of a match. A resumed run must have the same [`Plan`], but other settings may differ.
pub struct MatchRun<'a> {
    pub plan: &'a Plan,
    pub rules: &'a Board,
    /// The shard to play. The default is the resumed record's shard, or else all games.
    pub shard: Option<Shard>,
    /// How many games are played at once.
    pub concurrency: usize,
    /// Whether to play without the engines that cannot be started.
    pub skip_broken: bool,
    /// The file that gets every line that is exchanged with the engines.
    pub log: Option<&'a Path>,
    pub host: Option<&'a dyn Host>,
}

/// Receives the events of a match, in order to show its progress.
pub trait MatchListener: Send {
    fn warn(&mut self, warning: &str);

    fn cannot_start(&mut self, engine: &EngineFailure);

    /// Called before the first game. `played` counts resumed games; `due` is the total, if known.
    fn begin(&mut self, played: u64, due: Option<u64>);

    /// One more game is in the record and in the `tally`.
    fn scored(&mut self, game: &GameRecord, tally: &Tally, sprt: Option<SprtState>);
}

/// The results of a run, including the games that it resumed from.
pub struct MatchResult {
    pub tally: Tally,
    pub absent: Vec<EngineFailure>,
    /// Set if a signal ended the run. The message says how to resume, if that is possible.
    pub interruption: Option<MatchError>,
}

impl MatchRun<'_> {
    pub fn play(
        &self,
        mut recorder: MatchRecorder,
        listener: &mut dyn MatchListener,
    ) -> Result<MatchResult, MatchError> {
        let Self { plan, rules, concurrency, host, .. } = *self;
        let resumed = recorder.resumed().cloned();
        let shard = self.shard.or(resumed.as_ref().and_then(|header| header.shard));
        let mut header = Header::new(plan.clone(), shard);
        let mut tally = Tally::new(plan.engines.iter().map(|engine| engine.name.clone()));
        if shard.is_some() && plan.pairing.has_rounds() {
            let cause =
                "a Swiss or knockout round needs all results before it, so there is no --shard";
            return Err(SetupError::from(cause).into());
        }
        // The pairings must not change, so the engines that were absent at first stay so.
        tally.rounds = resumed.as_ref().and_then(|header| Rounds::new(plan, &header.absent));
        let played = recorder.catch_up(&header, |game| {
            game.contradiction(rules).iter().for_each(|warning| listener.warn(warning));
            tally.add(game);
        })?;

        let launcher = Launcher::new(self.transcript(recorder.file())?)?;
        let launcher = launcher.stopped_by(host.map(Host::stop_handle).unwrap_or_default());
        let runner = Runner { plan, rules, launcher: &launcher, concurrency, host };
        let warnings = fairness::before_play(plan, concurrency, threads::cores());
        warnings.iter().for_each(|warning| listener.warn(warning));
        header.absent = runner.roll_call()?;
        header.absent.iter().for_each(|engine| listener.cannot_start(engine));
        let absent = self.excuse(&header.absent, resumed.as_ref())?;
        recorder.begin(&header)?;

        let shard = shard.unwrap_or(Shard::WHOLE);
        tally.rounds = tally.rounds.take().or(Rounds::new(plan, &header.absent));
        let schedule = Schedule::new(plan);
        let due = match &tally.rounds {
            Some(rounds) => Some(rounds.games()),
            None => plan.games.map(|_| schedule.games_of(shard, &absent)),
        };
        listener.begin(tally.games(), due);
        if host.is_none() {
            process::watch_for_interrupts();
        }
        let mut scorer = Scorekeeper {
            plan,
            concurrency,
            has_warned_of_cores: false,
            writer: recorder.writer(),
            tally: &mut tally,
            listener,
        };
        let outcome = if scorer.is_decided() {
            Ok(())
        } else if plan.pairing.has_rounds() {
            play_rounds(&runner, &played, &mut scorer)
        } else {
            let unplayed = |pair: [Fixture; 2]| {
                Vec::from_iter(pair.into_iter().filter(|game| !played.contains(game.id)))
            };
            let pairs = schedule.pairs_of(shard, &absent).map(unplayed);
            runner.run(pairs.filter(|games| !games.is_empty()), &mut scorer)
        };
        recorder.finish(outcome)?;

        let interruption = process::interrupted().then(|| match recorder.file() {
            Some(path) => RecordError::new(path, "interrupted; add --resume to go on").into(),
            None => MatchError::Interrupted,
        });
        let absent = resumed.filter(|_| plan.pairing.has_rounds()).unwrap_or(header).absent;
        Ok(MatchResult { tally, absent, interruption })
    }

    fn transcript(&self, record: Option<&Path>) -> Result<Option<Transcript>, MatchError> {
        let Some(log) = self.log else { return Ok(None) };
        if record.is_some_and(|record| path::absolute(record).ok() == path::absolute(log).ok()) {
            return Err(SetupError::from("--log and --out need a file each").into());
        }
        let file = File::options().append(true).create(true).open(log);
        Ok(Some(Transcript::new(file.map_err(|error| unwritable(log, error))?)))
    }

    /// The indices of the engines that cannot start, or an error if the match needs them.
    fn excuse(
        &self,
        absences: &[EngineFailure],
        resumed: Option<&Header>,
    ) -> Result<Vec<usize>, MatchError> {
        let was_excused = |broken: &EngineFailure| {
            resumed
                .is_some_and(|header| header.absent.iter().any(|known| known.name == broken.name))
        };
        let absent =
            Vec::from_iter(absences.iter().filter_map(|it| self.plan.engine_named(&it.name)));
        if Schedule::new(self.plan).games_of(Shard::WHOLE, &absent) == 0 {
            return Err(MatchError::NoOpponents);
        }
        if !self.skip_broken && !absences.iter().all(was_excused) {
            return Err(MatchError::BrokenEngines);
        }
        Ok(absent)
    }
}

fn play_rounds(runner: &Runner, played: &GameSet, scorer: &mut Scorekeeper) -> io::Result<()> {
    loop {
        let due =
            scorer.tally.rounds.as_ref().map(|rounds| rounds.progress().due).unwrap_or_default();
        if let Some(game) = due.iter().flatten().find(|game| played.contains(game.id)) {
            return Err(io::Error::other(format!(
                "game {} is not between the engines that its round pairs",
                game.id
            )));
        }
        if due.is_empty() || runner.launcher.is_cancelled() {
            return Ok(());
        }
        runner.run(due.into_iter(), scorer)?;
    }
}

/// Puts each finished game into the record and only then into the tally, and
/// ends the match once its SPRT is decided.
struct Scorekeeper<'a> {
    plan: &'a Plan,
    concurrency: usize,
    has_warned_of_cores: bool,
    writer: Option<&'a mut RecordWriter>,
    tally: &'a mut Tally,
    listener: &'a mut dyn MatchListener,
}

impl Scorekeeper<'_> {
    fn sprt(&self) -> Option<SprtState> {
        self.plan.sprt.map(|test| test.judge(&self.tally.duel(0, 1).pairs))
    }

    fn is_decided(&self) -> bool {
        self.sprt().is_some_and(|state| state.verdict.is_some())
    }
}

impl Scorer for Scorekeeper<'_> {
    fn keep(&mut self, game: &GameRecord) -> io::Result<ControlFlow<()>> {
        self.writer.iter_mut().try_for_each(|writer| writer.append(game))?;
        self.tally.add(game);
        if let Some(detail) = &game.detail {
            log::info!("game {}: {}", game.id, Printable(detail));
        }
        if !self.has_warned_of_cores
            && let Some(warning) = fairness::after_game(self.plan, self.concurrency, game)
        {
            self.has_warned_of_cores = true;
            self.listener.warn(&warning);
        }
        let sprt = self.sprt();
        self.listener.scored(game, self.tally, sprt);
        Ok(if self.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    fn warn(&mut self, warning: String) {
        self.listener.warn(&warning);
    }
}
