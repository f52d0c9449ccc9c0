//! Oware under the abapa tournament rules, and Awari as solved by Romein and Bal in "Awari is
//! Solved".
//!
//! Sowing skips the pit it came from. A last seed that makes 2 or 3 in an enemy pit captures that
//! pit, and the unbroken run of enemy pits before it with 2 or 3. A store of 25 ends the game.

use super::spread::{Circuit, Spreads};
use super::{Pit, PitSet, Pits, Variant};
use sowstone_core::game::Stores;

static SPREADS: Spreads = Spreads::new(Circuit::PassingOrigin);

const MAJORITY: u32 = 25;

/// The position just after sowing, and just after the capture that follows.
#[inline(always)]
fn sow_and_capture(pits: &Pits, pit: Pit) -> (Pits, Pits) {
    let (sown, last) = SPREADS.sow(pits, pit);
    let captured = sown.other.between(2, 3).run_back_from(last.reached);
    let (other, seeds) = sown.other.take(captured);
    (sown, Pits { own: sown.own.banked(seeds), other, mover: pits.mover })
}

#[inline(always)]
fn final_stores(pits: &Pits, stuck: bool) -> Option<Stores> {
    if pits.own.store().max(pits.other.store()) >= MAJORITY {
        return Some(pits.stores());
    }
    stuck.then(|| pits.swept())
}

/// Oware under the abapa rules, as a variant for [`Sowing`](super::Sowing).
///
/// An empty enemy row must be fed, and a grand slam (a move that would capture all its seeds)
/// captures none. At a repetition, or with no legal move, each side adds its own row to its store.
#[derive(Clone)]
pub struct Oware;

impl Variant for Oware {
    const FAMILY: &str = "oware";
    const SHARES_EVENLY: bool = false;

    #[inline(always)]
    fn spreads() -> &'static Spreads {
        &SPREADS
    }

    #[inline(always)]
    fn seeds_per_pit(&self) -> u32 {
        4
    }

    #[inline(always)]
    fn sow(&self, pits: &Pits, pit: Pit) -> Pits {
        let (sown, captured) = sow_and_capture(pits, pit);
        if captured.other.is_empty() { sown } else { captured }.passed()
    }

    #[inline(always)]
    fn legal_pits(&self, pits: &Pits) -> PitSet {
        if pits.other.is_empty() { pits.own.reaching(1) } else { pits.own.filled() }
    }

    #[inline(always)]
    fn final_stores(&self, pits: &Pits) -> Option<Stores> {
        final_stores(pits, self.legal_pits(pits).is_empty())
    }

    fn repetition_stores(&self, pits: &Pits) -> Stores {
        pits.swept()
    }
}

/// Awari as solved by Romein and Bal, as a variant for [`Sowing`](super::Sowing).
///
/// A move that leaves the enemy row empty is legal only if every move does, and then it captures.
/// At a repetition the seeds on the board are shared evenly.
#[derive(Clone)]
pub struct Awari;

impl Variant for Awari {
    const FAMILY: &str = "awari";

    #[inline(always)]
    fn spreads() -> &'static Spreads {
        &SPREADS
    }

    #[inline(always)]
    fn seeds_per_pit(&self) -> u32 {
        4
    }

    #[inline(always)]
    fn sow(&self, pits: &Pits, pit: Pit) -> Pits {
        sow_and_capture(pits, pit).1.passed()
    }

    #[inline(always)]
    fn legal_pits(&self, pits: &Pits) -> PitSet {
        let filled = pits.own.filled();
        // No move can empty an enemy pit of three or more: sowing into it makes too many to
        // capture.
        if !pits.other.at_least(3).is_empty() {
            return filled;
        }
        let mut sparing = PitSet::NONE;
        for pit in filled {
            if !sow_and_capture(pits, pit).1.other.is_empty() {
                sparing = sparing | PitSet::only(pit);
            }
        }
        if sparing.is_empty() { filled } else { sparing }
    }

    #[inline(always)]
    fn final_stores(&self, pits: &Pits) -> Option<Stores> {
        final_stores(pits, pits.own.is_empty())
    }

    /// An odd seed goes to nobody.
    fn repetition_stores(&self, pits: &Pits) -> Stores {
        let share = pits.seeds() / 2;
        Stores(pits.stores().0.map(|store| store + share))
    }
}
