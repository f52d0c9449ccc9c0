//! The tablebase cache. It loads slices from the folder that the user named or else from the cache
//! folder, and builds small missing ones on demand.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use rayon::ThreadPoolBuilder;

use super::{BuildProgress, MOST_SEEDS, Tablebase, TablebaseRules, cache_folder};
use sowstone_search::Upkeep;
use sowstone_search::solve::{Effort, Resources};

/// Slices up to this many seeds are built in the background for play, and on demand to solve a
/// position that they cover: 30 MB, in about ten seconds.
pub const DEFAULT_SEEDS: u32 = 16;
/// For a position with more than `DEFAULT_SEEDS`, a solver builds slices only up to this many seeds:
/// 2.7 MB, in about half a second.
const QUICK_SEEDS: u32 = 12;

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

    /// Loads the cache and builds missing slices on another thread, so that no clock time is spent.
    fn fill_in_background(self: Arc<Self>) {
        if self.is_named || self.is_opened.swap(true, Relaxed) {
            return;
        }
        let upkeep = self.upkeep.clone();
        let work = move || {
            self.folder.iter().for_each(|folder| self.load(folder));
            self.grow_to(DEFAULT_SEEDS, 1, &|_| !self.is_abandoned.load(Relaxed));
        };
        if let Err(error) = thread::Builder::new().name("tables".into()).spawn(work) {
            upkeep.warn(format!("no endgame tables were made: {error}"));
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
}

impl TablebaseCache {
    pub fn new(rules: Arc<dyn TablebaseRules>, resources: &Resources) -> Self {
        let shared = Arc::new(SharedTablebase {
            tables: Arc::new(Tablebase::new(rules)),
            folder: cache_folder().filter(|_| resources.tables.is_none()),
            is_named: resources.tables.is_some(),
            is_opened: false.into(),
            is_abandoned: false.into(),
            upkeep: resources.upkeep.clone(),
        });
        resources.tables.iter().for_each(|folder| shared.load(folder));
        if resources.plays {
            let shared = Arc::downgrade(&shared);
            let fill = move || shared.upgrade().into_iter().for_each(|it| it.fill_in_background());
            resources.upkeep.defer(fill);
        }
        Self { shared, threads: resources.threads }
    }

    pub fn tables(&self) -> &Arc<Tablebase> {
        &self.shared.tables
    }

    pub(crate) fn is_named(&self) -> bool {
        self.shared.is_named
    }

    pub(crate) fn fill_in_background(&self) {
        self.shared.clone().fill_in_background();
    }

    /// Loads or builds the slices that help to solve a position with `seeds` seeds.
    pub(crate) fn fill_to_solve(&self, seeds: u32, effort: &Effort) {
        let shared = &self.shared;
        if !shared.is_opened.swap(true, Relaxed) {
            shared.folder.iter().for_each(|folder| shared.load(folder));
        }
        let wanted = if seeds <= DEFAULT_SEEDS { seeds } else { QUICK_SEEDS };
        shared.grow_to(wanted, self.threads, &|_| !effort.is_spent());
    }
}

impl Drop for TablebaseCache {
    fn drop(&mut self) {
        self.shared.is_abandoned.store(true, Relaxed);
    }
}
