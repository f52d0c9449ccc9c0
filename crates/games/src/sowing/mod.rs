//! The sowing games: Oware, Awari, Bohnenspiel with and without the McGill rules, and Kalah.
//!
//! | module | has |
//! | --- | --- |
//! | [`rules`] | the rules, the move generator and the notation |
//! | `evaluation` | the default evaluation, a few weighted terms |
//! | `features` | what the published evaluations measure |
//! | [`published`] | evaluations and agents from papers |
//! | [`network`] | the input features of the network |
//! | `hints` | move codes, static results and the moves left, for the tuned search |
//! | [`solver`] | the exact solver |
//! | [`tablebase`] | the endgame tablebase: building, storing and probing it |

mod evaluation;
mod features;
mod hints;
pub mod network;
pub mod published;
pub mod rules;
pub mod solver;
pub mod tablebase;

use std::sync::Arc;

use sowstone_core::game::{Spec, SpecError};
use sowstone_search::eval::DefaultEvaluation;
use sowstone_search::solve::NewSolver;

use self::network::SowingNetwork;
use self::rules::{Awari, Bohnenspiel, Kalah, McGill, Oware, Sowing};
use self::solver::{kalah_solver, solver};
use self::tablebase::TablebaseGame;
use super::levels::level;
use super::{FromGame, GameComponents, Ladder, PublishedFeatures};

pub const NAMES: &[&str] = &["oware", "awari", "bohnenspiel", "bohnenspiel-mcgill", "kalah"];
const BOOKS: &[&str] = &[include_str!("data/oware.book"), include_str!("data/bohnenspiel.book")];

const LADDER: Ladder = Ladder([
    level(1, 5000),
    level(1, 1500),
    level(1, 520),
    level(50, 800),
    level(300, 1000),
    level(1_500, 900),
    level(6_000, 680),
    level(30_000, 400),
    level(200_000, 10),
]);

/// The game that `spec` names. `None` unless it is a sowing game.
pub fn open<T: FromGame>(spec: &Spec) -> Option<Result<T, SpecError>> {
    let game = match spec.name.as_str() {
        "kalah" => {
            let kalah = Kalah::new(spec.size);
            return Some(kalah.map(|kalah| with_components(Sowing(kalah), kalah_solver)));
        }
        "oware" => with_components(Sowing(Oware), solver),
        "awari" => with_components(Sowing(Awari), solver),
        "bohnenspiel" => with_components(Sowing(Bohnenspiel), solver),
        "bohnenspiel-mcgill" => with_components(McGill, solver),
        _ => return None,
    };
    Some(match spec.size {
        None => Ok(game),
        Some(_) => Err(SpecError::new(format!("this game has one size: write {}", spec.name))),
    })
}

fn with_components<G, T: FromGame>(game: G, new_solver: NewSolver<G>) -> T
where
    G: DefaultEvaluation + TablebaseGame + SowingNetwork,
{
    let components = GameComponents {
        rule_agents: published::rule_agents(),
        ladder: LADDER,
        books: BOOKS,
        tablebase: Some(Arc::new(game.rules())),
        ..GameComponents::with_solver(new_solver)
    };
    T::from_game::<_, PublishedFeatures>(game, components)
}
