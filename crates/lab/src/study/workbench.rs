//! The context that a study's experiments share: its game, players, matches and tuning runs.

use std::cell::Cell;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sowstone_engine::{Entry, EvalChoice};
use sowstone_referee::openings::OpeningSource;
use sowstone_referee::record::Header;
use sowstone_search::eval::weights::Weights;

use super::{Design, Site, StudyDefinition};
use crate::arena::{Match, Played};
use crate::contender::Contender;
use crate::tune::{Tuned, Tuning};
use crate::{LabError, save};

/// Where games begin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outset {
    Initial,
    Openings,
}

impl Outset {
    pub(super) const BOTH: [Self; 2] = [Self::Initial, Self::Openings];

    pub(super) fn name(self) -> &'static str {
        if self == Self::Initial { "from the initial position" } else { "from random openings" }
    }
}

pub(super) struct Workbench<'a> {
    pub(super) design: &'a Design,
    pub(super) game: Entry,
    site: Site<'a>,
    study: &'a StudyDefinition,
    /// The number of records written, which goes into their file names.
    matches: Cell<u32>,
    time_in_tuning: Cell<Duration>,
}

impl<'a> Workbench<'a> {
    pub(super) fn new(site: Site<'a>, study: &'a StudyDefinition) -> Result<Self, LabError> {
        let game = site.design.game(site.catalog, study)?;
        Ok(Self {
            design: site.design,
            game,
            site,
            study,
            matches: Cell::new(0),
            time_in_tuning: Cell::default(),
        })
    }

    pub(super) fn spec(&self) -> String {
        self.game.board().spec()
    }

    /// Whether the game is the paper's, so that its figures apply.
    pub(super) fn is_faithful(&self) -> bool {
        self.spec() == self.study.game
    }

    pub(super) fn open(&self, spec: &str) -> Result<Entry, LabError> {
        super::design::open(self.site.catalog, spec)
    }

    pub(super) fn boards(&self, usual: &[&str]) -> Result<Vec<Entry>, LabError> {
        self.design.boards(self.site.catalog, self.study, usual)
    }

    /// An agent that needs no search limit, such as `random`.
    pub(super) fn agent(&self, name: &str) -> Result<Contender, LabError> {
        Contender::named(&self.game, name, &format!("agent={name}"))
    }

    /// `alphabeta` with a published evaluation and random tie-breaks.
    pub(super) fn searcher(&self, eval: &str, depth: u32) -> Result<Contender, LabError> {
        Contender::searcher(&self.game, self.game.evaluation(eval)?, depth)
    }

    /// Like [`Self::searcher`], with `weights`. They are saved, so a reader can play against them.
    pub(super) fn weighted(
        &self,
        name: &str,
        weights: Weights,
        depth: u32,
    ) -> Result<Contender, LabError> {
        let heading = format!("From the study {}.", self.study.name);
        save(&self.weights_file(name), weights.print(&heading, &self.game.words()))?;
        self.saved(name, depth)
    }

    /// Like [`Self::searcher`], with weights that the study has saved or [tuned](Self::tune).
    pub(super) fn saved(&self, name: &str, depth: u32) -> Result<Contender, LabError> {
        let path = self.weights_file(name);
        let mut contender = Contender::searcher(
            &self.game,
            EvalChoice::open(&path.to_string_lossy(), None)?,
            depth,
        )?;
        contender.entrant.name = name.into();
        Ok(contender)
    }

    fn weights_file(&self, name: &str) -> PathBuf {
        self.site.out.join(format!("{}-{name}.toml", self.study.name))
    }

    /// Plays a match of the default length in the study's own game.
    pub(super) fn duel(
        &self,
        contenders: [&Contender; 2],
        outset: Outset,
    ) -> Result<Played, LabError> {
        self.play(&self.game, contenders, outset, self.design.games())
    }

    /// Plays a match. All matches share one seed, so players that choose alike play the same games.
    pub(super) fn play(
        &self,
        game: &Entry,
        contenders: [&Contender; 2],
        outset: Outset,
        games: u64,
    ) -> Result<Played, LabError> {
        let [one, other] = contenders
            .map(|contender| format!("{} {}", contender.entrant.name, contender.entrant.limit));
        (self.site.tell)(format!(
            "{}: {} against {}",
            game.board().spec(),
            one.trim_end(),
            other.trim_end()
        ));
        let openings =
            if outset == Outset::Initial { OpeningSource::None } else { OpeningSource::Auto };
        let played = Match { game, contenders, games, openings, seed: self.design.seed }
            .play(self.site.launcher)?;
        if self.design.keeps_records {
            self.record(&played).map_err(|cause| format!("cannot keep a record: {cause}"))?;
        }
        Ok(played)
    }

    fn record(&self, played: &Played) -> Result<(), Box<dyn std::error::Error>> {
        let folder = self.site.out.join("records");
        fs::create_dir_all(&folder)?;
        let mut lines = serde_json::to_string(&Header::new(played.plan.clone(), None))? + "\n";
        for game in &played.games {
            lines += &(serde_json::to_string(game)? + "\n");
        }
        self.matches.set(self.matches.get() + 1);
        Ok(save(
            &folder.join(format!("{}-{:03}.jsonl", self.study.name, self.matches.get())),
            lines,
        )?)
    }

    /// The default tuning settings for an evaluation.
    pub(super) fn tuning(&self, eval: &str, depth: u32) -> Result<Tuning, LabError> {
        let tuning = Tuning::new(self.game.clone(), self.game.evaluation(eval)?, self.design.seed);
        Ok(Tuning { depth, judge_games: self.design.games(), may_start_over: true, ..tuning })
    }

    /// Runs `tuning`, after applying `--quick` and `--generations` to it.
    pub(super) fn tune(&self, name: &str, mut tuning: Tuning) -> Result<(Tuning, Tuned), LabError> {
        if self.design.quick {
            tuning = Tuning { generations: 2, games: 8, ..tuning.with_population(4) };
        }
        tuning.generations = self.design.generations.unwrap_or(tuning.generations);
        let (started, path) = (Instant::now(), self.weights_file(name));
        let progress = |done: usize, _: Option<&_>| {
            (self.site.tell)(format!(
                "{}: tuning {name}, {done} of {}",
                self.spec(),
                tuning.generations
            ))
        };
        let tuned = tuning.run(&path, &progress)?;
        self.time_in_tuning.set(self.time_in_tuning.get() + started.elapsed());
        Ok((tuning, tuned))
    }

    pub(super) fn time_in_tuning(&self) -> Duration {
        self.time_in_tuning.get()
    }
}
