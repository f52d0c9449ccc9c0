//! What a user may change about the studies.

use sowstone_core::random::Seed;
use sowstone_core::text::quote;
use sowstone_engine::{Catalog, Entry};
use sowstone_referee::Entrant;

use super::{STUDIES, StudyDefinition};
use crate::LabError;
use crate::contender::Contender;

const GAMES: u64 = 400;
const QUICK_GAMES: u64 = 8;
const QUICK_DEPTH: u32 = 3;
const QUICK_SIZES: usize = 2;

/// A command-line flag that only some studies accept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flag {
    Depths,
    Sizes,
    Generations,
    Engine,
}

/// The user's settings. Where one is unset, each experiment uses its own default.
pub struct Design {
    pub seed: Seed,
    pub quick: bool,
    pub games: Option<u64>,
    pub depth: Option<u32>,
    pub depths: Option<Vec<u32>>,
    /// `size` and each of `sizes` is a board size or a full game spec.
    pub size: Option<String>,
    pub sizes: Vec<String>,
    pub generations: Option<usize>,
    pub engine: Option<Entrant>,
    pub keeps_records: bool,
}

impl Design {
    /// Rejects settings that none of `studies` can use, before any game is played.
    pub fn check(&self, catalog: &Catalog, studies: &[StudyDefinition]) -> Result<(), LabError> {
        let given = [
            (Flag::Depths, "--depths", self.depths.is_some()),
            (Flag::Sizes, "--sizes", !self.sizes.is_empty()),
            (Flag::Generations, "--generations", self.generations.is_some()),
            (Flag::Engine, "--engine", self.engine.is_some()),
        ];
        for (flag, name, _) in given.into_iter().filter(|&(_, _, is_given)| is_given) {
            if !studies.iter().any(|study| study.flags.contains(&flag)) {
                let takers = STUDIES.iter().filter(|study| study.flags.contains(&flag));
                return Err(format!(
                    "{name} is only for {}",
                    Vec::from_iter(takers.map(|study| study.name)).join(", ")
                )
                .into());
            }
        }
        for size in self.size.iter().chain(&self.sizes) {
            let specs = Vec::from_iter(studies.iter().filter_map(|study| study.spec(size)));
            if specs.is_empty() {
                let games = Vec::from_iter(studies.iter().map(|study| study.game)).join(", ");
                return Err(format!("{} is no size or variant of {games}", quote(size)).into());
            }
            specs.iter().try_for_each(|spec| open(catalog, spec).map(drop))?;
        }
        let Some(engine) = &self.engine else { return Ok(()) };
        let game = self.game(catalog, &super::konane_search::STUDY)?;
        if engine.limit != Default::default() {
            return Err(
                "the study sets the depth of its --engine: give --depths instead of a limit".into(),
            );
        }
        Contender::new(&game, engine.clone()).map(drop)
    }

    pub(super) fn game(
        &self,
        catalog: &Catalog,
        study: &StudyDefinition,
    ) -> Result<Entry, LabError> {
        open(
            catalog,
            &self.size.as_ref().and_then(|size| study.spec(size)).unwrap_or(study.game.into()),
        )
    }

    pub(super) fn boards(
        &self,
        catalog: &Catalog,
        study: &StudyDefinition,
        usual: &[&str],
    ) -> Result<Vec<Entry>, LabError> {
        let mut specs = Vec::from_iter(self.sizes.iter().filter_map(|size| study.spec(size)));
        if specs.is_empty() {
            let count = if self.quick { QUICK_SIZES } else { usual.len() };
            specs.extend(usual.iter().take(count).filter_map(|size| study.spec(size)));
        }
        specs.iter().map(|spec| open(catalog, spec)).collect()
    }

    /// The number of games in a match that measures a score.
    pub(super) fn games(&self) -> u64 {
        self.games_or(GAMES)
    }

    pub(super) fn games_or(&self, usual: u64) -> u64 {
        self.games.unwrap_or(if self.quick { QUICK_GAMES } else { usual })
    }

    pub(super) fn depth(&self, usual: u32) -> u32 {
        self.depth.unwrap_or(self.capped(usual))
    }

    /// `plies`, capped in a quick run. Unlike [`Self::depth`] it ignores `--depth`.
    pub(super) fn capped(&self, plies: u32) -> u32 {
        if self.quick { plies.min(QUICK_DEPTH) } else { plies }
    }

    pub(super) fn depths(&self, usual: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut depths = self
            .depths
            .clone()
            .unwrap_or_else(|| usual.into_iter().map(|plies| self.capped(plies)).collect());
        depths.dedup();
        depths
    }
}

impl StudyDefinition {
    /// The game that a size or a spec stands for in this study, if any.
    fn spec(&self, size: &str) -> Option<String> {
        let size = size.trim().to_ascii_lowercase();
        if size.starts_with(|first: char| first.is_ascii_digit()) {
            return self.game.split_once(':').map(|(name, _)| format!("{name}:{size}"));
        }
        self.kin.iter().any(|kin| size.starts_with(kin)).then_some(size)
    }
}

pub(super) fn open(catalog: &Catalog, spec: &str) -> Result<Entry, LabError> {
    Ok(catalog.entry(spec)?)
}
