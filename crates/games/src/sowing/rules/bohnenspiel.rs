//! Bohnenspiel, the German bean game.
//!
//! A last bean that makes 2, 4 or 6 in a pit of either row captures that pit, and the unbroken run
//! of pits before it that hold 2, 4 or 6. When the mover's row is empty the other side takes what
//! is left. At a repetition the stores decide.

use super::spread::{Circuit, Spreads};
use super::{Pit, PitSet, Pits, Row, Variant};
use sowstone_core::game::Stores;

static SPREADS: Spreads = Spreads::new(Circuit::AllPits);

/// The German bean game, as a variant for [`Sowing`](super::Sowing).
#[derive(Clone)]
pub struct Bohnenspiel;

#[inline(always)]
fn capturable(row: Row) -> PitSet {
    row.between(2, 6) & !row.odd()
}

/// Captures backward from the last `reached` pit of `near`, the row where sowing ended. The run may
/// go on into `far` and, if it takes all of `far`, into `near` again. Returns both rows and the
/// beans taken.
#[inline(always)]
fn capture(near: Row, far: Row, reached: PitSet) -> (Row, Row, u32) {
    let mut from_near = capturable(near).run_back_from(reached);
    let goes_on = from_near == reached;
    let from_far = capturable(far).run_back_from(if goes_on { PitSet::ALL } else { PitSet::NONE });
    if from_far == PitSet::ALL {
        from_near = from_near | capturable(near).run_back_from(PitSet::ALL);
    }
    let ((near, near_beans), (far, far_beans)) = (near.take(from_near), far.take(from_far));
    (near, far, near_beans + far_beans)
}

impl Variant for Bohnenspiel {
    const FAMILY: &str = "bohnenspiel";

    #[inline(always)]
    fn spreads() -> &'static Spreads {
        &SPREADS
    }

    #[inline(always)]
    fn seeds_per_pit(&self) -> u32 {
        6
    }

    #[inline(always)]
    fn sow(&self, pits: &Pits, pit: Pit) -> Pits {
        use std::hint::select_unpredictable as select;
        let (Pits { own, other, mover }, last) = SPREADS.sow(pits, pit);
        let at_home = last.own_pit().is_some();
        let (near, far, beans) =
            capture(select(at_home, own, other), select(at_home, other, own), last.row_so_far());
        let (own, other) = (select(at_home, near, far), select(at_home, far, near));
        Pits { own: own.banked(beans), other, mover }.passed()
    }

    #[inline(always)]
    fn final_stores(&self, pits: &Pits) -> Option<Stores> {
        pits.own.is_empty().then(|| pits.swept())
    }
}
