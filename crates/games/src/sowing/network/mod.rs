//! The network's input features for the sowing games: the seeds in each pit and row, the tempo
//! moves in reserve, and the seeds that each side still needs to win. Oware and Bohnenspiel also see
//! where each pit's last seed would land.

mod landings;

use sowstone_search::eval::inputs::{InputFeatures, layers_of};
use sowstone_search::eval::network::layers::{Inputs, LayerShape};
use sowstone_search::eval::network::{Family, Network, NetworkShape};

use self::landings::Landings;
use crate::sowing::rules::{Awari, Bohnenspiel, Kalah, McGill, Oware, Row, Sowing, SowingGame};

/// What a network starts from for each seed of the lead.
pub(super) const CP_A_SEED: i32 = 100;
const PIT_CHOICES: u16 = 32;
const NEED_CHOICES: u16 = 38;
const RULE_CHOICES: u16 = 36;
const ROWS: u16 = 16 * PIT_CHOICES + 2 * NEED_CHOICES + RULE_CHOICES;

/// Each pit is an input by itself.
const PLAIN: LayerShape = layers_of(ROWS, 128);

/// The kinds tell what a last seed would capture, or would leave to be captured.
const OWARE_LANDINGS: &Landings = &Landings::new(48, &[0, 1, 2, 3], 2);
const BOHNENSPIEL_LANDINGS: &Landings = &Landings::new(72, &[0, 1, 0, 2, 0, 2, 3], 1);

static OWARE: Family =
    family!("oware", OWARE_LANDINGS.shape(), "../data/").formerly(NetworkShape::Layers(PLAIN));
static BOHNENSPIEL: Family = family!("bohnenspiel", BOHNENSPIEL_LANDINGS.shape(), "../data/")
    .formerly(NetworkShape::Layers(PLAIN));
static MCGILL: Family = family!("bohnenspiel-mcgill", PLAIN, "../data/");
static KALAH: Family = family!("kalah", layers_of(ROWS, 64), "../data/");

pub trait SowingNetwork: SowingGame {
    const FAMILY: &Family;
    const LANDINGS: Option<&Landings> = None;

    /// An input for what the pits do not show: the variant, or the skips that are left.
    #[inline(always)]
    fn rule_state(_position: &Self::Position) -> u16 {
        0
    }
}

impl SowingNetwork for Sowing<Oware> {
    const FAMILY: &Family = &OWARE;
    const LANDINGS: Option<&Landings> = Some(OWARE_LANDINGS);
}

impl SowingNetwork for Sowing<Awari> {
    const FAMILY: &Family = &OWARE;
    const LANDINGS: Option<&Landings> = Some(OWARE_LANDINGS);

    #[inline(always)]
    fn rule_state(_: &Self::Position) -> u16 {
        1
    }
}

impl SowingNetwork for Sowing<Bohnenspiel> {
    const FAMILY: &Family = &BOHNENSPIEL;
    const LANDINGS: Option<&Landings> = Some(BOHNENSPIEL_LANDINGS);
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
pub struct SowingInputs {
    family: &'static Family,
    is_former: bool,
}

impl<G: SowingNetwork> InputFeatures<G> for SowingInputs {
    fn new(_: &G) -> Self {
        Self { family: G::FAMILY, is_former: false }
    }

    fn family(&self) -> Option<&'static Family> {
        Some(self.family)
    }

    fn for_network(self, network: &Network) -> Self {
        Self { is_former: network.has(NetworkShape::Layers(PLAIN)), ..self }
    }

    #[inline(always)]
    fn layer_inputs(&self, game: &G, position: &G::Position, inputs: &mut Inputs) {
        let (pits, total) = (G::pits(position), game.total_seeds());
        let mut inputs = inputs.begin(pits.seeds().saturating_sub(12) / 9, CP_A_SEED * pits.lead());
        let need = |row: Row| (total / 2 + 1).saturating_sub(row.store()) as u16;
        let (needs, rule_state) = ([need(pits.own), need(pits.other)], G::rule_state(position));
        if let Some(landings) = G::LANDINGS.filter(|_| !self.is_former) {
            return landings.write((pits, G::spreads()), needs, rule_state, &mut inputs);
        }
        inputs.add(describe(pits.own), PIT_CHOICES);
        inputs.add(describe(pits.other), PIT_CHOICES);
        inputs.add(needs, NEED_CHOICES);
        inputs.add([rule_state], RULE_CHOICES);
    }
}

#[inline(always)]
fn describe(row: Row) -> [u16; 8] {
    let sums = u64::from(row.seeds() | row.spare_steps() << 8);
    (row.packed() & ((1 << 48) - 1) | sums << 48).to_le_bytes().map(u16::from)
}
