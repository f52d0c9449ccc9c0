//! Each move's name as a Python string, made once. Making them anew would take most of the time of
//! a loop over `legal_moves`.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use sowstone::Board;

use crate::convert::refuse;

/// For each action of a game, its name for either side.
pub(crate) struct MoveNames(Vec<[OnceLock<Py<PyString>>; 2]>);

impl MoveNames {
    pub(crate) fn of(board: &Board) -> PyResult<Arc<Self>> {
        static BY_SPEC: Mutex<BTreeMap<String, Arc<MoveNames>>> = Mutex::new(BTreeMap::new());
        let actions = board.tensor_layout().map_err(refuse)?.actions;
        let new = || Arc::new(Self((0..actions).map(|_| Default::default()).collect()));
        let mut by_spec = BY_SPEC.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(by_spec.entry(board.spec()).or_insert_with(new).clone())
    }

    pub(crate) fn legal_moves<'py>(
        &self,
        py: Python<'py>,
        board: &Board,
    ) -> PyResult<Bound<'py, PyList>> {
        let (actions, side) = (board.legal_actions(), board.colour_of(board.turn()));
        let name = |&action: &usize| &self.0[action][side];
        if actions.iter().any(|action| name(action).get().is_none()) {
            for (action, text) in actions.iter().zip(board.legal_moves()) {
                let _ = name(action).set(PyString::new(py, &text).unbind());
            }
        }
        PyList::new(py, actions.iter().map(|action| name(action).get()))
    }
}
