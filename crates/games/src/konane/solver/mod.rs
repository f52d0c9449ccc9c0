//! The solver for Konane.

mod proof_game;
mod proof_size;
mod symmetry;

use std::io;

use sowstone_core::bits::Bits;
use sowstone_core::game::GameState;

use self::proof_game::KonaneProofGame;
use crate::konane::rules::{Konane, KonanePosition};
use sowstone_search::solve::proof::Prover;
use sowstone_search::solve::{Bounds, Effort, GameSolver, Resources, sign_of};

pub fn solver<B: Bits>(
    game: &Konane<B>,
    resources: &Resources,
) -> io::Result<Box<dyn GameSolver<Konane<B>>>> {
    Ok(Box::new(Prover::new(KonaneProofGame::new(game.clone()), resources)?))
}

impl<B: Bits> GameSolver<Konane<B>> for Prover<KonaneProofGame<B>> {
    fn solve(&mut self, state: &GameState<Konane<B>>, _: Bounds, effort: &Effort) -> Bounds {
        if let Some(outcome) = state.outcome() {
            return sign_of(outcome, state.side_to_move());
        }
        // There are no draws, so one test decides.
        self.test(state.position(), 1, effort).map_or(Bounds::SIGN, |found| found.and(Bounds::SIGN))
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
