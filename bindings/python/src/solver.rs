//! The native part of `sowstone.Solver`.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use sowstone::game::PositionLine;
use sowstone::{ExactValue, Question, Solution, SolverOptions};
use sowstone_core::random::Seed;
use sowstone_protocol::PositionFile;
use sowstone_system::threads::{THREADS, cores};

use crate::background;
use crate::board::{Board, shaped};
use crate::convert::{Count, refuse, warn};

const BETWEEN_REPORTS: Duration = Duration::from_millis(100);
/// A sampled position's pits and value, twice over while the vectors grow.
const SAMPLE_BYTES: u64 = 52;

/// Whether it is weak, whether it is for all moves, and the time limit in seconds.
type Asked = (bool, bool, Option<f64>);

fn question((weak, all_moves, seconds): Asked) -> PyResult<Question> {
    let question = if weak { Question::new().weak() } else { Question::new() };
    let question = if all_moves { question.all_moves() } else { question };
    let time = seconds.map_or(Ok(Duration::MAX), Duration::try_from_secs_f64);
    Ok(question.time_limit(time.map_err(|_| refuse("a time limit is a number of seconds from 0"))?))
}

fn value(py: Python, value: ExactValue) -> PyResult<Py<PyAny>> {
    match value {
        ExactValue::Score(score) => score.into_py_any(py),
        ExactValue::Verdict(verdict) => verdict.to_string().into_py_any(py),
        _ => Ok(py.None()),
    }
}

/// The fields of Python's `Solution`.
fn fields(py: Python, solution: Solution) -> PyResult<Py<PyAny>> {
    let moves = pyo3::types::PyDict::new(py);
    solution
        .moves
        .into_iter()
        .try_for_each(|(name, worth)| moves.set_item(name, value(py, worth)?))?;
    (value(py, solution.value)?, moves, solution.nodes, solution.time.as_secs_f64()).into_py_any(py)
}

#[pyclass(module = "sowstone._native", frozen)]
pub(crate) struct Solver {
    solver: Mutex<sowstone::Solver>,
    /// The options for work that takes every core unless the user has set the threads.
    in_bulk: SolverOptions,
}

#[pymethods]
impl Solver {
    #[new]
    fn new(
        threads: Option<Count>,
        hash: Count,
        book: bool,
        tables: Option<PathBuf>,
    ) -> PyResult<Self> {
        let mut options = SolverOptions::default();
        (options.hash_megabytes, options.book, options.tables) = (hash.size(), book, tables);
        options.threads = threads.map_or(1, Count::size);
        let solver = Mutex::new(sowstone::Solver::new(options.clone()).map_err(refuse)?);
        options.threads = threads.map_or(cores().min(*THREADS.end() as usize), Count::size);
        Ok(Self { solver, in_bulk: options })
    }

    fn solve(&self, board: &Bound<Board>, asked: Asked) -> PyResult<Py<PyAny>> {
        let (py, board, question) = (board.py(), board.try_borrow()?.0.clone(), question(asked)?);
        let (solution, warnings) = background::run(py, |caller| {
            let mut solver = caller.lock(&self.solver)?;
            let solution = solver.solve_with(&board, &question.stop(&caller.stop), |_| {});
            Ok((solution.map_err(refuse)?, solver.take_warnings()))
        })?;
        warn(py, warnings)?;
        fields(py, solution)
    }

    fn solve_many(
        &self,
        py: Python,
        rules: &Board,
        texts: Vec<String>,
        asked: Asked,
        progress: Py<PyAny>,
    ) -> PyResult<Vec<Py<PyAny>>> {
        let (rules, question, progress) = (&rules.0, question(asked)?, &progress);
        let (solutions, warnings) = background::run(py, |caller| {
            let (lines, doubts) =
                read(rules, texts.iter().take_while(|_| !caller.stop.is_stopped()))?;
            let (mut solver, shown) = (
                sowstone::Solver::new(self.in_bulk.clone()).map_err(refuse)?,
                Mutex::new(Instant::now()),
            );
            let tell = |solved: usize| {
                if let Some(mut shown) =
                    shown.try_lock().ok().filter(|it| it.elapsed() > BETWEEN_REPORTS)
                {
                    caller.ask(move |py| progress.call1(py, (solved,)).map(drop));
                    *shown = Instant::now();
                }
            };
            let solutions = solver
                .solve_many(rules, &lines, &question.stop(&caller.stop), tell)
                .map_err(refuse)?;
            let doubt = |(place, mut file): (usize, PositionFile)| {
                let warning = file.warning(Some(&solutions.get(place)?.value.to_string()))?;
                Some(format!("line {}: {warning}", place + 1))
            };
            let warnings = Vec::from_iter(doubts.into_iter().find_map(doubt));
            Ok((solutions, [warnings, solver.take_warnings()].concat()))
        })?;
        warn(py, warnings)?;
        solutions.into_iter().map(|solution| fields(py, solution)).collect()
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        rules: &Board,
        seeds: Count,
        count: Count,
        seed: Option<Count>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (rules, count) = (&rules.0, count.of_rows(SAMPLE_BYTES)?);
        let (seeds, seed) = (
            u32::try_from(seeds.0).unwrap_or(u32::MAX),
            seed.map_or_else(Seed::fresh, |it| Seed(it.0)),
        );
        let mut solver = sowstone::Solver::new(self.in_bulk.clone()).map_err(refuse)?;
        let lent = &mut solver;
        let sample = background::run(py, move |caller| {
            lent.sample(rules, seeds, count, seed, &caller.stop).map_err(refuse)
        });
        warn(py, solver.take_warnings())?;
        let sample = sample?;
        let width = sample.pits.len().checked_div(count).unwrap_or(0);
        (shaped(py, sample.pits, &[count, width])?, shaped(py, sample.values, &[count])?)
            .into_bound_py_any(py)
    }
}

/// The place of a line whose score could have been a move, and the file as it stood after that line.
type Doubt<'a> = (usize, PositionFile<'a>);

/// Checks the lines as `sowstone solve` reads them.
fn read<'a, 'b>(
    rules: &'a sowstone::Board,
    texts: impl Iterator<Item = &'b String>,
) -> PyResult<(Vec<PositionLine>, Vec<Doubt<'a>>)> {
    let (mut file, mut lines, mut doubts) = (PositionFile::new(rules), Vec::new(), Vec::new());
    for (place, text) in texts.enumerate() {
        let refusal =
            |cause: &dyn std::fmt::Display| refuse(format!("line {}: {cause}", place + 1));
        let text = sowstone_core::text::content(text);
        if text.is_empty() {
            return Err(refusal(&"it has no position: leave it out, or write startpos"));
        }
        let line = file.read(text).map_err(|cause| refusal(&cause))?;
        rules.at(&line).map_err(|cause| refusal(&cause))?;
        doubts.extend(file.is_in_doubt().then(|| (place, file.clone())));
        lines.push(line);
    }
    Ok((lines, doubts))
}
