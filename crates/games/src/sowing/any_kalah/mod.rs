//! Kalah with 1 to 8 pits a side and 1 to 12 seeds in each, under either capture.
//!
//! Eight pits and a store do not fit the one word of the other sowing games, nor 192 seeds their
//! arithmetic. So these rules are apart from them, and `Sowing<Kalah>` serves the usual boards. The
//! solver uses these rules for all boards.

mod build;
mod hints;
mod network;
mod row;
mod spread;
mod tables;

use sowstone_core::game::{
    Effect, Game, IllegalMove, Outcome, Place, PositionError, Scene, Side, Size, SpecError, Stores,
    TensorLayout,
};
use sowstone_core::hash;

pub(crate) use self::network::KalahInputs;
pub(crate) use self::row::LongRow;
use self::spread::{Landing, Spreads};
pub(crate) use self::tables::KalahProbe;
use super::rules::{Pits, notation};

pub(crate) const DEFAULT_SIZE: Size = Size { width: 6, height: 4 };
pub(crate) const EMPTY_CAPTURE: &str = "empty-capture";
const MOST_PITS: u32 = 8;
const MOST_SEEDS_A_PIT: u32 = 12;

/// The rules of Kalah at any size, with the standard capture or the empty capture.
#[derive(Clone)]
pub struct AnyKalah {
    pits: u32,
    seeds_per_pit: u32,
    captures_empty: bool,
    spreads: &'static Spreads,
}

/// Both rows with their stores, seen from the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct KalahPosition {
    pub(crate) own: LongRow,
    pub(crate) other: LongRow,
    pub(crate) own_store: u8,
    pub(crate) other_store: u8,
    pub(crate) mover: Side,
}

/// A move: a pit of the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct KalahMove(pub(crate) u8);

impl KalahPosition {
    /// The seeds that are in no store.
    #[inline(always)]
    pub fn seeds(&self) -> u32 {
        self.own.seeds() + self.other.seeds()
    }

    /// The mover's store less the other side's.
    #[inline(always)]
    pub fn lead(&self) -> i32 {
        i32::from(self.own_store) - i32::from(self.other_store)
    }

    /// The net seeds that the mover gets from the board, if an empty row has ended the game.
    #[inline(always)]
    pub(crate) fn final_value(&self) -> Option<i32> {
        let is_over = self.own.is_empty() || self.other.is_empty();
        is_over.then(|| self.own.seeds() as i32 - self.other.seeds() as i32)
    }

    /// A position of six pits a side, as the other sowing games keep it.
    #[inline(always)]
    pub(crate) fn as_pits(&self) -> Pits {
        let (own, other) = (self.own.as_row(self.own_store), self.other.as_row(self.other_store));
        Pits { own, other, mover: self.mover }
    }

    /// The same seeds with the other side to move.
    #[inline(always)]
    fn passed(self) -> Self {
        let Self { own, other, own_store, other_store, mover } = self;
        Self {
            own: other,
            other: own,
            own_store: other_store,
            other_store: own_store,
            mover: !mover,
        }
    }

    #[inline(always)]
    pub(crate) fn seen_by(self, side: Side) -> Self {
        if side == self.mover { self } else { self.passed() }
    }
}

impl From<&Pits> for KalahPosition {
    fn from(&Pits { own, other, mover }: &Pits) -> Self {
        let (own_store, other_store) = (own.store() as u8, other.store() as u8);
        Self { own: own.into(), other: other.into(), own_store, other_store, mover }
    }
}

impl AnyKalah {
    /// `size` is the pits of a side by the seeds in each. With `empty_capture`, a last seed in an
    /// empty pit of the mover's goes to the store even if the opposite pit is empty.
    pub fn new(size: Size, empty_capture: bool) -> Result<Self, SpecError> {
        let Size { width: pits @ 1..=MOST_PITS, height: seeds_per_pit @ 1..=MOST_SEEDS_A_PIT } =
            size
        else {
            return Err(SpecError::new("Kalah has 1 to 8 pits of 1 to 12 seeds, as in kalah:6x4"));
        };
        Ok(Self { pits, seeds_per_pit, captures_empty: empty_capture, spreads: Spreads::of(pits) })
    }

