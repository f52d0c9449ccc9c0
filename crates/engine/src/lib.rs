//! The library's main types: [`Board`], the engine and the solver, for any game of a [`Catalog`].
//! Every search is compiled here, once for each built-in game.
//!
//! This crate is internal, and may change in any version. Only the package `sowstone` has a stable
//! API.

mod agent;
mod analysis;
mod arrays;
pub mod batch;
pub mod bench;
mod board;
pub mod book;
mod catalog;
mod engine;
mod error;
mod exact_value;
mod notation;
mod options;
pub mod own_evaluation;
pub mod proof;
pub mod random_openings;
mod request;
mod review;
mod solve_many;
mod solver;
pub mod training;

pub use analysis::{Analysis, MoveScore};
pub use arrays::ArrayError;
pub use board::Board;
pub use catalog::{Catalog, Entry, Opener, families};
pub use engine::{Engine, SearchResult};
pub use error::{Error, OptionError};
pub use exact_value::ExactValue;
pub use options::{EvalChoice, EvalKind, LabSettings, OptionKind, OptionSpec, Options};
pub use request::Request;
pub use review::{Grade, ReviewedMove};
pub use solver::{Question, Solution, Solver, SolverOptions, SolverProgress};
pub use sowstone_core::{Limit, Verdict};
pub use sowstone_games::LEAST_ELO;
pub use sowstone_search::StopHandle;
