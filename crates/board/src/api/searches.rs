//! Handlers for the requests that need a search, and their time limits.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;
use sowstone_core::Limit;
use sowstone_engine::{Board, Engine, Error, Options, Request, StopHandle};

use super::boards::GameAndLine;
use super::players::{self, Opponent};
use super::pool::Pool;
use super::{Answer, Api, Refusal};
use crate::decision;

const LONGEST_SEARCH_MS: u32 = 30_000;
/// The longest search for each move of a review.
const LONGEST_LOOK_MS: u32 = 2000;

#[derive(Deserialize)]
pub(super) struct SearchQuestion {
    #[serde(flatten)]
    subject: GameAndLine,
    /// In milliseconds.
    movetime: u32,
    #[serde(default)]
    player: String,
    /// Identifies the game: an engine starts a new game when the seed changes.
    #[serde(default)]
    seed: u32,
    /// Whether a review sends a move again each time that more is known of it, and then its decision.
    #[serde(default)]
    updates: bool,
}

impl SearchQuestion {
    fn movetime(&self, longest: u32) -> Result<u32, Refusal> {
        let allowed = Some(self.movetime).filter(|millis| (1..=longest).contains(millis));
        allowed.ok_or_else(|| Refusal::bad(format!("movetime is from 1 to {longest} ms")))
    }
}

/// Idle engines by their game's spec and their options, each with the seed that it last played with.
pub(super) type Engines = Pool<(String, Options), (Engine, u32)>;

/// A search by one of our own engines, which has been checked and is ready to run.
pub struct Search {
    engines: Engines,
    board: Board,
    options: Options,
    seed: u32,
    millis: u32,
    goal: Goal,
}

enum Goal {
    Move,
    Analysis,
    Review { updates: bool },
}

/// A request for a move of an engine that was given with `--engine`.
pub struct GuestTurn {
    /// The engine's place among the guests.
    pub guest: usize,
    pub board: Board,
    pub seed: u32,
    pub millis: u32,
}

pub(super) fn play(api: &Api, asked: SearchQuestion) -> Result<Answer, Refusal> {
    let board = asked.subject.check(api)?;
    if board.result().is_some() {
        return Err(Refusal::bad("the game is over"));
    }
    let (millis, seed) = (asked.movetime(LONGEST_SEARCH_MS)?, asked.seed);
    match players::find(api, &board, &asked.player)? {
        Opponent::Own(settings) => {
            let mut search = Search { seed, ..Search::new(api, board, millis, Goal::Move) };
            for (name, value) in settings {
                search.options.set(name, &value).map_err(Refusal::bad)?;
            }
            Ok(Answer::Search(search.into()))
        }
        Opponent::Guest(guest) => Ok(Answer::Guest(GuestTurn { guest, board, seed, millis })),
    }
}

pub(super) fn analyse(api: &Api, asked: SearchQuestion) -> Result<Answer, Refusal> {
    let (board, millis) = (asked.subject.check(api)?, asked.movetime(LONGEST_SEARCH_MS)?);
    Ok(Answer::Search(Search::new(api, board, millis, Goal::Analysis).into()))
}

pub(super) fn review(api: &Api, asked: SearchQuestion) -> Result<Answer, Refusal> {
    let (game, millis) = (asked.subject.check(api)?, asked.movetime(LONGEST_LOOK_MS)?);
    let goal = Goal::Review { updates: asked.updates };
    Ok(Answer::Search(Search::new(api, game, millis, goal).into()))
}

impl Search {
    fn new(api: &Api, board: Board, millis: u32, goal: Goal) -> Self {
        let (engines, options) = (api.engines.clone(), Options::default());
        Self { engines, board, options, seed: 0, millis, goal }
    }

    /// Whether the search may evaluate with its game's network.
    pub fn uses_network(&self) -> bool {
        self.board.entry().may_use_network(&self.options)
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Searches on this thread, and gives `send` each finding as one line of JSON.
    pub fn run(self, stop: &StopHandle, send: &dyn Fn(String)) -> Result<(), Error> {
        let key = (self.board.spec(), self.options.clone());
        let (mut engine, last_seed) = match self.engines.take(&key) {
            Some((engine, seed)) => (engine, Some(seed)),
            None => (Engine::new(self.options.clone()), None),
        };
        if last_seed != Some(self.seed) {
            engine.new_game_seeded(self.seed.into());
        }
        let outcome = self.work(&mut engine, stop, send);
        self.engines.put(key, (engine, self.seed));
        outcome
    }

    fn work(
        &self,
        engine: &mut Engine,
        stop: &StopHandle,
        send: &dyn Fn(String),
    ) -> Result<(), Error> {
        let limit = Limit::movetime(Duration::from_millis(self.millis.into()));
        let (board, request) = (&self.board, &Request::new(limit).stop(stop));
        engine.warm_up(board)?;
        match self.goal {
            Goal::Move => {
                tell(send, &json!({ "move": engine.search_with(board, request, |_| {})?.best }))
            }
            Goal::Analysis => drop(engine.analyse_with(board, request, |it| tell(send, it))?),
            Goal::Review { updates: true } => {
                let review = engine.review_with(board, request, |it| tell(send, it))?;
                tell(send, &json!({ "decision": decision(board, &review) }));
            }
            Goal::Review { updates: false } => engine
                .review_with(board, request, |_| {})?
                .iter()
                .rev()
                .for_each(|it| tell(send, it)),
        }
        Ok(())
    }
}

fn tell(send: &dyn Fn(String), news: &impl Serialize) {
    serde_json::to_string(news).into_iter().for_each(send);
}
