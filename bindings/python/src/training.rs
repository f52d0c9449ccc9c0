//! The native part of `sowstone.read_training_data`.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use sowstone_engine::training::{DataFile, Label};
use sowstone_system::capacity;

use crate::board::shaped;
use crate::convert::refuse;

#[pyfunction]
pub(crate) fn read_training_data(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyAny>> {
    let catalog = sowstone::Catalog::default();
    let (file, lines) = DataFile::open(&path, &catalog).map_err(refuse)?;
    let layout = file.rules().tensor_layout().map_err(refuse)?;
    // A position takes seven bytes of a file or more, and a cell two bytes of memory.
    let positions = path.metadata().map_or(0, |found| found.len() / 7);
    capacity::afford((2 * positions * layout.observation_length() as u64) >> 20).map_err(refuse)?;
    let (mut observations, mut labels, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    let (mut proven, mut games) = (Vec::new(), Vec::new());
    for (game, line) in (0_i64..).zip(lines) {
        let mut rows = Vec::new();
        file.parse(&line.map_err(refuse)?).map_err(refuse)?.visit(|board, label, target| {
            rows.extend(target.map(|target| (board.observation(board.turn()), label, target)));
        });
        for (observation, label, target) in rows.into_iter().rev() {
            observations.extend(observation.map_err(refuse)?);
            labels.extend(label.points());
            targets.push(target);
            proven.push(matches!(label, Label::Proven(_)));
            games.push(game);
        }
        py.check_signals()?;
    }
    let rows = [games.len()];
    (
        file.rules().spec(),
        shaped(py, observations, &[&rows[..], &layout.shape[..]].concat())?,
        shaped(py, labels, &rows)?,
        shaped(py, targets, &rows)?,
        shaped(py, proven, &rows)?,
        shaped(py, games, &rows)?,
    )
        .into_bound_py_any(py)
}
