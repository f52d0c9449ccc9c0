//! Tablebase probing: when a stored value is a proof, and when it is only an estimate.
//!
//! The tablebase scores endless play as an even split. That is the rule in Awari and Bohnenspiel,
//! so there a value is exact for a position with no history. With a history, a repetition can only
//! pull the value toward 0. In Oware a repetition gives each side its own row, so a value is only
//! an estimate.

use super::Tablebase;
use super::progress::progress;
use super::retrograde::{final_value, move_value};
use crate::sowing::rules::{
    Bohnenspiel, McGill, McGillMove, Pit, Pits, Sowing, SowingGame, Variant,
};
use sowstone_core::game::{Game, GameState};
use sowstone_search::solve::{Bounds, TablebaseHit, TablebaseProbe};

/// A sowing game that can probe a tablebase.
pub trait TablebaseGame: SowingGame {
    /// The variant whose tablebase the game uses.
    type Rules: Variant;

    const EXACT: bool;

    fn rules(&self) -> Sowing<Self::Rules>;

    /// Whether the tablebase applies to this position.
    #[inline(always)]
    fn is_covered(_position: &Self::Position) -> bool {
        true
    }

    fn sowing(pit: Pit) -> Self::Move;

    /// The mover's final lead if the game is over. Play counts as going on past a store of more
    /// than half the seeds, which never changes the winner.
    fn final_lead(state: &GameState<Self>) -> Option<i32>;
}

impl<V: Variant> TablebaseGame for Sowing<V> {
    type Rules = V;

    const EXACT: bool = V::SHARES_EVENLY;

    fn rules(&self) -> Self {
        self.clone()
    }

    fn sowing(pit: Pit) -> Pit {
        pit
    }

    fn final_lead(state: &GameState<Self>) -> Option<i32> {
        let (game, pits) = (state.game(), state.position());
        if state.history().repeats(game, pits) {
            return Some(game.0.repetition_stores(pits).lead(pits.mover));
        }
        final_value(game, pits).map(|value| pits.lead() + value)
    }
}

/// Uses Bohnenspiel's tablebase: once the skips are used up, only the ply limit sets the games
/// apart.
impl TablebaseGame for McGill {
    type Rules = Bohnenspiel;

    const EXACT: bool = false;

    fn rules(&self) -> Sowing<Bohnenspiel> {
        Sowing(Bohnenspiel)
    }

    #[inline(always)]
    fn is_covered(position: &Self::Position) -> bool {
        position.skips() == [0, 0]
    }

    fn sowing(pit: Pit) -> McGillMove {
        McGillMove::Sow(pit)
    }

    fn final_lead(state: &GameState<Self>) -> Option<i32> {
        state.outcome()?;
        Some(state.game().stores(state.position(), false)?.lead(state.side_to_move()))
    }
}

/// The bounds on the mover's final lead that are proven without a search.
pub(crate) fn static_bounds<G: TablebaseGame>(tables: &Tablebase, state: &GameState<G>) -> Bounds {
    if let Some(lead) = G::final_lead(state) {
        return Bounds::exactly(lead);
    }
    let pits = G::pits(state.position());
    let to_be_won = match tables.worth(pits).filter(|_| G::EXACT).map(|worth| worth.value()) {
        None => Bounds::within(pits.seeds() as i32),
        Some(value) if value == 0 || history_is_harmless(tables, state, value) => {
            Bounds::exactly(value)
        }
        Some(value) => Bounds { lower: value.min(0), upper: value.max(0) },
    };
    to_be_won.plus(pits.lead())
}

/// Whether the side with the positive value can follow the tablebase's moves without repeating a
/// position of the game's history.
///
/// Along those moves that side's value never falls, and no position recurs at the same value. So it
/// is enough that each earlier position had a lower value for it, or led here by those moves.
fn history_is_harmless<G: TablebaseGame>(
    tables: &Tablebase,
    state: &GameState<G>,
    value: i32,
) -> bool {
    let (rules, mut later) = (state.game().rules(), G::pits(state.position()));
    let (gainer, gain) = (if value > 0 { later.mover } else { !later.mover }, value.abs());
    let mut on_path = true;
    state.history().since_irreversible(state.game(), state.position()).map(G::pits).all(|pits| {
        let Some(worth) = tables.worth(pits) else { return false };
        let then = if pits.mover == gainer { worth.value() } else { -worth.value() };
        let leads_here = |pit| rules.play(pits, pit) == *later;
        on_path = on_path
            && then == gain
            && (pits.mover != gainer || progress(&rules, tables, pits).is_some_and(leads_here));
        later = pits;
        on_path || then < gain
    })
}

/// The tablebase move: a proven win if there is one, and otherwise the move with the highest value.
/// Ties go to the stored move, which makes progress. The upper bound returned covers all moves.
pub fn best_move<G: TablebaseGame>(
    tables: &Tablebase,
    state: &GameState<G>,
) -> Option<(G::Move, Bounds)> {
    let pits: &Pits = G::pits(state.position());
    tables.worth(pits).filter(|_| G::EXACT)?;
    let progress = tables.progress(state.game(), state.position());
    let (moves, mut state) = (state.moves(), state.clone());
    let rate = |legal| {
        state.after(legal, |next| {
            let next_pits = G::pits(next.position());
            let bounds = static_bounds(tables, next).negated_unless(next_pits.mover == pits.mover);
            let hope = move_value(tables, pits, next_pits)
                .map(|value| bounds.upper.min(pits.lead() + value));
            (legal, bounds, hope)
        })
    };
    let rated: Vec<_> = moves.into_iter().map(rate).collect();
    let upper = rated.iter().map(|(_, bounds, _)| bounds.upper).max()?;
    let (best, bounds, _) = rated.into_iter().max_by_key(|&(legal, bounds, hope)| {
        (bounds.lower > 0, hope, bounds.lower, Some(legal) == progress)
    })?;
    Some((best, Bounds { upper, ..bounds }))
}

impl<G: TablebaseGame> TablebaseProbe<G> for Tablebase {
    fn reach(&self) -> u32 {
        self.count()
    }

    fn probe(&self, position: &G::Position) -> Option<TablebaseHit> {
        let pits = G::pits(position);
        let worth = self.worth(pits).filter(|_| G::is_covered(position))?;
        Some(TablebaseHit { score: pits.lead() + worth.value(), exact: G::EXACT })
    }

    fn progress(&self, game: &G, position: &G::Position) -> Option<G::Move> {
        let applies = G::Rules::CAN_REPEAT && G::is_covered(position);
        applies.then(|| progress(&game.rules(), self, G::pits(position))).flatten().map(G::sowing)
    }
}
