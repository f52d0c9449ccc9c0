//! Builds a tablebase slice from the smaller ones by retrograde analysis, and verifies slices.
//!
//! A move that adds seeds to a store leads to a smaller slice, where its value is known. The other,
//! *quiet* moves stay in this slice. For each value from the highest down, the positions that gain
//! or lose exactly that much are found by unmaking quiet moves. What is left at the end has the
//! value 0: play that never ends shares the seeds evenly.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use sowstone_core::cpu::{self, Tier, TieredJob};
use sowstone_core::game::Game;
use sowstone_system::memory::Words;

use super::forced::ForcedCaptures;
use super::index::{MOST_NARROW_SEEDS, index_of, pits_at, positions_with};
use super::progress::plainest;
use super::unmoves::Unmoves;
use super::value::TableValue;
use super::{BuildProgress, Ranking, Tablebase, TablebaseRules, TablebaseSlice};
use crate::sowing::rules::{Oware, Pit, Pits, Sowing, Variant};

/// The positions that a thread takes at a time.
const CHUNK: usize = 1 << 12;

impl<V: Variant> TablebaseRules for Sowing<V> {
    fn name(&self) -> &str {
        V::FAMILY
    }

    fn ranking(&self) -> Ranking {
        Ranking::new(6)
    }

    fn most_seeds(&self) -> u32 {
        MOST_NARROW_SEEDS
    }

    fn bytes_to_build(&self) -> f64 {
        5.0
    }

    fn companion(&self) -> Option<Arc<dyn TablebaseRules>> {
        (V::FAMILY == Oware::FAMILY).then(|| Arc::new(ForcedCaptures) as _)
    }

    fn build(
        &self,
        seeds: u32,
        smaller: &Tablebase,
        progress: BuildProgress,
    ) -> io::Result<TablebaseSlice> {
        cpu::dispatch(Build { slice: Unmoves { game: self, seeds, progress }, smaller })
    }

    fn first_inconsistency(
        &self,
        seeds: u32,
        tables: &Tablebase,
        checked: &(dyn Fn(u64) + Sync),
    ) -> Option<String> {
        let is_sound = |pits: &Pits| {
            let worth = tables.worth(pits)?;
            if let Some(value) = final_value(self, pits) {
                return Some(worth.value() == value);
            }
            let after = |pit| move_value(tables, pits, &self.play(pits, pit));
            Some(self.moves(pits).map(after).max()? == Some(worth.value()))
        };
        let fault = chunks(positions_with(seeds)).find_map_first(|chunk| {
            checked(chunk.len() as u64);
            chunk.map(|index| pits_at(seeds, index)).find(|pits| is_sound(pits) != Some(true))
        });
        fault.map(|pits| self.format_position(&pits))
    }
}

pub(crate) fn chunks(count: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    (0..count).into_par_iter().step_by(CHUNK).map(move |start| start..count.min(start + CHUNK))
}

/// The net seeds that the mover gets, if the board alone ends the game.
#[inline(always)]
pub(crate) fn final_value<V: Variant>(game: &Sowing<V>, pits: &Pits) -> Option<i32> {
    game.0.final_stores(&pits.without_stores()).map(|stores| stores.lead(pits.mover))
}

/// The net seeds that the move from `pits` to `next` wins, now and later.
#[inline(always)]
pub(super) fn move_value(tables: &Tablebase, pits: &Pits, next: &Pits) -> Option<i32> {
    let lead = next.lead() + tables.worth(next)?.value();
    Some(if next.mover == pits.mover { lead } else { -lead } - pits.lead())
}

/// A position's state during the build. An open (undecided) cell holds, from the low bits up: the
/// number of its quiet moves not yet known to lose in 3 bits, the pit of its best non-quiet move in
/// 3, and that move's value. A decided cell holds its `TableValue`.
#[derive(Clone, Copy)]
struct WorkingCell(u16);

impl WorkingCell {
    const DECIDED: u16 = 1 << 15;
    /// Marks a cell that was decided in this round. Of several moves found in one round the lowest
    /// pit is kept, so that the slice does not depend on the threads' timing.
    const FRESH: u16 = 1 << 14;
    /// Lower than any value.
    const NO_VALUE: i32 = -64;

    #[inline(always)]
    fn open(quiet_moves: u16, pit: u32, value: i32) -> Self {
        Self(quiet_moves | (pit as u16) << 3 | ((value - Self::NO_VALUE) as u16) << 6)
    }

    #[inline(always)]
    fn decided(value: i32, pit: u32) -> Self {
        Self(Self::DECIDED | u16::from(TableValue::new(value, pit).0))
    }

    #[inline(always)]
    fn is_open(self) -> bool {
        self.0 & Self::DECIDED == 0
    }

    #[inline(always)]
    fn quiet_moves(self) -> u16 {
        self.0 & 7
    }

    #[inline(always)]
    fn pit(self) -> u32 {
        u32::from(self.0 >> 3 & 7)
    }

    /// The value of the best non-quiet move. For a decided cell it is above any real value.
    #[inline(always)]
    fn value(self) -> i32 {
        i32::from(self.0 >> 6) + Self::NO_VALUE
    }

