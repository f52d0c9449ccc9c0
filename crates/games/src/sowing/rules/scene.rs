//! The [`Scene`] of a sowing position, and the [`Effect`]s that animate a move.

use super::spread::Spreads;
use super::{Pit, Pits};
use sowstone_core::game::{Effect, Place, Scene, Side};

pub(super) fn scene(pits: &Pits, skips: Option<[u8; 2]>) -> Scene {
    Scene::Pits { seeds: pits.counts(), skips }
}

/// The steps of playing `pit`, which leads from `before` to `after`.
pub(super) fn effects(spreads: &Spreads, before: &Pits, pit: Pit, after: &Pits) -> Vec<Effect> {
    let by = before.mover;
    let drops = Vec::from_iter(spreads.drops(before, pit));
    let (sown, left) = (spreads.sow(before, pit).0.counts(), after.counts());
    let is_taken = |place: &Place| sown[place.0 as usize] > left[place.0 as usize];
    // Captures run backward from the last seed.
    let last = drops.last().map_or(0, |place| place.0);
    let taken = (0..12).map(|back| Place((last + 12 - back) % 12)).filter(is_taken);
    std::iter::once(Effect::Lift { place: Place::pit(by, pit.index()) })
        .chain(drops.into_iter().map(|place| Effect::Drop { place }))
        .chain(taken.map(|place| Effect::Capture { place, by }))
        .collect()
}

impl Pits {
    /// The seeds at each [`Place`].
    pub(super) fn counts(&self) -> [u32; 14] {
        let mut counts = [0; 14];
        for (owner, row) in Side::BOTH.into_iter().zip(self.rows()) {
            for pit in Pit::ALL {
                counts[Place::pit(owner, pit.index()).0 as usize] = row.at(pit);
            }
            counts[Place::store(owner).0 as usize] = row.store();
        }
        counts
    }
}
