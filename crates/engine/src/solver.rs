//! The library's solver, which finds game-theoretic values.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use sowstone_core::random::{Random, Seed};
use sowstone_games::sowing::tablebase::{self, Sample, SampleError};
use sowstone_search::solve::{Bounds, Effort, Resources};
use sowstone_search::{StopHandle, Upkeep};
use sowstone_system::capacity::{self, MEGABYTES};
use sowstone_system::threads::THREADS;
use web_time::Instant;

use crate::catalog::DynSolver;
use crate::{Board, Entry, Error, ExactValue, OptionError};

const MILLIS_BETWEEN_REPORTS: u64 = 100;

/// Finds the value of a position under perfect play, in any game.
///
/// It allocates its transposition table at its first position. It keeps what it proves from one
/// position to the next, until [`forget`](Self::forget) or a board of another game.
///
/// ```
/// # use sowstone_engine as sowstone;
/// use sowstone::{Board, ExactValue, Question, Solver, Verdict};
///
/// let (mut board, mut solver) = (Board::new("connect4")?, Solver::default());
/// board.push_all("4453")?;
/// assert_eq!(solver.solve(&board)?.value, ExactValue::Score(-2));
///
/// let question = Question::new().weak().all_moves();
/// let solution = solver.solve_with(&Board::new("konane:4x4")?, &question, |_| {})?;
/// assert_eq!(solution.value, ExactValue::Verdict(Verdict::Loss));
/// assert_eq!(solution.moves.len(), 4);
/// # Ok::<(), sowstone::Error>(())
/// ```
#[derive(Default)]
pub struct Solver {
    pub(crate) options: SolverOptions,
    pub(crate) loaded: Option<(Entry, Box<dyn DynSolver>)>,
    pub(crate) upkeep: Upkeep,
    /// See [`Resources::plain`].
    pub(crate) plain: bool,
}

/// What a [`Solver`] may use. Take the default, and change its fields.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct SolverOptions {
    /// How many threads search each position, from 1 to 256. The default is 1.
    pub threads: usize,
    /// The size of the transposition table. The default is 64.
    pub hash_megabytes: usize,
    /// Whether to look positions up among the solved openings, as the solver does by default.
    pub book: bool,
    /// A folder of tablebases, which is only read. By default the solver uses the user's cache, and
    /// builds small tablebases there.
    pub tables: Option<PathBuf>,
}

impl Default for SolverOptions {
    fn default() -> Self {
        Self { threads: 1, hash_megabytes: 64, book: true, tables: None }
    }
}

/// What to find out about a position. By default that is its exact value, however long it takes.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Question {
    pub(crate) weak: bool,
    pub(crate) all_moves: bool,
    pub(crate) goal: Option<i32>,
    pub(crate) node_limit: Option<u64>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) stop: StopHandle,
}

impl Question {
    /// The default question.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks only who wins (a weak solution), which is quicker.
    pub fn weak(self) -> Self {
        Self { weak: true, ..self }
    }

    /// Asks only whether the [score](ExactValue::Score) reaches `goal`. The answer is then a bound, in
    /// a game that has such scores.
    pub fn goal(self, goal: i32) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// Asks for the value of each legal move as well.
    pub fn all_moves(self) -> Self {
        Self { all_moves: true, ..self }
    }

    /// Gives up after this long.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { time_limit: Some(time), ..self }
    }

    /// Gives up when `handle` is stopped.
    pub fn stop(self, handle: &StopHandle) -> Self {
        Self { stop: handle.clone(), ..self }
    }
}

/// The answer to a [`Question`]. It prints as its value, and then `MOVE:VALUE` for each move.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// The value of the position.
    pub value: ExactValue,
    /// Each legal move with its value, if they were asked for.
    pub moves: Vec<(String, ExactValue)>,
    /// The node count: positions whose moves were generated.
    pub nodes: u64,
    /// How long the search took.
    pub time: Duration,
}

/// How far a solver has come.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct SolverProgress {
    /// The nodes so far.
    pub nodes: u64,
    /// The time so far.
    pub time: Duration,
    /// The range that the score lies in, if it has just been narrowed. In a sowing game it includes
    /// the seeds that are won already.
    pub narrowed: Option<RangeInclusive<i32>>,
}

