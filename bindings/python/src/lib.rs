//! `sowstone._native`: the part of the Python package that calls the library. It holds no rule and no
//! search. `Board` is all here, for speed; the other classes are wrapped in `../sowstone`.

mod background;
mod batch;
mod board;
mod convert;
mod engine;
mod move_names;
mod programs;
mod records;
mod referee;
mod solver;
mod training;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        batch::Batch,
        board::Board,
        convert::SowstoneError,
        engine::{Engine, textbook_search},
        programs::{run_program, set_own_command},
        records::read_records,
        referee::play_match,
        solver::Solver,
        training::read_training_data,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
