//! Warnings about the ways in which engines can slow each other that the referee cannot prevent.

use sowstone_core::game::Side;
use sowstone_core::text::{counted, quote};

use super::Plan;
use super::record::GameRecord;

/// An engine's start-up takes CPU time but is on no clock, so this much of it proves nothing.
const START_UP_MILLIS: f64 = 2000.0;

fn is_timed(plan: &Plan) -> bool {
    plan.engines.iter().any(|engine| engine.limit.is_timed())
}

/// What is known before the first game.
pub(super) fn before_play(plan: &Plan, concurrency: usize, cores: usize) -> Vec<String> {
    let shared = counted(cores as u64, "core");
    let crowding = (concurrency > cores).then(|| {
        format!("{concurrency} timed games share {shared}, so engines will be slowed and may lose on time")
    });
    let ponderer = plan.engines.iter().find(|engine| engine.ponder && 2 * concurrency > cores);
    let pondering = ponderer.map(|engine| {
        format!("{} may ponder, and with {shared} that slows its opponents: allow two cores for each game", quote(&engine.name))
    });
    let unpaused = (!cfg!(unix)).then(|| {
        "this system cannot pause an engine, so one can slow another that is to move".into()
    });
    [crowding, pondering, unpaused].into_iter().flatten().filter(|_| is_timed(plan)).collect()
}

/// Names an engine that kept several cores busy in `game`, which the other games then lacked.
pub(super) fn after_game(plan: &Plan, concurrency: usize, game: &GameRecord) -> Option<String> {
    let length: f64 = game.stats.iter().map(|stats| stats.ms).sum();
    // The time of a move that forfeits is not recorded.
    let is_whole = game.forfeited_by().is_none();
    let is_greedy =
        |&side: &Side| game.cpu_ms[side].is_some_and(|cpu| cpu as f64 > length + START_UP_MILLIS);
    let side = Side::BOTH
        .into_iter()
        .find(is_greedy)
        .filter(|_| concurrency > 1 && is_timed(plan) && is_whole)?;
    Some(format!(
        "{} used more than one core in game {}, which can slow the games beside it: lower --concurrency",
        quote(game.player(side)),
        game.id
    ))
}
