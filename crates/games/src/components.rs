//! What a game may bring beyond its rules, its search hints and its default evaluation.

use std::sync::Arc;

use sowstone_core::game::{Game, GameState};
use sowstone_search::eval::DefaultEvaluation;
use sowstone_search::eval::features::Features;
use sowstone_search::solve::{NewSolver, by_rules_alone};
use sowstone_search::tuned::SearchParameters;

use super::Ladder;
use super::sowing::tablebase::TablebaseRules;

/// A game's solver, rule-based agents, strength levels, opening books and tablebase. A user-defined
/// game gets the default.
pub struct GameComponents<G: Game> {
    pub new_solver: NewSolver<G>,
    /// The game's rule-based agents.
    pub rule_agents: Vec<RuleAgent<G>>,
    pub ladder: Ladder,
    pub search: SearchParameters,
    /// The opening books of this family of games, as text. Each names the one spec that it is for.
    pub books: &'static [&'static str],
    pub tablebase: Option<Arc<dyn TablebaseRules>>,
    /// Whether the tablebase has the exact value of a position without a history.
    pub is_tablebase_exact: bool,
    /// The rules that a spec may add with `+`, apart from the pie rule, which fits every game.
    pub optional_rules: &'static [&'static str],
}

impl<G: Game> Default for GameComponents<G> {
    fn default() -> Self {
        Self::with_solver(by_rules_alone)
    }
}

impl<G: Game> GameComponents<G> {
    /// The default with another solver. Unlike `default`, this does not instantiate the generic
    /// solver for the game.
    pub(crate) fn with_solver(new_solver: NewSolver<G>) -> Self {
        let (rule_agents, ladder) = (Vec::new(), Ladder::USUAL);
        Self {
            new_solver,
            rule_agents,
            ladder,
            search: SearchParameters::USUAL,
            books: &[],
            tablebase: None,
            is_tablebase_exact: false,
            optional_rules: &[],
        }
    }
}

/// The result type of a game's `open` function. The spec picks the game's type at run time, so
/// `open` cannot return the game, and passes it to `from_game` instead.
pub trait FromGame {
    fn from_game<G: DefaultEvaluation, F: Features<G>>(
        game: G,
        components: GameComponents<G>,
    ) -> Self;
}

/// A move's score under each rule, the most important rule first. Ranks compare lexicographically.
pub type Rank = [u32; 4];

/// A rule-based agent that does not search. It ranks the moves, and plays one of the best.
#[derive(Clone)]
pub struct RuleAgent<G: Game> {
    /// Its name in the option `Agent`.
    pub agent: &'static str,
    pub rank: fn(&GameState<G>, G::Move) -> Rank,
    /// Whether ties are always broken at random. If not, the first of equal moves is played, unless
    /// `RandomTies` is set.
    pub random_ties: bool,
}
