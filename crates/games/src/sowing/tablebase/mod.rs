//! The endgame tablebase of a sowing game: the value of every position with few seeds on the board.
//!
//! There is one slice (or table) for each number of seeds, and `index` gives a position's place in
//! it. `retrograde` builds a slice, `probe` turns a stored value into proven bounds, and `cache`
//! loads or builds the slices that a solver needs. One thread may add slices while others read.

mod cache;
mod index;
mod probe;
mod ranking;
mod retrograde;
mod sample;
mod slice;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use etcetera::BaseStrategy;

pub(super) use self::cache::TablebaseCache;
pub use self::cache::{default_seeds, fill_cache};
pub use self::index::{pits_at, positions_with};
pub use self::probe::TablebaseGame;
pub(super) use self::probe::{best_move, static_bounds};
pub use self::ranking::Ranking;
pub(super) use self::retrograde::chunks;
pub use self::sample::{Sample, SampleError, sample};
pub use self::slice::{BadTable, Label, TablebaseSlice};

pub(super) use self::slice::TableValue;
use super::rules::Pits;

/// The seeds of the largest slice. With one seed more, the indices would barely fit 32 bits.
pub const MOST_SEEDS: u32 = 30;

/// A progress callback. It receives the steps done since the last call (a build takes two for each
/// position), and returns false to cancel the build.
pub type BuildProgress<'a> = &'a (dyn Fn(u64) -> bool + Sync);

/// The game-specific part of a tablebase: building and verifying slices.
pub trait TablebaseRules: Send + Sync {
    /// The game's name in tablebase files.
    fn name(&self) -> &str;

    fn ranking(&self) -> Ranking;

    /// Builds the slice for `seeds` on the current rayon pool. `smaller` must hold all smaller
    /// slices.
    fn build(
        &self,
        seeds: u32,
        smaller: &Tablebase,
        progress: BuildProgress,
    ) -> io::Result<TablebaseSlice>;

    /// Verifies the slice for `seeds`. Returns the `fen` of the first position whose value does not
    /// follow from its successors' values.
    fn first_inconsistency(
        &self,
        seeds: u32,
        tables: &Tablebase,
        checked: &(dyn Fn(u64) + Sync),
    ) -> Option<String>;
}

/// Where tables are kept unless the user says otherwise.
pub fn cache_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("sowstone"))
}

pub struct Tablebase {
    rules: Arc<dyn TablebaseRules>,
    by_seeds: [OnceLock<TablebaseSlice>; MOST_SEEDS as usize + 1],
}

impl Tablebase {
    pub fn new(rules: Arc<dyn TablebaseRules>) -> Self {
        Self { rules, by_seeds: Default::default() }
    }

    /// The number of slices, which is also the seed count of the next one to build.
    pub fn count(&self) -> u32 {
        self.by_seeds.iter().take_while(|table| table.get().is_some()).count() as u32
    }

    pub fn ranking(&self) -> Ranking {
        self.rules.ranking()
    }

    pub fn label(&self, seeds: u32) -> Label<'_> {
        Label { game: self.rules.name(), seeds, positions: self.ranking().positions(seeds) }
    }

    #[inline(always)]
    pub(super) fn slice(&self, seeds: u32) -> Option<&TablebaseSlice> {
        self.by_seeds.get(seeds as usize)?.get()
    }

    #[inline(always)]
    pub fn worth(&self, pits: &Pits) -> Option<TableValue> {
        Some(self.slice(pits.seeds())?.worth(pits))
    }

    fn add(&self, seeds: u32, table: TablebaseSlice) {
        self.by_seeds[seeds as usize].get_or_init(|| table);
    }

    /// Loads the folder's slices, up to `most` seeds or the first that is missing or damaged.
    pub fn load(&self, folder: &Path, most: u32) -> Result<(), BadTable> {
        for seeds in self.count()..=most.min(MOST_SEEDS) {
            let Some(table) = TablebaseSlice::open(self.label(seeds), folder)? else { break };
            self.add(seeds, table);
        }
        Ok(())
    }

    /// Builds the next slice, adds it, and saves it in `folder`. The inner error is a failure to
    /// save.
    pub fn grow(
        &self,
        folder: Option<&Path>,
        progress: BuildProgress,
    ) -> io::Result<io::Result<()>> {
        let seeds = self.count();
        let table = self.rules.build(seeds, self, progress)?;
        let saved = folder.map_or(Ok(()), |folder| table.save(self.label(seeds), folder));
        self.add(seeds, table);
        Ok(saved)
    }

    pub fn first_inconsistency(
        &self,
        seeds: u32,
        checked: &(dyn Fn(u64) + Sync),
    ) -> Option<String> {
        self.rules.first_inconsistency(seeds, self, checked)
    }
}
