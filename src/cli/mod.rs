//! Arguments and exit codes. Each binary is one call into this module.

#[cfg(feature = "referee")]
mod analyse;
mod bench;
mod engine;
#[cfg(feature = "lab")]
mod lab;
#[cfg(feature = "referee")]
mod play;
mod positions;
mod program;
mod progress;
mod prove;
#[cfg(feature = "referee")]
mod referee;
#[cfg(feature = "server")]
mod serve;
mod solve;
mod solver_args;
mod tables;
mod values;
mod weights;

use std::io::{self, ErrorKind};

pub use engine::engine_main;
#[cfg(feature = "lab")]
pub use lab::lab_main;
#[cfg(feature = "referee")]
pub use referee::{hosted, referee_main};

/// Why a command did not succeed.
#[derive(Debug)]
enum Failure {
    /// The arguments were wrong. Exit code 2.
    Usage(String),
    /// The work failed. Exit code 1.
    Failed(String),
    /// The work failed, and the error has already been printed. Exit code 1.
    Reported,
    /// The reader closed the output pipe, as `head` does. Exit code 0.
    PipeClosed,
}

impl Failure {
    fn usage(cause: impl ToString) -> Self {
        Self::Usage(cause.to_string())
    }

    fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == ErrorKind::BrokenPipe { Self::PipeClosed } else { Self::failed(error) }
    }
}

/// Prints a line on stderr. Unlike `eprintln!` it does not panic if stderr is closed.
fn tell(line: impl std::fmt::Display) {
    use io::Write;
    let _ = writeln!(io::stderr(), "{line}");
}
