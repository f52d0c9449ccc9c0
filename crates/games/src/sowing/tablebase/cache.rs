//! The tablebase cache. It loads slices from the folder that the user named or else from the cache
//! folder, and builds small missing ones on demand.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rayon::ThreadPoolBuilder;

use super::{BuildProgress, MOST_SEEDS, Ranking, Tablebase, TablebaseRules, cache_folder};
use sowstone_search::Upkeep;
use sowstone_search::solve::{Effort, Resources};
use sowstone_system::{capacity, threads};

/// Slices up to this many positions in all are built in the background for play, and on demand to
/// solve a position that they cover. With six pits that reaches 16 seeds.
const DEFAULT_POSITIONS: u64 = 32_000_000;
/// For a position beyond those, a solver builds only so many before it begins.
const QUICK_POSITIONS: u64 = 3_000_000;
/// A long solve goes on to build up to so many, which with six pits is 24 seeds.
const LONG_POSITIONS: u64 = 1_300_000_000;
/// A slice saves about a fifth of the nodes to come, and those are taken to be as many as there have
/// been. So it pays for itself once there has been a node for so many of its positions.
const POSITIONS_A_NODE: u64 = 3;
/// Up to so many positions in all, which with six pits is 18 seeds, building takes only seconds, and
/// is begun sooner.
const EARLY_POSITIONS: u64 = 100_000_000;
const EARLY_POSITIONS_A_NODE: u64 = 50;
/// The bytes that a player may unpack tables into, which with six pits is 20 seeds.
const PLAYER_MEMORY: u64 = 256 << 20;

/// The seeds of the largest slice that is built without being asked for.
pub fn default_seeds(ranking: Ranking) -> u32 {
    ranking.seeds_within(DEFAULT_POSITIONS)
}

/// The state that a solver shares with the thread that builds its slices.
struct SharedTablebase {
    tables: Arc<Tablebase>,
    /// The cache folder, where new slices are saved. `None` if the user named a folder, which is
    /// never written to.
    folder: Option<PathBuf>,
    is_named: bool,
    is_opened: AtomicBool,
    is_abandoned: AtomicBool,
    upkeep: Upkeep,
}

impl SharedTablebase {
    fn load(&self, folder: &Path) {
        self.tables.load(folder, MOST_SEEDS).unwrap_or_else(|refusal| self.upkeep.warn(refusal));
    }

    /// Loads the cache folder, the first time that it is called.
    fn open(&self) {
        if !self.is_opened.swap(true, Relaxed) {
            self.folder.iter().for_each(|folder| self.load(folder));
        }
    }

    /// Builds the missing slices up to `seeds`, and saves them in the cache if it can.
    fn grow_to(&self, seeds: u32, threads: usize, progress: BuildProgress) {
        let cache = self.folder.as_deref();
        if self.tables.count() > seeds {
            return;
        }
        let grow = || {
            let mut has_warned = false;
            while self.tables.count() <= seeds {
                match self.tables.grow(cache, progress) {
                    Ok(Ok(())) => {}
                    Ok(Err(error)) if !std::mem::replace(&mut has_warned, true) => self.upkeep.warn(format!(
                        "the cache cannot be written, so each run makes its endgame tables again: {error}"
                    )),
                    Ok(Err(_)) => {}
                    Err(error) => return log::info!("an endgame table was not made: {error}"),
                }
            }
            // Loading stops at a damaged slice. If one was just rebuilt, larger ones may load now.
            cache.into_iter().for_each(|cache| self.load(cache));
        };
        match ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => pool.install(grow),
            Err(error) => self.upkeep.warn(format!("no endgame tables were made: {error}")),
        }
    }
}

pub struct TablebaseCache {
    shared: Arc<SharedTablebase>,
    threads: usize,
    /// The thread that builds slices. It outlives a search, so that no work is thrown away.
    builder: Option<JoinHandle<()>>,
    may_read: bool,
    /// Whether it serves a player, who must never wait for a slice to be built.
    plays: bool,
    /// Whether the solver is to have no tables at all.
    is_plain: bool,
    has_warned_of_damage: bool,
}

impl TablebaseCache {
    pub fn new(rules: Arc<dyn TablebaseRules>, resources: &Resources) -> Self {
        let memory = match resources.plays {
            true => PLAYER_MEMORY,
            false => LONG_POSITIONS.max(resources.bytes as u64).min(capacity::total_bytes() / 3),
        };
        let is_named = resources.tables.is_some() || resources.plain;
        let shared = Arc::new(SharedTablebase {
            tables: Arc::new(Tablebase::with_memory(rules, memory)),
            folder: cache_folder().filter(|_| !is_named),
            is_named,
            is_opened: false.into(),
            is_abandoned: false.into(),
            upkeep: resources.upkeep.clone(),
        });
        resources.tables.iter().filter(|_| !resources.plain).for_each(|folder| shared.load(folder));
        if resources.plays {
            let shared = Arc::downgrade(&shared);
            resources.upkeep.defer(move || shared.upgrade().iter().for_each(|it| it.open()));
        }
        Self {
            shared,
            threads: resources.threads,
            builder: None,
            may_read: true,
            plays: resources.plays,
            is_plain: resources.plain,
            has_warned_of_damage: false,
        }
    }

