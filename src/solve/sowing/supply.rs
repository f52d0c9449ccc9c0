//! Gets a solver its tables: those of the user's folder, or the cache's and small ones on demand.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use rayon::ThreadPoolBuilder;

use super::{MOST_SEEDS, Progress, TableRules, Tables, cache_folder};
use crate::solve::{Effort, Resources};

/// The tables that a player makes for itself, and a solver for a position that is in them: 30 MB,
/// in about ten seconds.
pub(crate) const USUAL_SEEDS: u32 = 16;
/// For a larger position a solver waits only for these: 2.7 MB, in about half a second.
const QUICK_SEEDS: u32 = 12;

struct Stock {
    tables: Arc<Tables>,
    complaints: Mutex<Vec<String>>,
    abandoned: AtomicBool,
}

impl Stock {
    fn complain(&self, complaint: impl ToString) {
        let mut complaints = self.complaints.lock().unwrap_or_else(PoisonError::into_inner);
        complaints.push(complaint.to_string());
    }

    fn load(&self, folder: &Path) {
        self.tables.load(folder, MOST_SEEDS).unwrap_or_else(|refusal| self.complain(refusal));
    }

    /// Makes the tables that are missing up to `seeds`, and keeps them in `cache` if it can.
    fn grow_to(&self, seeds: u32, cache: Option<&Path>, threads: usize, progress: Progress) {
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

pub(super) struct Supply {
    stock: Arc<Stock>,
    /// Whether the user named the folder. Nothing is ever written to such a one.
    named: bool,
    cache: Option<PathBuf>,
    cache_is_opened: bool,
    threads: usize,
}

impl Supply {
    pub(super) fn new(rules: Arc<dyn TableRules>, resources: &Resources) -> Self {
        let tables = Arc::new(Tables::new(rules));
        let stock = Stock { tables, complaints: Mutex::default(), abandoned: false.into() };
        let named = resources.tables.as_deref().inspect(|folder| stock.load(folder)).is_some();
        let cache = cache_folder().filter(|_| !named);
        let (stock, threads) = (Arc::new(stock), resources.threads);
        Self { stock, named, cache, cache_is_opened: false, threads }
    }

    pub(super) fn tables(&self) -> &Arc<Tables> {
        &self.stock.tables
    }

    pub(super) fn is_named(&self) -> bool {
        self.named
    }

    /// Opens the cache and fills it on another thread, so that no clock waits for it.
    pub(super) fn stock_up_for_play(&mut self) {
        if self.named || std::mem::replace(&mut self.cache_is_opened, true) {
            return;
        }
        let (stock, cache) = (self.stock.clone(), self.cache.clone());
        let work = move || {
            cache.iter().for_each(|cache| stock.load(cache));
            stock.grow_to(USUAL_SEEDS, cache.as_deref(), 1, &|_| !stock.abandoned.load(Relaxed));
        };
        if let Err(error) = thread::Builder::new().name("tables".into()).spawn(work) {
            self.stock.complain(format!("no endgame tables were made: {error}"));
        }
    }

    /// Gets the tables that help to solve a position with so many seeds.
    pub(super) fn stock_up_to_solve(&mut self, seeds: u32, effort: &Effort) {
        if !std::mem::replace(&mut self.cache_is_opened, true) {
            self.cache.iter().for_each(|cache| self.stock.load(cache));
        }
        let wanted = if seeds <= USUAL_SEEDS { seeds } else { QUICK_SEEDS };
        self.stock.grow_to(wanted, self.cache.as_deref(), self.threads, &|_| !effort.is_spent());
    }

    pub(super) fn complaints(&self) -> Vec<String> {
        std::mem::take(&mut self.stock.complaints.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Drop for Supply {
    fn drop(&mut self) {
        self.stock.abandoned.store(true, Relaxed);
    }
}
