//! The games that Sowstone ships with.

use std::sync::Arc;

use sowstone_core::bits::U256;
use sowstone_core::game::{Spec, SpecError};
use sowstone_core::text::number;

use super::{Catalog, Entry};
use crate::agent::{DefaultEvaluation, GameComponents, Ladder, rules};
use crate::builtin::connect::{self, Connect};
use crate::builtin::konane::{self, Konane};
use crate::builtin::sowing::{Awari, Bohnenspiel, Kalah, McGill, Oware, Sowing};
use crate::eval::features::FromPapers;
use crate::eval::inputs::SowingNetwork;
use crate::solve;
use crate::solve::sowing::TablebaseGame;

impl Default for Catalog {
    fn default() -> Self {
        Self::empty()
            .with(&["konane"], |spec| (spec.name == "konane").then(|| open_konane(spec)))
            .with(&["connect4"], open_connect)
            .with(&["oware", "awari", "bohnenspiel", "bohnenspiel-mcgill", "kalah"], open_sowing)
    }
}

/// Builds a board game on the narrowest bitboard that has `$bits` bits.
macro_rules! narrowest {
    ($bits:expr, $game:ident::new $arguments:tt, $components:expr) => {
        match $bits {
            ..=64 => Entry::with_components::<_, FromPapers>($game::<u64>::new $arguments, $components),
            65..=128 => Entry::with_components::<_, FromPapers>($game::<u128>::new $arguments, $components),
            _ => Entry::with_components::<_, FromPapers>($game::<U256>::new $arguments, $components),
        }
    };
}

fn open_konane(spec: &Spec) -> Result<Entry, SpecError> {
    let size = spec.size.unwrap_or(konane::DEFAULT_SIZE);
    Ok(narrowest!(
        konane::bits_needed(size)?,
        Konane::new(size),
        GameComponents {
            new_solver: solve::konane::solver,
            rule_books: rules::konane(),
            ladder: Ladder::USUAL
        }
    ))
}

fn open_connect(spec: &Spec) -> Option<Result<Entry, SpecError>> {
    let goal = match spec.name.strip_prefix("connect")? {
        "" => 4,
        digits => number(digits)?,
    };
    let size = spec.size.unwrap_or(connect::DEFAULT_SIZE);
    let open = |bits| {
        narrowest!(
            bits,
            Connect::new(size, goal),
            GameComponents {
                new_solver: solve::connect::solver,
                rule_books: rules::connect(),
                ladder: Ladder::CONNECT
            }
        )
    };
    Some(connect::bits_needed(size, goal).map(open))
}

fn with_tables(game: impl DefaultEvaluation + TablebaseGame + SowingNetwork) -> Entry {
    let tablebase_rules = Arc::new(game.rules());
    let components = GameComponents {
        new_solver: solve::sowing::solver,
        rule_books: rules::sowing(),
        ladder: Ladder::SOWING,
    };
    Entry::with_components::<_, FromPapers>(game, components).with_tables(tablebase_rules)
}

fn open_sowing(spec: &Spec) -> Option<Result<Entry, SpecError>> {
    let entry = match spec.name.as_str() {
        "kalah" => return Some(Kalah::new(spec.size).map(|kalah| with_tables(Sowing(kalah)))),
        "oware" => with_tables(Sowing(Oware)),
        "awari" => with_tables(Sowing(Awari)),
        "bohnenspiel" => with_tables(Sowing(Bohnenspiel)),
        "bohnenspiel-mcgill" => with_tables(McGill),
        _ => return None,
    };
    Some(match spec.size {
        None => Ok(entry),
        Some(_) => Err(SpecError::new(format!("this game has one size: write {}", spec.name))),
    })
}
