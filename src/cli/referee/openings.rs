//! `sowstone-referee openings`

use std::io::{self, Write};

use clap::Args;
use sowstone_core::random::Seed;

use super::warn;
use crate::Catalog;
use crate::cli::Failure;
use crate::cli::values::DEFAULT_GAME;
use sowstone_referee::openings::{OpeningSource, Openings};

/// Print distinct random openings that neither side wins by force within four plies
#[derive(Args)]
#[command(
    after_help = "Example:\n  sowstone-referee openings --game oware --plies 6 --count 500 > openings.txt"
)]
pub(super) struct OpeningsArgs {
    /// The game
    #[arg(long, value_name = "SPEC", default_value = DEFAULT_GAME)]
    game: String,
    /// The length of each [default: as short as their number allows]
    #[arg(long, value_name = "N")]
    plies: Option<u32>,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 50)]
    count: u64,
    /// A match with the same seed plays the same openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub(super) fn run(catalog: &Catalog, arguments: &OpeningsArgs) -> Result<(), Failure> {
    let (rules, source) = (
        super::rules(catalog, &arguments.game)?,
        arguments.plies.map_or(OpeningSource::Auto, OpeningSource::Random),
    );
    let mut openings = Openings::new(&source, &rules, Seed(arguments.seed));
    (0..arguments.count)
        .map_while(|index| openings.get(index))
        .try_for_each(|line| writeln!(io::stdout(), "{line}"))?;
    match openings.total() {
        Some(0) => {
            return Err(Failure::failed(
                "no opening of that length is undecided: try fewer --plies",
            ));
        }
        Some(total) => {
            warn(&format!("only {total} such openings were found; more --plies may give more"))
        }
        None => {}
    }
    Ok(())
}
