//! Gets a solver its tables: those of the user's folder, or the cache's and small ones on demand.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use rayon::ThreadPoolBuilder;

use super::{BuildProgress, MOST_SEEDS, Tablebase, TablebaseRules, cache_folder};
use crate::solve::{Effort, Resources};

/// The tables that a player makes for itself, and a solver for a position that is in them: 30 MB,
/// in about ten seconds.
pub(crate) const USUAL_SEEDS: u32 = 16;
/// For a larger position a solver waits only for these: 2.7 MB, in about half a second.
const QUICK_SEEDS: u32 = 12;

struct SharedTablebase {
    tables: Arc<Tablebase>,
    complaints: Mutex<Vec<String>>,
    abandoned: AtomicBool,
}

impl SharedTablebase {
    fn complain(&self, complaint: impl ToString) {
        let mut complaints = self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
        complaints.push(complaint.to_string());
    }

    fn load(&self, folder: &Path) {
        self.tables.load(folder, MOST_SEEDS).unwrap_or_else(|refusal| self.complain(refusal));
    }

    /// Makes the tables that are missing up to `seeds`, and keeps them in `cache` if it can.
    fn grow_to(&self, seeds: u32, cache: Option<&Path>, threads: usize, progress: BuildProgress) {
        if self.tables.count() > seeds {
            return;
        }
        let grow = || {
            let mut has_complained = false;
            while self.tables.count() <= seeds {
                match self.tables.grow(cache, progress) {
                    Ok(Ok(())) => {}
                    Ok(Err(error)) if !std::mem::replace(&mut has_complained, true) => self.complain(format!(
                        "the cache cannot be written, so each run makes its endgame tables again: {error}"
                    )),
                    Ok(Err(_)) => {}
                    Err(error) => return log::info!("an endgame table was not made: {error}"),
                }
            }
            // A damaged table that is now replaced may have hidden larger ones.
            cache.into_iter().for_each(|cache| self.load(cache));
        };
        match ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => pool.install(grow),
            Err(error) => self.complain(format!("no endgame tables were made: {error}")),
        }
    }
}

pub(super) struct TablebaseCache {
    shared: Arc<SharedTablebase>,
    /// Whether the user named the folder. Nothing is ever written to such a one.
    named: bool,
    cache: Option<PathBuf>,
    cache_is_opened: bool,
    threads: usize,
}

impl TablebaseCache {
    pub(super) fn new(rules: Arc<dyn TablebaseRules>, resources: &Resources) -> Self {
        let tables = Arc::new(Tablebase::new(rules));
        let shared =
            SharedTablebase { tables, complaints: Mutex::default(), abandoned: false.into() };
        let named = resources.tables.as_deref().inspect(|folder| shared.load(folder)).is_some();
        let cache = cache_folder().filter(|_| !named);
        let (shared, threads) = (Arc::new(shared), resources.threads);
        Self { shared, named, cache, cache_is_opened: false, threads }
    }

    pub(super) fn tables(&self) -> &Arc<Tablebase> {
        &self.shared.tables
    }

    pub(super) fn is_named(&self) -> bool {
        self.named
    }

    /// Opens the cache and fills it on another thread, so that no clock waits for it.
    pub(super) fn fill_in_background(&mut self) {
        if self.named || std::mem::replace(&mut self.cache_is_opened, true) {
            return;
        }
        let (shared, cache) = (self.shared.clone(), self.cache.clone());
        let work = move || {
            cache.iter().for_each(|cache| shared.load(cache));
            shared.grow_to(USUAL_SEEDS, cache.as_deref(), 1, &|_| !shared.abandoned.load(Relaxed));
        };
        if let Err(error) = thread::Builder::new().name("tables".into()).spawn(work) {
            self.shared.complain(format!("no endgame tables were made: {error}"));
        }
    }

    /// Gets the tables that help to solve a position with so many seeds.
    pub(super) fn fill_to_solve(&mut self, seeds: u32, effort: &Effort) {
        if !std::mem::replace(&mut self.cache_is_opened, true) {
            self.cache.iter().for_each(|cache| self.shared.load(cache));
        }
        let wanted = if seeds <= USUAL_SEEDS { seeds } else { QUICK_SEEDS };
        self.shared.grow_to(wanted, self.cache.as_deref(), self.threads, &|_| !effort.is_spent());
    }

    pub(super) fn complaints(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.complaints.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Drop for TablebaseCache {
    fn drop(&mut self) {
        self.shared.abandoned.store(true, Relaxed);
    }
}
