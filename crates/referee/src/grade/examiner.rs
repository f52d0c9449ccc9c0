//! Builds, checks and plays one submission.

use std::path::Path;
use std::time::Duration;

use sowstone_core::hash;

use super::assessment::{FORMAT, OWN_NAME};
use super::{Assessment, Bout, Grading, Status, mistakes, with_contents};
use crate::check::{CheckSuite, Topic};
use crate::openings::OpeningSource;
use crate::process::{LaunchError, Launcher};
use crate::record::{EngineFailure, GameRecord};
use crate::stats::SprtState;
use crate::submission::{BuildError, Built, Files, Submission, SubmissionError};
use crate::{
    EnginePlayer, Entrant, MatchError, MatchListener, MatchRecorder, MatchRun, Plan, SetupError,
    Tally,
};

/// When a whole job is ended, the signal may reach a bot this long before the referee.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

pub(super) struct Examiner<'a> {
    grading: &'a Grading<'a>,
    suite: CheckSuite,
    launcher: Launcher,
    /// The rungs, ready to run, with the builds that they run from.
    opponents: Vec<(Entrant, Option<Built>)>,
    /// A hash of all that an assessment depends on, apart from the student's files.
    settings: u64,
}

impl<'a> Examiner<'a> {
    /// Refuses settings under which every student would fail.
    pub(super) fn new(grading: &'a Grading<'a>) -> Result<Self, MatchError> {
        let Grading { rules, plan, keys, search, .. } = grading;
        let suite = CheckSuite::new(rules, search.as_deref())?;
        suite.admit(keys)?;
        let described = format!("{} {plan:?} {keys:?} {search:?}", env!("CARGO_PKG_VERSION"));
        let settings =
            with_contents(hash::text(0, &described), search.as_deref().unwrap_or_default());
        let mut examiner = Self {
            grading,
            suite,
            launcher: Launcher::new(None)?,
            opponents: Vec::new(),
            settings,
        };
        for rung in &grading.rubric.rungs {
            examiner.add_opponent(&rung.entrant)?;
        }
        Ok(examiner)
    }

    fn add_opponent(&mut self, rung: &Entrant) -> Result<(), MatchError> {
        let refuse =
            |failure: EngineFailure| SetupError::from(format!("a rung cannot start: {failure}"));
        let submission =
            Submission { bot: Some(".".into()), ..self.grading.keys.submission.clone() };
        let plan = self.plan(Entrant { submission, ..self.grading.keys.clone() }, rung);
        plan.validate()?;
        let dir = rung.dir.as_deref().unwrap_or(Path::new(""));
        let named = rung.cmd.iter().chain(&rung.args).chain(rung.options.values());
        self.settings = named.fold(hash::text(self.settings, &format!("{rung:?}")), |sum, it| {
            with_contents(sum, dir.join(it))
        });
        let mut build = || {
            let files = rung.submission.files(rung.dir.as_deref())?;
            self.settings = hash::combine(self.settings, files.fingerprint());
            Built::new(rung, files, &self.launcher)
        };
        let built =
            rung.submission.bot.is_some().then(&mut build).transpose().map_err(|error| {
                let LaunchError { deed, output } = error.into();
                refuse(EngineFailure {
                    name: rung.name.clone(),
                    detail: format!("{} {deed}", rung.name),
                    stderr: output,
                })
            })?;
        let entrant = built.as_ref().map_or(rung, |built| &built.entrant).clone();
        EnginePlayer::new(&plan, &entrant, &self.launcher)
            .try_out(self.grading.rules)
            .map_err(refuse)?;
        self.opponents.push((entrant, built));
        Ok(())
    }

    /// The match of a student's bot against one opponent.
    fn plan(&self, own: Entrant, opponent: &Entrant) -> Plan {
        let own =
            Entrant { name: OWN_NAME.into(), limit: own.limit.or(own.default_limit()), ..own };
        let plan = Plan { engines: vec![own, opponent.clone()], ..self.grading.plan.clone() };
        Plan {
            openings: if plan.openings == OpeningSource::Auto {
                plan.usual_openings()
            } else {
                plan.openings.clone()
            },
            ..plan
        }
    }

