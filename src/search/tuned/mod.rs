//! The search that `best` plays with: iterative deepening over a principal variation search, on
//! threads that share a transposition table and keep out of each other's way.
//!
//! With a network it is [selective](selection). With any other evaluation it prunes nothing that
//! could change the result, so it proves whatever is decided in its depth.

mod glance;
mod node;
mod ordering;
mod root;
mod selection;
mod table;
mod worker;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::{io, thread};

use self::ordering::Experience;
use self::table::Table;
use self::worker::Worker;
use super::{Decision, Listener, SearchHints, Task, Watch};
use crate::base::cpu::{self, Job, Tier};
use crate::base::threads::{self, Busy};
use crate::eval::Judge;
use crate::protocol::Counters;
use crate::solve::Endgames;

/// Shallower searches are over too soon to be worth telling the other threads of.
const LEAST_SHARED_DEPTH: u32 = 5;

/// The memory that lasts from one search to the next in a game.
pub(crate) struct Searcher {
    table: Table,
    /// One for each thread.
    experience: Vec<Experience>,
    busy: Busy,
}

impl Searcher {
    pub(crate) fn new<G: SearchHints>(bytes: usize, threads: usize) -> io::Result<Self> {
        let experience = (0..threads.max(1)).map(|_| Experience::new(G::MOVE_CODES)).collect();
        Ok(Self { table: Table::new(bytes)?, experience, busy: Busy::new() })
    }

    /// Has the system hand over the table's memory now, while no clock runs.
    pub(crate) fn warm_up(&mut self) {
        self.table.touch();
    }

    /// After this, searches go exactly as they would in a new process.
    pub(crate) fn forget(&mut self) {
        self.table.forget();
        self.experience.iter_mut().for_each(Experience::forget);
    }

    pub(crate) fn search<G: SearchHints>(
        &mut self,
        task: &Task<G>,
        evaluation: &impl Judge<G>,
        endgames: Option<&dyn Endgames<G>>,
        listener: Listener<G::Move>,
    ) -> Decision<G::Move> {
        self.table.begin_search();
        let team = Team {
            task,
            evaluation,
            endgames,
            table: &self.table,
            busy: &self.busy,
            least_shared_depth: if self.experience.len() > 1 {
                LEAST_SHARED_DEPTH
            } else {
                u32::MAX
            },
            watch: Watch::new(task),
            nodes: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        };
        let experience = &mut self.experience;
        cpu::dispatch(Launch { team: &team, experience, listener })
    }
}

/// What the threads of one search share.
struct Team<'a, G: SearchHints, E> {
    task: &'a Task<'a, G>,
    evaluation: &'a E,
    endgames: Option<&'a dyn Endgames<G>>,
    table: &'a Table,
    busy: &'a Busy,
    /// Out of reach for a single thread.
    least_shared_depth: u32,
    watch: Watch<'a>,
    nodes: AtomicU64,
    /// Tells the helpers that the leading thread is done.
    finished: AtomicBool,
}

/// Sends the helpers home, even if a game's code has made the leading thread panic.
struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

struct Launch<'a, 'b, G: SearchHints, E> {
    team: &'a Team<'a, G, E>,
    experience: &'a mut [Experience],
    listener: Listener<'b, G::Move>,
}

impl<G: SearchHints, E: Judge<G>> Job for Launch<'_, '_, G, E> {
    type Output = Decision<G::Move>;

    fn run<T: Tier>(self, tier: T) -> Self::Output {
        let Self { team, experience, listener } = self;
        let (own, others) = experience.split_at_mut(1);
        thread::scope(|scope| {
            let help =
                |(number, experience)| move || Worker::new(team, experience, tier).help(number);
            let helpers = threads::spawn_each(scope, (1..).zip(others).map(help));
            let mut decision = {
                let _dismissal = Dismissal(&team.finished);
                Worker::new(team, &mut own[0], tier).lead(listener)
            };
            for helper in helpers {
                decision.counters += helper.join().unwrap_or_else(|_| Counters::default());
            }
            decision
        })
    }
}
