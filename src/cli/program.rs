//! What the three programs share: start-up, shell completions, and the hidden modes in which they
//! run as an engine or as the reaper.

use std::io::{self, Write};
use std::process::ExitCode;
use std::thread;

use clap::{Arg, ArgMatches, Command, Parser, value_parser};
use clap_complete::Shell;
use sowstone_system::{invocation, threads};

use super::{Failure, tell};
use crate::Catalog;
#[cfg(feature = "referee")]
use sowstone_referee::process::{self, Launcher};

const COMPLETIONS: &str = "completions";

/// Runs a program whose arguments are `Cli`, and turns its failure into a message and an exit code.
pub(super) fn run<Cli: Parser>(
    catalog: Catalog,
    work: fn(Catalog, Cli, &ArgMatches) -> Result<(), Failure>,
) -> ExitCode {
    let _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn"))
        .try_init();
    // The main thread's stack may be too small for a solver.
    let outcome = thread::scope(|scope| {
        let worker = threads::searcher().spawn_scoped(scope, || start(catalog, work))?;
        worker.join().unwrap_or(Err(Failure::Reported))
    });
    let (message, code) = match outcome {
        Ok(()) | Err(Failure::PipeClosed) => return ExitCode::SUCCESS,
        Err(Failure::Reported) => return ExitCode::FAILURE,
        Err(Failure::Failed(message)) => (message, 1),
        Err(Failure::Usage(message)) => (message, 2),
    };
    tell(format_args!("error: {message}"));
    ExitCode::from(code)
}

fn start<Cli: Parser>(
    catalog: Catalog,
    work: fn(Catalog, Cli, &ArgMatches) -> Result<(), Failure>,
) -> Result<(), Failure> {
    #[cfg(feature = "referee")]
    match invocation::arguments().get(1).and_then(|first| first.to_str()) {
        Some(Launcher::ENGINE) => return super::engine::speak(catalog, &Default::default()),
        Some(Launcher::REAPER) => {
            process::reap();
            return Ok(());
        }
        _ => {}
    }
    let mut command =
        with_default_game(Cli::command(), catalog.default_game()).subcommand(completions());
    let matches = command
        .try_get_matches_from_mut(invocation::arguments())
        .unwrap_or_else(|error| error.exit());
    match matches.subcommand_matches(COMPLETIONS).and_then(|it| it.get_one::<Shell>("shell")) {
        Some(&shell) => Ok(print_completions(shell, &mut command)?),
        None => work(catalog, Cli::from_arg_matches(&matches).map_err(Failure::usage)?, &matches),
    }
}

/// Makes `game` the default of each `--game` that has one: a catalog may lack the built-in games.
fn with_default_game(command: Command, game: &'static str) -> Command {
    let has_default = |flag: &Arg| flag.get_id() == "game" && !flag.get_default_values().is_empty();
    command.mut_subcommands(|subcommand| {
        subcommand.mut_args(|flag| if has_default(&flag) { flag.default_value(game) } else { flag })
    })
}

fn completions() -> Command {
    Command::new(COMPLETIONS)
        .about("Print a script that lets a shell complete this program's arguments")
        .after_help("Example:\n  source <(sowstone completions bash)")
        .arg(Arg::new("shell").required(true).ignore_case(true).value_parser(value_parser!(Shell)))
}

fn print_completions(shell: Shell, command: &mut Command) -> io::Result<()> {
    // The script is buffered, since the generator panics if it cannot write, as to a closed pipe.
    let (mut script, name) = (Vec::new(), command.get_name().to_owned());
    clap_complete::generate(shell, command, name, &mut script);
    io::stdout().write_all(&script)
}
