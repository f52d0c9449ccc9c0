//! `sowstone-lab calibrate`.

use std::io::{self, Write};

use clap::{Args, value_parser};
use sowstone_games::{LEAST_ELO, Place};
use sowstone_lab::calibration::Calibration;

use super::players::SparringArgs;
use crate::Catalog;
use crate::cli::Failure;

/// Measure what each 200 points of UCI_Elo take in one game, and print their places on its ladder
#[derive(Args)]
#[command(after_help = "Example:\n  sowstone-lab calibrate --game konane --openings even.txt")]
pub(super) struct CalibrateArgs {
    #[command(flatten)]
    sparring: SparringArgs,
    /// The games for each step
    #[arg(long, value_name = "N", default_value_t = 1200, value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// Take the ladder as it is up to this rating
    #[arg(long, value_name = "ELO", default_value_t = LEAST_ELO)]
    from: u16,
}

pub(super) fn run(catalog: &Catalog, arguments: &CalibrateArgs) -> Result<(), Failure> {
    let (sparring, player, seed) = arguments.sparring.open(catalog)?;
    Calibration { sparring, player, games: arguments.games, seed }
        .run(arguments.from, &mut |elo, Place(place)| {
            Ok(writeln!(io::stdout(), "{elo} {place:.2}")?)
        })
}
