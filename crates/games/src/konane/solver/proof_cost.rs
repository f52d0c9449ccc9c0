//! Estimates of the cost of a proof, by which the Konane solver orders its moves.

use std::sync::Arc;

use sowstone_core::bits::Bits;
use sowstone_core::cpu::{self, InstructionSet};
use sowstone_core::game::Game;
use sowstone_search::eval::network::layers::{Inputs, Layers};
use sowstone_search::eval::network::{Body, CP_PER_LOGIT, Network};
use sowstone_search::solve::proof::ProofNumbers;

use super::cost_inputs::{CostInputs, PROOF_COST};
use crate::konane::rules::{Konane, KonanePosition};

/// The cost of a proof, on a log scale: [`E_FOLD`] more means e times as many nodes.
pub type Cost = i32;

pub const E_FOLD: f32 = CP_PER_LOGIT as f32;
/// The cost of showing that a side with no move loses.
pub const FREE: Cost = -2 * CP_PER_LOGIT;
/// The cost of a proof that cannot succeed.
const LOST: Cost = 60 * CP_PER_LOGIT;

/// A doubt counts this many times, since a proof that fails is paid for by another.
pub(super) const DOUBT_WEIGHT: f32 = 1.5;
/// Doubts are looked up by the odds, in steps of this many bits.
const ODDS_STEP_BITS: u32 = 4;
const ODDS_STEPS: i32 = 512;

/// What the network believes of a position. Each is a logarithm, on the scale of a [`Cost`].
#[derive(Clone, Copy)]
pub struct Belief {
    /// The nodes of a proof that the mover loses, if there is one.
    pub loss: Cost,
    pub win: Cost,
    /// The odds that the mover loses.
    pub odds: i32,
}

impl Belief {
    #[inline(always)]
    pub fn of<B: Bits>(
        layers: &Layers,
        features: &CostInputs<B>,
        position: &KonanePosition<B>,
    ) -> Self {
        let mut inputs = Inputs::NONE;
        features.write(position, &mut inputs);
        let [loss, win, odds] = layers.infer(InstructionSet::best(), &inputs);
        let size = |output: i32| (output + i32::from(inputs.guess)).clamp(0, LOST);
        Self { loss: size(loss), win: size(win), odds }
    }
}

/// Minus the logarithm of the chance that a proof exists, by the odds, and times a weight.
pub struct Doubts([i16; ODDS_STEPS as usize]);

impl Doubts {
    pub fn new(weight: f32) -> Self {
        Self(std::array::from_fn(|step| {
            let odds = (2 * step as i32 + 1 - ODDS_STEPS) << (ODDS_STEP_BITS - 1);
            (libm::log1pf(libm::expf(-odds as f32 / E_FOLD)) * E_FOLD * weight) as i16
        }))
    }

    #[inline(always)]
    pub fn at(&self, odds: i32) -> Cost {
        self.0[((odds >> ODDS_STEP_BITS) + ODDS_STEPS / 2).clamp(0, ODDS_STEPS - 1) as usize].into()
    }
}

pub(super) struct CostEstimator<B> {
    pub(super) inputs: CostInputs<B>,
    network: Option<Arc<Network>>,
    doubts: Doubts,
}

impl<B: Bits> CostEstimator<B> {
    pub(super) fn new(game: Konane<B>, is_plain: bool) -> Self {
        let network = if is_plain { None } else { PROOF_COST.network() };
        Self { inputs: CostInputs::new(game), network, doubts: Doubts::new(DOUBT_WEIGHT) }
    }

    #[inline(always)]
    pub(super) fn has_network(&self) -> bool {
        self.network.is_some()
    }

    /// The costs of showing that the mover loses, and that the mover wins.
    #[inline(always)]
    pub(super) fn costs(&self, position: &KonanePosition<B>) -> [Cost; 2] {
        let Some(Network { body: Body::Layers(layers), .. }) = self.network.as_deref() else {
            return [0; 2];
        };
        let Belief { loss, win, odds } = Belief::of(layers, &self.inputs, position);
        [loss + self.doubts.at(odds), win + self.doubts.at(-odds)]
    }

    /// The nodes that it takes to show that the mover wins, and that the mover loses.
    pub(super) fn numbers(&self, position: &KonanePosition<B>) -> ProofNumbers {
        let game = &self.inputs.game;
        // The network knows only jumps.
        if game.is_at_removal(position) {
            let add = |sum: ProofNumbers, next: ProofNumbers| ProofNumbers {
                win: sum.win.min(next.loss),
                loss: sum.loss + next.win,
            };
            let none = ProofNumbers { win: nodes_at(LOST), loss: 1.0 };
            let after = game.moves(position).map(|legal| game.play(position, legal));
            return after.map(|next| self.numbers(&next)).fold(none, add);
        }
        let [loss, win] = cpu::on_best_tier(
            #[inline(always)]
            || if game.is_stuck(position) { [FREE, LOST] } else { self.costs(position) },
        );
        ProofNumbers { win: nodes_at(win), loss: nodes_at(loss) }
    }
}

pub fn nodes_at(cost: Cost) -> f32 {
    libm::expf(cost.clamp(FREE, LOST) as f32 / E_FOLD)
}
