//! Playing from an opening [`Book`].

use std::sync::Arc;

use sowstone_core::game::{Game, GameState};
use sowstone_core::random::{Random, Seed};
use sowstone_core::{Counters, Score};

use super::book::Book;
use super::{Agent, Options};
use sowstone_search::{BestLine, LineCallback, ScoredLine, Task};

/// An agent that plays from a book for as long as it can.
struct Booked<G: Game> {
    book: Arc<Book>,
    random: Random,
    agent: Box<dyn Agent<G>>,
}

/// `agent` with the book that `settings` asks for, if there is one.
pub(super) fn wrap<G: Game>(
    game: &G,
    books: &[&str],
    agent: Box<dyn Agent<G>>,
    settings: &Options,
) -> Box<dyn Agent<G>> {
    let built_in = || Book::built_in(books, &GameState::at_start(game.clone())).map(Arc::new);
    match settings.own_book.then(|| settings.book.clone().or_else(built_in)).flatten() {
        Some(book) => Box::new(Booked { book, random: Random::new(settings.seed()), agent }),
        None => agent,
    }
}

impl<G: Game> Booked<G> {
    fn pick(&mut self, task: &Task<G>) -> Option<(G::Move, i32)> {
        let (game, advice) = (task.state.game(), self.book.advice(task.state)?);
        let advised = |&legal: &G::Move| {
            let canonical_key = game.canonical_key(&game.play(task.state.position(), legal));
            advice.iter().find(|&&(known, _)| known == canonical_key).map(|&(_, cp)| (legal, cp))
        };
        self.random.pick(&Vec::from_iter(task.choices.iter().filter_map(advised))).copied()
    }
}

impl<G: Game> Agent<G> for Booked<G> {
    fn choose(&mut self, task: &Task<G>, listener: LineCallback<G::Move>) -> BestLine<G::Move> {
        let is_analysis = task.lines > 1 || task.signals.elapsed().is_none();
        let Some((legal, cp)) = (if is_analysis { None } else { self.pick(task) }) else {
            return self.agent.choose(task, listener);
        };
        let (score, moves) = (Score::Cp(cp), vec![legal]);
        listener(
            &[ScoredLine { depth: 0, seldepth: 0, score, verdict: None, complete: true, moves }],
            0,
        );
        BestLine { line: vec![legal], counters: Counters::default() }
    }

    fn new_game(&mut self, seed: Seed) {
        self.random = Random::new(seed);
        self.agent.new_game(seed);
    }
}
