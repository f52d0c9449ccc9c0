//! The sowing games: endgame tables, and a search for the positions beyond them.

mod index;
mod kalah;
mod reading;
mod retrograde;
mod supply;
mod table;
mod tables;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::io;
use std::sync::Arc;

pub(crate) use self::index::positions_with;
use self::kalah::KalahPuzzle;
pub(crate) use self::reading::Tabled;
use self::reading::judge;
use self::supply::Supply;
pub(crate) use self::supply::USUAL_SEEDS;
pub(crate) use self::table::Table;
use self::tables::Progress;
pub(crate) use self::tables::{MOST_SEEDS, TableRules, Tables, cache_folder};
use super::deepening::Deepening;
use super::proof::Prover;
use super::{Bounds, Effort, Endgames, Resources, Solver};
use crate::game::GameState;
use crate::game::sowing::{Kalah, Sowing};

struct SowingSolver<G: Tabled> {
    supply: Supply,
    deepening: Deepening<G>,
    /// The faster search, where no position can come up twice.
    prover: Option<Prover<KalahPuzzle>>,
    /// False while it plays a game that must not depend on what the cache holds.
    may_read: bool,
    /// Once it plays, it no longer stops to make a table.
    plays: bool,
}

pub(crate) fn solver<G: Tabled>(game: &G, resources: &Resources) -> io::Result<Box<dyn Solver<G>>> {
    let supply = Supply::new(Arc::new(game.rules()), resources);
    let kalah = (game as &dyn Any).downcast_ref::<Sowing<Kalah>>();
    let puzzle = kalah.map(|kalah| KalahPuzzle::new(kalah.clone(), supply.tables().clone()));
    let prover = puzzle.map(|puzzle| Prover::new(puzzle, resources)).transpose()?;
    let deepening = Deepening::new(resources);
    Ok(Box::new(SowingSolver { supply, deepening, prover, may_read: true, plays: false }))
}

impl<G: Tabled> Solver<G> for SowingSolver<G> {
    fn solve(&mut self, state: &GameState<G>, window: Bounds, effort: &Effort) -> Bounds {
        let pits = G::pits(state.position());
        if G::EXACT && !self.plays && !judge(self.supply.tables(), state).settles(window) {
            self.supply.stock_up_to_solve(pits.seeds(), effort);
        }
        let tables = self.supply.tables();
        match &mut self.prover {
            Some(prover) => {
                prover.puzzle.reach = tables.count();
                prover.narrow(pits, judge(tables, state), window, effort)
            }
            None => self.deepening.narrow(state, &|state| judge(tables, state), window, effort),
        }
    }

    fn is_graded(&self) -> bool {
        true
    }

    fn banked(&self, position: &G::Position) -> i32 {
        G::pits(position).lead()
    }

    fn look_up(&self, state: &GameState<G>) -> Option<(G::Move, Bounds)> {
        reading::best_move(self.supply.tables(), state).filter(|_| self.may_read)
    }

    fn endgames(&mut self, repeatable: bool) -> Option<Arc<dyn Endgames<G>>> {
        (self.plays, self.may_read) = (true, !repeatable || self.supply.is_named());
        if !repeatable {
            self.supply.stock_up_for_play();
        }
        self.may_read.then(|| self.supply.tables().clone() as _)
    }

    fn warm_up(&mut self) {
        self.prover.iter_mut().for_each(Prover::warm_up);
    }

    fn forget(&mut self) {
        self.deepening.forget();
        self.prover.iter_mut().for_each(Prover::forget);
    }

    fn complaints(&mut self) -> Vec<String> {
        self.supply.complaints()
    }
}
