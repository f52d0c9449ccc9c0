//! The solver for Konane.

pub mod cost_inputs;
mod forecast;
pub mod proof_cost;
mod proof_game;
mod quick_win;
mod symmetry;

use std::io;

use sowstone_core::bits::Bits;
use sowstone_core::game::GameState;

use self::proof_game::KonaneProofGame;
use crate::konane::rules::{Konane, KonanePosition};
use sowstone_search::solve::proof::BestFirstProver;
use sowstone_search::solve::{Bounds, Effort, Forecast, GameSolver, Opinion, Resources, sign_of};

pub fn solver<B: Bits>(
    game: &Konane<B>,
    resources: &Resources,
) -> io::Result<Box<dyn GameSolver<Konane<B>>>> {
    let proof_game = KonaneProofGame::new(game.clone(), resources.plain);
    Ok(Box::new(BestFirstProver::new(proof_game, resources)?))
}

impl<B: Bits> GameSolver<Konane<B>> for BestFirstProver<KonaneProofGame<B>> {
    fn solve(&mut self, state: &GameState<Konane<B>>, _: Bounds, effort: &Effort) -> Bounds {
        if let Some(outcome) = state.outcome() {
            return sign_of(outcome, state.side_to_move());
        }
        let wins = match self.depth_first.proof_game.has_network() {
            true => self.wins(state.position(), effort),
            false => {
                self.depth_first.test(state.position(), 1, effort).map(|found| found.lower > 0)
            }
        };
        wins.map_or(Bounds::SIGN, |wins| Bounds::exactly(1).negated_unless(wins))
    }

    fn forecast(
        &self,
        state: &GameState<Konane<B>>,
        _: i32,
        nodes: u64,
        opinion: Opinion,
    ) -> Option<Forecast> {
        let proof_game = Some(&self.depth_first.proof_game).filter(|it| it.has_network())?;
        Some(forecast::forecast(proof_game, *state.position(), nodes, opinion))
    }

    fn is_in_reach(&self, position: &KonanePosition<B>, nodes: u64) -> bool {
        self.depth_first.proof_game.log2_proof_size(position) <= nodes.max(1).ilog2() as i32
    }

    fn needs_memory_in_play(&self) -> bool {
        true
    }

    fn forget(&mut self) {
        self.depth_first.forget();
    }
}
