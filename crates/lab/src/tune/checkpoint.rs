//! A tuning checkpoint. It is saved after each generation, and removed at the end.

use std::path::Path;

use serde::{Deserialize, Serialize};
use sowstone_core::text::quote_path;
use sowstone_system::files::read_text;

use super::genes::Genome;
use super::{LabError, Ranked};
use sowstone_referee::stats::Estimate;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct TuningCheckpoint {
    format: u32,
    /// Identifies the run: all settings that affect it, except the number of generations.
    run: String,
    /// The baseline for the winner: the first generation's best, or coordinate search's start.
    pub(super) first: Genome,
    pub(super) last: Ranked,
    pub(super) history: Vec<Generation>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Generation {
    pub leader: Estimate,
    pub mean: Estimate,
    /// The best genome's score against the fixed reference, which is comparable across generations.
    pub against_yardstick: Estimate,
}

impl TuningCheckpoint {
    /// Loads the checkpoint at `path`, or else starts a new one from `first`.
    pub(super) fn open(
        path: &Path,
        run: String,
        first: Genome,
        may_start_over: bool,
    ) -> Result<Self, LabError> {
        let new = Self { format: FORMAT, run, first, last: Ranked::new(), history: Vec::new() };
        if !path.exists() {
            return Ok(new);
        }
        let is_sound = |found: &Self| {
            let mut genomes = found.last.iter().map(|(genome, _)| genome).chain([&found.first]);
            let scores =
                found.history.iter().flat_map(|it| [it.leader, it.mean, it.against_yardstick]);
            let mut percentages = scores.flat_map(|it| [it.low, it.value, it.high]);
            found.last.is_empty() == found.history.is_empty()
                && genomes.all(|genome| genome.len() == new.first.len())
                && percentages.all(|percent| (-1.0..=101.0).contains(&percent))
        };
        let found = serde_json::from_str::<Self>(&read_text(path)?).ok();
        let cause = match found.filter(|found| found.format == FORMAT) {
            Some(found) if found.run != new.run => {
                "holds another run: give that run's flags to go on with it, or remove the file"
            }
            Some(found) if is_sound(&found) => return Ok(found),
            _ => "is damaged, or from another version: remove it",
        };
        if may_start_over { Ok(new) } else { Err(format!("{} {cause}", quote_path(path)).into()) }
    }

    pub(super) fn save(&self, path: &Path) -> Result<(), LabError> {
        crate::save(path, serde_json::to_vec(self).map_err(|error| error.to_string())?)
    }
}
