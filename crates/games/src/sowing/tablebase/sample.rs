//! Random positions of a tablebase with their exact values, as data to learn from.

use std::sync::Arc;

use sowstone_core::random::Random;
use sowstone_search::solve::{Effort, Resources};
use thiserror::Error;

use super::{TablebaseCache, TablebaseRules, default_seeds};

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
    #[error("there is no table with {0} seeds: `sowstone tables build --seeds {0}` makes it")]
    Missing(u32),
    #[error(
        "the table with {0} seeds is damaged: `sowstone tables build --seeds {0}` makes it again"
    )]
    Damaged(u32),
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
    let (ranking, mut cache) = (rules.ranking(), TablebaseCache::new(rules, resources));
    cache.fill_to_solve(if seeds <= default_seeds(ranking) { seeds } else { 0 }, effort);
    let slice = cache.tables().slice(seeds).ok_or(SampleError::Missing(seeds))?;
    let mut sample = Sample { pits: Vec::new(), values: Vec::new() };
    for _ in (0..count).take_while(|done| done % 4096 != 0 || !effort.is_spent()) {
        let index = random.below(ranking.positions(seeds));
        sample
            .pits
            .extend(ranking.counts(seeds, index).into_iter().take(ranking.cells()).map(i16::from));
        let entry = slice.at(index).ok_or(SampleError::Damaged(seeds))?;
        sample.values.push(entry.value() as i16);
    }
    Ok(sample)
}
