//! `sowstone.Board`

use std::sync::{Arc, OnceLock};

use numpy::ndarray::IxDyn;
use numpy::{
    Element, PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};
use sowstone_core::game::{Outcome, PositionLine, Start};
use sowstone_referee::report::picture;

use crate::convert::{Count, refuse};
use crate::move_names::MoveNames;

/// A position of any game, with the moves that led to it.
///
/// `game` is a spec such as "connect4", "konane:6x6" or "oware". `position` is a position line:
/// "startpos moves 4 4", "fen F", or just the moves. Two boards are equal if they show the same
/// position of the same game, however they reached it.
#[pyclass(module = "sowstone")]
pub(crate) struct Board(pub(crate) sowstone::Board, OnceLock<Arc<MoveNames>>);

impl From<sowstone::Board> for Board {
    fn from(board: sowstone::Board) -> Self {
        Self(board, OnceLock::new())
    }
}

pub(crate) fn shaped<'py, T: Element>(
    py: Python<'py>,
    cells: Vec<T>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    // Without this, a missing numpy would be a panic.
    py.import(pyo3::intern!(py, "numpy"))?;
    PyArray1::from_vec(py, cells).reshape(IxDyn(shape))
}

/// Any array or nested list of whole numbers, as its shape and its cells.
pub(crate) fn whole_numbers(cells: &Bound<PyAny>) -> PyResult<(Vec<usize>, Vec<i64>)> {
    let py = cells.py();
    let given = py.import(pyo3::intern!(py, "numpy"))?.call_method1("asarray", (cells,))?;
    if let Ok(array) = given.extract::<PyReadonlyArrayDyn<i64>>() {
        return Ok((array.shape().into(), array.as_array().iter().copied().collect()));
    }
    let numbers = given
        .call_method1("astype", ("float64",))
        .map_err(|_| refuse("the array has to hold numbers"))?;
    let array = numbers.extract::<PyReadonlyArrayDyn<f64>>()?;
    let whole = |&cell: &f64| match cell.fract() == 0.0 {
        true => Ok(cell as i64),
        false => Err(refuse(format!("{cell} is no whole number"))),
    };
    Ok((array.shape().into(), array.as_array().iter().map(whole).collect::<PyResult<_>>()?))
}

impl Board {
    fn play(&mut self, text: &str) -> PyResult<String> {
        let place = self.0.moves().len() + 1;
        self.0.push(text).map_err(|cause| refuse(self.0.refusal(text, place, cause)))
    }
}

#[pymethods]
impl Board {
    #[new]
    #[pyo3(signature = (game, position = None))]
    fn new(game: &str, position: Option<&str>) -> PyResult<Self> {
        let rules = sowstone::Board::new(game).map_err(refuse)?;
        match position.filter(|line| !line.trim().is_empty()) {
            None => Ok(rules.into()),
            Some(line) => rules.at(&line.parse().map_err(refuse)?).map(Self::from).map_err(refuse),
        }
    }

    /// The board that `to_numpy` gives this array for. A flat array will do, such as Kaggle's board.
    ///
    /// `turn` is needed unless the rules allow only one side to move, as they do in Connect N.
    /// Under the pie rule, the same goes for `swapped`.
    #[staticmethod]
    #[pyo3(signature = (game, cells, turn = None, swapped = None))]
    fn from_array(
        game: &str,
        cells: &Bound<PyAny>,
        turn: Option<Count>,
        swapped: Option<bool>,
    ) -> PyResult<Self> {
        let ((shape, cells), turn) = (whole_numbers(cells)?, turn.map(Count::side).transpose()?);
        Self::new(game, None)?
            .0
            .at_cells(&shape, &cells, turn, swapped)
            .map(Self::from)
            .map_err(refuse)
    }

    /// The game's full spec, such as "connect4:7x6".
    #[getter]
    fn game(&self) -> String {
        self.0.spec()
    }

    /// The player to move: 0 for the first and 1 for the second. In Kalah, turns do not alternate.
    #[getter]
    fn turn(&self) -> usize {
        self.0.turn() as usize
    }

    /// Whether the players have changed sides under the pie rule.
    #[getter]
    fn swapped(&self) -> bool {
        self.0.has_swapped()
    }