    /// A move's pit, from 0 in the direction of sowing.
    #[inline(always)]
    pub fn index_of(&self, KalahMove(slot): KalahMove) -> u32 {
        u32::from(slot) + self.pits - MOST_PITS
    }

    /// The seeds in South's pits, North's pits, South's store and North's.
    pub fn counts(&self, position: &KalahPosition) -> Vec<u32> {
        let south = position.seen_by(Side::First);
        let pits = [south.own, south.other].into_iter().flat_map(|row| row.counts(self.pits));
        pits.chain([south.own_store, south.other_store]).map(u32::from).collect()
    }

    #[inline(always)]
    pub(crate) fn pits(&self) -> u32 {
        self.pits
    }

    #[inline(always)]
    pub(crate) fn total_seeds(&self) -> u32 {
        2 * self.pits * self.seeds_per_pit
    }

    /// The number of the mover's pits whose last seed would bring an enemy pit to exactly `seeds`.
    pub(crate) fn pits_that_make(&self, position: &KalahPosition, seeds: u32) -> u32 {
        let makes = |&slot: &u8| {
            let (sown, last) = self.spreads.sow(position, slot);
            last.other_slot().is_some_and(|slot| sown.other.at(slot) == seeds)
        };
        position.own.filled().filter(makes).count() as u32
    }

    /// The slot of a last seed that lies alone in a pit of the mover's, and the opposite slot.
    #[inline(always)]
    fn lone_seed(&self, sown: &KalahPosition, last: Landing) -> Option<(u8, u8)> {
        let slot = last.own_slot().filter(|&slot| sown.own.at(slot) == 1)?;
        Some((slot, (2 * MOST_PITS - 1 - self.pits) as u8 - slot))
    }

    fn rule_suffix(&self) -> String {
        if self.captures_empty { format!("+{EMPTY_CAPTURE}") } else { String::new() }
    }

    /// The position with these [`counts`](Self::counts), or without the stores, and South to move.
    fn set_up(&self, counts: &[u8]) -> KalahPosition {
        let (south, rest) = counts.split_at(self.pits as usize);
        let (north, stores) = rest.split_at(self.pits as usize);
        let [own_store, other_store] = stores.try_into().unwrap_or_default();
        KalahPosition {
            own: LongRow::new(south),
            other: LongRow::new(north),
            own_store,
            other_store,
            mover: Side::First,
        }
    }

    fn picture(&self, position: &KalahPosition) -> Scene {
        match self.counts(position).try_into() {
            Ok(seeds) => Scene::Pits { seeds, skips: None },
            Err(seeds) => Scene::Rows { seeds },
        }
    }
}

impl Game for AnyKalah {
    type Position = KalahPosition;
    type Move = KalahMove;

    fn spec(&self) -> String {
        format!("kalah:{}x{}{}", self.pits, self.seeds_per_pit, self.rule_suffix())
    }

    fn start(&self) -> KalahPosition {
        self.set_up(&vec![self.seeds_per_pit as u8; 2 * self.pits as usize])
    }

    #[inline(always)]
    fn side_to_move(&self, position: &KalahPosition) -> Side {
        position.mover
    }

    #[inline(always)]
    fn outcome(&self, position: &KalahPosition) -> Option<Outcome> {
        Some(match position.final_value()? + position.lead() {
            0 => Outcome::Draw,
            lead => Outcome::Win(if lead > 0 { position.mover } else { !position.mover }),
        })
    }

    #[inline(always)]
    fn moves(&self, position: &KalahPosition) -> impl Iterator<Item = KalahMove> {
        position.own.filled().map(KalahMove)
    }

    #[inline(always)]
    fn move_count(&self, position: &KalahPosition) -> usize {
        position.own.filled().size() as usize
    }

