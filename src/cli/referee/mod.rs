//! The `sowstone-referee` command.

mod check;
mod config;
mod engines;
mod flags;
mod play;
mod report;
mod show;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub(super) use self::flags::ENGINE_KEYS;
use super::engine::Child;
use super::{Failure, tell};
use crate::base::text::Printable;
use crate::catalog::Catalog;
use crate::game::Board;
use crate::referee::RecordError;

const EXAMPLE: &str = "\
Example:
  sowstone-referee match --game oware --movetime 10 --engine name=best --engine agent=alphabeta depth=4";

/// A referee for Konane, Connect N, Oware, Awari, Bohnenspiel and Kalah
#[derive(Parser)]
#[command(name = "sowstone-referee", version, after_help = EXAMPLE)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Match(Box<flags::MatchArgs>),
    Report(report::ReportArgs),
    Check(check::CheckArgs),
    Replay(show::ReplayArgs),
    Openings(show::OpeningsArgs),
    #[command(flatten)]
    Child(Child),
}

/// Runs the `sowstone-referee` command on the games of `catalog`.
pub fn referee_main(catalog: Catalog) -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    super::run(|| match cli.command {
        Command::Match(typed) => {
            let (arguments, matches) =
                config::apply(*typed, matches.subcommand_matches("match").unwrap_or(&matches))?;
            play::run(&catalog, &arguments, &engines::entrants(&matches)?)
        }
        Command::Report(arguments) => report::run(&catalog, &arguments),
        Command::Check(arguments) => check::run(&catalog, &arguments),
        Command::Replay(arguments) => show::replay(&catalog, &arguments),
        Command::Openings(arguments) => show::openings(&catalog, &arguments),
        Command::Child(child) => child.run(catalog),
    })
}

impl From<RecordError> for Failure {
    fn from(error: RecordError) -> Self {
        Self::failed(error)
    }
}

/// A board at the start of the game that the user named.
fn rules(catalog: &Catalog, spec: &str) -> Result<Box<dyn Board>, Failure> {
    Ok(catalog.open(spec).map_err(Failure::usage)?.board())
}

fn warn(warning: &str) {
    tell(format_args!("warning: {}", Printable(warning)));
}
