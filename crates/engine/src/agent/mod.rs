//! Everything that picks a move, behind one trait.

mod best;
mod kind;
mod mixed;
pub(crate) mod ranking;
mod rules;
#[cfg(test)]
mod tablebase_tests;
mod textbook;

use std::io;

use sowstone_core::game::Game;
use sowstone_core::random::Seed;
use sowstone_games::{GameComponents, RuleAgent, Rung};
use sowstone_search::eval::{DefaultEvaluation, Evaluator};
use sowstone_search::mcts::MctsTree;
use sowstone_search::textbook::Style;
use sowstone_search::{BestLine, LineCallback, SearchHints, Task, Upkeep};

pub(crate) use self::kind::AgentKind;

use self::mixed::Mixed;
use self::rules::RulePlayer;
use self::textbook::Textbook;
use crate::Options;

pub(crate) trait Agent<G: Game>: Send {
    fn choose(&mut self, task: &Task<G>, listener: LineCallback<G::Move>) -> BestLine<G::Move>;

    /// Forgets the last game. Every random choice in the next one follows from `seed`.
    fn new_game(&mut self, _seed: Seed) {}
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SearchKind {
    Textbook,
    Tuned,
}

fn rule_agent<G: Game>(components: &GameComponents<G>, agent: AgentKind) -> Option<RuleAgent<G>> {
    components.rule_agents.iter().find(|book| book.agent == agent.name()).cloned()
}

/// The agents that play the game.
pub fn available<G: Game>(components: &GameComponents<G>) -> Vec<AgentKind> {
    let plays =
        |&agent: &AgentKind| agent.plays_every_game() || rule_agent(components, agent).is_some();
    AgentKind::ALL.into_iter().filter(plays).collect()
}

/// Builds the agent that `settings` names, or `best` if that agent does not play the game. Fails
/// only if its memory cannot be allocated. `evaluator` gives the evaluation for the tuned search, or
/// for the others.
pub fn create<G: DefaultEvaluation, E: Evaluator<G>>(
    game: &G,
    components: &GameComponents<G>,
    evaluator: &dyn Fn(SearchKind) -> E,
    settings: &Options,
    upkeep: &Upkeep,
) -> io::Result<Box<dyn Agent<G>>> {
    if let Some(book) = rule_agent(components, settings.agent) {
        return Ok(Box::new(RulePlayer::new(book, settings)));
    }
    let plain = || evaluator(SearchKind::Textbook);
    let style = |prunes| Style { prunes, orders: settings.move_ordering, ..Style::default() };
    Ok(match settings.agent {
        AgentKind::AlphaBeta => Box::new(Textbook::new(plain(), style(true), settings)),
        AgentKind::Minimax => Box::new(Textbook::new(plain(), style(false), settings)),
        AgentKind::Greedy => {
            Box::new(Textbook::new(plain(), Style::default(), settings).with_depth(1))
        }
        AgentKind::Mcts => Box::new(MctsTree::new(settings.hash_bytes(), settings.seed())),
        AgentKind::Random => Box::new(RulePlayer::new(rules::random(), settings)),
        _ => {
            let seed = settings.seed();
            let on = |rung| match rung {
                Rung::Textbook(handicap) => {
                    Ok(Box::new(Textbook::handicapped(plain(), handicap, seed))
                        as Box<dyn Agent<G>>)
                }
                Rung::Tuned { nodes } => best::create(
                    game,
                    evaluator(SearchKind::Tuned),
                    components,
                    Some(nodes),
                    settings,
                    upkeep,
                ),
                Rung::FullStrength => best::create(
                    game,
                    evaluator(SearchKind::Tuned),
                    components,
                    None,
                    settings,
                    upkeep,
                ),
            };
            match components.ladder.around(settings.place_on(&components.ladder)) {
                ([lower, _], 0.0) => on(lower)?,
                ([lower, upper], share) => {
                    Box::new(Mixed::new([on(lower)?, on(upper)?], share, seed))
                }
            }
        }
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
