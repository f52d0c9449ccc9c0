//! `sowstone-referee replay`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;

use crate::Catalog;
use crate::cli::Failure;
use sowstone_referee::report;
use sowstone_referee::{RecordError, RecordReader};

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

pub(super) fn run(catalog: &Catalog, arguments: &ReplayArgs) -> Result<(), Failure> {
    let mut reader = RecordReader::open(&arguments.file)?;
    let mut ids: Option<(u64, u64)> = None;
    while let Some(game) = reader.next_game()? {
        let id = game.id.0;
        if arguments.id.is_none_or(|wanted| wanted == id) {
            let rules = catalog.open(&game.game).map_err(|error| reader.error(error))?;
            let text = report::replay(&game, &rules).map_err(|error| reader.error(error))?;
            game.contradiction(&rules).iter().for_each(|warning| super::warn(warning));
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
