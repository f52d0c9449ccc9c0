//! `sowstone solve`: the exact value of each position line.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;
use sowstone_core::text::Printable;

use super::positions::{Goals, Input, InputPosition};
use super::solver_args::SolverArgs;
use super::values::{self, DEFAULT_GAME};
use super::{Failure, progress, tell};
use crate::{Catalog, Error, Question, Solution, Solver};

const EXAMPLES: &str = "\
Examples:
  echo 4453 | sowstone solve --game connect4 --all-moves
  echo startpos | sowstone solve --game konane:6x6 --stats

A line is `startpos [moves ...]`, `fen F [moves ...]` or just moves. Its value is for the side to
move: in Connect N, 0 for a draw and otherwise higher the sooner the win; in a sowing game, the net
seeds still to be won; in Konane, win or loss. A line that ends in `goal N` asks only whether the
value reaches N, and gets a bound such as >=4 or <=-2.";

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
    /// Carry nothing from one line to the next
    #[arg(long)]
    cold: bool,
    #[command(flatten)]
    solver: SolverArgs,
    /// Give up on a line after so many seconds, and print unknown
    #[arg(long, value_name = "S", value_parser = values::seconds)]
    time_limit: Option<Duration>,
    /// Append the nodes and the microseconds of the search
    #[arg(long)]
    stats: bool,
    /// Print a JSON object for each line
    #[arg(long)]
    json: bool,
}

pub(super) fn run(catalog: &Catalog, arguments: &SolveArgs) -> Result<(), Failure> {
    let rules = catalog.open(&arguments.game).map_err(Failure::usage)?;
    let mut solver = arguments.solver.open(&rules, arguments.stats)?;
    Input::open(arguments.file.as_deref())?.each_position(&rules, Goals::Taken, |position| {
        if arguments.cold {
            solver.forget();
        }
        let solution = solve(&mut solver, &position, arguments).map_err(Failure::failed)?;
        solver.take_warnings().iter().for_each(|warning| tell(format_args!("warning: {warning}")));
        print(&position, &solution, arguments).map(|()| Some(solution.value))
    })
}

fn solve(
    solver: &mut Solver,
    position: &InputPosition,
    arguments: &SolveArgs,
) -> Result<Solution, Error> {
    let question = if arguments.weak { Question::new().weak() } else { Question::new() };
    let question = if arguments.all_moves { question.all_moves() } else { question };
    let question = position.goal.into_iter().fold(question, Question::goal);
    let question = question.time_limit(arguments.time_limit.unwrap_or(Duration::MAX));
    let spinner = progress::bar(None, "{spinner} {elapsed}, {human_pos} nodes{msg}");
    let solution =
        solver.solve_with(&position.board, &question, |progress| match &progress.narrowed {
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
    InputPosition { text, board, goal }: &InputPosition,
    solution: &Solution,
    arguments: &SolveArgs,
) -> Result<(), Failure> {
    let Solution { value, moves, nodes, time, .. } = solution;
    let micros = (time.as_secs_f64() * 1e6).round() as u64;
    let line = if arguments.json {
        let mut object = json!({ "position": text, "fen": board.fen(), "value": value });
        (object["game"], object["weak"]) = (board.spec().into(), arguments.weak.into());
        if let Some(goal) = *goal {
            object["goal"] = goal.into();
        }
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
        let goal = goal.map_or(String::new(), |goal| format!(" goal {goal}"));
        format!("{}{goal} {solution}{stats}", Printable(text))
    };
    Ok(writeln!(io::stdout(), "{line}")?)
}
