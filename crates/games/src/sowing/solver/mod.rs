//! The solvers for the sowing games: the tablebase, and a search for the positions beyond it.

mod kalah;
mod kalah_proof;

use std::io;
use std::sync::Arc;

use sowstone_core::game::GameState;
use sowstone_search::solve::{
    Bounds, DeepeningSolver, Effort, GameSolver, Resources, TablebaseProbe,
};

pub(crate) use self::kalah::kalah_solver;
use super::tablebase::{TablebaseCache, TablebaseGame, best_move, static_bounds};

struct SowingSolver<G: TablebaseGame> {
    cache: TablebaseCache,
    deepening: DeepeningSolver<G>,
}

/// The solver for the games in which a position can repeat.
pub fn solver<G: TablebaseGame>(
    game: &G,
    resources: &Resources,
) -> io::Result<Box<dyn GameSolver<G>>> {
    let cache = TablebaseCache::new(Arc::new(game.rules()), resources);
    Ok(Box::new(SowingSolver { cache, deepening: DeepeningSolver::new(resources) }))
}

impl<G: TablebaseGame> GameSolver<G> for SowingSolver<G> {
    fn solve(&mut self, state: &GameState<G>, window: Bounds, effort: &Effort) -> Bounds {
        if G::EXACT && !static_bounds(self.cache.tables(), state).settles(window) {
            self.cache.fill_to_solve(G::pits(state.position()).seeds(), effort);
        }
        let tables = self.cache.tables();
        self.deepening.narrow(state, &|state| static_bounds(tables, state), window, effort)
    }

    fn is_graded(&self) -> bool {
        true
    }

    fn banked(&self, position: &G::Position) -> i32 {
        G::pits(position).lead()
    }

    fn look_up(&self, state: &GameState<G>) -> Option<(G::Move, Bounds)> {
        best_move(self.cache.readable()?, state)
    }

    fn tablebase(&mut self, repeatable: bool) -> Option<Arc<dyn TablebaseProbe<G>>> {
        self.cache.begin_move(repeatable);
        Some(self.cache.readable()?.clone())
    }

    fn forget(&mut self) {
        self.deepening.forget();
    }
}
