//! The solver for the sowing games: the tablebase, and a search for the positions beyond it.

mod kalah;

use std::io;
use std::sync::Arc;

use sowstone_core::game::GameState;

use self::kalah::KalahProofGame;
use super::tablebase::{TablebaseCache, TablebaseGame, best_move, static_bounds};
use crate::sowing::rules::{Kalah, Sowing};
use sowstone_search::solve::proof::Prover;
use sowstone_search::solve::{
    Bounds, DeepeningSolver, Effort, GameSolver, Resources, TablebaseProbe,
};

struct SowingSolver<G: TablebaseGame> {
    cache: TablebaseCache,
    deepening: DeepeningSolver<G>,
    /// A faster search than `deepening`, for Kalah, where no position can repeat.
    prover: Option<Prover<KalahProofGame>>,
    /// Whether the tablebase may be probed. False in a reproducible game, which must not depend on
    /// what the cache holds.
    may_read: bool,
    /// Whether the solver serves a player, and so must never wait for a slice to be built.
    plays: bool,
}

impl<G: TablebaseGame> SowingSolver<G> {
    fn new(game: &G, resources: &Resources) -> Self {
        let cache = TablebaseCache::new(Arc::new(game.rules()), resources);
        let deepening = DeepeningSolver::new(resources);
        Self { cache, deepening, prover: None, may_read: true, plays: resources.plays }
    }
}

/// The solver for the games in which a position can repeat.
pub fn solver<G: TablebaseGame>(
    game: &G,
    resources: &Resources,
) -> io::Result<Box<dyn GameSolver<G>>> {
    Ok(Box::new(SowingSolver::new(game, resources)))
}

pub(crate) fn kalah_solver(
    game: &Sowing<Kalah>,
    resources: &Resources,
) -> io::Result<Box<dyn GameSolver<Sowing<Kalah>>>> {
    let mut solver = SowingSolver::new(game, resources);
    // In play the solver only probes the tablebase, so the prover's memory would go unused.
    if !resources.plays {
        let proof_game = KalahProofGame::new(game.clone(), solver.cache.tables().clone());
        solver.prover = Some(Prover::new(proof_game, resources)?);
    }
    Ok(Box::new(solver))
}

impl<G: TablebaseGame> GameSolver<G> for SowingSolver<G> {
    fn solve(&mut self, state: &GameState<G>, window: Bounds, effort: &Effort) -> Bounds {
        let pits = G::pits(state.position());
        if G::EXACT && !self.plays && !static_bounds(self.cache.tables(), state).settles(window) {
            self.cache.fill_to_solve(pits.seeds(), effort);
        }
        let tables = self.cache.tables();
        match &mut self.prover {
            Some(prover) => {
                prover.proof_game.reach = tables.count();
                prover.narrow(pits, static_bounds(tables, state), window, effort)
            }
            None => {
                self.deepening.narrow(state, &|state| static_bounds(tables, state), window, effort)
            }
        }
    }

    fn is_graded(&self) -> bool {
        true
    }

    fn banked(&self, position: &G::Position) -> i32 {
        G::pits(position).lead()
    }

    fn look_up(&self, state: &GameState<G>) -> Option<(G::Move, Bounds)> {
        best_move(self.cache.tables(), state).filter(|_| self.may_read)
    }

    fn tablebase(&mut self, repeatable: bool) -> Option<Arc<dyn TablebaseProbe<G>>> {
        self.may_read = !repeatable || self.cache.is_named();
        if !repeatable {
            self.cache.fill_in_background();
        }
        self.may_read.then(|| self.cache.tables().clone() as _)
    }

    fn forget(&mut self) {
        self.deepening.forget();
        self.prover.iter_mut().for_each(Prover::forget);
    }
}
