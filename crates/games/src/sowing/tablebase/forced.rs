//! Oware's tables of forced captures: the seeds that each side can be sure to get.
//!
//! A repetition gives each side its own row, so a value that counts on endless play proves nothing.
//! But a side that forces a capture comes nearer to it with each move, so no position recurs on the
//! way. What it gets by a series of such captures holds under any rule about repetition. With the
//! last few seeds there may be nothing to capture, and there it counts what it can
//! [hold](super::held) in its row.

use std::io;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use sowstone_core::cpu::{self, Tier, TieredJob};
use sowstone_core::game::{Game, GameState};
use sowstone_search::solve::Bounds;
use sowstone_system::memory::Words;

use super::held::{Holding, raise_shares};
use super::index::{index_of, pits_at, positions_with};
use super::retrograde::{chunks, final_value, select};
use super::unmoves::Unmoves;
use super::{
    BuildProgress, Ranking, TableValue, Tablebase, TablebaseGame, TablebaseRules, TablebaseSlice,
};
use crate::sowing::rules::{Oware, Pits, Sowing};

const GAME: Sowing<Oware> = Sowing(Oware);
/// With more seeds, the two shares would not fit a byte.
const MOST_SEEDS: u32 = 21;
/// With more seeds than this, a side gains too little by holding some in its row to pay for the work.
const HELD: u32 = 11;

/// The seeds on the board that the mover can be sure of, and those that the other side can.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Shares {
    own: u32,
    other: u32,
}

impl Shares {
    /// The pairs are numbered by their sum, and then by the mover's share.
    fn entry(self) -> TableValue {
        let sum = self.own + self.other;
        TableValue((sum * (sum + 1) / 2 + self.own) as u8)
    }

    #[inline(always)]
    fn of(tables: &Tablebase, pits: &Pits) -> Option<Self> {
        tables.worth(pits).map(Self::from)
    }

    /// The shares if the board alone ends the game.
    #[inline(always)]
    fn at_end(pits: &Pits) -> Option<Self> {
        final_value(&GAME, pits).map(|_| Self { own: pits.own.seeds(), other: pits.other.seeds() })
    }

    /// The shares of the move from `pits` to `next`.
    #[inline(always)]
    fn after(tables: &Tablebase, pits: &Pits, next: &Pits) -> Option<Self> {
        let Self { own, other } = Self::of(tables, next)?;
        Some(Self { own: other + pits.seeds() - next.seeds(), other: own })
    }

    /// The shares if the mover chooses between two moves, with either aim.
    #[inline(always)]
    fn or(self, them: Self) -> Self {
        Self { own: self.own.max(them.own), other: self.other.min(them.other) }
    }
}

impl From<TableValue> for Shares {
    #[inline(always)]
    fn from(TableValue(number): TableValue) -> Self {
        let sum = ((8 * u32::from(number) + 1).isqrt() - 1) / 2;
        let own = u32::from(number) - sum * (sum + 1) / 2;
        Self { own, other: sum - own }
    }
}

/// The bounds on the mover's final lead in an unfinished game, if the tables have the position.
pub(crate) fn forced_bounds<G: TablebaseGame>(
    tables: &Tablebase,
    state: &GameState<G>,
) -> Option<Bounds> {
    let pits = G::pits(state.position());
    let full = Shares::of(tables, pits)?;
    let mut sure = full;
    for earlier in state.history().since_irreversible(state.game(), state.position()).map(G::pits) {
        // The way to a share passes only positions with as large a share. If one of them has come
        // up before, the game ends there.
        let (then, seen) = (Shares::of(tables, earlier)?, earlier.seen_by(pits.mover));
        let (own, other) = if earlier.mover == pits.mover {
            (then.own, then.other)
        } else {
            (then.other, then.own)
        };
        if own >= full.own {
            sure.own = sure.own.min(seen.own.seeds());
        }
        if other >= full.other {
            sure.other = sure.other.min(seen.other.seeds());
        }
    }
    let seeds = pits.seeds() as i32;
    let to_be_won =
        Bounds { lower: 2 * sure.own as i32 - seeds, upper: seeds - 2 * sure.other as i32 };
    Some(to_be_won.plus(pits.lead()))
}

pub(super) struct ForcedCaptures;

impl TablebaseRules for ForcedCaptures {
    fn name(&self) -> &str {
        "oware-forced"
    }

    fn ranking(&self) -> Ranking {
        GAME.ranking()
    }

    fn most_seeds(&self) -> u32 {
        MOST_SEEDS
    }

    fn bytes_to_build(&self) -> f64 {
        GAME.bytes_to_build()
    }

    fn build(
        &self,
        seeds: u32,
        smaller: &Tablebase,
        progress: BuildProgress,
    ) -> io::Result<TablebaseSlice> {
        let build = Build { slice: Unmoves { game: &GAME, seeds, progress }, smaller };
        let slice = cpu::dispatch(&build)?;
        if seeds <= HELD { build.with_held_seeds(&slice) } else { Ok(slice) }
    }

