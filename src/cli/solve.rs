//! `sowstone solve`: the exact value of each position line.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;
use sowstone_core::text::{Printable, quote_path};

use super::positions::{Input, InputPosition};
use super::values::{self, DEFAULT_GAME};
use super::{Failure, progress, tell};
use crate::{Board, Catalog, Error, OptionError, Question, Solution, Solver, SolverOptions};

const EXAMPLES: &str = "\
Examples:
  echo 4453 | sowstone solve --game connect4 --all-moves
  echo startpos | sowstone solve --game konane:6x6 --stats

A line is `startpos [moves ...]`, `fen F [moves ...]` or just moves. Its value is for the side to
move: in Connect N, 0 for a draw and otherwise higher the sooner the win; in a sowing game, the net
seeds still to be won; in Konane, win or loss.";

/// Progress is shown only once a search has run this long.
const QUIET_TIME: Duration = Duration::from_millis(500);

/// Print the exact value of each position in a file
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct SolveArgs {
    /// One position a line; the default, or -, is the standard input
    file: Option<PathBuf>,
    /// The game, such as connect4, connect5:9x6, konane:6x6 or awari
    #[arg(long, value_name = "SPEC", default_value = DEFAULT_GAME)]
    game: String,
    /// Find only who wins: win, loss or draw
    #[arg(long)]
    weak: bool,
    /// Append MOVE:VALUE for each legal move
    #[arg(long)]
    all_moves: bool,
    /// Do not look positions up among the solved openings
    #[arg(long)]
    no_book: bool,
    /// Carry nothing from one line to the next
    #[arg(long)]
    cold: bool,
    /// How many threads search each position
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = values::threads())]
    threads: usize,
    /// The size of the table of proven bounds
    #[arg(long, value_name = "MB", default_value_t = 64, value_parser = values::megabytes())]
    hash: u64,
    /// Give up on a line after so many seconds, and print unknown
    #[arg(long, value_name = "S", value_parser = values::seconds)]
    time_limit: Option<Duration>,
    /// Read endgame tables from this folder instead of the cache. Nothing is written there
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Append the nodes and the microseconds of the search
    #[arg(long)]
    stats: bool,
    /// Print a JSON object for each line
    #[arg(long)]
    json: bool,
}

pub(super) fn run(catalog: &Catalog, arguments: &SolveArgs) -> Result<(), Failure> {
    let rules = catalog.open(&arguments.game).map_err(Failure::usage)?;
    if let Some(folder) = arguments.dir.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(Failure::Usage(format!("--dir: there is no folder {}", quote_path(folder))));
    }
    let mut solver = new_solver(arguments, &rules)?;
    Input::open(arguments.file.as_deref())?.each_position(
        &rules,
        |InputPosition { text, board }| {
            if arguments.cold {
                solver.forget();
            }
            let solution = solve(&mut solver, &board, arguments).map_err(Failure::failed)?;
            solver
                .take_warnings()
                .iter()
                .for_each(|warning| tell(format_args!("warning: {warning}")));
            print(&text, &board, &solution, arguments).map(|()| Some(solution.value))
        },
    )
}

fn new_solver(arguments: &SolveArgs, rules: &Board) -> Result<Solver, Failure> {
    let mut options = SolverOptions::default();
    (options.threads, options.hash_megabytes) = (arguments.threads, arguments.hash as usize);
    (options.book, options.tables) = (!arguments.no_book, arguments.dir.clone());
    let too_much =
        |cause: &dyn Display| format!("no --hash of {} MB: {cause}; ask for less", arguments.hash);
    let mut solver = Solver::new(options).map_err(|error| match error {
        OptionError::TooLarge { cause } => Failure::Usage(too_much(&cause)),
        other => Failure::usage(other),
    })?;
    let ready = if arguments.stats { solver.warm_up(rules) } else { solver.set_game(rules) };
    ready.map_err(|error| match error {
        Error::Allocation { cause, .. } => Failure::Failed(too_much(&cause)),
        other => Failure::failed(other),
    })?;
    Ok(solver)
}

fn solve(solver: &mut Solver, board: &Board, arguments: &SolveArgs) -> Result<Solution, Error> {
    let question = if arguments.weak { Question::new().weak() } else { Question::new() };
    let question = if arguments.all_moves { question.all_moves() } else { question };
    let question = question.time_limit(arguments.time_limit.unwrap_or(Duration::MAX));
    let spinner = progress::bar(None, "{spinner} {elapsed}, {human_pos} nodes{msg}");
    let solution = solver.solve_with(board, &question, |progress| match &progress.narrowed {
        _ if progress.time <= QUIET_TIME => {}
        None => spinner.set_position(progress.nodes),
        Some(range) => {
            let news = format!("the score is from {} to {}", range.start(), range.end());
            log::info!("{news}");
            spinner.set_message(format!("; {news}"));
        }
    });
    spinner.finish_and_clear();
    solution
}

fn print(
    text: &str,
    board: &Board,
    solution: &Solution,
    arguments: &SolveArgs,
) -> Result<(), Failure> {
    let Solution { value, moves, nodes, time, .. } = solution;
    let micros = (time.as_secs_f64() * 1e6).round() as u64;
    let line = if arguments.json {
        let mut object = json!({ "position": text, "fen": board.fen(), "value": value });
        if arguments.all_moves {
            let listed = moves.iter().map(|(name, value)| json!({ "move": name, "value": value }));
            object["moves"] = listed.collect();
        }
        if arguments.stats {
            (object["nodes"], object["microseconds"]) = ((*nodes).into(), micros.into());
        }
        object.to_string()
    } else {
        let stats = if arguments.stats { format!(" {nodes} {micros}") } else { String::new() };
        format!("{} {solution}{stats}", Printable(text))
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}
