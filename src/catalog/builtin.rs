//! The games that Sowstone ships with.

use super::{Catalog, Entry};
use crate::base::bits::U256;
use crate::base::text::number;
use crate::game::connect::{self, Connect};
use crate::game::konane::{self, Konane};
use crate::game::sowing::{Awari, Bohnenspiel, Kalah, McGill, Oware, Sowing};
use crate::game::{Spec, SpecError};

impl Default for Catalog {
    fn default() -> Self {
        Self { names: Vec::new(), openers: Vec::new() }
            .with(&["konane"], |spec| (spec.name == "konane").then(|| open_konane(spec)))
            .with(&["connect4"], open_connect)
            .with(&["oware", "awari", "bohnenspiel", "bohnenspiel-mcgill", "kalah"], open_sowing)
    }
}

/// Builds a board game on the narrowest bitboard that has `$bits` bits.
macro_rules! narrowest {
    ($bits:expr, $game:ident::new $arguments:tt) => {
        match $bits {
            ..=64 => Entry::new($game::<u64>::new $arguments),
            65..=128 => Entry::new($game::<u128>::new $arguments),
            _ => Entry::new($game::<U256>::new $arguments),
        }
    };
}

fn open_konane(spec: &Spec) -> Result<Entry, SpecError> {
    let size = spec.size.unwrap_or(konane::DEFAULT_SIZE);
    Ok(narrowest!(konane::bits_needed(size)?, Konane::new(size)))
}

fn open_connect(spec: &Spec) -> Option<Result<Entry, SpecError>> {
    let goal = match spec.name.strip_prefix("connect")? {
        "" => 4,
        digits => number(digits)?,
    };
    let size = spec.size.unwrap_or(connect::DEFAULT_SIZE);
    Some(connect::bits_needed(size, goal).map(|bits| narrowest!(bits, Connect::new(size, goal))))
}

fn open_sowing(spec: &Spec) -> Option<Result<Entry, SpecError>> {
    let entry = match spec.name.as_str() {
        "kalah" => return Some(Kalah::new(spec.size).map(|kalah| Entry::new(Sowing(kalah)))),
        "oware" => Entry::new(Sowing(Oware)),
        "awari" => Entry::new(Sowing(Awari)),
        "bohnenspiel" => Entry::new(Sowing(Bohnenspiel)),
        "bohnenspiel-mcgill" => Entry::new(McGill),
        _ => return None,
    };
    Some(match spec.size {
        None => Ok(entry),
        Some(_) => Err(SpecError::new(format!("this game has one size: write {}", spec.name))),
    })
}
