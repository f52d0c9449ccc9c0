//! `sowstone-referee replay` and `openings`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use super::warn;
use crate::base::random::Seed;
use crate::catalog::Catalog;
use crate::cli::Failure;
use crate::referee::openings::{OpeningSource, Openings};
use crate::referee::{RecordError, RecordReader};
use crate::report;

/// Show a recorded game move by move
#[derive(Args)]
#[command(after_help = "Example:\n  sowstone-referee replay games.jsonl --id 7")]
pub(super) struct ReplayArgs {
    /// The record; - is the standard input
    file: PathBuf,
    /// The game's number [default: the first in the file]
    #[arg(long, value_name = "N")]
    id: Option<u64>,
}

pub(super) fn replay(catalog: &Catalog, arguments: &ReplayArgs) -> Result<(), Failure> {
    let mut reader = RecordReader::open(&arguments.file)?;
    let mut ids: Option<(u64, u64)> = None;
    while let Some(game) = reader.next_game()? {
        let id = game.id.0;
        if arguments.id.is_none_or(|wanted| wanted == id) {
            let rules = catalog.open(&game.game).map_err(|error| reader.error(error))?.board();
            let text = report::replay(&game, &*rules).map_err(|error| reader.error(error))?;
            return Ok(io::stdout().write_all(text.as_bytes())?);
        }
        ids = Some(ids.map_or((id, id), |(lowest, highest)| (lowest.min(id), highest.max(id))));
    }
    let cause = match ids.zip(arguments.id) {
        Some(((lowest, highest), wanted)) => {
            format!("it has no game {wanted}; its games lie between {lowest} and {highest}")
        }
        None => "it has no games".into(),
    };
    Err(RecordError::new(&arguments.file, cause).into())
}

/// Print distinct random openings that neither side wins by force within four plies
#[derive(Args)]
#[command(
    after_help = "Example:\n  sowstone-referee openings --game oware --plies 6 --count 500 > openings.txt"
)]
pub(super) struct OpeningsArgs {
    /// The game
    #[arg(long, value_name = "SPEC", default_value = "konane")]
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

pub(super) fn openings(catalog: &Catalog, arguments: &OpeningsArgs) -> Result<(), Failure> {
    let (rules, source) = (
        super::rules(catalog, &arguments.game)?,
        arguments.plies.map_or(OpeningSource::Auto, OpeningSource::Random),
    );
    let mut openings = Openings::new(&source, &*rules, Seed(arguments.seed));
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
