//! `sowstone-lab self-play`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{Args, value_parser};
use sowstone_core::random::Seed;
use sowstone_core::text::quote_path;
use sowstone_engine::training::SelfPlay;
use sowstone_lab::train::Players;

use crate::Catalog;
use crate::cli::Failure;
use crate::cli::values::Cores;

const EXAMPLES: &str = "\
Examples:
  parallel sowstone-lab self-play --game konane --threads 1 --seed {} --out konane-{}.data ::: 1 2 3 4
  sowstone-lab train --game konane --data konane-*.data --out mine.network

Each seed makes one shard. A shard that is there already is left as it is.";

/// Write training data from games that `best` plays against itself
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct SelfPlayArgs {
    /// The game
    #[arg(long, value_name = "SPEC")]
    game: String,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The positions to label
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u32).range(1..=50_000_000))]
    positions: u32,
    /// A search ends with the first depth that passes this many nodes
    #[arg(long, value_name = "N", default_value_t = 300)]
    nodes: u32,
    /// The evaluation to play with, such as a network file
    #[arg(long, value_name = "NAME|FILE", default_value = "builtin")]
    eval: String,
    /// Play with the endgame tables in this folder [default: without tables]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// The same seed and flags give the same games, on any number of threads
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
}

pub(super) fn run(catalog: &Catalog, arguments: &SelfPlayArgs) -> Result<(), Failure> {
    let SelfPlayArgs { game, out, positions, nodes, eval, dir, seed, cores } = arguments;
    let game = catalog.entry(game).map_err(Failure::usage)?.without_swap();
    let eval = game.evaluation(eval).map_err(Failure::usage)?;
    if let Some(dir) = dir.as_ref().filter(|dir| !dir.is_dir()) {
        return Err(Failure::usage(format!("{} is no folder", quote_path(dir))));
    }
    cores.claim()?;
    let plan =
        SelfPlay { positions: *positions as usize, nodes: (*nodes).into(), seed: Seed(*seed) };
    let players = Players { games: &[game], eval, tables: dir.as_deref() };
    let again = if players.write(plan, out).map_err(Failure::failed)? { "" } else { " already" };
    Ok(writeln!(io::stdout(), "The games are in {}{again}.", quote_path(out))?)
}
