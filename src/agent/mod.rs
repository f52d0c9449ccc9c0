//! Everything that picks a move, behind one trait, and what is known about each game.

mod best;
mod knowledge;
mod settings;

use std::io;

pub use knowledge::Knowledge;
pub(crate) use settings::{AgentKind, Settings};

use crate::base::random::{Random, Seed};
use crate::eval::Evaluation;
use crate::game::Game;
use crate::protocol::Counters;
use crate::search::textbook::{self, Pruning};
use crate::search::{Decision, Listener, Tactics, Task};
use crate::solve::NewSolver;

pub(crate) trait Agent<G: Game>: Send {
    fn choose(&mut self, task: &Task<G>, listener: Listener<G::Move>) -> Decision<G::Move>;

    /// Does any slow preparation, while no clock runs.
    fn warm_up(&mut self) {}

    /// Forgets the last game. Every random choice in the next one follows from `seed`.
    fn new_game(&mut self, _seed: Seed) {}

    /// What has gone wrong with its files since the last call.
    fn complaints(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// Fails only if the memory that `settings` asks for is not to be had.
pub(crate) fn create<G: Knowledge>(
    game: &G,
    new_solver: NewSolver<G>,
    settings: &Settings,
) -> io::Result<Box<dyn Agent<G>>> {
    let evaluation = game.evaluation();
    Ok(match settings.agent {
        AgentKind::Best => best::create(game, new_solver, settings)?,
        AgentKind::AlphaBeta => Box::new(Textbook { evaluation, pruning: Pruning::AlphaBeta }),
        AgentKind::Minimax => Box::new(Textbook { evaluation, pruning: Pruning::None }),
        AgentKind::Random => Box::new(Uniform(Random::new(settings.seed()))),
    })
}

struct Textbook<E> {
    evaluation: E,
    pruning: Pruning,
}

impl<G: Tactics, E: Evaluation<G>> Agent<G> for Textbook<E> {
    fn choose(&mut self, task: &Task<G>, listener: Listener<G::Move>) -> Decision<G::Move> {
        textbook::search(task, &self.evaluation, self.pruning, listener)
    }
}

struct Uniform(Random);

impl<G: Game> Agent<G> for Uniform {
    fn choose(&mut self, task: &Task<G>, _: Listener<G::Move>) -> Decision<G::Move> {
        let line = self.0.pick(task.choices).into_iter().copied().collect();
        Decision { line, counters: Counters::default() }
    }

    fn new_game(&mut self, seed: Seed) {
        self.0 = Random::new(seed);
    }
}
