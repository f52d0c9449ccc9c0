//! The `sowstone` command.

use std::io;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use super::values::assignment;
use super::{Failure, bench, program, prove, solve, tables, weights};
use crate::Catalog;
use crate::uci::{self, Output, Session};
use sowstone_protocol::Dialect;

const EXAMPLES: &str = "\
Examples:
  sowstone serve
  printf 'position startpos moves 4453\\ngo depth 16\\n' | sowstone --game connect4
  echo 'go depth 5' | sowstone --game konane:10x10 --option Agent=alphabeta
  echo 4453 | sowstone solve --game connect4 --all-moves
  echo help | sowstone";

/// An engine for Konane, Connect N, Oware, Awari, Bohnenspiel and Kalah.
///
/// Without a subcommand it speaks UCI or UGI on its standard input and output.
#[derive(Parser)]
#[command(name = "sowstone", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct EngineCli {
    #[command(flatten)]
    engine: EngineArgs,
    #[command(subcommand)]
    command: Option<EngineCommand>,
}

#[derive(Subcommand)]
enum EngineCommand {
    #[cfg(feature = "server")]
    Serve(super::serve::ServeArgs),
    #[cfg(feature = "referee")]
    Play(super::play::PlayArgs),
    #[cfg(feature = "referee")]
    Analyse(super::analyse::AnalyseArgs),
    Solve(solve::SolveArgs),
    Prove(prove::ProveArgs),
    Tables(tables::TablesArgs),
    Weights(weights::WeightsArgs),
    Bench(bench::BenchArgs),
}

#[derive(Args, Default)]
pub(super) struct EngineArgs {
    /// The game, such as konane:10x8, connect4, connect5:9x6, oware, awari, bohnenspiel,
    /// bohnenspiel-mcgill or kalah:6x4 [default: konane, or the dialect's]
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
    /// Write moves and positions as another program does
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    dialect: Dialect,
    /// Set an option, as setoption would
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = assignment)]
    options: Vec<(String, String)>,
}

/// Runs the `sowstone` command on the games of `catalog`.
///
/// Call it first thing in `main`: the program re-executes itself for each built-in engine process.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     sowstone::engine_main(sowstone::Catalog::default())
/// }
/// ```
pub fn engine_main(catalog: Catalog) -> ExitCode {
    program::run(catalog, |catalog, cli: EngineCli, _matches| match cli.command {
        #[cfg(feature = "server")]
        Some(EngineCommand::Serve(arguments)) => super::serve::run(
            catalog,
            &arguments,
            _matches.subcommand_matches("serve").unwrap_or(_matches),
        ),
        #[cfg(feature = "referee")]
        Some(EngineCommand::Play(arguments)) => super::play::run(&catalog, &arguments),
        #[cfg(feature = "referee")]
        Some(EngineCommand::Analyse(arguments)) => super::analyse::run(&catalog, &arguments),
        Some(EngineCommand::Solve(arguments)) => solve::run(&catalog, &arguments),
        Some(EngineCommand::Prove(arguments)) => prove::run(&catalog, &arguments),
        Some(EngineCommand::Tables(arguments)) => tables::run(&catalog, &arguments),
        Some(EngineCommand::Weights(arguments)) => weights::run(&catalog, &arguments),
        Some(EngineCommand::Bench(arguments)) => bench::run(&catalog, &arguments),
        None => speak(catalog, &cli.engine),
    })
}

pub(super) fn speak(catalog: Catalog, arguments: &EngineArgs) -> Result<(), Failure> {
    let game = arguments
        .game
        .as_deref()
        .or(arguments.dialect.usual_game())
        .unwrap_or(catalog.default_game());
    let mut session = Session::new(catalog, game, arguments.dialect, Output::new(io::stdout()))
        .map_err(|refusal| Failure::Usage(refusal.message))?;
    for (name, value) in &arguments.options {
        session.set_option(name, value).map_err(|refusal| Failure::Usage(refusal.message))?;
    }
    if let Some(misfit) = session.take_misfits().into_iter().next() {
        return Err(Failure::usage(misfit));
    }
    if uci::converse(session, io::stdin())? { Ok(()) } else { Err(Failure::Reported) }
}
