//! One step of retrograde analysis: from decided positions to those whose quiet moves lead there.

use std::io;

use rayon::prelude::*;
use sowstone_core::cpu::{self, Tier};

use super::BuildProgress;
use super::index::{index_of, pits_at};
use crate::sowing::rules::{Pit, Sowing, Variant};

/// The positions that a thread takes at a time.
const CHUNK: usize = 1 << 10;
/// The positions whose predecessors are prefetched together, to overlap the cache misses.
const BATCH: usize = 16;

/// The slice that is being built.
pub(super) struct Unmoves<'a, V> {
    pub(super) game: &'a Sowing<V>,
    pub(super) seeds: u32,
    pub(super) progress: BuildProgress<'a>,
}

impl<V: Variant> Unmoves<'_, V> {
    pub(super) fn report(&self, steps: u64) -> io::Result<()> {
        (self.progress)(steps).then_some(()).ok_or(io::ErrorKind::Interrupted.into())
    }

    /// Calls `tell` with the cell and the move of each predecessor of the `decided` positions, and
    /// `retire` with their own cells. Returns the predecessors that `tell` says are now decided.
    pub(super) fn propagate<C: Sync>(
        &self,
        tier: impl Tier,
        cells: &[C],
        decided: &[u32],
        tell: impl Fn(&C, Pit) -> bool + Sync,
        retire: impl Fn(&C) + Sync,
    ) -> io::Result<Vec<u32>> {
        let parts = decided.par_chunks(CHUNK).map(|chunk| {
            self.report(0)?;
            Ok(tier.run(
                #[inline(always)]
                || self.propagate_from(cells, chunk, &tell, &retire),
            ))
        });
        Ok(parts.collect::<io::Result<Vec<_>>>()?.concat())
    }

    #[inline(always)]
    fn propagate_from<C>(
        &self,
        cells: &[C],
        decided: &[u32],
        tell: &impl Fn(&C, Pit) -> bool,
        retire: &impl Fn(&C),
    ) -> Vec<u32> {
        let (mut found, mut earlier) = (Vec::new(), Vec::new());
        for batch in decided.chunks(BATCH) {
            for &index in batch {
                cpu::prefetch(&cells[index as usize]);
                self.game.for_each_unmove(
                    &pits_at(self.seeds, index as usize),
                    #[inline(always)]
                    |before, pit| {
                        let index = index_of(before);
                        cpu::prefetch(&cells[index]);
                        earlier.push((index, pit));
                    },
                );
            }
            for (index, pit) in earlier.drain(..) {
                if tell(&cells[index], pit) {
                    found.push(index as u32);
                }
            }
            batch.iter().for_each(|&index| retire(&cells[index as usize]));
        }
        found
    }
}
