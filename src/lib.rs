//! An engine, a solver and a referee for Konane, Connect N, Oware, Awari, Bohnenspiel and Kalah.
//!
//! A [`Board`] holds a game in play. An [`Engine`] chooses its moves, [scores](Engine::analyse) them
//! all or [reviews](Engine::review) a game, and a [`Solver`] finds exact values:
//!
//! ```
//! use sowstone::{Board, Engine, Limit, Solver};
//!
//! let mut board = Board::new("connect4")?;
//! board.push("4")?;
//! let found = Engine::default().search(&board, Limit::depth(12))?;
//! let solution = Solver::default().solve(&board)?;
//! assert_eq!(format!("{} {solution}", found.best), "4 -1");
//! # Ok::<(), sowstone::Error>(())
//! ```
//!
//! [`games`] has the built-in games' typed rules, for a search of your own. [`game`] shows how to add a
//! game, for which all of the above then works too.
//!
//! # Features
//!
//! All are on by default. The library itself needs none of them.
//!
//! | feature | adds |
//! | --- | --- |
//! | `cli` | the program `sowstone`, and `engine_main` to make it for your own games |
//! | `referee` | `sowstone-referee` and `referee_main`, and the commands `play` and `analyse` |
//! | `lab` | `sowstone-lab` and `lab_main` |
//! | `server` | the command `serve` |

#![warn(missing_docs)]

#[cfg(feature = "cli")]
mod cli;
#[cfg(all(any(test, fuzzing), feature = "referee"))]
pub mod fuzzing;
pub mod game;
pub mod games;
#[cfg(feature = "cli")]
mod uci;

pub use sowstone_core::syntax::SyntaxError;
pub use sowstone_core::{Counters, Info, Limit, NodeKind, Score, TraceNode, Verdict};
pub use sowstone_engine::{
    Analysis, Board, Catalog, Engine, Entry, Error, ExactValue, Grade, MoveScore, Opener,
    OptionError, OptionKind, OptionSpec, Options, Question, Request, ReviewedMove, SearchResult,
    Solution, Solver, SolverOptions, SolverProgress,
};
pub use sowstone_search::eval::{DefaultEvaluation, Evaluation, Term, TermScore};
pub use sowstone_search::{SearchHints, StaticResult, StopHandle};
pub use sowstone_system::capacity::NotEnoughMemory;
// The first release's names.
#[doc(hidden)]
pub use {DefaultEvaluation as Knowledge, SearchHints as Tactics, StaticResult as Foresight};

#[cfg(feature = "cli")]
pub use self::cli::engine_main;
/// For the bindings, and no part of the stable API.
#[cfg(feature = "referee")]
#[doc(hidden)]
pub use self::cli::hosted;
#[cfg(feature = "lab")]
pub use self::cli::lab_main;
#[cfg(feature = "referee")]
pub use self::cli::referee_main;

/// The programs in the library's manual run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
