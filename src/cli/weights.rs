//! `sowstone weights`: an evaluation as a file to edit.

use std::io::{self, Write};

use clap::Args;

use super::Failure;
use super::values::DEFAULT_GAME;
use crate::Catalog;

const EXAMPLE: &str = "\
Example:
  sowstone weights --game bohnenspiel --eval yang > mine.toml
  echo eval | sowstone --game bohnenspiel --option Eval=mine.toml";

/// Print an evaluation as a weights file, which the option Eval can load
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct WeightsArgs {
    /// The game
    #[arg(long, value_name = "SPEC", default_value = DEFAULT_GAME)]
    game: String,
    /// builtin, a published evaluation, or a weights file to check
    #[arg(long, value_name = "NAME", default_value = "builtin")]
    eval: String,
    /// List every term that a file for this game may use instead
    #[arg(long, conflicts_with = "eval")]
    terms: bool,
}

pub(super) fn run(catalog: &Catalog, arguments: &WeightsArgs) -> Result<(), Failure> {
    let game = catalog.entry(&arguments.game).map_err(Failure::usage)?;
    let (words, mut out) = (game.words(), io::stdout());
    if arguments.terms {
        return Ok(words
            .iter()
            .try_for_each(|word| writeln!(out, "{:<24}{}", word.name, word.meaning))?);
    }
    let eval = game.evaluation(&arguments.eval).map_err(Failure::usage)?;
    let eval = eval.with_terms().map_err(Failure::usage)?;
    let source = eval.source.map(|source| format!("\nAfter {source}.")).unwrap_or_default();
    let heading = format!("The evaluation {} for {}.{source}", eval.name, game.board().spec());
    Ok(out.write_all(game.weights(&eval).print(&heading, &words).as_bytes())?)
}
