//! The `sowstone-referee` command.

mod check;
mod config;
mod engines;
mod flags;
mod grade;
pub mod hosted;
mod openings;
mod replay;
mod report;
mod run_match;
mod starter;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use sowstone_core::text::Printable;
use sowstone_engine::Board;
use sowstone_system::invocation;

use super::{Failure, program, tell};
use crate::Catalog;
use sowstone_referee::RecordError;

const EXAMPLE: &str = "\
Example:
  sowstone-referee match --game oware --movetime 10 --engine name=best --engine agent=alphabeta depth=4";

/// A referee for Konane, Connect N, Oware, Awari, Bohnenspiel and Kalah
#[derive(Parser)]
#[command(name = "sowstone-referee", version, after_help = EXAMPLE)]
struct RefereeCli {
    #[command(subcommand)]
    command: RefereeCommand,
}

#[derive(Subcommand)]
enum RefereeCommand {
    Match(Box<flags::MatchArgs>),
    Report(report::ReportArgs),
    Check(check::CheckArgs),
    Grade(Box<grade::GradeArgs>),
    Starter(starter::StarterArgs),
    Replay(replay::ReplayArgs),
    Openings(openings::OpeningsArgs),
}

/// Runs the `sowstone-referee` command on the games of `catalog`, as
/// [`engine_main`](crate::engine_main) does.
pub fn referee_main(catalog: Catalog) -> ExitCode {
    program::run(catalog, |catalog, cli: RefereeCli, matches| match cli.command {
        RefereeCommand::Match(typed) => {
            let (arguments, matches) = config::apply(
                *typed,
                matches.subcommand_matches("match").unwrap_or(matches),
                &invocation::arguments()[2..],
            )?;
            run_match::run(&catalog, &arguments, &engines::entrants(&matches)?)
        }
        RefereeCommand::Grade(typed) => {
            let matches = matches.subcommand_matches("grade").unwrap_or(matches);
            let (arguments, matches) =
                config::apply(*typed, matches, &invocation::arguments()[2..])?;
            grade::run(&catalog, &arguments, &matches)
        }
        RefereeCommand::Starter(arguments) => starter::run(&catalog, &arguments),
        RefereeCommand::Report(arguments) => report::run(&catalog, &arguments),
        RefereeCommand::Check(arguments) => check::run(&catalog, &arguments),
        RefereeCommand::Replay(arguments) => replay::run(&catalog, &arguments),
        RefereeCommand::Openings(arguments) => openings::run(&catalog, &arguments),
    })
}

impl From<RecordError> for Failure {
    fn from(error: RecordError) -> Self {
        Self::failed(error)
    }
}

/// A board at the start of the game that the user named.
fn rules(catalog: &Catalog, spec: &str) -> Result<Board, Failure> {
    catalog.open(spec).map_err(Failure::usage)
}

fn warn(warning: &str) {
    tell(format_args!("warning: {}", Printable(warning)));
}
