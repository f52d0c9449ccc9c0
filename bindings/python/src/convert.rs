//! Errors, numbers and plain data between Rust and Python.

use std::fmt::Display;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use serde::Serialize;
use serde_json::Value;
use sowstone_core::game::Side;
use sowstone_system::capacity;

pyo3::create_exception!(
    sowstone,
    SowstoneError,
    PyValueError,
    "Bad input. The message is the one that the command line gives."
);

pub(crate) fn refuse(cause: impl Display) -> PyErr {
    SowstoneError::new_err(cause.to_string())
}

/// A whole number from 0. Unlike `u64`, it refuses any other with a `ValueError`.
#[derive(Clone, Copy)]
pub(crate) struct Count(pub(crate) u64);

impl FromPyObject<'_, '_> for Count {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let refusal =
            |_| refuse(format!("bad number {:?}: it takes a whole number from 0", &*value));
        value.extract().map(Self).map_err(refusal)
    }
}

impl Count {
    pub(crate) fn size(self) -> usize {
        usize::try_from(self.0).unwrap_or(usize::MAX)
    }

    /// The count, if the machine has room for so many rows of `bytes`.
    pub(crate) fn of_rows(self, bytes: u64) -> PyResult<usize> {
        capacity::afford(self.0.saturating_mul(bytes) >> 20).map(|_| self.size()).map_err(refuse)
    }

    pub(crate) fn side(self) -> PyResult<Side> {
        Side::BOTH.get(self.size()).copied().ok_or_else(|| refuse("a player is 0 or 1"))
    }
}

/// What JSON would make of `data`, as dicts, lists, strings and numbers.
pub(crate) fn plain(py: Python, data: impl Serialize) -> PyResult<Py<PyAny>> {
    from_json(py, &serde_json::to_value(data).map_err(refuse)?)
}

pub(crate) fn from_json(py: Python, value: &Value) -> PyResult<Py<PyAny>> {
    match value {
        Value::Null => Ok(py.None()),
        Value::Bool(truth) => truth.into_py_any(py),
        Value::Number(number) => match number.as_i128() {
            Some(whole) => whole.into_py_any(py),
            None => number.as_f64().into_py_any(py),
        },
        Value::String(text) => text.into_py_any(py),
        Value::Array(items) => {
            let items: PyResult<Vec<_>> = items.iter().map(|item| from_json(py, item)).collect();
            PyList::new(py, items?)?.into_py_any(py)
        }
        Value::Object(fields) => dict(py, fields.iter().map(|(key, value)| (key.as_str(), value))),
    }
}

pub(crate) fn dict<'a, 'b>(
    py: Python,
    fields: impl Iterator<Item = (&'a str, &'b Value)>,
) -> PyResult<Py<PyAny>> {
    let dict = PyDict::new(py);
    for (key, value) in fields {
        // Rows share their keys, which saves most of their memory.
        dict.set_item(pyo3::types::PyString::intern(py, key), from_json(py, value)?)?;
    }
    dict.into_py_any(py)
}

pub(crate) fn warn(py: Python, warnings: impl IntoIterator<Item = String>) -> PyResult<()> {
    warnings.into_iter().try_for_each(|warning| {
        py.import("warnings")?.call_method1("warn", (warning, py.None(), 3)).map(drop)
    })
}
