//! The network's input features for the sowing games: the seeds in each pit and row, the tempo
//! moves in reserve, and the seeds that each side still needs to win.

use crate::sowing::rules::{Awari, Bohnenspiel, Kalah, McGill, Oware, Row, Sowing, SowingGame};
use sowstone_search::eval::inputs::{InputFeatures, layers_of};
use sowstone_search::eval::network::Family;
use sowstone_search::eval::network::layers::Inputs;

/// What a network starts from for each seed of the lead.
pub(super) const CP_A_SEED: i32 = 100;
const PIT_CHOICES: u16 = 32;
const NEED_CHOICES: u16 = 38;
const RULE_CHOICES: u16 = 36;
const ROWS: u16 = 16 * PIT_CHOICES + 2 * NEED_CHOICES + RULE_CHOICES;

static OWARE: Family = family!("oware", layers_of(ROWS, 128));
static BOHNENSPIEL: Family = family!("bohnenspiel", layers_of(ROWS, 128));
static MCGILL: Family = family!("bohnenspiel-mcgill", layers_of(ROWS, 128));
static KALAH: Family = family!("kalah", layers_of(ROWS, 64));

pub trait SowingNetwork: SowingGame {
    const FAMILY: &Family;

    /// An input for what the pits do not show: the variant, or the skips that are left.
    #[inline(always)]
    fn rule_state(_position: &Self::Position) -> u16 {
        0
    }
}

impl SowingNetwork for Sowing<Oware> {
    const FAMILY: &Family = &OWARE;
}

impl SowingNetwork for Sowing<Awari> {
    const FAMILY: &Family = &OWARE;

    #[inline(always)]
    fn rule_state(_: &Self::Position) -> u16 {
        1
    }
}

impl SowingNetwork for Sowing<Bohnenspiel> {
    const FAMILY: &Family = &BOHNENSPIEL;
}

impl SowingNetwork for McGill {
    const FAMILY: &Family = &MCGILL;

    #[inline(always)]
    fn rule_state(position: &Self::Position) -> u16 {
        let (skips, mover) = (position.skips(), Self::pits(position).mover);
        u16::from(6 * skips[mover] + 2 * skips[!mover]) + u16::from(position.may_skip())
    }
}

impl SowingNetwork for Sowing<Kalah> {
    const FAMILY: &Family = &KALAH;
}

#[derive(Clone)]
pub struct SowingInputs(&'static Family);

impl<G: SowingNetwork> InputFeatures<G> for SowingInputs {
    fn new(_: &G) -> Self {
        Self(G::FAMILY)
    }

    fn family(&self) -> Option<&'static Family> {
        Some(self.0)
    }

    #[inline(always)]
    fn layer_inputs(&self, game: &G, position: &G::Position, inputs: &mut Inputs) {
        let (pits, total) = (G::pits(position), game.total_seeds());
        let mut inputs = inputs.begin(pits.seeds().saturating_sub(12) / 9, CP_A_SEED * pits.lead());
        let need = |row: Row| (total / 2 + 1).saturating_sub(row.store()) as u16;
        inputs.add(describe(pits.own), PIT_CHOICES);
        inputs.add(describe(pits.other), PIT_CHOICES);
        inputs.add([need(pits.own), need(pits.other)], NEED_CHOICES);
        inputs.add([G::rule_state(position)], RULE_CHOICES);
    }
}

#[inline(always)]
fn describe(row: Row) -> [u16; 8] {
    let sums = u64::from(row.seeds() | row.spare_steps() << 8);
    (row.packed() & ((1 << 48) - 1) | sums << 48).to_le_bytes().map(u16::from)
}