    pub(super) fn fingerprint(&self, files: &Result<Files, SubmissionError>) -> u64 {
        match files {
            Ok(files) => hash::combine(self.settings, files.fingerprint()),
            Err(error) => hash::text(self.settings, &error.to_string()),
        }
    }

    pub(super) fn assess(
        &self,
        files: Result<Files, SubmissionError>,
        fingerprint: u64,
    ) -> Result<Assessment, MatchError> {
        let mut assessment = Assessment { format: FORMAT, fingerprint, ..Assessment::default() };
        let keys = &self.grading.keys;
        let remarks = files.as_ref().map(|files| files.remarks.clone()).unwrap_or_default();
        match files
            .map_err(BuildError::from)
            .and_then(|files| Built::new(keys, files, &self.launcher))
        {
            Ok(built) => {
                self.examine(&built.entrant, &mut assessment)?;
                assessment.remarks = built.remarks;
            }
            Err(error) => {
                let (status, output) = match &error {
                    BuildError::Unreadable(_) => (Status::Unreadable, ""),
                    BuildError::NoProgram(_) => (Status::NoProgram, ""),
                    BuildError::Failed { output, .. } => (Status::BuildFailed, &**output),
                    BuildError::Machine(_) => (Status::NotGraded, ""),
                };
                (assessment.status, assessment.remarks) = (status, remarks);
                assessment.failure = Some((error.to_string(), output.into()));
            }
        }
        if assessment.status != Status::Ok {
            self.launcher.await_cancellation(SIGNAL_DELAY);
        }
        self.launcher.breakdown().map_or(Ok(assessment), |error| Err(error.into()))
    }

    fn examine(&self, own: &Entrant, assessment: &mut Assessment) -> Result<(), MatchError> {
        let rules = self.grading.rules;
        let checked = Entrant { limit: own.limit.or(own.default_limit()), ..own.clone() };
        self.suite.run(&self.grading.plan, &checked, &mut |mut result| {
            // The name of the temporary folder would make each run's words differ.
            for line in result.problem.iter_mut().flat_map(|it| &mut it.evidence) {
                *line = own
                    .dir
                    .iter()
                    .fold(line.clone(), |line, dir| line.replace(&*dir.to_string_lossy(), ""));
            }
            assessment.checks.push(result);
            Ok(())
        })?;
        if !assessment.passes(Topic::Start) {
            assessment.status = Status::CannotStart;
            return Ok(());
        }
        for (opponent, _) in &self.opponents {
            let (plan, mut games) = (&self.plan(own.clone(), opponent), Games(Vec::new()));
            let run = MatchRun {
                plan,
                rules,
                shard: None,
                concurrency: 1,
                skip_broken: false,
                log: None,
                host: None,
            };
            match run.play(MatchRecorder::open(None, false)?, &mut games) {
                // It has started before, so it is merely unreliable, and climbs no further.
                Ok(_) | Err(MatchError::NoOpponents) => {}
                Err(error) => return Err(error),
            }
            games.0.iter_mut().for_each(|game| game.stats.clear());
            assessment.bouts.push(Bout { games: games.0 });
            if assessment.bouts.last().is_none_or(|bout| bout.results().score() <= Some(0.0)) {
                break;
            }
        }
        assessment.mistakes = mistakes::worst(&assessment.bouts, rules);
        Ok(())
    }
}

struct Games(Vec<GameRecord>);

impl MatchListener for Games {
    fn warn(&mut self, warning: &str) {
        log::info!("{warning}");
    }

    fn cannot_start(&mut self, engine: &EngineFailure) {
        log::warn!("a match on the ladder is not played: {engine}");
    }

    fn begin(&mut self, _: u64, _: Option<u64>) {}

    fn scored(&mut self, game: &GameRecord, _: &Tally, _: Option<SprtState>) {
        self.0.push(game.clone());
    }
}
