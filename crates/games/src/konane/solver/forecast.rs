//! Forecasts for the top of a long proof, where a wrong choice of move costs hours.
//!
//! The solver's network knows the size of a proof, but not who wins a close game. A deep search by
//! the engine knows that much better.

use sowstone_search::solve::proof::{BestFirstGame, ProofNumbers, planned};
use sowstone_search::solve::{Forecast, Opinion};

use super::proof_cost::DOUBT_WEIGHT;

/// The tree of a plan is not within the solver's memory, so it has to stay small.
const MOST_PLAN_NODES: u64 = 500_000;
/// A plan, and the search of an even position, get these shares of the forecast nodes. They are small
/// because each move at each ply has a forecast, and on 8x8 a forecast is about nine times the truth.
const PLAN_SHARE: f32 = 2000.0;
const SEARCH_SHARE: f32 = 320.0;
/// The most nodes of a search, for each that the forecast may have.
const SEARCH_NODES_A_NODE: u64 = 20;
/// A search begins with these nodes, and gets so many times more while the proof looks worth it.
const FIRST_SEARCH_NODES: u64 = 10_000;
const SEARCH_GROWTH: u64 = 8;

/// Fitted to the nodes of solved positions of 8x8: the engine's logits that go with one e-fold between
/// a plan's two numbers, and the e-folds that each further logit takes off a proof.
const LOGITS_AN_E_FOLD: f32 = 0.25;
const E_FOLDS_A_LOGIT: f32 = 0.5;
/// The fit reaches this far.
const MOST_LOGITS: f32 = 5.0;
/// A deep search is right more often than its score says.
const SHARPNESS: f32 = 2.0;

pub(super) fn forecast<P: BestFirstGame>(
    game: &P,
    node: P::Node,
    nodes: u64,
    opinion: Opinion,
) -> Forecast {
    let worth = (game.numbers(&node).least() / PLAN_SHARE) as u64;
    let ProofNumbers { win, loss } = planned(game, node, worth.min(nodes).min(MOST_PLAN_NODES));
    let [reach, miss] = [win, loss].map(|nodes| libm::logf(nodes.clamp(1.0, 1e30)));
    let (plan, most) = (Forecast { reach, miss }, nodes.saturating_mul(SEARCH_NODES_A_NODE));
    let (mut forecast, mut searched, mut logits) = (plan, 0, 0.0f32);
    loop {
        // The clearer the result is, the less a deeper search can tell.
        let stake = libm::expf(forecast.reach.min(forecast.miss) - SHARPNESS * logits.abs());
        let worth = ((stake / SEARCH_SHARE) as u64).min(most);
        if worth < (2 * searched).max(FIRST_SEARCH_NODES) {
            return forecast;
        }
        searched = (SEARCH_GROWTH * searched).max(FIRST_SEARCH_NODES).min(worth);
        logits = opinion(searched).clamp(-MOST_LOGITS, MOST_LOGITS);
        forecast = blend(plan, logits);
    }
}

fn blend(plan: Forecast, logits: f32) -> Forecast {
    let surprise = E_FOLDS_A_LOGIT * (logits - LOGITS_AN_E_FOLD * (plan.miss - plan.reach));
    let doubt = |logits: f32| DOUBT_WEIGHT * libm::log1pf(libm::expf(-SHARPNESS * logits));
    Forecast {
        reach: plan.reach - surprise + doubt(logits),
        miss: plan.miss + surprise + doubt(-logits),
    }
}

#[cfg(test)]
mod tests {
    use sowstone_core::game::{Game, Size};

    use super::super::proof_game::KonaneProofGame;
    use super::*;
    use crate::konane::rules::Konane;

    /// The forecast of the position after `moves`, and the nodes of each search that it asks for.
    fn ask(side: u32, moves: &str, logits: f32) -> (Forecast, Vec<u64>) {
        let game = Konane::<u64>::new(Size { width: side, height: side }).unwrap();
        let play = |position, text| game.play(&position, game.parse_move(&position, text).unwrap());
        let (position, mut asked) = (moves.split_whitespace().fold(game.start(), play), Vec::new());
        let mut opinion = |nodes| {
            asked.push(nodes);
            logits
        };
        (forecast(&KonaneProofGame::new(game, false), position, 20_000, &mut opinion), asked)
    }

    #[test]
    fn the_engine_decides_who_is_favoured_and_searches_deepest_in_an_even_position() {
        let [ahead, even, behind] = [9.0, 0.0, -f32::MAX].map(|it| ask(8, "d5 e5 b5d5 g5c5", it));
        assert!(ahead.0.reach < ahead.0.miss && ahead.0.reach < even.0.reach);
        assert!(behind.0.miss < behind.0.reach && behind.0.reach.is_finite());
        assert!(even.1.is_sorted() && even.1.last() == Some(&(20_000 * SEARCH_NODES_A_NODE)));
        assert!(ahead.1.last() < even.1.last());
    }

    #[test]
    fn a_small_proof_is_worth_no_search() {
        assert!(ask(4, "", 9.0).1.is_empty());
    }

    #[test]
    fn a_plan_finds_the_winner_of_a_small_board() {
        for (width, height, black_wins) in [(4, 4, false), (5, 5, true), (5, 6, false)] {
            let game = Konane::<u64>::new(Size { width, height }).unwrap();
            let start = game.start();
            let plan = planned(&KonaneProofGame::new(game, false), start, 100_000);
            assert_eq!(plan.win < plan.loss, black_wins, "{width}x{height}");
        }
    }
}
