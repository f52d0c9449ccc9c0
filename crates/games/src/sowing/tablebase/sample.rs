//! Random positions of a tablebase with their exact values, as data to learn from.

use std::sync::Arc;

use sowstone_core::random::Random;
use sowstone_search::solve::{Effort, Resources};
use thiserror::Error;

use super::{DEFAULT_SEEDS, TablebaseCache, TablebaseRules, pits_at, positions_with};
use crate::sowing::rules::Pit;

pub struct Sample {
    /// For each position, the mover's pits and then the other side's.
    pub pits: Vec<i16>,
    /// The net seeds that the mover will still win.
    pub values: Vec<i16>,
}

#[derive(Debug, Error)]
pub enum SampleError {
    #[error("{0} has no endgame tables with exact values: awari, bohnenspiel and kalah do")]
    NotExact(String),
    #[error(
        "there is no table of {game} with {seeds} seeds: `sowstone tables build --game {game} --seeds {seeds}` makes it"
    )]
    Missing { game: &'static str, seeds: u32 },
}

/// Draws `count` of the positions with `seeds` seeds on the board, evenly and with replacement.
/// Small tables are built if they are missing.
pub fn sample(
    rules: Arc<dyn TablebaseRules>,
    resources: &Resources,
    seeds: u32,
    count: usize,
    random: &mut Random,
    effort: &Effort,
) -> Result<Sample, SampleError> {
    let game = rules.name();
    if !rules.is_exact() {
        return Err(SampleError::NotExact(game.into()));
    }
    let mut cache = TablebaseCache::new(rules, resources);
    cache.fill_to_solve(if seeds <= DEFAULT_SEEDS { seeds } else { 0 }, effort);
    if cache.tables().count() <= seeds {
        return Err(SampleError::Missing { game, seeds });
    }
    let mut sample = Sample { pits: Vec::new(), values: Vec::new() };
    for _ in (0..count).take_while(|done| done % 4096 != 0 || !effort.is_spent()) {
        let pits = pits_at(seeds, random.below(positions_with(seeds)));
        let rows = [pits.own(), pits.other()];
        sample.pits.extend(rows.into_iter().flat_map(|row| Pit::ALL.map(|pit| row.at(pit) as i16)));
        sample.values.extend(cache.tables().worth(&pits).map(|worth| worth.value() as i16));
    }
    Ok(sample)
}
