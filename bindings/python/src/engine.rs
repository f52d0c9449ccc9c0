//! The native part of `sowstone.Engine`, `minimax` and `alphabeta`.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};
use sowstone::{Counters, Error, Info, Limit, Request, Score, SearchResult, StopHandle, TermScore};
use sowstone_engine::own_evaluation::{self, Found};

use crate::background::{self, Caller};
use crate::board::Board;
use crate::convert::{Count, plain, refuse, warn};

/// The depth, the nodes and the milliseconds.
type Limits = (Option<Count>, Option<Count>, Option<Count>);

fn limit((depth, nodes, movetime): Limits) -> Limit {
    let mut limit = Limit::default();
    (limit.depth, limit.nodes) = (depth.map(|it| it.0), nodes.map(|it| it.0));
    limit.movetime = movetime.map(|millis| Duration::from_millis(millis.0));
    limit
}

#[pyclass(module = "sowstone._native", frozen)]
#[derive(Default)]
pub(crate) struct Engine {
    engine: Mutex<sowstone::Engine>,
    /// The handle of the search that is running, or of the last one.
    searching: Mutex<StopHandle>,
}

impl Engine {
    /// Lends the engine to `work` in the background, and returns its answer as plain data.
    fn with<'a, R: Serialize + Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut sowstone::Engine, &Caller<'a>) -> Result<R, Error> + Send,
    ) -> PyResult<Py<PyAny>> {
        let (answer, warnings) = background::run(py, |caller| {
            let mut engine = caller.lock(&self.engine)?;
            self.searching.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&caller.stop);
            Ok((work(&mut engine, caller).map_err(refuse)?, engine.take_warnings()))
        })?;
        warn(py, warnings)?;
        plain(py, answer)
    }
}

/// A copy, so that the board stays free for other Python code during the search.
fn copied(board: &Bound<Board>) -> PyResult<sowstone::Board> {
    Ok(board.try_borrow()?.0.clone())
}

#[pymethods]
impl Engine {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn set_option(&self, py: Python, name: &str, value: &str) -> PyResult<Py<PyAny>> {
        self.with(py, |engine, _| engine.set_option(name, value))
    }

    fn option_names(&self) -> Vec<String> {
        sowstone::Options::default().list().into_iter().map(|option| option.name).collect()
    }

    fn new_game(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.with(py, |engine, _| {
            engine.new_game();
            Ok(())
        })
    }

    fn stop(&self) {
        self.searching.lock().unwrap_or_else(PoisonError::into_inner).stop();
    }

    fn search(
        &self,
        board: &Bound<Board>,
        limits: Limits,
        moves: &str,
        on_depth: Option<Py<PyAny>>,
    ) -> PyResult<Py<PyAny>> {
        let (py, board, on_depth) = (board.py(), copied(board)?, on_depth.as_ref());
        self.with(py, |engine, caller| {
            let request = Request::new(limit(limits)).moves(moves).stop(&caller.stop);
            let tell = |info: &Info| {
                if let Some(on_depth) = on_depth.filter(|_| info.score.is_some()) {
                    let mut counters = Counters::default();
                    counters.nodes = info.nodes.unwrap_or(0);
                    let line =
                        found(&info.pv, info.score, json!(info.proven), info.depth, counters);
                    caller.ask(move |py| on_depth.call1(py, (plain(py, line)?,)).map(drop));
                }
            };
            let SearchResult { pv, score, proven, depth, counters, .. } =
                engine.search_with(&board, &request, tell)?;
            Ok(found(&pv, score, json!(proven), depth, counters))
        })
    }

    fn analyse(&self, board: &Bound<Board>, limits: Limits) -> PyResult<Py<PyAny>> {
        let (py, board) = (board.py(), copied(board)?);
        self.with(py, |engine, caller| {
            engine.analyse_with(&board, &Request::new(limit(limits)).stop(&caller.stop), |_| {})
        })
    }

    fn review(&self, board: &Bound<Board>, limits: Limits) -> PyResult<Py<PyAny>> {
        let (py, board) = (board.py(), copied(board)?);
        self.with(py, |engine, caller| {
            engine.review_with(&board, &Request::new(limit(limits)).stop(&caller.stop), |_| {})
        })
    }

    fn evaluate(&self, board: &Bound<Board>) -> PyResult<Py<PyAny>> {
        let (py, board) = (board.py(), copied(board)?);
        self.with(py, |engine, _| Ok(engine.evaluate(&board)?.as_deref().map(TermScore::total)))
    }
}

/// The fields of Python's `SearchResult`, with `cp` in place of its `score`.
fn found(
    pv: &[String],
    score: Option<Score>,
    proven: Value,
    depth: Option<u64>,
    counters: Counters,
) -> Value {
    let (cp, mate) = match score {
        Some(Score::Cp(cp)) => (Some(cp), None),
        Some(Score::Mate(plies)) => (None, Some(plies)),
        None => (None, None),
    };
    json!({
        "pv": pv, "cp": cp, "mate": mate, "proven": proven, "depth": depth, "nodes": counters.nodes,
        "evals": counters.evaluations, "cutoffs": counters.cutoffs, "branching": counters.branching(),
    })
}

/// A Python exception on its way through a search.
struct Raised(PyErr);

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        Self(refuse(error))
    }
}

/// Returns the result's fields and, since JSON has no infinity, its estimate beside them.
#[pyfunction]
pub(crate) fn textbook_search(
    board: &Bound<Board>,
    depth: Count,
    prunes: bool,
    evaluate: &Bound<PyAny>,
) -> PyResult<(Py<PyAny>, f64)> {
    let py = board.py();
    let evaluate = |leaf: &sowstone::Board| {
        py.check_signals()?;
        let value = evaluate.call1((Board::from(leaf.clone()),))?;
        let refusal = || {
            refuse(format!(
                "the evaluation gave {value:?}, which is no number, for {}",
                leaf.line()
            ))
        };
        value.extract().ok().filter(|number: &f64| !number.is_nan()).ok_or_else(refusal)
    };
    let searched = own_evaluation::search(&copied(board)?, depth.0, prunes, |leaf| {
        evaluate(leaf).map_err(Raised)
    });
    let Found { pv, estimate, mate, proven, counters } = searched.map_err(|Raised(error)| error)?;
    let fields = found(&pv, mate.map(Score::Mate), json!(proven), Some(depth.0.max(1)), counters);
    Ok((plain(py, fields)?, estimate))
}
