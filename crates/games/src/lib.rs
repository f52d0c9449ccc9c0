//! The built-in games, one folder each: [`konane`], [`connect`] and [`sowing`].
//!
//! This crate is internal, and may change in any version. Only `sowstone` has a stable API.

/// Declares a network `Family`, and embeds its weights from a folder, by default the `data` beside
/// the calling file.
macro_rules! family {
    ($name:literal, $shape:expr) => {
        family!($name, $shape, "data/")
    };
    ($name:literal, $shape:expr, $folder:literal) => {
        match cfg!(all(feature = "fetched-networks", target_family = "wasm")) {
            true => Family::new($name, $shape, &[]),
            false => {
                Family::new($name, $shape, include_bytes!(concat!($folder, $name, ".network")))
            }
        }
    };
}

mod components;
pub mod connect;
pub mod konane;
mod levels;
pub mod solved_book;
pub mod sowing;
#[cfg(test)]
mod tests;

use sowstone_core::bits::Bits;
use sowstone_core::game::SpecError;

pub use components::{FromGame, GameComponents, Rank, RuleAgent};
pub use levels::{ELO_STEP, Handicap, LEAST_ELO, Ladder, Place, Rung};

use sowstone_search::eval::published::Published;

/// The features that the published evaluations use. Each game's `features.rs` implements `Features`
/// for this type.
#[derive(Clone)]
pub struct PublishedFeatures;

/// The evaluations of the papers, for all games.
pub fn published_evaluations() -> Vec<Published> {
    let families = [
        konane::published::evaluations,
        sowing::published::evaluations,
        connect::published::evaluations,
    ];
    families.into_iter().flat_map(|evaluations| evaluations()).collect()
}

/// Refuses a board that needs more `bits` than `B` has.
fn fit<B: Bits>(bits: u32) -> Result<(), SpecError> {
    let refusal = || SpecError::new(format!("this board needs {bits} bits, not {}", B::CAPACITY));
    (bits <= B::CAPACITY).then_some(()).ok_or_else(refusal)
}
