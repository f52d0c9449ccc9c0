//! The questions that an engine answers, and how long it may think about them.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use serde_json::json;
use sowstone_core::random::Seed;

use super::boards::{Checked, GameAndLine};
use super::guard::{HttpError, JsonBody};
use super::{Server, players};
use crate::referee::{Observer, PlayerLimit};
use crate::ui::{self, Analyst};

const LONGEST_SEARCH_MS: u32 = 30_000;
/// For each move of a review.
const LONGEST_LOOK_MS: u32 = 2000;
/// Live analysis is a row of searches that grow from this one. A single long search would be silent
/// while the solver had its share, and gives its counters only at its end.
const FIRST_STAGE_MS: u32 = 100;

#[derive(Deserialize)]
pub(super) struct SearchQuestion {
    #[serde(flatten)]
    subject: GameAndLine,
    /// In milliseconds.
    movetime: u32,
    #[serde(default)]
    player: String,
    /// It stands for one game: an engine that gets another seed is told of a new game.
    #[serde(default)]
    seed: u32,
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
    let Checked { entry, line, board } = asked.subject.check(&server)?;
    if board.outcome().is_some() {
        return Err(HttpError::bad("the game is over"));
    }
    let terms =
        (Seed(asked.seed.into()), PlayerLimit::movetime(asked.movetime(LONGEST_SEARCH_MS)?));
    server.engines.stream(players::config(&server, &entry, &asked.player)?, move |engine, feed| {
        let mut on_reply = |_| feed.send(None::<()>);
        let choice = engine.ask(&*board, &line, terms, Some(&mut Observer::new(&mut on_reply)))?;
        let _ = feed.send(Some(json!({ "move": choice.text })));
        Ok(())
    })
}

pub(super) async fn analyse(
    State(server): State<Arc<Server>>,
    JsonBody(asked): JsonBody<SearchQuestion>,
) -> Result<Response, HttpError> {
    let (Checked { line, board, .. }, mut left) =
        (asked.subject.check(&server)?, asked.movetime(LONGEST_SEARCH_MS)?);
    let config = Analyst::config(&*board, &[]).map_err(HttpError::bad)?;
    server.engines.stream(config, move |engine, feed| {
        let (mut analyst, mut stage) = (Analyst::new(&*board, &line), FIRST_STAGE_MS);
        while left > 0 {
            let limit = PlayerLimit::movetime(stage.min(left));
            let analysis = analyst.search_before(engine, limit, &mut |news| feed.send(news))?;
            if feed.send(Some(&analysis)).is_break() || analysis.is_final() {
                break;
            }
            (left, stage) = (left.saturating_sub(stage), 2 * stage);
        }
        Ok(())
    })
}

pub(super) async fn review(
    State(server): State<Arc<Server>>,
    JsonBody(asked): JsonBody<SearchQuestion>,
) -> Result<Response, HttpError> {
    let Checked { line, board, .. } = asked.subject.check(&server)?;
    let limit = PlayerLimit::movetime(asked.movetime(LONGEST_LOOK_MS)?);
    let config = Analyst::config(&*board, &[]).map_err(HttpError::bad)?;
    server.engines.stream(config, move |engine, feed| {
        ui::review(engine, &*board, &line, limit, &mut |news| feed.send(news))
    })
}
