//! The sowing games: endgame tables, and a search for the positions beyond them.

mod cache;
mod index;
mod kalah;
mod reading;
mod retrograde;
mod table;
mod tables;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::io;
use std::sync::Arc;

use self::cache::TablebaseCache;
pub(crate) use self::cache::USUAL_SEEDS;
pub(crate) use self::index::positions_with;
use self::kalah::KalahProofGame;
pub(crate) use self::reading::TablebaseGame;
use self::reading::static_bounds;
pub(crate) use self::table::TablebaseSlice;
use self::tables::BuildProgress;
pub(crate) use self::tables::{MOST_SEEDS, Tablebase, TablebaseRules, cache_folder};
use super::deepening::DeepeningSolver;
use super::proof::Prover;
use super::{Bounds, Effort, GameSolver, Resources, TablebaseProbe};
use crate::builtin::sowing::{Kalah, Sowing};
use sowstone_core::game::GameState;

struct SowingSolver<G: TablebaseGame> {
    cache: TablebaseCache,
    deepening: DeepeningSolver<G>,
    /// The faster search, where no position can come up twice.
    prover: Option<Prover<KalahProofGame>>,
    /// False while it plays a game that must not depend on what the cache holds.
    may_read: bool,
    /// Once it plays, it no longer stops to make a table.
    plays: bool,
}

pub(crate) fn solver<G: TablebaseGame>(
    game: &G,
    resources: &Resources,
) -> io::Result<Box<dyn GameSolver<G>>> {
    let cache = TablebaseCache::new(Arc::new(game.rules()), resources);
    let kalah = (game as &dyn Any).downcast_ref::<Sowing<Kalah>>();
    let proof_game = kalah.map(|kalah| KalahProofGame::new(kalah.clone(), cache.tables().clone()));
    let prover = proof_game.map(|proof_game| Prover::new(proof_game, resources)).transpose()?;
    let deepening = DeepeningSolver::new(resources);
    Ok(Box::new(SowingSolver { cache, deepening, prover, may_read: true, plays: false }))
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
        reading::best_move(self.cache.tables(), state).filter(|_| self.may_read)
    }

    fn endgames(&mut self, repeatable: bool) -> Option<Arc<dyn TablebaseProbe<G>>> {
        (self.plays, self.may_read) = (true, !repeatable || self.cache.is_named());
        if !repeatable {
            self.cache.fill_in_background();
        }
        self.may_read.then(|| self.cache.tables().clone() as _)
    }

    fn warm_up(&mut self) {
        self.prover.iter_mut().for_each(Prover::warm_up);
    }

    fn forget(&mut self) {
        self.deepening.forget();
        self.prover.iter_mut().for_each(Prover::forget);
    }

    fn complaints(&mut self) -> Vec<String> {
        self.cache.complaints()
    }
}
