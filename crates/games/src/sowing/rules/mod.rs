//! The sowing games: two rows of six pits, South's `A` to `F` and North's `a` to `f`.
//!
//! A move lifts the seeds of an own pit and drops them one by one into the pits that follow. The
//! games differ in what that captures and in how they end, which is what a [`Variant`] says.

mod bohnenspiel;
mod kalah;
mod mcgill;
pub(super) mod notation;
mod oware;
mod row;
mod scene;
mod spread;

use sowstone_core::game::{
    Effect, Game, IllegalMove, Outcome, PositionError, Scene, Side, Stores, TensorLayout,
};
use sowstone_core::hash;

pub use bohnenspiel::Bohnenspiel;
pub use kalah::Kalah;
pub use mcgill::{McGill, McGillMove, McGillPosition};
pub use oware::{Awari, Oware};
pub use row::{Pit, PitSet, Row};

pub(crate) use self::spread::Spreads;

/// Both rows with their stores, seen from the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Pits {
    pub(crate) own: Row,
    pub(crate) other: Row,
    pub(crate) mover: Side,
}

impl Pits {
    /// The row and the store of the side to move.
    #[inline(always)]
    pub fn own(&self) -> Row {
        self.own
    }

    /// The row and the store of the other side.
    #[inline(always)]
    pub fn other(&self) -> Row {
        self.other
    }

    /// The seeds that are in no store.
    #[inline(always)]
    pub fn seeds(&self) -> u32 {
        self.own.seeds() + self.other.seeds()
    }

    /// The mover's store less the other side's.
    #[inline(always)]
    pub fn lead(&self) -> i32 {
        self.own.store() as i32 - self.other.store() as i32
    }

    #[inline(always)]
    pub(crate) fn without_stores(&self) -> Self {
        Self { own: self.own.without_store(), other: self.other.without_store(), mover: self.mover }
    }

    /// The same seeds with the other side to move.
    #[inline(always)]
    fn passed(self) -> Self {
        Self { own: self.other, other: self.own, mover: !self.mover }
    }

    /// The same seeds with `side` to move.
    #[inline(always)]
    pub(crate) fn seen_by(self, side: Side) -> Self {
        if side == self.mover { self } else { self.passed() }
    }

    /// South's row, then North's.
    #[inline(always)]
    fn rows(&self) -> [Row; 2] {
        match self.mover {
            Side::First => [self.own, self.other],
            Side::Second => [self.other, self.own],
        }
    }

    /// The stores as they stand.
    #[inline(always)]
    fn stores(&self) -> Stores {
        Stores(self.rows().map(Row::store))
    }

    /// The stores after each side has added its own row.
    #[inline(always)]
    fn swept(&self) -> Stores {
        Stores(self.rows().map(|row| row.store() + row.seeds()))
    }
}

/// The rules that differ between sowing games.
pub trait Variant: Clone + Send + Sync + 'static {
    /// Whether a position can come up twice, which then ends the game.
    const CAN_REPEAT: bool = true;
    /// Whether a repetition leaves the lead unchanged, as the tablebase assumes.
    const SHARES_EVENLY: bool = true;
    /// The name without a size.
    const FAMILY: &str;

    fn name(&self) -> String {
        Self::FAMILY.into()
    }

    fn spreads() -> &'static Spreads;
    fn seeds_per_pit(&self) -> u32;
    fn sow(&self, pits: &Pits, pit: Pit) -> Pits;

    #[inline(always)]
    fn legal_pits(&self, pits: &Pits) -> PitSet {
        pits.own.filled()
    }

    /// The final count, if the game is over.
    fn final_stores(&self, pits: &Pits) -> Option<Stores>;

    /// The final count when the game ends by repetition.
    fn repetition_stores(&self, pits: &Pits) -> Stores {
        pits.stores()
    }
}

/// What evaluations need of any sowing game.
pub trait SowingGame: Game {
    fn pits(position: &Self::Position) -> &Pits;
    fn total_seeds(&self) -> u32;
    fn spreads() -> &'static Spreads;
}

/// The [`Game`] that a variant defines, as in `Sowing(Oware)`.
#[derive(Clone)]
pub struct Sowing<V>(pub V);

impl<V: Variant> Sowing<V> {
    /// The unmove generator for retrograde analysis. Calls `show` with each unfinished position and
    /// move that lead to `pits` and add no seed to a store. The stores must be empty.
    #[inline(always)]
    pub(crate) fn for_each_unmove(&self, pits: &Pits, mut show: impl FnMut(&Pits, Pit)) {
        let (sown, total) = (pits.passed(), pits.seeds());
        // A pit that was just played holds only what whole laps have dropped there.
        for pit in !sown.own.at_least(u64::from(total / 12) + 1) {
            for seeds in 1..=total {
                let Some(before) = V::spreads().unsow(&sown, pit, seeds) else { break };
                if before.own.at(pit) == seeds
                    && self.0.sow(&before, pit) == *pits
                    && self.0.legal_pits(&before).has(pit)
                    && self.0.final_stores(&before).is_none()
                {
                    show(&before, pit);
                }
            }
        }
    }
}

