//! Konane, on boards up to 18x18.
//!
//! | module | has |
//! | --- | --- |
//! | [`rules`] | the rules, the move generator and the notation |
//! | `evaluation` | the default evaluation, a few weighted terms |
//! | `features` | what the published evaluations measure |
//! | [`published`] | evaluations and agents from papers |
//! | [`network`] | the input features of the network |
//! | `hints` | move codes and the moves left, for the tuned search |
//! | [`solver`] | the exact solver |

mod evaluation;
mod features;
mod hints;
pub mod network;
pub mod published;
pub mod rules;
pub mod solver;
mod windows;

use sowstone_core::bits::{Bits, U256, U384};
use sowstone_core::game::{Spec, SpecError};
use sowstone_search::tuned::SearchParameters;

use self::rules::{ANY_OPENING, DEFAULT_SIZE, Konane, bits_needed};
use super::{FromGame, GameComponents, Ladder, PublishedFeatures};

pub const NAMES: &[&str] = &["konane"];
const BOOKS: &[&str] = &[include_str!("data/konane-8x8.book")];

const LADDER: Ladder = Ladder {
    least_nodes: 400,
    steps: &[
        1.21, 2.2, 2.89, 3.68, 4.63, 5.56, 6.69, 7.8, 8.48, 8.9, 9.8, 10.8, 11.85, 13.21, 15.11,
    ],
    full_elo: 3460,
    ..Ladder::USUAL
};
const SEARCH: SearchParameters = SearchParameters {
    per_cp: 51,
    per_cp_and_depth: 115,
    shortfall: 41,
    first_allowance: 180,
    most_reduction: 58,
    most_reduction_per_ply: 15,
    margin_per_ply: 64,
    rank_per_cp: 12,
    first_window: 80,
    ..SearchParameters::USUAL
};

/// The game that `spec` names, on the narrowest bitboard that holds it. `None` unless it is Konane.
pub fn open<T: FromGame>(spec: &Spec) -> Option<Result<T, SpecError>> {
    let size = spec.size.unwrap_or(DEFAULT_SIZE);
    (spec.name == "konane").then(|| match bits_needed(size)? {
        ..=64 => Konane::<u64>::new(size).map(|game| with_components(game, spec)),
        65..=128 => Konane::<u128>::new(size).map(|game| with_components(game, spec)),
        129..=256 => Konane::<U256>::new(size).map(|game| with_components(game, spec)),
        _ => Konane::<U384>::new(size).map(|game| with_components(game, spec)),
    })
}

fn with_components<B: Bits, T: FromGame>(game: Konane<B>, spec: &Spec) -> T {
    let game = if spec.has(ANY_OPENING) { game.with_any_opening() } else { game };
    let components = GameComponents {
        rule_agents: published::rule_agents(),
        ladder: LADDER,
        search: SEARCH,
        books: BOOKS,
        optional_rules: &[ANY_OPENING],
        ..GameComponents::with_solver(solver::solver)
    };
    T::from_game::<_, PublishedFeatures>(game, components)
}
