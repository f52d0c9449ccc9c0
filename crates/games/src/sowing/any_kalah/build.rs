//! Builds a slice of Kalah's tablebase, whole rows of positions at a time.
//!
//! In the index, the positions that share the waiting side's row form a *run*, in which the mover's
//! row gives the *rank*. A move changes all the other side's rows in the same few ways, so the ranks
//! that it leads to are worked out once, and each position then costs a look-up for each move.
//!
//! Moves that bank a seed lead to smaller slices. The other, *quiet* moves lower the rank of the
//! mover's row, so one pass in the order of both ranks settles them.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use sowstone_core::game::{Game, Side};
use sowstone_system::memory::Words;

use super::{AnyKalah, KalahMove, KalahPosition, LongRow};
use crate::sowing::tablebase::{BuildProgress, TableValue, Tablebase, TablebaseSlice};

/// A cell holds its best value so far plus this, so that 0 is worse than any value.
const OFFSET: i32 = 64;
/// The rows that a thread takes at a time. Their columns share cache lines.
const TILE: usize = 64;

pub(super) fn slice(
    game: &AnyKalah,
    seeds: u32,
    smaller: &Tablebase,
    progress: BuildProgress,
) -> io::Result<TablebaseSlice> {
    let cells = Words::<AtomicU8>::zeroed(smaller.ranking().positions(seeds))?;
    let build = Build { game, smaller, cells: &cells, progress };
    (0..seeds / 2 + 1).into_par_iter().rev().with_max_len(1).try_for_each(|fewer| {
        let halves = [fewer, seeds - fewer].map(|own| Half::new(game, own, seeds - own));
        build.bank(&halves[0], &halves[1])?;
        if 2 * fewer < seeds {
            build.bank(&halves[1], &halves[0])?;
        }
        build.settle(&halves[0], &halves[1])
    })?;
    Ok(TablebaseSlice::built(cells, |_, cell| TableValue::new(i32::from(cell) - OFFSET, 0)))
}

fn between(own: LongRow, other: LongRow) -> KalahPosition {
    KalahPosition { own, other, own_store: 0, other_store: 0, mover: Side::First }
}

fn rank(game: &AnyKalah, row: LongRow) -> u32 {
    (game.index_in_slice(&between(row, LongRow::EMPTY)) - run(game, row.seeds(), LongRow::EMPTY))
        as u32
}

/// The index of the first position in which a mover with so many seeds faces this row.
fn run(game: &AnyKalah, seeds: u32, other: LongRow) -> usize {
    game.index_in_slice(&between(LongRow::new(&[seeds as u8]), other))
}

/// One side's rows with some number of seeds, by rank, and where the runs are in which they wait.
struct Half {
    rows: Vec<LongRow>,
    runs: Vec<usize>,
}

impl Half {
    fn new(game: &AnyKalah, seeds: u32, facing: u32) -> Self {
        let mut rows = Vec::new();
        list_rows(&mut vec![0; game.pits as usize], game.pits as usize - 1, seeds as u8, &mut rows);
        Self { runs: rows.iter().map(|&row| run(game, facing, row)).collect(), rows }
    }
}

/// Every way to put `seeds` into the pits up to `last`, in the order of their ranks.
fn list_rows(pits: &mut [u8], last: usize, seeds: u8, rows: &mut Vec<LongRow>) {
    if last == 0 {
        pits[0] = seeds;
        return rows.push(LongRow::new(pits));
    }
    for before in 0..=seeds {
        pits[last] = seeds - before;
        list_rows(pits, last - 1, before, rows);
    }
}

/// For positions whose move leads into one run: the rank of the row that varies, before and after.
type Steps = Vec<(u32, u32)>;

/// What a move does to the other side's row: the seeds that it adds, and the slot that it may capture.
type Impact = (LongRow, Option<u8>);

struct Build<'a> {
    game: &'a AnyKalah,
    smaller: &'a Tablebase,
    cells: &'a [AtomicU8],
    progress: BuildProgress<'a>,
}