    fn first_inconsistency(
        &self,
        seeds: u32,
        tables: &Tablebase,
        checked: &(dyn Fn(u64) + Sync),
    ) -> Option<String> {
        // What is held does not follow from the successors, so it is found again.
        let again = (seeds <= HELD).then(|| self.build(seeds, tables, &|_| true).ok());
        let is_sound = |index: usize| {
            let pits = pits_at(seeds, index);
            let moves =
                GAME.moves(&pits).map(|pit| Shares::after(tables, &pits, &GAME.play(&pits, pit)));
            let expected = match &again {
                Some(slice) => slice.as_ref()?.at(index),
                None => Shares::at_end(&pits)
                    .or_else(|| moves.flatten().reduce(Shares::or))
                    .map(Shares::entry),
            };
            Some(expected? == tables.worth(&pits)?)
        };
        let fault = chunks(positions_with(seeds)).find_map_first(|mut chunk| {
            checked(chunk.len() as u64);
            chunk.find(|&index| is_sound(index) != Some(true))
        });
        fault.map(|index| GAME.format_position(&pits_at(seeds, index)))
    }
}

struct Build<'a> {
    slice: Unmoves<'a, Oware>,
    smaller: &'a Tablebase,
}

/// The other side's cell has its share above the number of quiet moves that might yet lower it.
const OPEN_MOVES: u8 = 7;
const SHARE_SHIFT: u32 = 3;

impl TieredJob for &Build<'_> {
    type Output = io::Result<TablebaseSlice>;

    /// For each share from the highest down, it finds the positions in which a side is sure of it.
    fn run<T: Tier>(self, tier: T) -> io::Result<TablebaseSlice> {
        let (slice, count) = (&self.slice, positions_with(self.slice.seeds));
        let (own, other) = (Words::<AtomicU8>::zeroed(count)?, Words::<AtomicU8>::zeroed(count)?);
        chunks(count).try_for_each(|chunk| {
            slice.report(chunk.len() as u64)?;
            tier.run(
                #[inline(always)]
                || {
                    for index in chunk {
                        let (shares, quiet_moves) = self.captures(index);
                        own[index].store(shares.own as u8, Relaxed);
                        other[index]
                            .store((shares.other as u8) << SHARE_SHIFT | quiet_moves, Relaxed);
                    }
                },
            );
            io::Result::Ok(())
        })?;
        for share in (1..=slice.seeds as u8).rev() {
            let gain = |cell: &AtomicU8, _| {
                cell.load(Relaxed) < share && cell.fetch_max(share, Relaxed) < share
            };
            let concede = |cell: &AtomicU8, _| {
                let left = cell.fetch_sub(1, Relaxed) - 1;
                let is_decided = left & OPEN_MOVES == 0 && left >> SHARE_SHIFT >= share;
                if is_decided {
                    cell.store(share << SHARE_SHIFT, Relaxed);
                }
                is_decided
            };
            let mut moving = select(count, |&index| own[index].load(Relaxed) == share);
            let mut waiting =
                select(count, |&index| other[index].load(Relaxed) == share << SHARE_SHIFT);
            while !moving.is_empty() || !waiting.is_empty() {
                moving.extend(slice.propagate(tier, &own, &waiting, gain, |_| {})?);
                waiting =
                    slice.propagate(tier, &other, &std::mem::take(&mut moving), concede, |_| {})?;
            }
        }
        slice.report(count as u64)?;
        Ok(TablebaseSlice::built(own, |index, own| {
            let cell = other[index].load(Relaxed);
            let other = if cell & OPEN_MOVES == 0 { cell >> SHARE_SHIFT } else { 0 };
            Shares { own: own.into(), other: other.into() }.entry()
        }))
    }
}

impl Build<'_> {
    /// The slice of `forced` captures, with what each side can [hold](super::held) besides.
    fn with_held_seeds(&self, forced: &TablebaseSlice) -> io::Result<TablebaseSlice> {
        let holding = |index| {
            let (pits, shares) =
                (pits_at(self.slice.seeds, index), forced.at(index).map(Shares::from));
            let next = GAME.moves(&pits).map(|pit| GAME.play(&pits, pit));
            let is_quiet =
                |next: &Pits| GAME.is_reversible(&pits, next) && Shares::at_end(&pits).is_none();
            Holding {
                shares: shares.map_or([0; 2], |it| [it.own, it.other]),
                rows: [pits.own.seeds(), pits.other.seeds()],
                after_captures: self.captures(index).0.other,
                quiet: next.filter(is_quiet).map(|next| index_of(&next)).collect(),
            }
        };
        let mut positions = Vec::from_iter((0..positions_with(self.slice.seeds)).map(holding));
        raise_shares(&mut positions, self.slice.seeds);
        Ok(TablebaseSlice::built(Words::zeroed(positions.len())?, |index, _| {
            let [own, other] = positions[index].shares;
            Shares { own, other }.entry()
        }))
    }

    /// A position's shares if only its captures counted, and the number of its quiet moves.
    #[inline(always)]
    fn captures(&self, index: usize) -> (Shares, u8) {
        let pits = pits_at(self.slice.seeds, index);
        if let Some(shares) = Shares::at_end(&pits) {
            return (shares, 0);
        }
        let (mut shares, mut quiet_moves) = (Shares { own: 0, other: self.slice.seeds }, 0);
        for pit in GAME.moves(&pits) {
            let next = GAME.play(&pits, pit);
            if GAME.is_reversible(&pits, &next) {
                quiet_moves += 1;
            } else if let Some(after) = Shares::after(self.smaller, &pits, &next) {
                shares = shares.or(after);
            }
        }
        (shares, quiet_moves)
    }
}
