//! The agents that do not search. Each ranks the moves by a few rules, and plays one of the
//! highest.

use sowstone_core::Counters;
use sowstone_core::game::Game;
use sowstone_core::random::{Random, Seed};
use sowstone_games::{Rank, RuleAgent};
use sowstone_search::{BestLine, LineCallback, Task};

use super::{Agent, AgentKind};
use crate::Options;

pub(super) fn random<G: Game>() -> RuleAgent<G> {
    RuleAgent { agent: AgentKind::Random.name(), rank: |_, _| Rank::default(), random_ties: true }
}

pub(super) struct RulePlayer<G: Game> {
    book: RuleAgent<G>,
    random: Random,
}

impl<G: Game> RulePlayer<G> {
    pub(super) fn new(book: RuleAgent<G>, settings: &Options) -> Self {
        let random_ties = book.random_ties || settings.random_ties;
        Self { book: RuleAgent { random_ties, ..book }, random: Random::new(settings.seed()) }
    }
}

impl<G: Game> Agent<G> for RulePlayer<G> {
    fn choose(&mut self, task: &Task<G>, _: LineCallback<G::Move>) -> BestLine<G::Move> {
        let mut ranked = Vec::from_iter(
            task.choices.iter().map(|&legal| ((self.book.rank)(task.state, legal), legal)),
        );
        let highest = ranked.iter().map(|&(rank, _)| rank).max();
        ranked.retain(|&(rank, _)| Some(rank) == highest);
        let chosen = if self.book.random_ties { self.random.pick(&ranked) } else { ranked.first() };
        BestLine {
            line: Vec::from_iter(chosen.map(|&(_, legal)| legal)),
            counters: Counters::default(),
        }
    }

    fn new_game(&mut self, seed: Seed) {
        self.random = Random::new(seed);
    }
}
