//! `sowstone bench`: fixed searches, whose node count is a signature of the agent `best`.

use std::io;

use clap::Args;
use sowstone_engine::bench;

use super::Failure;
use crate::Catalog;

/// Run fixed searches, and print their node count and speed
#[derive(Args)]
#[command(after_help = "Example:\n  sowstone bench --game oware")]
pub(super) struct BenchArgs {
    /// Search only this game
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,
}

pub(super) fn run(catalog: &Catalog, arguments: &BenchArgs) -> Result<(), Failure> {
    let games = bench::games(catalog, arguments.game.as_deref()).map_err(Failure::usage)?;
    Ok(bench::run(&games, &mut io::stdout())?)
}
