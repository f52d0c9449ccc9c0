//! The sowing games: Oware, Awari, Bohnenspiel with and without the McGill rules, and Kalah.
//!
//! | module | has |
//! | --- | --- |
//! | [`rules`] | the rules, the move generator and the notation |
//! | [`any_kalah`] | the same for Kalah at any size and under either capture |
//! | `evaluation` | the default evaluation, a few weighted terms |
//! | `features` | what the published evaluations measure |
//! | [`published`] | evaluations and agents from papers |
//! | [`network`] | the input features of the network |
//! | `hints` | move codes, static results and the moves left, for the tuned search |
//! | [`solver`] | the exact solver |
//! | [`tablebase`] | the endgame tablebase: building, storing and probing it |

pub mod any_kalah;
mod counts;
mod evaluation;
mod features;
mod hints;
pub mod network;
pub mod published;
pub mod rules;
pub mod solver;
pub mod tablebase;

use std::sync::Arc;

use sowstone_core::game::{Game, Spec, SpecError};
use sowstone_search::eval::DefaultEvaluation;
use sowstone_search::solve::NewSolver;
use sowstone_search::tuned::SearchParameters;

use self::any_kalah::{AnyKalah, DEFAULT_SIZE, EMPTY_CAPTURE};
use self::network::SowingNetwork;
use self::rules::{Awari, Bohnenspiel, Kalah, McGill, Oware, Sowing};
use self::solver::{kalah_solver, solver};
use self::tablebase::{TablebaseGame, TablebaseRules};
use super::levels::handicap;
use super::{FromGame, GameComponents, Ladder, PublishedFeatures};

pub const NAMES: &[&str] = &["oware", "awari", "bohnenspiel", "bohnenspiel-mcgill", "kalah"];
const BOOKS: &[&str] = &[include_str!("data/oware.book"), include_str!("data/bohnenspiel.book")];

/// The ratings were calibrated in Oware.
const LADDER: Ladder = Ladder {
    handicaps: [
        handicap(1, 5000),
        handicap(1, 1500),
        handicap(1, 520),
        handicap(50, 800),
        handicap(300, 1000),
        handicap(1_500, 900),
        handicap(6_000, 680),
        handicap(30_000, 400),
        handicap(200_000, 10),
    ],
    least_nodes: 100,
    steps: &[
        1.59, 2.43, 2.96, 3.71, 4.38, 4.96, 5.64, 6.38, 7.04, 7.73, 8.81, 9.54, 10.33, 10.89,
        11.69, 12.56, 13.59, 14.93,
    ],
    full_elo: 4150,
    ..Ladder::USUAL
};

const OWARE_SEARCH: SearchParameters = SearchParameters {
    per_cp: 55,
    per_cp_and_depth: 95,
    shortfall: 42,
    first_allowance: 126,
    most_reduction: 51,
    most_reduction_per_ply: 15,
    margin_per_ply: 63,
    rank_per_cp: 8,
    first_window: 80,
    table_trust: 91,
};
const BOHNENSPIEL_SEARCH: SearchParameters = SearchParameters {
    per_cp: 34,
    per_cp_and_depth: 78,
    shortfall: 37,
    first_allowance: 95,
    most_reduction: 48,
    most_reduction_per_ply: 15,
    margin_per_ply: 72,
    rank_per_cp: 5,
    first_window: 82,
    table_trust: 101,
};

/// The game that `spec` names. `None` unless it is a sowing game.
pub fn open<T: FromGame>(spec: &Spec) -> Option<Result<T, SpecError>> {
    let game = match spec.name.as_str() {
        "kalah" => return Some(open_kalah(spec)),
        "oware" => with_components(Sowing(Oware), OWARE_SEARCH),
        "awari" => with_components(Sowing(Awari), OWARE_SEARCH),
        "bohnenspiel" => with_components(Sowing(Bohnenspiel), BOHNENSPIEL_SEARCH),
        "bohnenspiel-mcgill" => with_components(McGill, BOHNENSPIEL_SEARCH),
        _ => return None,
    };
    Some(match spec.size {
        None => Ok(game),
        Some(_) => Err(SpecError::new(format!("this game has one size: write {}", spec.name))),
    })
}

/// The usual boards have rules of their own, which are faster, and a network that is made for them.
fn open_kalah<T: FromGame>(spec: &Spec) -> Result<T, SpecError> {
    let game = AnyKalah::new(spec.size.unwrap_or(DEFAULT_SIZE), spec.has(EMPTY_CAPTURE))?;
    let optional_rules = &[EMPTY_CAPTURE];
    Ok(match Kalah::new(spec.size).ok().filter(|_| !spec.has(EMPTY_CAPTURE)) {
        Some(usual) => {
            let components = components(game.tablebase_rules(), true, kalah_solver);
            T::from_game::<_, PublishedFeatures>(
                Sowing(usual),
                GameComponents { optional_rules, ..components },
            )
        }
        None => {
            let components = components(game.tablebase_rules(), true, kalah_solver);
            T::from_game::<_, PublishedFeatures>(
                game,
                GameComponents { optional_rules, ..components },
            )
        }
    })
}

fn with_components<G, T: FromGame>(game: G, search: SearchParameters) -> T
where
    G: DefaultEvaluation + TablebaseGame + SowingNetwork,
{
    let components = components(Arc::new(game.rules()), G::EXACT, solver);
    T::from_game::<_, PublishedFeatures>(game, GameComponents { search, ..components })
}

fn components<G: Game>(
    tablebase: Arc<dyn TablebaseRules>,
    is_tablebase_exact: bool,
    new_solver: NewSolver<G>,
) -> GameComponents<G> {
    GameComponents {
        rule_agents: published::rule_agents(),
        ladder: LADDER,
        books: BOOKS,
        tablebase: Some(tablebase),
        is_tablebase_exact,
        ..GameComponents::with_solver(new_solver)
    }
}