    pub fn tables(&self) -> &Arc<Tablebase> {
        &self.shared.tables
    }

    /// Prepares for a move in a game. A `repeatable` search must not depend on what the cache holds,
    /// so it may read only the tables that the user named.
    pub(crate) fn begin_move(&mut self, repeatable: bool) {
        self.warn_of_damage();
        self.may_read = !repeatable || self.shared.is_named;
        if !repeatable {
            self.fill_in_background();
        }
    }

    pub(crate) fn warn_of_damage(&mut self) {
        if let Some(damage) = self.tables().damage().filter(|_| !self.has_warned_of_damage) {
            self.shared.upkeep.warn(format!("{damage}; `sowstone tables build` makes it again"));
            self.has_warned_of_damage = true;
        }
    }

    /// Loads the slices that are there already.
    pub(crate) fn open(&self) {
        self.shared.open();
    }

    /// The tables, if the present move may read them.
    pub(crate) fn readable(&self) -> Option<&Arc<Tablebase>> {
        self.may_read.then(|| self.tables())
    }

    /// Loads the cache and builds the slices for play on another thread, so that no clock waits.
    fn fill_in_background(&mut self) {
        if !self.shared.is_named && self.builder.is_none() {
            self.start_builder(default_seeds(self.tables().ranking()), 1);
        }
    }

    /// Loads or builds the slices that help to solve a position with `seeds` seeds. If the solver
    /// cannot wait for them, they go on being built for the next position.
    pub(crate) fn fill_to_solve(&mut self, seeds: u32, effort: &Effort) {
        if self.plays || self.is_plain {
            return;
        }
        self.shared.open();
        let ranking = self.tables().ranking();
        let wanted = if seeds <= default_seeds(ranking) {
            seeds
        } else {
            ranking.seeds_within(QUICK_POSITIONS)
        };
        self.fill_to(wanted, effort);
    }

    /// The nodes after which a solver should add the next slice, for a position with `seeds` seeds.
    /// `None` if it should never.
    pub(crate) fn nodes_before_growing(&self, seeds: u32) -> Option<u64> {
        let (tables, ranking, next) =
            (self.tables(), self.tables().ranking(), self.tables().count());
        let most = ranking.seeds_within(LONG_POSITIONS).min(tables.unpacked_seeds()).min(seeds);
        (!self.shared.is_named && !self.plays && next <= most).then(|| {
            let is_early = ranking.positions_up_to(next) <= EARLY_POSITIONS;
            ranking.positions(next) as u64
                / if is_early { EARLY_POSITIONS_A_NODE } else { POSITIONS_A_NODE }
        })
    }

    /// Adds the next slice. Returns false if the solver cannot wait for it, or it cannot be made.
    pub(crate) fn grow(&mut self, effort: &Effort) -> bool {
        let next = self.tables().count();
        self.fill_to(next, effort);
        self.tables().count() > next
    }

    /// Builds the slices up to `wanted` seeds, for as long as the solver can wait.
    fn fill_to(&mut self, wanted: u32, effort: &Effort) {
        let mut has_started = false;
        while self.tables().count() <= wanted {
            if self.builder.as_ref().is_none_or(JoinHandle::is_finished) {
                if std::mem::replace(&mut has_started, true) {
                    return;
                }
                self.start_builder(wanted, self.threads);
            }
            // WebAssembly has no thread to build on, and cannot sleep either.
            if self.builder.is_none() || !effort.may_wait() {
                return;
            }
            thread::sleep(Duration::from_millis(1));
        }
        // The last slice is saved, and the warnings are out, before the answer is.
        if let Some(builder) = self.builder.take_if(|_| has_started) {
            let _ = builder.join();
        }
    }

    fn start_builder(&mut self, seeds: u32, threads: usize) {
        let shared = self.shared.clone();
        let work = move || {
            shared.open();
            shared.grow_to(seeds, threads, &|_| !shared.is_abandoned.load(Relaxed));
        };
        let warn = |error| self.shared.upkeep.warn(format!("no endgame tables were made: {error}"));
        self.builder = thread::Builder::new().name("tables".into()).spawn(work).map_err(warn).ok();
    }
}

/// Builds the slices for play that the cache folder lacks, on every core, and returns any warnings.
pub fn fill_cache(rules: Arc<dyn TablebaseRules>) -> Vec<String> {
    let resources = Resources::default();
    let cache = TablebaseCache::new(rules, &resources);
    cache.shared.open();
    cache.shared.grow_to(default_seeds(cache.tables().ranking()), threads::cores(), &|_| true);
    resources.upkeep.take_warnings()
}

impl Drop for TablebaseCache {
    fn drop(&mut self) {
        self.shared.is_abandoned.store(true, Relaxed);
        // The builder may be saving a slice, and an exit now would leave its draft behind.
        let _ = self.builder.take().map(JoinHandle::join);
    }
}
