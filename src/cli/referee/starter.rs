//! `sowstone-referee starter`

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use sowstone_core::text::quote_path;
use sowstone_referee::starter::{self, KitLanguage};
use sowstone_system::files::{self, unwritable};

use crate::Catalog;
use crate::cli::Failure;
use crate::cli::values::DEFAULT_GAME;

const EXAMPLE: &str = "\
Example:
  sowstone-referee starter --game oware --language java kit";

/// Write a kit to hand out: a bot that already plays, with places for the students' own code
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct StarterArgs {
    /// The folder for the kit
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game
    #[arg(long, value_name = "SPEC", default_value = DEFAULT_GAME)]
    game: String,
    /// The bot's language
    #[arg(long, ignore_case = true, default_value = "python")]
    language: KitLanguage,
}

pub(super) fn run(
    catalog: &Catalog,
    StarterArgs { folder, game, language }: &StarterArgs,
) -> Result<(), Failure> {
    let kit = starter::kit(&super::rules(catalog, game)?, *language).map_err(Failure::usage)?;
    let kit = kit.map(|(name, text)| (folder.join(name), text));
    if let Some((path, _)) =
        kit.iter().find(|(path, text)| fs::read(path).is_ok_and(|old| old != text.as_bytes()))
    {
        return Err(Failure::failed(unwritable(path, "it exists; name another folder")));
    }
    for (path, text) in &kit {
        let written = fs::create_dir_all(folder).and_then(|()| files::write(path, text.as_bytes()));
        written.map_err(|error| Failure::failed(unwritable(path, error)))?;
    }
    Ok(writeln!(
        io::stdout(),
        "The kit is in {}. Its README.md has the steps.",
        quote_path(folder)
    )?)
}
