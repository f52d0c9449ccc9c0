//! Handlers for the requests that need a search, and their time limits.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;
use sowstone_core::Limit;
use sowstone_core::random::Seed;
use sowstone_engine::{Options, Request};
use sowstone_referee::{Observer, PlayerLimit};

use super::boards::GameAndLine;
use super::feed::Feed;
use super::guard::{HttpError, JsonBody};
use super::players::Opponent;
use super::{Server, players};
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
    fn movetime(&self, longest: u32) -> Result<u32, HttpError> {
        let allowed = Some(self.movetime).filter(|millis| (1..=longest).contains(millis));
        allowed.ok_or_else(|| HttpError::bad(format!("movetime is from 1 to {longest} ms")))
    }
}

pub(super) async fn play(
    State(server): State<Arc<Server>>,
    JsonBody(asked): JsonBody<SearchQuestion>,
) -> Result<Response, HttpError> {
    let board = asked.subject.check(&server)?;
    if board.result().is_some() {
        return Err(HttpError::bad("the game is over"));
    }
    let millis = asked.movetime(LONGEST_SEARCH_MS)?;
    match players::find(&server, &board, &asked.player)? {
        Opponent::Own(settings) => {
            let mut options = Options::default();
            for (name, value) in settings {
                options.set(name, &value).map_err(HttpError::bad)?;
            }
            server.engines.with_own((options, asked.seed), board, move |engine, board, feed| {
                let found = engine.search_with(board, &request(millis, feed), |_| {})?;
                feed.send(&json!({ "move": found.best }));
                Ok(())
            })
        }
        Opponent::Guest(config) => {
            server.engines.with_guest((*config, asked.seed), move |engine, feed| {
                let mut on_reply = |_| match feed.stop.is_stopped() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                };
                let terms = (Seed(asked.seed.into()), PlayerLimit::movetime(millis));
                let choice = engine.ask(&board, terms, Some(&mut Observer::new(&mut on_reply)))?;
                feed.send(&json!({ "move": choice.text }));
                Ok(())
            })
        }
    }
}

pub(super) async fn analyse(
    State(server): State<Arc<Server>>,
    JsonBody(asked): JsonBody<SearchQuestion>,
) -> Result<Response, HttpError> {
    let (board, millis) = (asked.subject.check(&server)?, asked.movetime(LONGEST_SEARCH_MS)?);
    server.engines.with_own(Default::default(), board, move |engine, board, feed| {
        engine.analyse_with(board, &request(millis, feed), |analysis| feed.send(analysis)).map(drop)
    })
}

pub(super) async fn review(
    State(server): State<Arc<Server>>,
    JsonBody(asked): JsonBody<SearchQuestion>,
) -> Result<Response, HttpError> {
    let (game, millis) = (asked.subject.check(&server)?, asked.movetime(LONGEST_LOOK_MS)?);
    server.engines.with_own(Default::default(), game, move |engine, game, feed| {
        let on_move = |reviewed: &_| {
            if asked.updates {
                feed.send(reviewed)
            }
        };
        let review = engine.review_with(game, &request(millis, feed), on_move)?;
        match asked.updates {
            true => feed.send(&json!({ "decision": decision(game, &review) })),
            false => review.iter().rev().for_each(|reviewed| feed.send(reviewed)),
        }
        Ok(())
    })
}

fn request(millis: u32, feed: &Feed) -> Request {
    Request::new(Limit::movetime(Duration::from_millis(millis.into()))).stop(&feed.stop)
}
