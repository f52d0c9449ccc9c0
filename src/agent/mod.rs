//! Everything that picks a move, behind one trait, and what is known about each game.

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
use crate::search::tuned::Searcher;
use crate::search::{Decision, Listener, Tactics, Task};

pub(crate) trait Agent<G: Game>: Send {
    fn choose(&mut self, task: &Task<G>, listener: Listener<G::Move>) -> Decision<G::Move>;

    /// Does any slow preparation, while no clock runs.
    fn warm_up(&mut self) {}

    /// Forgets the last game. Every random choice in the next one follows from `seed`.
    fn new_game(&mut self, _seed: Seed) {}
}

/// Fails only if the memory that `settings` asks for is not to be had.
pub(crate) fn create<G: Knowledge>(game: &G, settings: &Settings) -> io::Result<Box<dyn Agent<G>>> {
    let evaluation = game.evaluation();
    Ok(match settings.agent {
        AgentKind::Best => {
            let searcher = Searcher::new::<G>(settings.hash_megabytes, settings.threads)?;
            Box::new(Best { searcher, evaluation })
        }
        AgentKind::AlphaBeta => Box::new(Textbook { evaluation, pruning: Pruning::AlphaBeta }),
        AgentKind::Minimax => Box::new(Textbook { evaluation, pruning: Pruning::None }),
        AgentKind::Random => Box::new(Uniform(Random::new(settings.seed()))),
    })
}

struct Best<E> {
    searcher: Searcher,
    evaluation: E,
}

impl<G: Tactics, E: Evaluation<G>> Agent<G> for Best<E> {
    fn choose(&mut self, task: &Task<G>, listener: Listener<G::Move>) -> Decision<G::Move> {
        self.searcher.search(task, &self.evaluation, listener)
    }

    fn warm_up(&mut self) {
        self.searcher.warm_up();
    }

    fn new_game(&mut self, _: Seed) {
        self.searcher.forget();
    }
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
