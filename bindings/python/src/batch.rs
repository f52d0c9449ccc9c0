//! The native part of `sowstone.Batch`.

use numpy::PyArrayDyn;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use sowstone_core::random::{Random, Seed};
use sowstone_engine::batch::{self, Step};

use crate::board::{Board, shaped, whole_numbers};
use crate::convert::{Count, refuse};

#[pyclass(module = "sowstone._native")]
pub(crate) struct Batch {
    games: batch::Batch,
    random: Random,
}

impl Batch {
    fn arrays<'py>(&self, py: Python<'py>, step: Step) -> PyResult<Bound<'py, PyTuple>> {
        let (games, layout) = (self.games.games(), self.games.layout());
        (
            shaped(py, step.observations, &[&[games], &layout.shape[..]].concat())?,
            shaped(py, step.masks, &[games, layout.actions])?,
            shaped(py, step.rewards, &[games])?,
            shaped(py, step.done, &[games])?,
            shaped(py, step.turns, &[games])?,
        )
            .into_pyobject(py)
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(rules: &Board, size: Count, seed: Option<Count>) -> PyResult<Self> {
        let random = Random::new(seed.map_or_else(Seed::fresh, |seed| Seed(seed.0)));
        Ok(Self { games: batch::Batch::new(&rules.0, size.size()).map_err(refuse)?, random })
    }

    fn reset<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let step = py.detach(|| self.games.reset());
        self.arrays(py, step)
    }

    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, (_, actions)) = (actions.py(), whole_numbers(actions)?);
        let step = py.detach(|| self.games.step(&actions)).map_err(refuse)?;
        self.arrays(py, step)
    }

    fn random_actions<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<i64>>> {
        shaped(py, self.games.random_actions(&mut self.random), &[self.games.games()])
    }

    fn fen(&self, game: Count) -> PyResult<String> {
        self.games.fen(game.size()).ok_or_else(|| PyIndexError::new_err("there is no such game"))
    }
}
