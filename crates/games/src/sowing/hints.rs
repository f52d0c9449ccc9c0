//! Hints for the tuned search in the sowing games: move codes, static results and the moves left.

use crate::sowing::rules::{McGill, McGillMove, Pit, Pits, Sowing, SowingGame, Variant};
use sowstone_core::game::Side;
use sowstone_search::{SearchHints, StaticResult};

/// Transpositions are rare in sowing, so the transposition table serves mostly for move ordering.
pub(super) const TABLE_DEPTH: u32 = 2;

/// The move code of a skip. No pit has it, since none has the index 7.
const SKIP_CODE: u16 = 7;

/// A move code from the pit and its seed count, which together say where the last seed lands.
#[inline(always)]
fn pit_code(pits: &Pits, pit: Pit) -> u16 {
    (pits.own.at(pit) << 3 | pit.index()) as u16
}

#[inline(always)]
fn coded_pit(code: u16) -> Option<Pit> {
    Pit::new(u32::from(code & 7))
}

/// Stores never shrink, so more than half of the seeds wins.
#[inline(always)]
pub(super) fn by_majority([own, other]: [u32; 2], total_seeds: u32, mover: Side) -> StaticResult {
    if own.max(other) <= total_seeds / 2 {
        return StaticResult::Open;
    }
    StaticResult::Winner(if own > total_seeds / 2 { mover } else { !mover })
}

#[inline(always)]
fn static_result<G: SowingGame>(game: &G, position: &G::Position) -> StaticResult {
    let pits = G::pits(position);
    by_majority([pits.own.store(), pits.other.store()], game.total_seeds(), pits.mover)
}

pub(super) fn moves_left(seeds: u32) -> u32 {
    seeds / 3 + 15
}

impl<V: Variant> SearchHints for Sowing<V> {
    const TABLE_DEPTH: u32 = TABLE_DEPTH;

    #[inline(always)]
    fn move_code(&self, pits: &Pits, pit: Pit) -> u16 {
        pit_code(pits, pit)
    }

    #[inline(always)]
    fn decode(&self, pits: &Pits, code: u16) -> Option<Pit> {
        coded_pit(code).filter(|&pit| self.0.legal_pits(pits).has(pit))
    }

    #[inline(always)]
    fn static_result(&self, pits: &Pits) -> StaticResult {
        static_result(self, pits)
    }

    #[inline(always)]
    fn pieces(&self, pits: &Pits) -> u32 {
        pits.seeds()
    }

    fn moves_left(&self, pits: &Pits) -> u32 {
        moves_left(pits.seeds())
    }
}

impl SearchHints for McGill {
    const TABLE_DEPTH: u32 = TABLE_DEPTH;

    #[inline(always)]
    fn move_code(&self, position: &Self::Position, legal: McGillMove) -> u16 {
        match legal {
            McGillMove::Sow(pit) => pit_code(Self::pits(position), pit),
            McGillMove::Skip => SKIP_CODE,
        }
    }

    #[inline(always)]
    fn decode(&self, position: &Self::Position, code: u16) -> Option<McGillMove> {
        match coded_pit(code) {
            Some(pit) => (Self::pits(position).own.at(pit) > 0).then_some(McGillMove::Sow(pit)),
            None => position.may_skip().then_some(McGillMove::Skip),
        }
    }

    #[inline(always)]
    fn static_result(&self, position: &Self::Position) -> StaticResult {
        static_result(self, position)
    }

    #[inline(always)]
    fn pieces(&self, position: &Self::Position) -> u32 {
        Self::pits(position).seeds()
    }

    fn moves_left(&self, position: &Self::Position) -> u32 {
        moves_left(Self::pits(position).seeds())
    }
}
