//! The endgame tablebase of a sowing game: the value of every position with few seeds on the board.
//!
//! There is one slice (or table) for each number of seeds, and `index` gives a position's place in
//! it. `retrograde` builds a slice, `probe` turns a stored value into proven bounds, and `cache`
//! loads or builds the slices that a solver needs. One thread may add slices while others read.

mod cache;
mod file;
mod forced;
mod held;
mod huffman;
mod index;
mod probe;
mod progress;
mod ranking;
mod retrograde;
mod sample;
mod slice;
#[cfg(test)]
mod tests;
mod unmoves;
mod value;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use etcetera::BaseStrategy;
use sowstone_system::capacity;

pub(super) use self::cache::TablebaseCache;
pub use self::cache::{default_seeds, fill_cache};
pub use self::file::{BadTable, Label};
pub(super) use self::forced::forced_bounds;
pub use self::index::{pits_at, positions_with};
pub use self::probe::TablebaseGame;
pub(super) use self::probe::{best_move, static_bounds};
pub use self::ranking::Ranking;
pub(super) use self::retrograde::chunks;
pub use self::sample::{Sample, SampleError, sample};
pub use self::slice::TablebaseSlice;
pub(super) use self::value::TableValue;

use super::rules::Pits;

/// The seeds of the largest slice of any game.
pub const MOST_SEEDS: u32 = 34;
/// Slices up to this many positions in all are checked whole when they are opened, which takes some
/// milliseconds. Larger ones are checked block by block as they are read.
const CHECKED_POSITIONS: u64 = 32_000_000;

/// A progress callback. It receives the steps done since the last call (a build takes two for each
/// position), and returns false to cancel the build.
pub type BuildProgress<'a> = &'a (dyn Fn(u64) -> bool + Sync);

/// The game-specific part of a tablebase: building and verifying slices.
pub trait TablebaseRules: Send + Sync {
    /// The game's name in tablebase files.
    fn name(&self) -> &str;

    fn ranking(&self) -> Ranking;

    /// The seeds of the largest slice that can be built.
    fn most_seeds(&self) -> u32;

    /// The memory that building a slice takes for each of its positions.
    fn bytes_to_build(&self) -> f64;

    /// A second set of tables, for a game in which these prove nothing.
    fn companion(&self) -> Option<Arc<dyn TablebaseRules>> {
        None
    }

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
    /// The memory for unpacked slices, in bytes and so in positions. The smallest slices get it.
    memory: u64,
}

impl Tablebase {
    /// It may unpack slices into a quarter of the machine's memory.
    pub fn new(rules: Arc<dyn TablebaseRules>) -> Self {
        Self::with_memory(rules, capacity::total_bytes() / 4)
    }

    pub(super) fn with_memory(rules: Arc<dyn TablebaseRules>, memory: u64) -> Self {
        Self { rules, by_seeds: [const { OnceLock::new() }; _], memory }
    }

    pub fn rules(&self) -> &dyn TablebaseRules {
        &*self.rules
    }

    /// The seeds of the largest slice that is kept unpacked.
    pub(super) fn unpacked_seeds(&self) -> u32 {
        self.ranking().seeds_within(self.memory)
    }

    /// The memory that it takes to build the slice for `seeds`, with the smaller ones that stay unpacked.
    pub fn bytes_to_build(&self, seeds: u32) -> u64 {
        let kept =
            self.ranking().positions_up_to(seeds.saturating_sub(1).min(self.unpacked_seeds()));
        kept + (self.rules.bytes_to_build() * self.ranking().positions(seeds) as f64) as u64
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
        self.slice(pits.seeds())?.at(index::index_of(pits))
    }

    fn add(&self, seeds: u32, table: TablebaseSlice) {
        self.by_seeds[seeds as usize].get_or_init(|| table);
    }

    /// Opens the folder's slices, up to `most` seeds or the first that is missing or seen to be damaged.
    pub fn load(&self, folder: &Path, most: u32) -> Result<(), BadTable> {
        self.load_checking(folder, most, self.ranking().seeds_within(CHECKED_POSITIONS))
    }

    /// Like [`load`](Self::load), but it reads every slice whole to check it.
    pub fn load_checked(&self, folder: &Path, most: u32) -> Result<(), BadTable> {
        self.load_checking(folder, most, most)
    }

    fn load_checking(&self, folder: &Path, most: u32, checked: u32) -> Result<(), BadTable> {
        for seeds in self.count()..=most.min(self.rules.most_seeds()) {
            let keeps_blocks = seeds <= self.unpacked_seeds();
            let opened = TablebaseSlice::open(self.label(seeds), folder, keeps_blocks)?;
            let Some(table) = opened else { break };
            if seeds <= checked {
                table.check()?;
            }
            self.add(seeds, table);
        }
        Ok(())
    }

    /// The first damage that a probe has met.
    pub fn damage(&self) -> Option<BadTable> {
        self.by_seeds.iter().find_map(|table| table.get()?.damage())
    }

    /// Builds the next slice, adds it, and saves it in `folder`. The inner error is a failure to
    /// save.
    pub fn grow(
        &self,
        folder: Option<&Path>,
        progress: BuildProgress,
    ) -> io::Result<io::Result<()>> {
        let (seeds, label) = (self.count(), self.label(self.count()));
        let table = self.rules.build(seeds, self, progress)?;
        if let Some(damage) = self.damage() {
            return Err(io::Error::other(damage));
        }
        let saved = folder.map_or(Ok(()), |folder| table.save(label, folder));
        // A slice that is too large to keep is read back from its file.
        let packed = folder.filter(|_| saved.is_ok() && seeds > self.unpacked_seeds());
        let packed = packed.and_then(|folder| TablebaseSlice::open(label, folder, false).ok()?);
        self.add(seeds, packed.unwrap_or(table));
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
