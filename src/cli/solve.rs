//! `sowstone solve`: the exact value of each position line.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use serde_json::json;
use sowstone_core::game::Board;
use sowstone_core::text::{Printable, quote_path};
use sowstone_system::capacity;

use super::positions::{Input, InputPosition};
use super::values::USUAL_GAME;
use super::{Failure, progress, tell, values};
use crate::catalog::{Catalog, DynSolver, Question, Solution};
use sowstone_search::Upkeep;
use sowstone_search::solve::{Bounds, Effort, Resources};

const EXAMPLES: &str = "\
Examples:
  echo 4453 | sowstone solve --game connect4 --all-moves
  echo startpos | sowstone solve --game konane:6x6 --stats

A line is `startpos [moves ...]`, `fen F [moves ...]` or just moves. Its value is for the side to
move: in Connect N, 0 for a draw and otherwise higher the sooner the win; in a sowing game, the net
seeds still to be won; in Konane, win or loss.";

/// A search that is over sooner shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(500);

/// Print the exact value of each position in a file
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct SolveArgs {
    /// One position a line; the default, or -, is the standard input
    file: Option<PathBuf>,
    /// The game, such as connect4, connect5:9x6, konane:6x6 or awari
    #[arg(long, value_name = "SPEC", default_value = USUAL_GAME)]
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
    let game = catalog.open(&arguments.game).map_err(Failure::usage)?;
    if let Some(folder) = arguments.dir.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(Failure::Usage(format!("--dir: there is no folder {}", quote_path(folder))));
    }
    let too_much =
        |cause: String| format!("no --hash of {} MB: {cause}; ask for less", arguments.hash);
    let resources = Resources {
        bytes: capacity::afford(arguments.hash)
            .map_err(|cause| Failure::Usage(too_much(cause.to_string())))?,
        threads: arguments.threads,
        book: !arguments.no_book,
        tables: arguments.dir.clone(),
        ..Resources::default()
    };
    let solver = game.solver(&resources);
    let mut solver = solver.map_err(|error| Failure::Failed(too_much(error.to_string())))?;
    if arguments.stats {
        resources.upkeep.run_deferred();
    }
    Input::open(arguments.file.as_deref())?.each_position(
        &*game.board(),
        |InputPosition { text, board, .. }| {
            solve(&mut *solver, &resources.upkeep, &text, &*board, arguments)
        },
    )
}

fn solve(
    solver: &mut dyn DynSolver,
    upkeep: &Upkeep,
    text: &str,
    board: &dyn Board,
    arguments: &SolveArgs,
) -> Result<(), Failure> {
    if arguments.cold {
        solver.forget();
    }
    let (solution, nodes, time) = search(solver, board, arguments)?;
    upkeep.take_warnings().iter().for_each(|complaint| tell(format_args!("warning: {complaint}")));
    let (Solution { value, moves }, micros) = (solution, (time.as_secs_f64() * 1e6).round() as u64);
    let line = if arguments.json {
        let mut object = json!({ "position": text, "value": value });
        if arguments.all_moves {
            let listed = moves.iter().map(|(name, value)| json!({ "move": name, "value": value }));
            object["moves"] = listed.collect();
        }
        if arguments.stats {
            (object["nodes"], object["microseconds"]) = (nodes.into(), micros.into());
        }
        object.to_string()
    } else {
        let moves: String = moves.iter().map(|(name, value)| format!(" {name}:{value}")).collect();
        let stats = if arguments.stats { format!(" {nodes} {micros}") } else { String::new() };
        format!("{} {value}{moves}{stats}", Printable(text))
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// The solution, and the nodes and the time that it took.
fn search(
    solver: &mut dyn DynSolver,
    board: &dyn Board,
    arguments: &SolveArgs,
) -> Result<(Solution, u64, Duration), Failure> {
    let spinner = progress::bar(None, "{spinner} {elapsed}, {human_pos} nodes{msg}");
    let started = Instant::now();
    let must_stop = |nodes| {
        let elapsed = started.elapsed();
        if elapsed > QUIET_TIME && !spinner.is_hidden() {
            spinner.set_position(nodes);
        }
        arguments.time_limit.is_some_and(|limit| elapsed >= limit)
    };
    let listener = |known: Bounds| {
        if started.elapsed() > QUIET_TIME {
            let news = format!("the score is from {} to {}", known.lower, known.upper);
            log::info!("{news}");
            spinner.set_message(format!("; {news}"));
        }
    };
    let effort = Effort::new(&must_stop).heard_by(&listener);
    let question = Question { weak: arguments.weak, all_moves: arguments.all_moves };
    let solution = solver.solve(board, question, &effort);
    let time = started.elapsed();
    spinner.finish_and_clear();
    Ok((solution.ok_or(Failure::failed("the solver is of another game"))?, effort.nodes(), time))
}