impl Build<'_> {
    fn report(&self, steps: usize) -> io::Result<()> {
        (self.progress)(steps as u64).then_some(()).ok_or(io::ErrorKind::Interrupted.into())
    }

    /// The move's impact, and whether it earns an extra turn.
    fn impact(&self, row: LongRow, slot: u8) -> (Impact, bool) {
        let (sown, last) = self.game.spreads.sow(&between(row, LongRow::EMPTY), slot);
        (
            (sown.other, self.game.lone_seed(&sown, last).map(|(_, opposite)| opposite)),
            last.is_store(),
        )
    }

    /// Gives each position of `movers` against `waiting` the value of its best move that banks a seed.
    fn bank(&self, movers: &Half, waiting: &Half) -> io::Result<()> {
        let (mut extra_turns, mut turns) = (HashMap::<_, (u8, Steps)>::new(), HashMap::new());
        for (before, &row) in (0..).zip(&movers.rows) {
            for slot in row.filled() {
                let (impact, is_extra) = self.impact(row, slot);
                if is_extra {
                    let after = self.game.play(&between(row, LongRow::EMPTY), KalahMove(slot)).own;
                    let (_, steps) = extra_turns.entry(impact).or_insert((slot, Vec::new()));
                    steps.push((before, rank(self.game, after)));
                } else {
                    turns.entry(impact).or_insert_with(|| self.steps(row, slot, waiting));
                }
            }
        }
        // An extra turn stays with the waiting row, so it is backed up along that row's run.
        waiting.rows.par_iter().zip(&waiting.runs).for_each(|(&other, &run)| {
            let cells = &self.cells[run..][..movers.rows.len()];
            for (slot, steps) in extra_turns.values() {
                let first = between(movers.rows[steps[0].0 as usize], other);
                self.back_up(&first, *slot, steps, |at, cell| raise(&cells[at], cell));
            }
        });
        // After any other move the mover's row waits, so it is backed up across the runs.
        movers.rows.par_chunks(TILE).enumerate().try_for_each(|(tile, rows)| {
            let mut columns = vec![vec![0; waiting.rows.len()]; rows.len()];
            for (column, &row) in columns.iter_mut().zip(rows) {
                for slot in row.filled() {
                    let (impact, is_extra) = self.impact(row, slot);
                    for steps in turns.get(&impact).filter(|_| !is_extra).into_iter().flatten() {
                        let first = between(row, waiting.rows[steps[0].0 as usize]);
                        self.back_up(&first, slot, steps, |at, cell| {
                            column[at] = cell.max(column[at])
                        });
                    }
                }
            }
            for (at, run) in waiting.runs.iter().enumerate() {
                let cells = &self.cells[run + tile * TILE..];
                cells.iter().zip(&columns).for_each(|(cell, column)| raise(cell, column[at]));
            }
            self.report(2 * rows.len() * waiting.rows.len())
        })
    }

    /// Where a move that ends the turn takes each waiting row, apart for each size of its capture.
    fn steps(&self, row: LongRow, slot: u8, waiting: &Half) -> Vec<Steps> {
        let mut by_capture = HashMap::<_, Steps>::new();
        for (before, &other) in (0..).zip(&waiting.rows) {
            let after = self.game.play(&between(row, other), KalahMove(slot)).own;
            by_capture.entry(after.seeds()).or_default().push((before, rank(self.game, after)));
        }
        by_capture.into_values().collect()
    }

    /// Gives `offer` the move's value in each position of `steps`, of which `first` is the first.
    #[inline(always)]
    fn back_up(
        &self,
        first: &KalahPosition,
        slot: u8,
        steps: &Steps,
        mut offer: impl FnMut(usize, u8),
    ) {
        let next = self.game.play(first, KalahMove(slot));
        // A quiet move finds no slice.
        let Some(slice) = self.smaller.slice(next.seeds()) else { return };
        let run = self.game.index_in_slice(&next) - steps[0].1 as usize;
        let sign = if next.mover == first.mover { 1 } else { -1 };
        let banked = OFFSET + sign * next.lead();
        for &(before, after) in steps {
            // `Tablebase::grow` refuses a slice whose build has met damage.
            let value = slice.at(run + after as usize).map_or(0, TableValue::value);
            offer(before as usize, (banked + sign * value) as u8);
        }
    }

    /// A row's quiet moves: the rank that each leads to, and the other side's pit that must be empty.
    fn quiet_moves(&self, row: LongRow) -> impl Iterator<Item = (usize, u64)> {
        row.filled().filter_map(move |slot| {
            let after = self.game.play(&between(row, LongRow::EMPTY), KalahMove(slot)).other;
            let is_quiet = after.seeds() == row.seeds();
            let ((_, opposite), _) = self.impact(row, slot);
            let mask = opposite.map_or(0, |slot| 0xff << (8 * slot));
            is_quiet.then(|| (rank(self.game, after) as usize, mask))
        })
    }

    /// Backs up the quiet moves between two halves, with either to move. `inner` has no more seeds.
    fn settle(&self, inner: &Half, outer: &Half) -> io::Result<()> {
        if inner.rows[0].is_empty() {
            // The game is over, and the side with the seeds gets them.
            let seeds = outer.rows[0].seeds() as i32;
            for (at, &run) in outer.runs.iter().enumerate() {
                self.cells[run].store((OFFSET - seeds) as u8, Relaxed);
                self.cells[inner.runs[0] + at].store((OFFSET + seeds) as u8, Relaxed);
            }
            return Ok(());
        }
        let moves_of = |(before, &row)| self.quiet_moves(row).map(move |it| (before, it));
        let inner_moves = Vec::from_iter(inner.rows.iter().enumerate().flat_map(moves_of));
        let negated = |cell: u8| (2 * OFFSET as u8).wrapping_sub(cell);
        let mut column = vec![0; inner.rows.len()];
        for (at, (&row, &run)) in outer.rows.iter().zip(&outer.runs).enumerate() {
            for (best, run) in column.iter_mut().zip(&inner.runs) {
                *best = self.cells[run + at].load(Relaxed);
            }
            for (after, mask) in self.quiet_moves(row) {
                let replies = inner.rows.iter().zip(&self.cells[outer.runs[after]..]);
                for (best, (other, reply)) in column.iter_mut().zip(replies) {
                    let is_quiet = other.packed() & mask == 0;
                    *best = (u8::from(is_quiet) * negated(reply.load(Relaxed))).max(*best);
                }
            }
            for (&best, run) in column.iter().zip(&inner.runs) {
                self.cells[run + at].store(best, Relaxed);
            }
            let cells = &self.cells[run..][..column.len()];
            for &(before, (after, mask)) in &inner_moves {
                raise(&cells[before], u8::from(row.packed() & mask == 0) * negated(column[after]));
            }
            self.report(0)?;
        }
        Ok(())
    }
}

/// No two threads work on one cell, so this need not be one atomic step.
#[inline(always)]
fn raise(cell: &AtomicU8, value: u8) {
    cell.store(cell.load(Relaxed).max(value), Relaxed);
}
