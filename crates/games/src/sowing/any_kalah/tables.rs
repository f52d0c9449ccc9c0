//! The tablebase of Kalah at any size: verifying and probing it. `build` makes it.

use std::io;
use std::sync::Arc;

use rayon::prelude::*;
use sowstone_core::game::Game;
use sowstone_search::solve::{TablebaseHit, TablebaseProbe};

use super::{AnyKalah, KalahPosition, MOST_PITS};
use crate::sowing::tablebase::{
    BuildProgress, MOST_SEEDS, Ranking, Tablebase, TablebaseRules, TablebaseSlice, chunks,
};

impl AnyKalah {
    /// All games with the same pits and the same capture share their tables.
    pub(crate) fn tablebase_rules(&self) -> Arc<dyn TablebaseRules> {
        let size = if self.pits == 6 { String::new() } else { format!("-{}-pits", self.pits) };
        Arc::new(KalahTables {
            game: self.clone(),
            name: format!("kalah{size}{}", self.rule_suffix()),
        })
    }

    #[inline(always)]
    pub(crate) fn index_in_slice(&self, position: &KalahPosition) -> usize {
        let unused = 8 * (MOST_PITS - self.pits);
        let (own, other) =
            (position.own.running_totals() >> unused, position.other.running_totals() >> unused);
        Ranking::new(self.pits).index(own, other, position.own.seeds())
    }

    /// The net seeds that the mover still wins, if the game is over or the tables have the position.
    #[inline(always)]
    pub(crate) fn table_value(&self, tables: &Tablebase, position: &KalahPosition) -> Option<i32> {
        position.final_value().or_else(|| {
            Some(tables.slice(position.seeds())?.at(self.index_in_slice(position))?.value())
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

impl TablebaseRules for KalahTables {
    fn name(&self) -> &str {
        &self.name
    }

    fn ranking(&self) -> Ranking {
        Ranking::new(self.game.pits)
    }

    fn most_seeds(&self) -> u32 {
        MOST_SEEDS
    }

    /// The cell, and its share of the packed file.
    fn bytes_to_build(&self) -> f64 {
        1.4
    }

    fn build(
        &self,
        seeds: u32,
        smaller: &Tablebase,
        progress: BuildProgress,
    ) -> io::Result<TablebaseSlice> {
        super::build::slice(&self.game, seeds, smaller, progress)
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
            let stored = slice.at(index).map(|entry| entry.value());
            stored.is_none() || position.final_value().or_else(backed_up) != stored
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

    fn probe(&self, position: &KalahPosition) -> Option<TablebaseHit> {
        let score = position.lead() + self.0.table_value(&self.1, position)?;
        Some(TablebaseHit { score, exact: true })
    }
}
