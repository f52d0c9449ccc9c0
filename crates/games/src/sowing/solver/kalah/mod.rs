//! The solver for Kalah at every size.

mod book;
mod key;
mod outlook;
mod proof_game;

use std::io;
use std::sync::Arc;

use sowstone_core::cpu::{self, Tier, TieredJob};
use sowstone_core::game::{Game, GameState, Size, SpecError};
use sowstone_search::eval::network::CP_PER_LOGIT;
use sowstone_search::solve::proof::Prover;
use sowstone_search::solve::{
    Bounds, Effort, Forecast, GameSolver, Opinion, Resources, TablebaseProbe,
};

use self::outlook::{BEYOND, Outlook};
use self::proof_game::KalahProofGame;
use crate::solved_book::SolvedBook;
use crate::sowing::any_kalah::{AnyKalah, KalahPosition, KalahProbe};
use crate::sowing::rules::{Kalah, Pits, Sowing, Variant};
use crate::sowing::tablebase::{Tablebase, TablebaseCache};

/// Each seed beyond the tablebase makes a proof about e to this power times as large.
const GROWTH: f32 = 0.4;
/// The guess at a score looks one ply ahead for so many seeds beyond the tablebase.
const SEEDS_FOR_A_PLY: i32 = 4;
const MOST_PLIES: i32 = 10;

/// Either type of Kalah's rules.
pub(crate) trait KalahGame: Game {
    /// Whether it has six pits and the standard capture, and so a network of its own.
    const IS_USUAL: bool;

    fn general_rules(&self) -> Result<AnyKalah, SpecError>;
    fn general_position(position: &Self::Position) -> KalahPosition;
    fn probe(rules: &AnyKalah, tables: Arc<Tablebase>) -> Arc<dyn TablebaseProbe<Self>>;

    /// The best move and the seeds that are still to be won, from the solved openings.
    fn opening(&self, _book: &SolvedBook, _position: &Self::Position) -> Option<(Self::Move, i32)> {
        None
    }
}

impl KalahGame for Sowing<Kalah> {
    const IS_USUAL: bool = true;

    fn general_rules(&self) -> Result<AnyKalah, SpecError> {
        AnyKalah::new(Size { width: 6, height: self.0.seeds_per_pit() }, false)
    }

    fn general_position(pits: &Pits) -> KalahPosition {
        pits.into()
    }

    fn probe(_: &AnyKalah, tables: Arc<Tablebase>) -> Arc<dyn TablebaseProbe<Self>> {
        tables
    }

    fn opening(&self, book: &SolvedBook, pits: &Pits) -> Option<(Self::Move, i32)> {
        book.look_up(self, pits)
    }
}

impl KalahGame for AnyKalah {
    const IS_USUAL: bool = false;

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
    book: Option<SolvedBook<'static>>,
    outlook: Option<Arc<Outlook>>,
    prover: Prover<KalahProofGame>,
    /// The nodes of all its searches, which decide how large a tablebase is worth building.
    nodes: u64,
}

pub(crate) fn kalah_solver<G: KalahGame>(
    game: &G,
    resources: &Resources,
) -> io::Result<Box<dyn GameSolver<G>>> {
    let rules = game.general_rules().map_err(io::Error::other)?;
    let cache = TablebaseCache::new(rules.tablebase_rules(), resources);
    let outlook =
        (!resources.plain).then(|| Outlook::new(&rules, G::IS_USUAL)).flatten().map(Arc::new);
    let proof_game = KalahProofGame::new(rules.clone(), cache.tables().clone(), outlook.clone());
    let prover = Prover::new(proof_game, resources)?;
    let book = SolvedBook::built_in(game, book::BUILT_IN).filter(|_| resources.book);
    Ok(Box::new(KalahSolver { rules, cache, book, outlook, prover, nodes: 0 }))
}

impl KalahSolver {
    fn reach(&self) -> u32 {
        self.cache.readable().map_or(0, |tables| tables.count())
    }

    fn surplus(&self, position: &KalahPosition) -> i32 {
        position.seeds() as i32 - self.reach() as i32
    }

    /// The bounds on the mover's final lead that are known without a search.
    fn static_bounds(&self, position: &KalahPosition) -> Bounds {
        let stored = self.cache.readable().and_then(|it| self.rules.table_value(it, position));
        let known = stored.or(position.final_value());
        known.map_or(Bounds::within(position.seeds() as i32), Bounds::exactly).plus(position.lead())
    }