    /// The cell after learning that its quiet move from `pit` is worth `value`, if that changes it.
    #[inline(always)]
    fn told(self, pit: Pit, value: i32) -> Option<Self> {
        if value > 0 {
            let won = Self::decided(value, pit.index()).0 | Self::FRESH;
            return (self.is_open() || won < self.0).then_some(Self(won));
        }
        let is_lost = self.quiet_moves() == 1 && self.value() <= value;
        self.is_open().then(|| if is_lost { Self::decided(value, 0) } else { Self(self.0 - 1) })
    }
}

struct Build<'a, V> {
    slice: Unmoves<'a, V>,
    smaller: &'a Tablebase,
}

impl<V: Variant> TieredJob for Build<'_, V> {
    type Output = io::Result<TablebaseSlice>;

    fn run<T: Tier>(self, tier: T) -> io::Result<TablebaseSlice> {
        let count = positions_with(self.slice.seeds);
        let cells = Words::<AtomicU16>::zeroed(count)?;
        // This first pass reports half of the progress. The rest comes as positions are decided.
        let mut reported = count as u64;
        chunks(count).try_for_each(|chunk| {
            self.slice.report(chunk.len() as u64)?;
            tier.run(
                #[inline(always)]
                || {
                    chunk.for_each(
                        #[inline(always)]
                        |index| cells[index].store(self.initial_cell(index).0, Relaxed),
                    )
                },
            );
            io::Result::Ok(())
        })?;
        for value in (1..=self.slice.seeds as i32).rev() {
            let [mut gaining, mut losing] = [value, -value].map(|value| decide(&cells, value));
            while !gaining.is_empty() || !losing.is_empty() {
                gaining.extend(self.propagate(tier, &cells, &losing, value)?);
                reported += (gaining.len() + losing.len()) as u64;
                losing = self.propagate(tier, &cells, &std::mem::take(&mut gaining), -value)?;
            }
        }
        self.slice.report(2 * count as u64 - reported)?;
        let entry = |index: usize| {
            let cell = WorkingCell(cells[index].load(Relaxed));
            TableValue(if cell.is_open() { 0 } else { cell.0 as u8 })
        };
        Ok(TablebaseSlice::built(Words::zeroed(count)?, |index, _| {
            let pits = || pits_at(self.slice.seeds, index);
            plainest(self.slice.game, entry(index), pits, |next| entry(index_of(next)).value())
        }))
    }
}

impl<V: Variant> Build<'_, V> {
    #[inline(always)]
    fn initial_cell(&self, index: usize) -> WorkingCell {
        let pits = pits_at(self.slice.seeds, index);
        if let Some(value) = final_value(self.slice.game, &pits) {
            return WorkingCell::open(0, 0, value);
        }
        let (mut quiet_moves, mut best) = (0, (WorkingCell::NO_VALUE, 0));
        for pit in self.slice.game.moves(&pits) {
            let next = self.slice.game.play(&pits, pit);
            if self.slice.game.is_reversible(&pits, &next) {
                quiet_moves += 1;
            } else if let Some(value) = move_value(self.smaller, &pits, &next) {
                best = best.max((value, pit.index()));
            }
        }
        WorkingCell::open(quiet_moves, best.1, best.0)
    }

    /// One retrograde step: tells each predecessor of the `decided` positions that its move there
    /// is worth `value`. Returns the predecessors that this decides.
    fn propagate<T: Tier>(
        &self,
        tier: T,
        cells: &[AtomicU16],
        decided: &[u32],
        value: i32,
    ) -> io::Result<Vec<u32>> {
        self.slice.report(decided.len() as u64)?;
        let tell = |cell: &AtomicU16, pit| {
            let told = |cell| WorkingCell(cell).told(pit, value).map(|cell| cell.0);
            cell.fetch_update(Relaxed, Relaxed, told).is_ok_and(|old| {
                WorkingCell(old).is_open()
                    && told(old).is_some_and(|new| !WorkingCell(new).is_open())
            })
        };
        let retire = |cell: &AtomicU16| {
            if value < 0 {
                cell.store(cell.load(Relaxed) & !WorkingCell::FRESH, Relaxed);
            }
        };
        self.slice.propagate(tier, cells, decided, tell, retire)
    }
}

/// Decides the open positions that get `value` from a non-quiet move and can do no better, and
/// returns their indices.
fn decide(cells: &[AtomicU16], value: i32) -> Vec<u32> {
    let decides = |&index: &usize| {
        let cell = WorkingCell(cells[index].load(Relaxed));
        let is_due = cell.value() == value && (value > 0 || cell.quiet_moves() == 0);
        if is_due {
            cells[index].store(WorkingCell::decided(value, cell.pit()).0, Relaxed);
        }
        is_due
    };
    select(cells.len(), decides)
}

/// The indices below `count` that are `wanted`.
pub(super) fn select(count: usize, wanted: impl Fn(&usize) -> bool + Sync) -> Vec<u32> {
    let found = |chunk: Range<usize>| chunk.filter(&wanted).map(|index| index as u32).collect();
    chunks(count).map(found).collect::<Vec<Vec<_>>>().concat()
}
