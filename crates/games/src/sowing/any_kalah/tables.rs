//! The tablebase of Kalah at any size: building, verifying and probing it.
//!
//! A move that banks no seed brings seeds nearer to a store, so no position recurs, and a plain
//! search that remembers its results fills a slice.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use memmap2::MmapMut;
use rayon::prelude::*;
use sowstone_core::game::Game;
use sowstone_search::solve::{TablebaseHit, TablebaseProbe};
use sowstone_system::memory::Words;

use super::{AnyKalah, KalahMove, KalahPosition, MOST_PITS};
use crate::sowing::rules::{Kalah, Sowing};
use crate::sowing::tablebase::{
    BuildProgress, Ranking, TableValue, Tablebase, TablebaseRules, TablebaseSlice, chunks,
};

/// A cell holds its value plus this, so that 0 can stand for a value that is not known yet.
const OFFSET: i32 = 64;

impl AnyKalah {
    /// All games with the same pits and the same capture share their tables.
    pub(crate) fn tablebase_rules(&self) -> Arc<dyn TablebaseRules> {
        let size = match Kalah::new(None) {
            Ok(usual) if self.pits == 6 && !self.captures_empty => return Arc::new(Sowing(usual)),
            _ if self.pits == 6 => String::new(),
            _ => format!("-{}-pits", self.pits),
        };
        Arc::new(KalahTables {
            game: self.clone(),
            name: format!("kalah{size}{}", self.rule_suffix()),
        })
    }

    #[inline(always)]
    fn index_in_slice(&self, position: &KalahPosition) -> usize {
        let unused = 8 * (MOST_PITS - self.pits);
        let (own, other) =
            (position.own.running_totals() >> unused, position.other.running_totals() >> unused);
        Ranking::new(self.pits).index(own, other, position.own.seeds())
    }

    /// The net seeds that the mover still wins, if the game is over or the tables have the position.
    #[inline(always)]
    pub(crate) fn table_value(&self, tables: &Tablebase, position: &KalahPosition) -> Option<i32> {
        position.final_value().or_else(|| {
            Some(tables.slice(position.seeds())?.at(self.index_in_slice(position)).value())
        })
    }

    fn position_at(&self, seeds: u32, index: usize) -> KalahPosition {
        self.set_up(&Ranking::new(self.pits).counts(seeds, index)[..2 * self.pits as usize])
    }

    /// The value of an unfinished position, given that of each position after it.
    #[inline(always)]
    fn back_up(
        &self,
        position: &KalahPosition,
        value: impl Fn(&KalahPosition) -> Option<i32>,
    ) -> Option<i32> {
        let after = |legal| {
            let next = self.play(position, legal);
            let lead = next.lead() + value(&next)?;
            Some(if next.mover == position.mover { lead } else { -lead } - position.lead())
        };
        self.moves(position).map(after).max()?
    }
}

struct KalahTables {
    game: AnyKalah,
    name: String,
}

impl KalahTables {
    /// Two threads may work out one position at once, and then store the same value.
    fn fill(
        &self,
        cells: &[AtomicU8],
        smaller: &Tablebase,
        position: &KalahPosition,
    ) -> Option<i32> {
        let cell = &cells[self.game.index_in_slice(position)];
        if let known @ 1.. = cell.load(Relaxed) {
            return Some(i32::from(known) - OFFSET);
        }
        let next_value = |next: &KalahPosition| match next.seeds() == position.seeds() {
            true => self.fill(cells, smaller, next),
            false => self.game.table_value(smaller, next),
        };
        let value = position.final_value().or_else(|| self.game.back_up(position, next_value))?;
        cell.store((value + OFFSET) as u8, Relaxed);
        Some(value)
    }
}

impl TablebaseRules for KalahTables {
    fn name(&self) -> &str {
        &self.name
    }

    fn ranking(&self) -> Ranking {
        Ranking::new(self.game.pits)
    }

    fn build(
        &self,
        seeds: u32,
        smaller: &Tablebase,
        progress: BuildProgress,
    ) -> io::Result<TablebaseSlice> {
        let count = self.ranking().positions(seeds);
        let cells = Words::<AtomicU8>::zeroed(count)?;
        chunks(count).try_for_each(|chunk| {
            progress(2 * chunk.len() as u64).then_some(()).ok_or(io::ErrorKind::Interrupted)?;
            for index in chunk.filter(|&index| cells[index].load(Relaxed) == 0) {
                self.fill(&cells, smaller, &self.game.position_at(seeds, index));
            }
            io::Result::Ok(())
        })?;
        let mut values = MmapMut::map_anon(count)?;
        for (value, cell) in values.iter_mut().zip(cells.iter()) {
            *value = TableValue::new(i32::from(cell.load(Relaxed)) - OFFSET, 0).byte();
        }
        Ok(TablebaseSlice::new(values.make_read_only()?))
    }

    fn first_inconsistency(
        &self,
        seeds: u32,
        tables: &Tablebase,
        checked: &(dyn Fn(u64) + Sync),
    ) -> Option<String> {
        let (game, slice) = (&self.game, tables.slice(seeds)?);
        let is_wrong = |&index: &usize| {
            let position = game.position_at(seeds, index);
            let backed_up = || game.back_up(&position, |next| game.table_value(tables, next));
            position.final_value().or_else(backed_up) != Some(slice.at(index).value())
        };
        let fault = chunks(self.ranking().positions(seeds)).find_map_first(|mut chunk| {
            checked(chunk.len() as u64);
            chunk.find(is_wrong)
        });
        fault.map(|index| game.format_position(&game.position_at(seeds, index)))
    }
}

/// A tablebase with the rules that say where a position is in it.
pub(crate) struct KalahProbe(pub(crate) AnyKalah, pub(crate) Arc<Tablebase>);

impl TablebaseProbe<AnyKalah> for KalahProbe {
    fn reach(&self) -> u32 {
        self.1.count()
    }

    fn probe(&self, position: &KalahPosition) -> Option<TablebaseHit<KalahMove>> {
        let score = position.lead() + self.0.table_value(&self.1, position)?;
        Some(TablebaseHit { score, exact: true, progress: None })
    }
}