    /// The odds in cp that the mover reaches `goal`, by a search of `depth` plies within `window`.
    fn odds(
        &self,
        position: &KalahPosition,
        goal: i32,
        depth: i32,
        window: [i32; 2],
    ) -> Option<i32> {
        struct Search<'a>(&'a Outlook, &'a KalahPosition, i32, i32, [i32; 2]);

        impl TieredJob for Search<'_> {
            type Output = i32;

            fn run<T: Tier>(self, tier: T) -> i32 {
                let Self(outlook, position, goal, depth, window) = self;
                outlook.after_move(tier, (position, true), goal, depth, window)
            }
        }
        Some(cpu::dispatch(Search(self.outlook.as_ref()?, position, goal, depth, window)))
    }

    /// The highest goal within `open` that the mover looks likely to reach.
    fn guess(&self, position: &KalahPosition, mut open: Bounds) -> i32 {
        let depth = (self.surplus(position) / SEEDS_FOR_A_PLY).clamp(0, MOST_PLIES);
        while open.upper - open.lower > 1 {
            let goal = open.lower.midpoint(open.upper);
            match self
                .odds(position, goal, depth, [0, 1])
                .map_or(goal <= position.lead(), |cp| cp > 0)
            {
                true => open.lower = goal,
                false => open.upper = goal,
            }
        }
        open.lower
    }

    /// Searches, and pauses to build the next table whenever the work so far makes that worth while.
    fn narrow(&mut self, position: &KalahPosition, window: Bounds, effort: &Effort) -> Bounds {
        if !self.static_bounds(position).settles(window) {
            self.cache.fill_to_solve(position.seeds(), effort);
        }
        let (mut known, mut may_grow) = (Bounds::ANY, true);
        loop {
            known = known.and(self.static_bounds(position));
            if known.settles(window) || effort.is_spent() {
                self.cache.warn_of_damage();
                return known;
            }
            let due = self.cache.nodes_before_growing(position.seeds()).filter(|_| may_grow);
            if due.is_some_and(|due| self.nodes >= due) {
                may_grow = self.cache.grow(effort);
                continue;
            }
            self.prover.proof_game.reach = self.reach();
            let (goal, before) = (self.guess(position, known.clamped_to(window)), effort.nodes());
            let search = |part: &Effort| self.prover.narrow(position, known, window, goal, part);
            known = effort.stretch(due.map_or(u64::MAX, |due| due - self.nodes), search);
            self.nodes += effort.nodes() - before;
        }
    }
}

impl<G: KalahGame> GameSolver<G> for KalahSolver {
    fn solve(&mut self, state: &GameState<G>, window: Bounds, effort: &Effort) -> Bounds {
        let position = G::general_position(state.position());
        match self.book.as_ref().and_then(|book| state.game().opening(book, state.position())) {
            Some((_, rest)) => Bounds::exactly(position.lead() + rest),
            None => self.narrow(&position, window, effort),
        }
    }

    fn is_graded(&self) -> bool {
        true
    }

    fn banked(&self, position: &G::Position) -> i32 {
        G::general_position(position).lead()
    }

    fn first_goal(&self, state: &GameState<G>) -> i32 {
        let position = G::general_position(state.position());
        self.guess(&position, self.static_bounds(&position))
    }

    fn forecast(
        &self,
        state: &GameState<G>,
        goal: i32,
        nodes: u64,
        _: Opinion,
    ) -> Option<Forecast> {
        let (position, depth) =
            (G::general_position(state.position()), nodes.max(1).ilog(3) as i32);
        let logits =
            self.odds(&position, goal, depth, [-BEYOND, BEYOND])? as f32 / CP_PER_LOGIT as f32;
        let start = G::general_position(&state.game().start());
        let size = GROWTH * (position.seeds() as f32 - start.seeds() as f32);
        Some(Forecast { reach: size - logits, miss: size + logits })
    }

    fn look_up(&self, state: &GameState<G>) -> Option<(G::Move, Bounds)> {
        let (game, position) = (state.game(), G::general_position(state.position()));
        if let Some((best, rest)) =
            self.book.as_ref().and_then(|it| game.opening(it, state.position()))
        {
            return Some((best, Bounds::exactly(position.lead() + rest)));
        }
        self.static_bounds(&position).exact()?;
        let rate = |legal| {
            let next = G::general_position(&game.play(state.position(), legal));
            (legal, self.static_bounds(&next).negated_unless(next.mover == position.mover))
        };
        state.moves().into_iter().map(rate).max_by_key(|(_, bounds)| bounds.lower)
    }

    fn is_in_reach(&self, position: &G::Position, nodes: u64) -> bool {
        GROWTH * self.surplus(&G::general_position(position)) as f32 + 2.0
            <= libm::logf(nodes as f32)
    }

    fn needs_memory_in_play(&self) -> bool {
        true
    }

    fn tablebase(&mut self, repeatable: bool) -> Option<Arc<dyn TablebaseProbe<G>>> {
        self.cache.begin_move(repeatable);
        Some(G::probe(&self.rules, self.cache.readable()?.clone()))
    }

    fn forget(&mut self) {
        self.prover.forget();
    }
}
