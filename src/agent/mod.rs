//! Everything that picks a move, behind one trait, and what is known about each game.

mod best;
pub(crate) mod book;
mod booked;
mod knowledge;
mod levels;
mod options;
pub(crate) mod rules;
pub(crate) mod self_play;
mod settings;
mod textbook;

use std::io;

use sowstone_core::game::Game;
use sowstone_core::random::Seed;

pub use knowledge::DefaultEvaluation;
pub(crate) use levels::Ladder;
pub(crate) use settings::{AgentKind, Level, Options};

use self::rules::{RuleBook, RulePlayer};
use self::textbook::Textbook;
use crate::eval::Evaluator;
use crate::search::mcts::MctsTree;
use crate::search::textbook::Style;
use crate::search::{BestLine, LineCallback, SearchHints, Task};
use crate::solve::NewSolver;

pub(crate) trait Agent<G: Game>: Send {
    fn choose(&mut self, task: &Task<G>, listener: LineCallback<G::Move>) -> BestLine<G::Move>;

    /// Does any slow preparation, while no clock runs.
    fn warm_up(&mut self) {}

    /// Forgets the last game. Every random choice in the next one follows from `seed`.
    fn new_game(&mut self, _seed: Seed) {}

    /// What has gone wrong with its files since the last call.
    fn complaints(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// What a built-in game may have beyond its [`DefaultEvaluation`].
pub(crate) struct GameComponents<G: Game> {
    pub(crate) new_solver: NewSolver<G>,
    /// The agents that follow rules of this game's own.
    pub(crate) rule_books: Vec<RuleBook<G>>,
    pub(crate) ladder: Ladder,
}

impl<G: Game> GameComponents<G> {
    fn rule_book(&self, agent: AgentKind) -> Option<RuleBook<G>> {
        self.rule_books.iter().find(|book| book.agent == agent).cloned()
    }

    /// The agents that play the game.
    pub(crate) fn agents(&self) -> Vec<AgentKind> {
        let plays =
            |&agent: &AgentKind| agent.plays_every_game() || self.rule_book(agent).is_some();
        AgentKind::ALL.into_iter().filter(plays).collect()
    }
}

/// Fails only if the memory that `settings` asks for is not to be had. An agent that does not play
/// the game is `best`.
pub(crate) fn create<G: DefaultEvaluation>(
    game: &G,
    components: &GameComponents<G>,
    evaluator: impl Evaluator<G>,
    settings: &Options,
) -> io::Result<Box<dyn Agent<G>>> {
    if let Some(book) = components.rule_book(settings.agent) {
        return Ok(Box::new(RulePlayer::new(book, settings)));
    }
    let style = |prunes| Style { prunes, orders: settings.move_ordering, ..Style::default() };
    Ok(match settings.agent {
        AgentKind::AlphaBeta => Box::new(Textbook::new(evaluator, style(true), settings)),
        AgentKind::Minimax => Box::new(Textbook::new(evaluator, style(false), settings)),
        AgentKind::Greedy => {
            Box::new(Textbook::new(evaluator, Style::default(), settings).with_depth(1))
        }
        AgentKind::Mcts => Box::new(MctsTree::new(settings.hash_bytes(), settings.seed())),
        AgentKind::Random => Box::new(RulePlayer::new(rules::random(), settings)),
        _ => match components.ladder.handicap(settings.level) {
            Some(handicap) => Box::new(Textbook::handicapped(evaluator, handicap, settings.seed())),
            None => booked::wrap(
                game,
                best::create(game, evaluator, components.new_solver, settings)?,
                settings,
            ),
        },
    })
}

impl<G: SearchHints> Agent<G> for MctsTree<G> {
    fn choose(&mut self, task: &Task<G>, listener: LineCallback<G::Move>) -> BestLine<G::Move> {
        self.search(task, listener)
    }

    fn new_game(&mut self, seed: Seed) {
        self.forget(seed);
    }
}
