//! The solver for Kalah at every size.

use std::io;
use std::sync::Arc;

use sowstone_core::game::{Game, GameState, Size, SpecError};
use sowstone_search::solve::proof::Prover;
use sowstone_search::solve::{Bounds, Effort, GameSolver, Resources, TablebaseProbe};

use super::kalah_proof::KalahProofGame;
use crate::sowing::any_kalah::{AnyKalah, KalahPosition, KalahProbe};
use crate::sowing::rules::{Kalah, Pits, Sowing, Variant};
use crate::sowing::tablebase::{Tablebase, TablebaseCache};

/// Either type of Kalah's rules.
pub(crate) trait KalahGame: Game {
    fn general_rules(&self) -> Result<AnyKalah, SpecError>;
    fn general_position(position: &Self::Position) -> KalahPosition;
    fn probe(rules: &AnyKalah, tables: Arc<Tablebase>) -> Arc<dyn TablebaseProbe<Self>>;
}

impl KalahGame for Sowing<Kalah> {
    fn general_rules(&self) -> Result<AnyKalah, SpecError> {
        AnyKalah::new(Size { width: 6, height: self.0.seeds_per_pit() }, false)
    }

    fn general_position(pits: &Pits) -> KalahPosition {
        pits.into()
    }

    fn probe(_: &AnyKalah, tables: Arc<Tablebase>) -> Arc<dyn TablebaseProbe<Self>> {
        tables
    }
}

impl KalahGame for AnyKalah {
    fn general_rules(&self) -> Result<AnyKalah, SpecError> {
        Ok(self.clone())
    }

    fn general_position(position: &KalahPosition) -> KalahPosition {
        *position
    }

    fn probe(rules: &AnyKalah, tables: Arc<Tablebase>) -> Arc<dyn TablebaseProbe<Self>> {
        Arc::new(KalahProbe(rules.clone(), tables))
    }
}

struct KalahSolver {
    rules: AnyKalah,
    cache: TablebaseCache,
    /// In play the solver only probes the tablebase, so there it has no prover.
    prover: Option<Prover<KalahProofGame>>,
}

pub(crate) fn kalah_solver<G: KalahGame>(
    game: &G,
    resources: &Resources,
) -> io::Result<Box<dyn GameSolver<G>>> {
    let rules = game.general_rules().map_err(io::Error::other)?;
    let cache = TablebaseCache::new(rules.tablebase_rules(), resources);
    let proof_game =
        (!resources.plays).then(|| KalahProofGame::new(rules.clone(), cache.tables().clone()));
    let prover = proof_game.map(|it| Prover::new(it, resources)).transpose()?;
    Ok(Box::new(KalahSolver { rules, cache, prover }))
}

impl KalahSolver {
    /// The bounds on the mover's final lead that are known without a search.
    fn static_bounds(&self, position: &KalahPosition) -> Bounds {
        let known = self.rules.table_value(self.cache.tables(), position);
        known.map_or(Bounds::within(position.seeds() as i32), Bounds::exactly).plus(position.lead())
    }

    fn narrow(&mut self, position: &KalahPosition, window: Bounds, effort: &Effort) -> Bounds {
        if !self.static_bounds(position).settles(window) {
            self.cache.fill_to_solve(position.seeds(), effort);
        }
        let known = self.static_bounds(position);
        let Some(prover) = &mut self.prover else { return known };
        prover.proof_game.reach = self.cache.tables().count();
        prover.narrow(position, known, window, effort)
    }
}

impl<G: KalahGame> GameSolver<G> for KalahSolver {
    fn solve(&mut self, state: &GameState<G>, window: Bounds, effort: &Effort) -> Bounds {
        self.narrow(&G::general_position(state.position()), window, effort)
    }

    fn is_graded(&self) -> bool {
        true
    }

    fn banked(&self, position: &G::Position) -> i32 {
        G::general_position(position).lead()
    }

    fn look_up(&self, state: &GameState<G>) -> Option<(G::Move, Bounds)> {
        let position = G::general_position(state.position());
        self.rules.table_value(self.cache.readable()?, &position)?;
        let rate = |legal| {
            let next = G::general_position(&state.game().play(state.position(), legal));
            (legal, self.static_bounds(&next).negated_unless(next.mover == position.mover))
        };
        state.moves().into_iter().map(rate).max_by_key(|(_, bounds)| bounds.lower)
    }

    fn tablebase(&mut self, repeatable: bool) -> Option<Arc<dyn TablebaseProbe<G>>> {
        self.cache.begin_move(repeatable);
        Some(G::probe(&self.rules, self.cache.readable()?.clone()))
    }

    fn forget(&mut self) {
        self.prover.iter_mut().for_each(Prover::forget);
    }
}
