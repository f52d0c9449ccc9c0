//! What a game may bring beyond its rules, its search hints and its default evaluation.

use std::sync::Arc;

use sowstone_core::game::{Game, GameState};
use sowstone_search::eval::DefaultEvaluation;
use sowstone_search::eval::features::Features;
use sowstone_search::solve::{NewSolver, by_rules_alone};

use super::Ladder;
use super::sowing::tablebase::TablebaseRules;

/// The default is what a game from another crate gets.
pub struct GameComponents<G: Game> {
    pub new_solver: NewSolver<G>,
    /// The agents that follow rules of this game's own.
    pub rule_books: Vec<RuleBook<G>>,
    pub ladder: Ladder,
    /// The texts of the family's opening books. Each names the one spec that it is for.
    pub books: &'static [&'static str],
    pub tablebase: Option<Arc<dyn TablebaseRules>>,
}

impl<G: Game> Default for GameComponents<G> {
    fn default() -> Self {
        Self::with_solver(by_rules_alone)
    }
}

impl<G: Game> GameComponents<G> {
    /// Unlike the default, this does not compile the plain solver for the game.
    pub(crate) fn with_solver(new_solver: NewSolver<G>) -> Self {
        let (rule_books, ladder) = (Vec::new(), Ladder::USUAL);
        Self { new_solver, rule_books, ladder, books: &[], tablebase: None }
    }
}

/// What the `open` function of a game makes of it. A spec decides the game's type, so the type
/// cannot be returned; it is handed to this instead.
pub trait FromGame {
    fn from_game<G: DefaultEvaluation, F: Features<G>>(
        game: G,
        components: GameComponents<G>,
    ) -> Self;
}

/// A move's marks under each rule, the weightiest rule first.
pub type Rank = [u32; 4];

/// An agent that does not search. It ranks the moves by a few rules, and plays one of the highest.
#[derive(Clone)]
pub struct RuleBook<G: Game> {
    /// Its name in the option `Agent`.
    pub agent: &'static str,
    pub rank: fn(&GameState<G>, G::Move) -> Rank,
    /// Otherwise the first of equal moves is played, unless `RandomTies` is set.
    pub draws_lots: bool,
}
