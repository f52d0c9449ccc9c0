//! The agents that search by the textbook: `minimax`, `alphabeta`, `greedy` and the lower levels.

use sowstone_core::random::{Random, Seed};
use sowstone_core::{Counters, Limit};
use sowstone_games::Handicap;
use sowstone_search::eval::Evaluator;
use sowstone_search::textbook::{self, Noise, Style};
use sowstone_search::{BestLine, LineCallback, SearchHints, Task, movetime};

use super::Agent;
use crate::Options;

pub(super) struct Textbook<J> {
    evaluator: J,
    style: Style,
    /// The agent's own limits, which apply on top of those of each search.
    limit: Limit,
    random_ties: bool,
    random_percent: u8,
    random: Random,
}

impl<J> Textbook<J> {
    pub(super) fn new(evaluator: J, style: Style, settings: &Options) -> Self {
        let (&Options { random_ties, random_percent, .. }, random) =
            (settings, Random::new(settings.seed()));
        let style = Style { keeps_root_order: random_ties, ..style };
        Self { evaluator, style, limit: Limit::default(), random_ties, random_percent, random }
    }

    pub(super) fn with_depth(self, plies: u64) -> Self {
        Self { limit: Limit::depth(plies), ..self }
    }

    pub(super) fn handicapped(evaluator: J, handicap: Handicap, seed: Seed) -> Self {
        let noise = Some(Noise { seed, reach: handicap.noise, reverses: handicap.negates_eval });
        let style = Style { prunes: true, orders: true, noise, ..Style::default() };
        let settings = Options { seed: Some(seed), ..Options::default() };
        Self { limit: Limit::nodes(handicap.nodes), ..Self::new(evaluator, style, &settings) }
    }

    /// Whether to play a random move, as Yang's agent does. The chance is proportional to the
    /// square of the share of the game that is left.
    fn plays_randomly(&mut self, progress: f64) -> bool {
        let chance = f64::from(self.random_percent) / 100.0 * (1.0 - progress) * (1.0 - progress);
        self.random_percent > 0 && self.random.share() < chance
    }
}

impl<G: SearchHints, J: Evaluator<G>> Agent<G> for Textbook<J> {
    fn choose(&mut self, task: &Task<G>, listener: LineCallback<G::Move>) -> BestLine<G::Move> {
        let mut choices = task.choices.to_vec();
        let plays_randomly = task.trace.is_none()
            && self
                .plays_randomly(self.evaluator.progress(task.state.game(), task.state.position()));
        // The search keeps the first best move, so shuffling breaks ties uniformly at random.
        if self.random_ties || plays_randomly {
            self.random.shuffle(&mut choices);
        }
        if plays_randomly {
            choices.truncate(1);
            return BestLine { line: choices, counters: Counters::default() };
        }
        // The plain textbook agents search one line, since students compare their counters.
        let lines = if self.style.noise.is_some() { task.lines.min(choices.len()) } else { 1 };
        let mut own = self.limit;
        own.nodes = own.nodes.map(|nodes| nodes * lines as u64);
        let mut limits = task.limits.and(own);
        limits.movetime = movetime(task);
        let task = Task { choices: &choices, limits: &limits, lines, ..*task };
        textbook::search(&task, &self.evaluator, self.style, listener)
    }

    fn new_game(&mut self, seed: Seed) {
        self.random = Random::new(seed);
        self.style.noise = self.style.noise.map(|noise| Noise { seed, ..noise });
    }
}
