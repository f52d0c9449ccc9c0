//! The network's input features for Kalah at any size: those of the other sowing games, with the
//! pits' weights kept apart for each number of pits.

use sowstone_search::eval::inputs::{InputFeatures, layers_of};
use sowstone_search::eval::network::Family;
use sowstone_search::eval::network::layers::Inputs;

use super::{AnyKalah, KalahPosition, LongRow, MOST_PITS};

const SEED_CHOICES: u16 = 32;
const PIT_CHOICES: u16 = SEED_CHOICES * MOST_PITS as u16;
const SUM_CHOICES: u16 = 98;
const RULE_CHOICES: u16 = 2 * MOST_PITS as u16;
const ROWS: u16 = 16 * PIT_CHOICES + 6 * SUM_CHOICES + RULE_CHOICES;
/// What the network starts from for each seed of the lead. On a large board a seed counts for less
/// than on the usual one.
const CP_A_SEED: i32 = 50;

static ANY_SIZE: Family = family!("kalah-any", layers_of(ROWS, 64), "../data/");

#[derive(Clone)]
pub struct KalahInputs;

impl InputFeatures<AnyKalah> for KalahInputs {
    fn new(_: &AnyKalah) -> Self {
        Self
    }

    fn family(&self) -> Option<&'static Family> {
        Some(&ANY_SIZE)
    }

    #[inline(always)]
    fn layer_inputs(&self, game: &AnyKalah, position: &KalahPosition, inputs: &mut Inputs) {
        let KalahPosition { own, other, own_store, other_store, .. } = *position;
        let mut inputs =
            inputs.begin(position.seeds().saturating_sub(8) / 16, CP_A_SEED * position.lead());
        let size = game.pits as u16 - 1;
        let pits = |row: LongRow| {
            row.packed()
                .to_le_bytes()
                .map(|seeds| size * SEED_CHOICES + u16::from(seeds).min(SEED_CHOICES - 1))
        };
        inputs.add(pits(own), PIT_CHOICES);
        inputs.add(pits(other), PIT_CHOICES);
        for (row, store) in [(own, own_store), (other, other_store)] {
            let need = (game.total_seeds() / 2 + 1).saturating_sub(store.into());
            inputs.add([row.seeds() as u16, row.spare_steps() as u16, need as u16], SUM_CHOICES);
        }
        inputs.add([2 * size + u16::from(game.captures_empty)], RULE_CHOICES);
    }
}
