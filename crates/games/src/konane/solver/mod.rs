//! The solver for Konane.

pub mod cost_inputs;
pub mod proof_cost;
mod proof_game;
mod symmetry;

use std::io;

use sowstone_core::bits::Bits;
use sowstone_core::game::GameState;

use self::proof_game::KonaneProofGame;
use crate::konane::rules::{Konane, KonanePosition};
use sowstone_search::solve::proof::Prover;
use sowstone_search::solve::{Bounds, Effort, Forecast, GameSolver, Resources, sign_of};

/// The work of a look-ahead of one round, in nodes, and how many times each further round makes it.
const FIRST_ROUND_NODES: u64 = 50;
const ROUND_GROWTH: u64 = 12;

pub fn solver<B: Bits>(
    game: &Konane<B>,
    resources: &Resources,
) -> io::Result<Box<dyn GameSolver<Konane<B>>>> {
    Ok(Box::new(Prover::new(KonaneProofGame::new(game.clone(), resources.plain), resources)?))
}

impl<B: Bits> GameSolver<Konane<B>> for Prover<KonaneProofGame<B>> {
    fn solve(&mut self, state: &GameState<Konane<B>>, _: Bounds, effort: &Effort) -> Bounds {
        if let Some(outcome) = state.outcome() {
            return sign_of(outcome, state.side_to_move());
        }
        // There are no draws, so one test decides.
        self.test(state.position(), 1, effort).map_or(Bounds::SIGN, |found| found.and(Bounds::SIGN))
    }

    fn forecast(&self, state: &GameState<Konane<B>>, _: i32, nodes: u64) -> Option<Forecast> {
        let (estimator, position) = (&self.proof_game.estimator, state.position());
        let rounds = (nodes / FIRST_ROUND_NODES).max(1).ilog(ROUND_GROWTH).clamp(1, 4);
        estimator.has_network().then(|| estimator.forecast(position, rounds))
    }

    fn is_in_reach(&self, position: &KonanePosition<B>, nodes: u64) -> bool {
        self.proof_game.log2_proof_size(position) <= nodes.max(1).ilog2() as i32
    }

    fn needs_memory_in_play(&self) -> bool {
        true
    }

    fn forget(&mut self) {
        self.forget();
    }
}