    /// A new list of the moves that have been played.
    #[getter]
    fn moves(&self) -> &[String] {
        self.0.moves()
    }

    /// The legal moves, always in the same order. There are none once the game is over.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        match self.1.get() {
            Some(names) => names.legal_moves(py, &self.0),
            None => MoveNames::of(&self.0)
                .and_then(|names| self.1.get_or_init(|| names).legal_moves(py, &self.0)),
        }
    }

    /// Plays a move, and returns it as the game spells it. An illegal one changes nothing.
    fn push(&mut self, r#move: &Bound<PyAny>) -> PyResult<String> {
        match r#move.cast::<PyString>() {
            Ok(text) => self.play(text.to_str()?),
            Err(_) => self.play(r#move.str()?.to_str()?),
        }
    }

    /// Takes back the last move, and returns it.
    fn pop(&mut self) -> PyResult<String> {
        self.0.pop().ok_or_else(|| PyIndexError::new_err("there is no move to take back"))
    }

    /// An independent board with the same moves.
    fn copy(&self) -> Self {
        Self(self.0.clone(), self.1.clone())
    }

    /// None while the game goes on, and then "p1win", "p2win" or "draw".
    fn result(&self) -> Option<&'static str> {
        self.0.result().map(Outcome::word)
    }

    /// Whether the game has ended.
    fn is_game_over(&self) -> bool {
        self.0.result().is_some()
    }

    /// In a sowing game, both players' seeds: those in the stores, or the final count.
    fn stores(&self) -> Option<(u32, u32)> {
        self.0.stores().map(|stores| stores.0.into())
    }

    /// The position as one line of text, without its history.
    fn fen(&self) -> String {
        self.0.fen()
    }

    /// The whole game so far, as a position line.
    fn line(&self) -> String {
        self.0.line().to_string()
    }

    /// The position as an array.
    ///
    /// In Konane and Connect N it has the rows from the top, with 0 for an empty cell, 1 for the colour
    /// that began the game, and 2 for the other. In a sowing game it has the numbers of the fen:
    /// South's pits, North's pits, South's store and North's.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
        let (shape, cells) = self.0.cells().map_err(refuse)?;
        shaped(py, cells, &shape)
    }

    /// The position as `player` sees it, for a network. By default that is the player to move.
    #[pyo3(signature = (player = None))]
    fn observation<'py>(
        &self,
        py: Python<'py>,
        player: Option<Count>,
    ) -> PyResult<Bound<'py, PyArrayDyn<i16>>> {
        let side = player.map_or(Ok(self.0.turn()), Count::side)?;
        let shape = self.0.tensor_layout().map_err(refuse)?.shape;
        shaped(py, self.0.observation(side).map_err(refuse)?, &shape)
    }

    /// The greatest number that an observation of this game can hold.
    #[getter]
    fn observation_limit(&self) -> PyResult<i16> {
        Ok(self.0.tensor_layout().map_err(refuse)?.highest)
    }

    /// For each action of the game, 1 if it is legal and 0 if not.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<i8>>> {
        let mask = self.0.action_mask().map_err(refuse)?;
        let shape = [mask.len()];
        shaped(py, mask, &shape)
    }

    /// The action of each legal move, in the order of `legal_moves`.
    fn legal_actions(&self) -> Vec<usize> {
        self.0.legal_actions()
    }

    /// The legal move that an action stands for.
    fn move_of(&self, action: i64) -> PyResult<String> {
        self.0.move_of(action).map_err(refuse)
    }

    /// The position as an SVG picture, with the last move marked.
    fn svg(&self) -> Option<String> {
        picture(&self.0).map(String::from)
    }

    fn _repr_svg_(&self) -> Option<String> {
        self.svg()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        match self.0.line() {
            PositionLine { start: Start::Initial, moves } if moves.is_empty() => {
                format!("Board('{}')", self.0.spec())
            }
            line => format!("Board('{}', '{line}')", self.0.spec()),
        }
    }

    fn __eq__(&self, other: PyRef<Self>) -> bool {
        let identity = |board: &sowstone::Board| (board.result(), board.fen(), board.spec());
        identity(&self.0) == identity(&other.0)
    }

    fn __hash__(&self) -> u64 {
        sowstone_core::hash::text(0, &self.0.fen())
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.copy()
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, [self.game(), self.line()])
    }
}
