//! The `sowstone` command.

use std::io;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use super::{Failure, bench, solve, tables, weights};
use crate::catalog::Catalog;
use crate::engine::{self, Output, Session};

const EXAMPLES: &str = "\
Examples:
  printf 'position startpos moves 4453\\ngo depth 16\\n' | sowstone --game connect4
  echo 'go depth 5' | sowstone --game konane:10x10 --option Agent=alphabeta
  echo 4453 | sowstone solve --game connect4 --all-moves
  echo help | sowstone";

/// An engine for Konane, Connect N, Oware, Awari, Bohnenspiel and Kalah.
///
/// Without a subcommand it speaks UCI or UGI on its standard input and output.
#[derive(Parser)]
#[command(name = "sowstone", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(flatten)]
    engine: EngineArgs,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::SolveArgs),
    Tables(tables::TablesArgs),
    Weights(weights::WeightsArgs),
    Bench(bench::BenchArgs),
}

#[derive(Args)]
pub(super) struct EngineArgs {
    /// The game, such as konane:10x8, connect4, connect5:9x6, oware, awari, bohnenspiel,
    /// bohnenspiel-mcgill or kalah:6x4
    #[arg(long, value_name = "SPEC", default_value = "konane")]
    game: String,
    /// Set an option, as setoption would
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = assignment)]
    options: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in Hash=64")?;
    Ok((name.trim().into(), value.trim().into()))
}

/// Runs the `sowstone` command on the games of `catalog`.
pub fn engine_main(catalog: Catalog) -> ExitCode {
    let cli = Cli::parse();
    super::run(|| match cli.command {
        Some(Command::Solve(arguments)) => solve::run(&catalog, &arguments),
        Some(Command::Tables(arguments)) => tables::run(&catalog, &arguments),
        Some(Command::Weights(arguments)) => weights::run(&catalog, &arguments),
        Some(Command::Bench(arguments)) => bench::run(&catalog, &arguments),
        None => speak(catalog, &cli.engine),
    })
}

pub(super) fn speak(catalog: Catalog, arguments: &EngineArgs) -> Result<(), Failure> {
    let mut session = Session::new(catalog, &arguments.game, Output::new(io::stdout()))
        .map_err(|refusal| Failure::Usage(refusal.message))?;
    for (name, value) in &arguments.options {
        session.set_option(name, value).map_err(|refusal| Failure::Usage(refusal.message))?;
    }
    if let Some(misfit) = session.take_misfits().into_iter().next() {
        return Err(Failure::Usage(misfit));
    }
    if engine::converse(session, io::stdin())? { Ok(()) } else { Err(Failure::Reported) }
}
