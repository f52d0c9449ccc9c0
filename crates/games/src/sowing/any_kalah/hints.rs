//! Hints for the tuned search, as in the other sowing games.

use sowstone_search::{SearchHints, StaticResult};

use super::{AnyKalah, KalahMove, KalahPosition};
use crate::sowing::hints::{TABLE_DEPTH, by_majority, moves_left};

impl SearchHints for AnyKalah {
    const MOVE_CODES: usize = 256 << 3;
    const TABLE_DEPTH: u32 = TABLE_DEPTH;

    #[inline(always)]
    fn move_code(&self, position: &KalahPosition, KalahMove(slot): KalahMove) -> u16 {
        (position.own.at(slot) << 3) as u16 | u16::from(slot)
    }

    #[inline(always)]
    fn decode(&self, position: &KalahPosition, code: u16) -> Option<KalahMove> {
        Some(code as u8 & 7).filter(|&slot| position.own.at(slot) > 0).map(KalahMove)
    }

    #[inline(always)]
    fn static_result(&self, position: &KalahPosition) -> StaticResult {
        let stores = [position.own_store.into(), position.other_store.into()];
        by_majority(stores, self.total_seeds(), position.mover)
    }

    #[inline(always)]
    fn pieces(&self, position: &KalahPosition) -> u32 {
        position.seeds()
    }

    fn moves_left(&self, position: &KalahPosition) -> u32 {
        moves_left(position.seeds())
    }
}
