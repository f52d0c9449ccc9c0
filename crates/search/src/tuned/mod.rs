//! The search that `best` plays with: iterative deepening over a principal variation search (PVS),
//! on threads that share a transposition table.
//!
//! | module | has |
//! | --- | --- |
//! | `root` | iterative deepening, aspiration windows, MultiPV, and the proof of a draw |
//! | `node`, `child` | the search of a node and of one of its moves, as numbered steps |
//! | `reductions` | late move reductions |
//! | `move_picker`, `ordering` | move ordering: the history heuristic and killer moves |
//! | `static_eval` | static evaluation, and the tablebase probe |
//! | `parameters` | the numbers that are tuned for each game |
//! | `table` | the transposition table |
//!
//! With a network it is selective. With any other evaluation it prunes nothing that could change the
//! result, so it proves whatever is decided within its depth. Helper threads search the same root
//! (Lazy SMP), and defer the moves that another thread is searching (ABDADA).

mod child;
mod move_picker;
mod node;
mod ordering;
mod parameters;
mod reductions;
mod root;
mod static_eval;
mod table;
mod worker;

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use sowstone_core::Counters;
use sowstone_core::cpu::{self, Tier, TieredJob};
use sowstone_system::threads::{self, Busy, HelperJob};

use self::ordering::MoveHistory;
pub use self::parameters::{SearchParameters, Tunable};
use self::table::TranspositionTable;
use self::worker::SearchThread;
use super::{BestLine, LineCallback, SearchHints, Task, TimeManager, Upkeep};
use crate::eval::Evaluator;
use crate::solve::TablebaseProbe;

/// The least depth at which threads defer moves. A shallower search is over too soon for that to pay.
const LEAST_SHARED_DEPTH: u32 = 5;

/// The memory that lasts from one search to the next in a game.
pub struct TunedSearch {
    table: TranspositionTable,
    /// One for each thread.
    move_history: Vec<MoveHistory>,
    busy: Busy,
    pub parameters: SearchParameters,
}

impl TunedSearch {
    pub fn new<G: SearchHints>(bytes: usize, threads: usize, upkeep: &Upkeep) -> io::Result<Self> {
        let table = TranspositionTable::new(bytes)?;
        upkeep.defer(table.words().prefault());
        let move_history = (0..threads.max(1)).map(|_| MoveHistory::new(G::MOVE_CODES)).collect();
        Ok(Self { table, move_history, busy: Busy::new(), parameters: SearchParameters::USUAL })
    }

    /// After this, searches go exactly as they would in a new process.
    pub fn forget(&mut self) {
        self.table.forget();
        self.move_history.iter_mut().for_each(MoveHistory::forget);
    }

    pub fn search<G: SearchHints>(
        &mut self,
        task: &Task<G>,
        evaluation: &impl Evaluator<G>,
        tablebase: Option<&dyn TablebaseProbe<G>>,
        listener: LineCallback<G::Move>,
    ) -> BestLine<G::Move> {
        self.table.begin_search();
        let shared = SharedSearch {
            task,
            evaluation,
            tablebase,
            table: &self.table,
            busy: &self.busy,
            parameters: self.parameters,
            least_shared_depth: if self.move_history.len() > 1 {
                LEAST_SHARED_DEPTH
            } else {
                u32::MAX
            },
            time: TimeManager::new(task),
            nodes: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        };
        let move_history = &mut self.move_history;
        cpu::dispatch(SearchJob { shared: &shared, move_history, listener })
    }
}

/// What the threads of one search share.
struct SharedSearch<'a, G: SearchHints, E> {
    task: &'a Task<'a, G>,
    evaluation: &'a E,
    tablebase: Option<&'a dyn TablebaseProbe<G>>,
    table: &'a TranspositionTable,
    busy: &'a Busy,
    parameters: SearchParameters,
    /// `u32::MAX` for a single thread, which never defers a move.
    least_shared_depth: u32,
    time: TimeManager<'a>,
    nodes: AtomicU64,
    /// Tells the helper threads that the main thread is done.
    finished: AtomicBool,
}

/// Stops the helper threads when it is dropped, even if a game's code has made the main thread panic.
struct StopHelpers<'a>(&'a AtomicBool);

impl Drop for StopHelpers<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

struct SearchJob<'a, 'b, G: SearchHints, E> {
    shared: &'a SharedSearch<'a, G, E>,
    move_history: &'a mut [MoveHistory],
    listener: LineCallback<'b, G::Move>,
}

impl<G: SearchHints, E: Evaluator<G>> TieredJob for SearchJob<'_, '_, G, E> {
    type Output = BestLine<G::Move>;

    fn run<T: Tier>(self, tier: T) -> Self::Output {
        let Self { shared, move_history, listener } = self;
        let (own, others) = move_history.split_at_mut(1);
        let mut helped = vec![Counters::default(); others.len()];
        let mut helpers = Vec::<HelperJob>::new();
        for ((number, move_history), counters) in (1..).zip(others).zip(&mut helped) {
            helpers.push(Box::new(move || {
                *counters = SearchThread::new(shared, move_history, tier).help(number)
            }));
        }
        let mut best = BestLine { line: Vec::new(), counters: Counters::default() };
        threads::with_helpers(helpers, &mut || {
            let _stop_helpers = StopHelpers(&shared.finished);
            best = SearchThread::new(shared, &mut own[0], tier).iterative_deepening(listener);
        });
        helped.into_iter().for_each(|counters| best.counters += counters);
        best
    }
}
