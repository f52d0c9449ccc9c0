//! `sowstone-lab book`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use sowstone_core::text::{counted, quote_path};
use sowstone_games::connect::rules::Connect;
use sowstone_games::solved_book::BookGame;
use sowstone_games::sowing::rules::{Kalah, Sowing};
use sowstone_search::solve::NewSolver;
use sowstone_system::capacity;

use crate::cli::values::{self, Cores};
use crate::cli::{Failure, progress};
use crate::{Catalog, Entry};
use sowstone_lab::scored_openings::Growing;
use sowstone_lab::solved_openings::{BookShape, Grower};

const EXAMPLES: &str = "\
Examples:
  sowstone-lab book --game connect4 --out connect4.book
  sowstone-lab book --game kalah --positions 100 --nodes 1000000 --out kalah.book
  echo go | sowstone --game kalah --option OwnBook=true --option BookFile=kalah.book";

/// Grow an opening book. The defaults give the built-in ones
///
/// Connect N on a board as small as 7x6 gets solved openings, and so does Kalah up to 6x5 if
/// --plies is given. Any other book has moves that deep searches have scored.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct BookArgs {
    /// The game
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// The book to write. If it is there already, it is written anew with what it lacks [default: GAME.book]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Solved: hold every position up to this ply [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=12))]
    all_plies: Option<u32>,
    /// Solved: hold the positions up to this ply that a player who follows the book can meet [default: 14]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=52))]
    plies: Option<u32>,
    /// Scored: hold this many positions [default: 500]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    positions: Option<u32>,
    /// Scored: search this many nodes in each [default: 10000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1000..))]
    nodes: Option<u64>,
    #[command(flatten)]
    cores: Cores,
    /// The size of each thread's table [default: 512 if solved, 64 if scored]
    #[arg(long, value_name = "MB", value_parser = values::megabytes())]
    hash: Option<u64>,
}

impl BookArgs {
    /// The size of each thread's hash table, or an error if they do not all fit in memory.
    fn megabytes(&self, usual: u64) -> Result<usize, Failure> {
        let (each, threads) = (self.hash.unwrap_or(usual), self.cores.count() as u64);
        let refuse = |cause| Failure::Usage(format!("{cause}: lower --hash or --threads"));
        capacity::afford(each * threads).map(|_| each as usize).map_err(refuse)
    }
}

pub(super) fn run(catalog: &Catalog, arguments: &BookArgs) -> Result<(), Failure> {
    let game = catalog.entry(&arguments.game).map_err(Failure::usage)?;
    let spec = game.board().spec();
    let usual = format!("{}.book", spec.split(':').next().unwrap_or_default()).into();
    let out = arguments.out.clone().unwrap_or(usual);
    let connect = game.typed_solver::<Connect<u64>>().filter(|(_, game)| game.fits_book());
    let kalah = game.typed_solver::<Sowing<Kalah>>().filter(|(_, game)| game.fits_book());
    let has_plies = arguments.plies.or(arguments.all_plies).is_some();
    let count = match (connect, kalah.filter(|_| has_plies)) {
        (Some(game), _) => solve(game, arguments, &out),
        (_, Some(game)) => solve(game, arguments, &out),
        _ if has_plies => Err(Failure::Usage(format!(
            "the book of {spec} is scored: give --positions, not --plies or --all-plies"
        ))),
        _ => score(&game, arguments, &out),
    }?;
    Ok(writeln!(
        io::stdout(),
        "{} of {spec} in {}",
        counted(count as u64, "position"),
        quote_path(&out)
    )?)
}

fn solve<G: BookGame>(
    game: (NewSolver<G>, G),
    arguments: &BookArgs,
    out: &Path,
) -> Result<usize, Failure> {
    if arguments.positions.is_some() || arguments.nodes.is_some() {
        let spec = game.1.spec();
        return Err(Failure::Usage(format!(
            "the book of {spec} is solved: give --plies, not --positions or --nodes"
        )));
    }
    let bar = progress::bar(Some(0), "ply {msg} {wide_bar} {pos}/{len} positions, {elapsed}");
    let show = |ply: u32, done: usize, count: usize| {
        bar.set_message(ply.to_string());
        bar.set_length(count as u64);
        bar.set_position(done as u64);
        if done == count {
            log::info!("ply {ply}: {count} positions solved");
        }
    };
    let shape = BookShape {
        all_plies: arguments.all_plies.unwrap_or(4),
        own_plies: arguments.plies.unwrap_or(14),
    };
    let bytes = arguments.megabytes(512)? << 20;
    let count = Grower::open(game, out, arguments.cores.count(), bytes)
        .and_then(|grower| grower.grow(shape, &show));
    bar.finish_and_clear();
    count.map_err(|error| Failure::Failed(format!("cannot grow {}: {error}", quote_path(out))))
}

fn score(game: &Entry, arguments: &BookArgs, out: &Path) -> Result<usize, Failure> {
    let growing = Growing {
        game,
        positions: arguments.positions.unwrap_or(500) as usize,
        nodes: arguments.nodes.unwrap_or(10_000_000),
        hash_megabytes: arguments.megabytes(64)?,
    };
    arguments.cores.claim()?;
    let template = "{wide_bar} {pos}/{len} positions, {elapsed}";
    let bar = progress::bar(Some(growing.positions as u64), template);
    let count = growing.run(out, &|count| {
        log::info!("{count} positions scored");
        bar.set_position(count as u64);
    });
    bar.finish_and_clear();
    count.map_err(Failure::failed)
}
