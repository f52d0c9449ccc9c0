//! Self-play on all threads, for a round of training or for a file of training data.

use std::path::Path;

use rayon::prelude::*;
use sowstone_core::random::Seed;
use sowstone_core::text::quote_path;
use sowstone_engine::training::{self, SelfPlay};
use sowstone_engine::{Entry, EvalChoice, Options};

use crate::{LabError, save};

/// The jobs of one batch of games. It is fixed, so the result does not depend on the number of threads.
pub const PARTS: usize = 24;

pub struct Players<'a> {
    /// The jobs cycle through these.
    pub games: &'a [Entry],
    pub eval: EvalChoice,
    /// The folder of endgame tables. The user's cache differs between machines, so it is never used.
    pub tables: Option<&'a Path>,
}

impl<'a> Players<'a> {
    /// The lines of training data that each job has made, with its game.
    pub(super) fn play(&self, plan: SelfPlay) -> Result<Vec<(&'a Entry, String)>, LabError> {
        let mut settings = Options::default();
        settings.set("Hash", "1")?;
        *settings.eval_mut() = self.eval.clone();
        *settings.tables_mut() = self.tables.map(Path::to_owned);
        let part = |part: usize| {
            let (positions, seed) = (plan.positions.div_ceil(PARTS), plan.seed.derive(part as u64));
            let game = &self.games[part % self.games.len()];
            let lines = game.self_play(&settings, SelfPlay { positions, seed, ..plan });
            Ok((game, lines.map_err(|error| format!("no memory for an agent: {error}"))?))
        };
        (0..PARTS).into_par_iter().map(part).collect()
    }

    /// Writes a file of the first game, unless the same flags have written it before. Tells whether
    /// it has played.
    pub fn write(&self, plan: SelfPlay, out: &Path) -> Result<bool, LabError> {
        let SelfPlay { positions, nodes, seed: Seed(seed) } = plan;
        let evaluation = sowstone_core::hash::text(0, &self.eval.contents());
        let start = format!(
            "{}# --positions {positions} --nodes {nodes} --seed {seed}, evaluation {evaluation:016x}\n",
            training::heading(&self.games[0].board())
        );
        if out.metadata().is_ok_and(|found| found.is_dir() || found.len() > 0) {
            return match out.is_dir() || sowstone_system::files::is_foreign(out, &start) {
                true => Err(super::is_taken(out)),
                false => Ok(false),
            };
        }
        // A path that cannot be written should not cost the games.
        save(out, "")?;
        let parts = self.play(plan)?.into_iter().map(|(_, lines)| lines);
        save(out, String::from_iter([start].into_iter().chain(parts))).map(|()| true)
    }
}

/// Saves the games of a round in `folder`, in a file for each spec.
pub(super) fn keep(folder: &Path, round: u32, parts: &[(&Entry, String)]) -> Result<(), LabError> {
    let mut files = std::collections::BTreeMap::new();
    for (game, lines) in parts {
        let rules = game.board();
        files.entry(rules.spec()).or_insert_with(|| training::heading(&rules)).push_str(lines);
    }
    std::fs::create_dir_all(folder)
        .map_err(|error| format!("cannot make {}: {error}", quote_path(folder)))?;
    files.into_iter().try_for_each(|(spec, text)| {
        save(&folder.join(format!("{}-{:04}.data", spec.replace(':', "-"), round + 1)), text)
    })
}
