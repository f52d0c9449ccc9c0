//! The kinds of value that several commands take.

use std::time::Duration;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use sowstone_core::text::parse_seconds;
use sowstone_system::capacity::MEGABYTES;
use sowstone_system::threads::{THREADS, cores};

use super::Failure;

/// A placeholder default for `--game`. `program::with_default_game` puts in the catalog's own.
pub(super) const DEFAULT_GAME: &str = "konane";

#[cfg(feature = "referee")]
pub(super) const ENGINE_KEYS: &str = "\
Engine keys:
  name=NAME                   what to call it
  cmd=PROGRAM arg=A dir=DIR   a program, never run through a shell; without cmd= or bot= it is Sowstone
  bot=PATH                    a source file or a folder, which is built and run
  main=FILE provide=PATH      its entry point, and the course's files to add to it
  build=COMMAND buildtime=S   another way to build it, and the time for that (60)
  env.NAME=VALUE              a variable for the program and its build
  contain=true|MB             keep the program and its build from your files and the network (Linux)
  option.NAME=VALUE           set an option that the engine lists; agent=, eval=, level= and elo= for short
  movetime= depth= nodes= tc= a limit of its own; a clock is only for the referee
  proto=ugi|uci|line          line: each turn it reads FEN<TAB>MOVES<TAB>MS and prints a move
  proto=swarthmore|kaggle|codingame|mankalah|kgp|mcgill|boardfile   a course's own interface
  firstmove=MS port=N         a longer limit for its first move; the port on which it connects
  dialect=auale|cfour|letters another program's notation
  restart=never|game|move     when it gets a fresh process
  ponder=true                 let it run while its opponent is to move; otherwise it is paused then";

pub(super) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in Hash=64")?;
    Ok((name.trim().into(), value.trim().into()))
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    parse_seconds(text).ok_or("write a number of seconds up to a year, as in 2.5")
}

#[cfg(feature = "referee")]
pub(super) fn plies() -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(1..=u64::from(sowstone_core::MOST_PLIES))
}

pub(super) fn threads() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(THREADS)
}

pub(super) fn megabytes() -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(MEGABYTES)
}

#[derive(Args)]
pub(super) struct Cores {
    /// How many threads work at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads())]
    threads: Option<usize>,
}

impl Cores {
    pub(super) fn count(&self) -> usize {
        self.threads.unwrap_or_else(cores)
    }

    /// Starts rayon's global thread pool.
    pub(super) fn claim(&self) -> Result<(), Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.count()).build_global();
        pool.map_err(|error| Failure::Failed(format!("cannot start the threads: {error}")))
    }
}
