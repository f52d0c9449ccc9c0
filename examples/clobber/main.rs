//! An engine and a referee for one more game, written against Sowstone's public API alone.
//! docs/adding-a-game.md walks through it.

mod evaluation;
mod rules;

use std::process::ExitCode;

use sowstone::game::{Size, Spec, SpecError};
use sowstone::{Catalog, Entry, engine_main, referee_main};

use crate::rules::Clobber;

const USUAL_SIZE: Size = Size { width: 6, height: 5 };
const REFEREE_COMMANDS: [&str; 5] = ["match", "report", "check", "replay", "openings"];

fn open(spec: &Spec) -> Option<Result<Entry, SpecError>> {
    (spec.name == "clobber").then(|| Clobber::new(spec.size.unwrap_or(USUAL_SIZE)).map(Entry::new))
}

/// A crate of its own could as well have one binary for each.
fn main() -> ExitCode {
    let catalog = Catalog::empty().with(&["clobber"], open);
    let first = std::env::args_os().nth(1).unwrap_or_default();
    match REFEREE_COMMANDS.iter().any(|command| first == *command) {
        true => referee_main(catalog),
        false => engine_main(catalog),
    }
}