impl Solver {
    /// A solver with these options, if they are in range and the machine has the memory.
    pub fn new(options: SolverOptions) -> Result<Self, OptionError> {
        let SolverOptions { threads, hash_megabytes, .. } = options;
        for (name, value, range) in
            [("threads", threads, THREADS), ("hash", hash_megabytes, MEGABYTES)]
        {
            if !range.contains(&(value as u64)) {
                let allowed = format!("a whole number from {} to {}", range.start(), range.end());
                return Err(OptionError::bad_value(name, value, &allowed));
            }
        }
        if let Some(folder) = options.tables.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(OptionError::bad_value("tables", folder.display(), "a folder that exists"));
        }
        capacity::afford(hash_megabytes as u64)?;
        Ok(Self { options, ..Self::default() })
    }

    /// Switches to the game of `board` now, instead of at the next solve.
    pub fn set_game(&mut self, board: &Board) -> Result<(), Error> {
        self.load(board).map(drop)
    }

    /// Prefaults the transposition table, so that a timed search does not wait for page faults.
    pub fn warm_up(&mut self, board: &Board) -> Result<(), Error> {
        self.set_game(board).map(|()| self.upkeep.run_deferred())
    }

    /// Forgets all that it has proven, so that the next search runs as in a new solver.
    pub fn forget(&mut self) {
        self.loaded.iter_mut().for_each(|(_, solver)| solver.forget());
    }

    /// The warnings about tablebases since the last call. The solver goes on without those tables.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.upkeep.take_warnings()
    }

    /// The exact value of `board`, which may be a finished game. There is no time limit, and the
    /// opening of a large board can take for ever.
    pub fn solve(&mut self, board: &Board) -> Result<Solution, Error> {
        self.solve_with(board, &Question::new(), |_| {})
    }

    /// Answers any [`Question`]. `on_progress` is called about ten times a second, and whenever the
    /// score has been narrowed, from any of the solver's threads.
    pub fn solve_with(
        &mut self,
        board: &Board,
        question: &Question,
        on_progress: impl Fn(&SolverProgress) + Sync,
    ) -> Result<Solution, Error> {
        let solver = self.load(board)?;
        let (started, next_report, counted) =
            (Instant::now(), AtomicU64::new(MILLIS_BETWEEN_REPORTS), AtomicU64::new(0));
        let must_stop = |nodes| {
            let time = started.elapsed();
            let millis = time.as_millis() as u64;
            if millis >= next_report.load(Relaxed) {
                next_report.store(millis + MILLIS_BETWEEN_REPORTS, Relaxed);
                counted.store(nodes, Relaxed);
                on_progress(&SolverProgress { nodes, time, narrowed: None });
            }
            question.stop.is_stopped()
                || question.time_limit.is_some_and(|limit| time >= limit)
                || question.node_limit.is_some_and(|limit| nodes >= limit)
        };
        let on_narrowed = |known: Bounds| {
            let (nodes, narrowed) = (counted.load(Relaxed), Some(known.lower..=known.upper));
            on_progress(&SolverProgress { nodes, time: started.elapsed(), narrowed });
        };
        let has_patience = || question.time_limit.is_none_or(|limit| started.elapsed() < limit / 2);
        let effort =
            Effort::new(&must_stop).with_listener(&on_narrowed).with_patience(&has_patience);
        let (value, moves) = solver.solve(board, question, &effort);
        Ok(Solution { value, moves, nodes: effort.nodes(), time: started.elapsed() })
    }

    /// Random positions with `seeds` seeds on the board, and their values from the endgame tables.
    #[doc(hidden)]
    pub fn sample(
        &self,
        rules: &Board,
        seeds: u32,
        count: usize,
        seed: Seed,
        stop: &StopHandle,
    ) -> Result<Sample, SampleError> {
        let tables = rules.entry().exact_tablebase_rules();
        let tables = tables.ok_or_else(|| SampleError::NotExact(rules.spec()))?;
        let must_stop = |_| stop.is_stopped();
        tablebase::sample(
            tables,
            &self.resources(),
            seeds,
            count,
            &mut Random::new(seed),
            &Effort::new(&must_stop),
        )
    }

    fn resources(&self) -> Resources {
        let SolverOptions { threads, hash_megabytes, book, tables } = self.options.clone();
        let (bytes, upkeep) = (hash_megabytes << 20, self.upkeep.clone());
        Resources { bytes, threads, book, tables, plays: false, plain: self.plain, upkeep }
    }

    pub(crate) fn load(&mut self, board: &Board) -> Result<&mut dyn DynSolver, Error> {
        let entry = board.entry();
        let loaded = match self.loaded.take().filter(|(known, _)| known.is_same(entry)) {
            Some(loaded) => loaded,
            None => {
                self.upkeep = Upkeep::default();
                let (solver, megabytes) =
                    (entry.solver(&self.resources()), self.options.hash_megabytes);
                (entry.clone(), solver.map_err(|cause| Error::Allocation { megabytes, cause })?)
            }
        };
        Ok(&mut *self.loaded.insert(loaded).1)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Solver").field("options", &self.options).finish_non_exhaustive()
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.value.fmt(out)?;
        self.moves.iter().try_for_each(|(text, value)| write!(out, " {text}:{value}"))
    }
}
