//! A strength between those of two agents: each move is left to one of them at random.

use sowstone_core::game::Game;
use sowstone_core::random::{Random, Seed};
use sowstone_search::{BestLine, LineCallback, Task};

use super::Agent;

pub(super) struct Mixed<G> {
    agents: [Box<dyn Agent<G>>; 2],
    /// The share of the moves that the second agent makes.
    share: f64,
    random: Random,
}

impl<G: Game> Mixed<G> {
    pub(super) fn new(agents: [Box<dyn Agent<G>>; 2], share: f32, seed: Seed) -> Self {
        Self { agents, share: share.into(), random: Random::new(seed) }
    }
}

impl<G: Game> Agent<G> for Mixed<G> {
    fn choose(&mut self, task: &Task<G>, listener: LineCallback<G::Move>) -> BestLine<G::Move> {
        self.agents[usize::from(self.random.share() < self.share)].choose(task, listener)
    }

    fn new_game(&mut self, seed: Seed) {
        self.random = Random::new(seed);
        self.agents.iter_mut().for_each(|agent| agent.new_game(seed));
    }
}
