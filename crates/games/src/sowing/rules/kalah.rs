//! Kalah with six pits a side.
//!
//! Sowing includes the mover's store, and a last seed there earns another move. A last seed in an
//! empty own pit captures itself and the pit opposite, if that has seeds. When either row is empty
//! each side adds its own row to its store.

use super::spread::{Circuit, Spreads};
use super::{Pit, PitSet, Pits, Variant};
use sowstone_core::game::{Size, SpecError, Stores};

static SPREADS: Spreads = Spreads::new(Circuit::WithOwnStore);

/// Kalah with six pits a side, as a variant for [`Sowing`](super::Sowing).
#[derive(Clone)]
pub struct Kalah {
    seeds_per_pit: u32,
}

impl Kalah {
    /// `size` is the pits per side by the seeds per pit. The default is 6x4.
    pub fn new(size: Option<Size>) -> Result<Self, SpecError> {
        match size {
            None => Ok(Self { seeds_per_pit: 4 }),
            Some(Size { width: 6, height: seeds_per_pit @ 1..=6 }) => Ok(Self { seeds_per_pit }),
            Some(_) => Err(SpecError::new(
                "these rules are for 6 pits of 1 to 6 seeds; AnyKalah has the others",
            )),
        }
    }
}

impl Variant for Kalah {
    // Each move puts a seed in a store or brings seeds nearer to one.
    const CAN_REPEAT: bool = false;
    const FAMILY: &str = "kalah";

    #[inline(always)]
    fn spreads() -> &'static Spreads {
        &SPREADS
    }

    fn name(&self) -> String {
        format!("kalah:6x{}", self.seeds_per_pit)
    }

    #[inline(always)]
    fn seeds_per_pit(&self) -> u32 {
        self.seeds_per_pit
    }

    #[inline(always)]
    fn sow(&self, pits: &Pits, pit: Pit) -> Pits {
        let (mut sown, last) = SPREADS.sow(pits, pit);
        if let Some(pit) = last.own_pit()
            && (sown.own.at(pit) == 1) & (sown.other.at(pit.opposite()) > 0)
        {
            let (own, single) = sown.own.take(PitSet::only(pit));
            let (other, facing) = sown.other.take(PitSet::only(pit.opposite()));
            (sown.own, sown.other) = (own.banked(single + facing), other);
        }
        if last.is_store() { sown } else { sown.passed() }
    }

    #[inline(always)]
    fn final_stores(&self, pits: &Pits) -> Option<Stores> {
        (pits.own.is_empty() || pits.other.is_empty()).then(|| pits.swept())
    }
}
