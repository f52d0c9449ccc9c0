//! The flags that set up the solver of `solve` and `prove`.

use std::fmt::Display;
use std::path::PathBuf;

use clap::Args;
use sowstone_core::text::quote_path;

use super::{Failure, values};
use crate::{Board, Error, OptionError, Solver, SolverOptions};

#[derive(Args, Clone)]
pub(super) struct SolverArgs {
    /// Do not look positions up among the solved openings
    #[arg(long)]
    no_book: bool,
    /// How many threads search each position
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = values::threads())]
    threads: usize,
    /// The size of the table of proven bounds
    #[arg(long, value_name = "MB", default_value_t = 64, value_parser = values::megabytes())]
    hash: u64,
    /// Read endgame tables from this folder instead of the cache. Nothing is written there
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
}

impl SolverArgs {
    pub(super) fn without_book(&self) -> Self {
        Self { no_book: true, ..self.clone() }
    }

    /// The solver for the game of `rules`. If it is to be `timed`, its memory is made ready first.
    pub(super) fn open(&self, rules: &Board, timed: bool) -> Result<Solver, Failure> {
        if let Some(folder) = self.dir.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(Failure::Usage(format!(
                "--dir: there is no folder {}",
                quote_path(folder)
            )));
        }
        let mut options = SolverOptions::default();
        (options.threads, options.hash_megabytes) = (self.threads, self.hash as usize);
        (options.book, options.tables) = (!self.no_book, self.dir.clone());
        let too_much =
            |cause: &dyn Display| format!("no --hash of {} MB: {cause}; ask for less", self.hash);
        let mut solver = Solver::new(options).map_err(|error| match error {
            OptionError::TooLarge { cause } => Failure::Usage(too_much(&cause)),
            other => Failure::usage(other),
        })?;
        let ready = if timed { solver.warm_up(rules) } else { solver.set_game(rules) };
        ready.map_err(|error| match error {
            Error::Allocation { cause, .. } => Failure::Failed(too_much(&cause)),
            other => Failure::failed(other),
        })?;
        Ok(solver)
    }
}