impl<V: Variant> SowingGame for Sowing<V> {
    #[inline(always)]
    fn pits(position: &Pits) -> &Pits {
        position
    }

    #[inline(always)]
    fn total_seeds(&self) -> u32 {
        12 * self.0.seeds_per_pit()
    }

    #[inline(always)]
    fn spreads() -> &'static Spreads {
        V::spreads()
    }
}

impl<V: Variant> Game for Sowing<V> {
    type Position = Pits;
    type Move = Pit;

    const ENDS_ON_REPETITION: bool = V::CAN_REPEAT;
    // Seeds only move forward, so in a cycle some pass every pit, and every pit has to be played.
    const SHORTEST_CYCLE: u32 = 12;

    fn spec(&self) -> String {
        self.0.name()
    }

    fn start(&self) -> Pits {
        let row = Row::new([self.0.seeds_per_pit() as u8; 6], 0);
        Pits { own: row, other: row, mover: Side::First }
    }

    #[inline(always)]
    fn side_to_move(&self, pits: &Pits) -> Side {
        pits.mover
    }

    #[inline(always)]
    fn outcome(&self, pits: &Pits) -> Option<Outcome> {
        self.0.final_stores(pits).map(Stores::outcome)
    }

    #[inline(always)]
    fn moves(&self, pits: &Pits) -> impl Iterator<Item = Pit> {
        self.0.legal_pits(pits)
    }

    #[inline(always)]
    fn move_count(&self, pits: &Pits) -> usize {
        self.0.legal_pits(pits).size() as usize
    }

    #[inline(always)]
    fn play(&self, pits: &Pits, pit: Pit) -> Pits {
        debug_assert!(pits.own.at(pit) > 0);
        self.0.sow(pits, pit)
    }

    #[inline(always)]
    fn key(&self, pits: &Pits) -> u64 {
        hash::combine(pits.own.packed(), pits.other.packed()) ^ pits.mover.key()
    }

    fn repetition_outcome(&self, pits: &Pits) -> Outcome {
        self.0.repetition_stores(pits).outcome()
    }

    #[inline(always)]
    fn is_reversible(&self, before: &Pits, after: &Pits) -> bool {
        before.own.store() + before.other.store() == after.own.store() + after.other.store()
    }

    fn stores(&self, pits: &Pits, repeated: bool) -> Option<Stores> {
        let ended =
            if repeated { Some(self.0.repetition_stores(pits)) } else { self.0.final_stores(pits) };
        Some(ended.unwrap_or(pits.stores()))
    }

    fn parse_position(&self, fen: &str) -> Result<Pits, PositionError> {
        let (counts, mover) = notation::parse_counts(fen, 6, self.total_seeds())?;
        let row = |side: Side| {
            let pits = std::array::from_fn(|pit| counts[6 * side as usize + pit]);
            Row::new(pits, counts[12 + side as usize])
        };
        Ok(Pits { own: row(mover), other: row(!mover), mover })
    }

    fn format_position(&self, pits: &Pits) -> String {
        scene::scene(pits, None).fen(pits.mover)
    }

    fn parse_move(&self, pits: &Pits, text: &str) -> Result<Pit, IllegalMove> {
        match Pit::ALL[notation::parse_pit(text, 6, pits.mover)? as usize] {
            pit if self.0.legal_pits(pits).has(pit) => Ok(pit),
            pit if pits.own.at(pit) == 0 => Err(IllegalMove::EmptyPit),
            _ => Err(IllegalMove::Starves),
        }
    }

    fn format_move(&self, pits: &Pits, pit: Pit) -> String {
        notation::pit_letter(pit.index(), pits.mover).into()
    }

    fn is_run_of_moves(&self, word: &str) -> bool {
        notation::is_run_of_pits(word, 6)
    }

    fn diagram(&self, pits: &Pits) -> String {
        notation::diagram(&pits.counts())
    }

    fn scene(&self, pits: &Pits) -> Option<Scene> {
        Some(scene::scene(pits, None))
    }

    fn effects(&self, pits: &Pits, pit: Pit) -> Vec<Effect> {
        scene::effects(V::spreads(), pits, pit, &self.play(pits, pit))
    }

    fn without_extra_turn(&self, pits: &Pits) -> Option<Pits> {
        Some(pits.passed())
    }

    fn tensor_layout(&self) -> Option<TensorLayout> {
        Some(TensorLayout { actions: 6, shape: vec![14], highest: self.total_seeds() as i16 })
    }

    fn action_index(&self, pit: Pit) -> usize {
        pit.index() as usize
    }

    /// The viewer's pits, the other side's, and then their stores.
    fn write_observation(&self, pits: &Pits, side: Side, out: &mut [i16]) {
        let as_south = Pits { mover: Side::First, ..pits.seen_by(side) };
        out.iter_mut().zip(as_south.counts()).for_each(|(cell, seeds)| *cell = seeds as i16);
    }
}
