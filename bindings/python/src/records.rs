//! The native part of `sowstone.read_record`.

use std::path::PathBuf;

use pyo3::prelude::*;
use sowstone_referee::RecordError;
use sowstone_referee::merge::Merge;
use sowstone_referee::record::GameRecord;
use sowstone_referee::report::Rows;

use crate::convert::{dict, refuse, warn};

/// Rows as dicts: those of the games, and those of the moves.
#[derive(Default, IntoPyObject)]
pub(crate) struct Tables(Vec<Py<PyAny>>, Vec<Py<PyAny>>);

impl Tables {
    pub(crate) fn add(
        &mut self,
        py: Python,
        game: &GameRecord,
        rules: &sowstone::Board,
    ) -> PyResult<()> {
        for (kind, table) in [(Rows::Game, &mut self.0), (Rows::Move, &mut self.1)] {
            let rows = kind
                .of(game, rules)
                .map_err(|cause| refuse(format!("game {}: {cause}", game.id)))?;
            for row in rows {
                table.push(dict(py, kind.columns().zip(&row))?);
            }
        }
        py.check_signals()
    }
}

struct Failure(PyErr);

impl From<RecordError> for Failure {
    fn from(error: RecordError) -> Self {
        Self(refuse(error))
    }
}

#[pyfunction]
pub(crate) fn read_records(py: Python, paths: Vec<PathBuf>, pool: bool) -> PyResult<Tables> {
    let mut merge = Merge::open(&paths, pool).map_err(refuse)?;
    let spec: String = merge.plans().take(1).map(|plan| plan.game.as_str()).collect();
    let rules = sowstone::Board::new(&spec).map_err(refuse)?;
    let (mut tables, mut warnings) = (Tables::default(), Vec::new());
    let read = merge.read(|game, _| {
        warnings.extend(game.contradiction(&rules));
        tables.add(py, game, &rules).map_err(Failure)
    });
    read.map_err(|Failure(error)| error)?;
    let findings = merge.findings;
    warn(py, [warnings, findings.gaps, findings.strangers, findings.remarks].concat())?;
    Ok(tables)
}
