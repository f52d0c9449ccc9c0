//! `sowstone-lab book`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, value_parser};

use super::Cores;
use crate::base::text::quote_path;
use crate::catalog::Catalog;
use crate::cli::{Failure, progress};
use crate::game::connect::{Connect, bits_needed};
use crate::lab::solved_openings::{Grower, Shape};
use crate::solve::connect::book::Book;

const EXAMPLE: &str = "\
Example:
  sowstone-lab book --game connect4 --out connect4.book";

/// Solve the openings of Connect N. The defaults give the built-in book
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct BookArgs {
    /// Connect N, on a board as small as 7x6
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// The book to write. If it is there already, what it lacks is added
    #[arg(long, value_name = "FILE", default_value = "connect4.book")]
    out: PathBuf,
    /// Hold every position up to this ply
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(..=52))]
    all_plies: u32,
    /// Hold the positions up to this ply that a player who follows the book can meet
    #[arg(long, value_name = "N", default_value_t = 14, value_parser = value_parser!(u32).range(..=52))]
    plies: u32,
    #[command(flatten)]
    cores: Cores,
    /// The size of each thread's table of proven bounds
    #[arg(long, value_name = "MB", default_value_t = 512, value_parser = value_parser!(u32).range(1..=1 << 20))]
    hash: u32,
}

pub(super) fn run(catalog: &Catalog, arguments: &BookArgs) -> Result<(), Failure> {
    let board = catalog.open(&arguments.game).map_err(Failure::usage)?.board();
    let fits = |game: &&Connect<u64>| {
        bits_needed(game.size(), game.goal()).is_ok_and(|bits| bits <= Book::BOARD_BITS)
    };
    let game = board.state().map(|state| state.game()).filter(fits).ok_or_else(|| {
        let (spec, most) = (board.spec(), Book::BOARD_BITS);
        Failure::Usage(format!(
            "no book for {spec}: books are for Connect N with width x (height + 1) up to {most}"
        ))
    })?;
    let threads = arguments.cores.count();
    let bar = progress::bar(Some(0), "ply {msg} {wide_bar} {pos}/{len} positions, {elapsed}");
    let show = |ply: u32, done: usize, count: usize| {
        bar.set_message(ply.to_string());
        bar.set_length(count as u64);
        bar.set_position(done as u64);
        if done == count {
            log::info!("ply {ply}: {count} positions solved");
        }
    };
    let shape = Shape { all_plies: arguments.all_plies, own_plies: arguments.plies };
    let (name, bytes) =
        (quote_path(&arguments.out), (arguments.hash as usize).saturating_mul(1 << 20));
    let count = Grower::open(game.clone(), &arguments.out, threads, bytes)
        .and_then(|grower| grower.grow(shape, &show))
        .map_err(|error| Failure::Failed(format!("cannot grow {name}: {error}")))?;
    bar.finish_and_clear();
    Ok(writeln!(io::stdout(), "{count} positions of {} in {name}", board.spec())?)
}
