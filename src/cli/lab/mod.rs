//! The `sowstone-lab` command.

mod book;
mod study;
mod train;
mod tune;

use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, value_parser};

use super::Failure;
use crate::base::threads;
use crate::catalog::Catalog;
use crate::referee::process::{self, Launcher};

/// Reruns published experiments, tunes weights, and rebuilds the data that Sowstone ships with
#[derive(Parser)]
#[command(name = "sowstone-lab", version, after_help = study::EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Study(study::StudyArgs),
    Tune(tune::TuneArgs),
    Train(train::TrainArgs),
    Book(book::BookArgs),
    #[command(name = Launcher::REAPER, hide = true)]
    Reaper,
}

#[derive(Args)]
struct Cores {
    /// How many threads work at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Cores {
    fn count(&self) -> usize {
        self.threads.map_or_else(threads::cores, usize::from)
    }

    /// Starts the threads that play the lab's games.
    fn claim(&self) -> Result<(), Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.count()).build_global();
        pool.map_err(|error| Failure::Failed(format!("cannot start the threads: {error}")))
    }
}

/// Runs the `sowstone-lab` command on the games of `catalog`.
pub fn lab_main(catalog: Catalog) -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    super::run(|| match cli.command {
        Command::Study(arguments) => study::run(&catalog, &arguments),
        Command::Tune(arguments) => {
            tune::run(&catalog, &arguments, matches.subcommand_matches("tune").unwrap_or(&matches))
        }
        Command::Train(arguments) => train::run(&catalog, &arguments),
        Command::Book(arguments) => book::run(&catalog, &arguments),
        Command::Reaper => {
            process::reap();
            Ok(())
        }
    })
}
