//! The solvers for the sowing games: the tablebase, and a search for the positions beyond it.

mod kalah;

use std::io;
use std::sync::Arc;

use sowstone_core::game::GameState;
use sowstone_search::eval::inputs::InputFeatures;
use sowstone_search::eval::network::Network;
use sowstone_search::solve::{
    Bounds, DeepeningSolver, Effort, GameSolver, Guide, Resources, TablebaseProbe,
};

pub(crate) use self::kalah::kalah_solver;
use super::network::{CP_A_SEED, SowingInputs, SowingNetwork};
use super::tablebase::{
    TablebaseCache, TablebaseGame, TablebaseRules, best_move, forced_bounds, static_bounds,
};

struct SowingSolver<G: TablebaseGame> {
    cache: TablebaseCache,
    /// Oware's tables of forced captures.
    forced: Option<TablebaseCache>,
    network: Option<Arc<Network>>,
    deepening: DeepeningSolver<G>,
}

/// The solver for the games in which a position can repeat.
pub fn solver<G: TablebaseGame + SowingNetwork>(
    game: &G,
    resources: &Resources,
) -> io::Result<Box<dyn GameSolver<G>>> {
    let (rules, searches) = (Arc::new(game.rules()), !resources.plays && !resources.plain);
    Ok(Box::new(SowingSolver {
        forced: rules.companion().filter(|_| searches).map(|it| TablebaseCache::new(it, resources)),
        cache: TablebaseCache::new(rules, resources),
        network: searches.then(|| G::FAMILY.network()).flatten(),
        deepening: DeepeningSolver::new(resources),
    }))
}

/// The bounds on the mover's final lead that are proven without a search.
fn known<G: TablebaseGame>(
    cache: &TablebaseCache,
    forced: Option<&TablebaseCache>,
    state: &GameState<G>,
) -> Bounds {
    let bounds = static_bounds(cache.tables(), state);
    let forced = forced.filter(|_| bounds.exact().is_none());
    forced.and_then(|forced| forced_bounds(forced.tables(), state)).unwrap_or(bounds)
}

impl<G: TablebaseGame + SowingNetwork> GameSolver<G> for SowingSolver<G> {
    fn solve(&mut self, state: &GameState<G>, window: Bounds, effort: &Effort) -> Bounds {
        let Self { cache, forced, network, deepening } = self;
        if !known(cache, forced.as_ref(), state).settles(window) {
            let proving = if G::EXACT { Some(&mut *cache) } else { forced.as_mut() };
            let seeds = G::pits(state.position()).seeds();
            proving.into_iter().for_each(|tables| tables.fill_to_solve(seeds, effort));
            network.iter().for_each(|_| cache.open());
        }
        let (game, inputs) = (state.game(), SowingInputs::new(state.game()));
        let estimate = |position: &G::Position| {
            let stored = TablebaseProbe::<G>::probe(&**cache.tables(), position);
            let guessed = || Some(network.as_ref()?.estimate(&inputs, game, position));
            stored.map(|hit| CP_A_SEED * hit.score).or_else(guessed).unwrap_or(0)
        };
        let guide =
            Guide { bounds: &|state| known(cache, forced.as_ref(), state), estimate: &estimate };
        let found = deepening.narrow(state, guide, window, effort);
        forced.iter_mut().chain([cache]).for_each(TablebaseCache::warn_of_damage);
        found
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
