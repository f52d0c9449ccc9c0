//! The three programs, as the wheel's scripts run them.

use std::ffi::OsString;
use std::process::ExitCode;

use pyo3::prelude::*;
use sowstone::{Catalog, engine_main, lab_main, referee_main};
use sowstone_system::invocation;

/// Tells the referee how to start the built-in engine, which has no executable of its own here.
#[pyfunction]
pub(crate) fn set_own_command(words: Vec<OsString>) {
    invocation::set_own_command(words);
}

/// Runs the program that the first argument names, and returns its exit code.
#[pyfunction]
pub(crate) fn run_program(py: Python, arguments: Vec<OsString>) -> u8 {
    let main = match arguments.first().and_then(|name| name.to_str()) {
        Some("sowstone-referee") => referee_main,
        Some("sowstone-lab") => lab_main,
        _ => engine_main,
    };
    invocation::set_arguments(arguments);
    let code = py.detach(|| main(Catalog::default()));
    (0..u8::MAX).find(|&number| ExitCode::from(number) == code).unwrap_or(1)
}
