//! Connect N, on boards up to 15x15.
//!
//! | module | has |
//! | --- | --- |
//! | [`rules`] | the rules, the move generator and the notation |
//! | `lines` | the search for lines and threats in a bitboard |
//! | `quad` | four bitboards that are worked on at once |
//! | `evaluation` | the default evaluation, a few weighted terms |
//! | `features` | what the published evaluations measure |
//! | [`published`] | evaluations and agents from papers |
//! | [`network`] | the input features of the network |
//! | `counts` | the input features of older networks |
//! | `hints` | move codes, move order and static results for the tuned search |
//! | [`solver`] | the exact solver and its book |

mod counts;
mod evaluation;
mod features;
mod hints;
mod lines;
pub mod network;
pub mod published;
mod quad;
pub mod rules;
pub mod solver;

use sowstone_core::bits::{Bits, U256};
use sowstone_core::game::{Spec, SpecError};
use sowstone_core::text::number;

use self::rules::{Connect, DEFAULT_SIZE, bits_needed};
use super::levels::handicap;
use super::{FromGame, GameComponents, Handicap, Ladder, PublishedFeatures};

pub const NAMES: &[&str] = &["connect4"];

/// Just taking a win in one scores 76% against random, so level 1 also negates its evaluation. That puts
/// the second rung far above the first, and two levels lie between them.
const LADDER: Ladder = Ladder {
    handicaps: [
        Handicap { negates_eval: true, ..handicap(1, 40) },
        handicap(80, 4000),
        handicap(80, 420),
        handicap(400, 420),
        handicap(1_000, 350),
        handicap(2_500, 270),
        handicap(8_000, 200),
        handicap(25_000, 135),
        handicap(200_000, 5),
    ],
    least_nodes: 3000,
    levels: [0.0, 0.5, 0.82, 1.4, 2.8, 4.0, 5.2, 6.5, 8.0],
    steps: &[0.54, 0.87, 1.73, 3.23, 4.57, 6.04, 7.73, 8.57, 9.34, 12.32],
    full_elo: 2490,
};

/// The game that `spec` names, on the narrowest bitboard that holds it. `None` unless it is
/// Connect N.
pub fn open<T: FromGame>(spec: &Spec) -> Option<Result<T, SpecError>> {
    let goal = match spec.name.strip_prefix("connect")? {
        "" => 4,
        digits => number(digits)?,
    };
    let size = spec.size.unwrap_or(DEFAULT_SIZE);
    Some(bits_needed(size, goal).and_then(|bits| match bits {
        ..=64 => Connect::<u64>::new(size, goal).map(with_components),
        65..=128 => Connect::<u128>::new(size, goal).map(with_components),
        _ => Connect::<U256>::new(size, goal).map(with_components),
    }))
}

fn with_components<B: Bits, T: FromGame>(game: Connect<B>) -> T {
    let components = GameComponents {
        rule_agents: published::rule_agents(),
        ladder: LADDER,
        ..GameComponents::with_solver(solver::solver)
    };
    T::from_game::<_, PublishedFeatures>(game, components)
}