    #[inline(always)]
    fn play(&self, position: &KalahPosition, KalahMove(slot): KalahMove) -> KalahPosition {
        debug_assert!(position.own.at(slot) > 0);
        let (mut sown, last) = self.spreads.sow(position, slot);
        if let Some((slot, opposite)) = self.lone_seed(&sown, last) {
            let facing = sown.other.at(opposite);
            if self.captures_empty | (facing > 0) {
                (sown.own, sown.other) = (sown.own.emptied(slot), sown.other.emptied(opposite));
                sown.own_store += 1 + facing as u8;
            }
        }
        if last.is_store() { sown } else { sown.passed() }
    }

    #[inline(always)]
    fn key(&self, position: &KalahPosition) -> u64 {
        let pits = hash::combine(position.own.packed(), position.other.packed());
        // The other store follows from the total.
        pits ^ u64::from(position.own_store).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            ^ position.mover.key()
    }

    fn stores(&self, position: &KalahPosition, _: bool) -> Option<Stores> {
        let count = |side| {
            let seen = position.seen_by(side);
            u32::from(seen.own_store) + seen.final_value().map_or(0, |_| seen.own.seeds())
        };
        Some(Stores(Side::BOTH.map(count)))
    }

    fn parse_position(&self, fen: &str) -> Result<KalahPosition, PositionError> {
        let (counts, mover) = notation::parse_counts(fen, self.pits, self.total_seeds())?;
        Ok(self.set_up(&counts).seen_by(mover))
    }

    fn format_position(&self, position: &KalahPosition) -> String {
        self.picture(position).fen(position.mover)
    }

    fn parse_move(&self, position: &KalahPosition, text: &str) -> Result<KalahMove, IllegalMove> {
        let index = notation::parse_pit(text, self.pits, position.mover)?;
        self.moves(position)
            .find(|&legal| self.index_of(legal) == index)
            .ok_or(IllegalMove::EmptyPit)
    }

    fn format_move(&self, position: &KalahPosition, legal: KalahMove) -> String {
        notation::pit_letter(self.index_of(legal), position.mover).into()
    }

    fn is_run_of_moves(&self, word: &str) -> bool {
        notation::is_run_of_pits(word, self.pits)
    }

    fn diagram(&self, position: &KalahPosition) -> String {
        notation::diagram(&self.counts(position))
    }

    fn scene(&self, position: &KalahPosition) -> Option<Scene> {
        Some(self.picture(position))
    }

    fn effects(&self, position: &KalahPosition, legal: KalahMove) -> Vec<Effect> {
        let (by, pits, first) = (position.mover, self.pits, self.index_of(legal));
        // The circuit is the mover's pits, the mover's store, and the other side's pits.
        let place = |step: u32| {
            Place(match step % (2 * pits + 1) {
                at if at < pits => pits * by as u32 + at,
                at if at == pits => 2 * pits + by as u32,
                at => pits * (!by) as u32 + at - pits - 1,
            })
        };
        let last = first + position.own.at(legal.0);
        let sown = self.counts(&self.spreads.sow(position, legal.0).0);
        let left = self.counts(&self.play(position, legal));
        let ends = [place(last), place(2 * pits - last % (2 * pits + 1))];
        let taken = ends.into_iter().filter(|&Place(at)| sown[at as usize] > left[at as usize]);
        std::iter::once(Effect::Lift { place: place(first) })
            .chain((first + 1..=last).map(|step| Effect::Drop { place: place(step) }))
            .chain(taken.map(|place| Effect::Capture { place, by }))
            .collect()
    }

    fn without_extra_turn(&self, position: &KalahPosition) -> Option<KalahPosition> {
        Some(position.passed())
    }

    fn tensor_layout(&self) -> Option<TensorLayout> {
        let (actions, highest) = (self.pits as usize, self.total_seeds() as i16);
        Some(TensorLayout { actions, shape: vec![2 * actions + 2], highest })
    }

    fn action_index(&self, legal: KalahMove) -> usize {
        self.index_of(legal) as usize
    }

    fn write_observation(&self, position: &KalahPosition, side: Side, out: &mut [i16]) {
        let as_south = KalahPosition { mover: Side::First, ..position.seen_by(side) };
        out.iter_mut().zip(self.counts(&as_south)).for_each(|(cell, seeds)| *cell = seeds as i16);
    }
}
