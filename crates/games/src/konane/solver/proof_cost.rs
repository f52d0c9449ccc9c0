//! Estimates of the cost of a proof, by which the Konane solver orders its moves.

use std::sync::OnceLock;

use sowstone_core::bits::Bits;
use sowstone_core::cpu;
use sowstone_core::game::Game;
use sowstone_search::eval::network::{Body, PAGE};
use sowstone_search::solve::proof::ProofNumbers;

use super::cost_inputs::{CostInputs, PROOF_COST};
use crate::konane::rules::{Konane, KonanePosition};

/// The cost of proving that the side to move loses, on a log scale: [`E_FOLD`] more means e times as
/// many nodes.
pub type Cost = i32;

pub const E_FOLD: f32 = 128.0;
/// The cost of a position in which the defender has no move.
pub const FREE: Cost = -256;
/// The cost of a proof that cannot succeed.
const LOST: Cost = 6400;

/// A doubt counts this many times, since a proof that fails is paid for by another.
const DOUBT_WEIGHT: f32 = 2.2;

/// An entry of the network, or a sum of them: the size in the low half, and the odds in the high.
type Sums = i32;

/// The network with its two halves side by side, so that one load reads both.
fn packed() -> Option<&'static [[Sums; PAGE]]> {
    static PACKED: OnceLock<Vec<Sums>> = OnceLock::new();
    let network = PROOF_COST.network()?;
    let Body::Patterns(entries) = &network.body else { return None };
    let (sizes, odds) = entries.split_at(entries.len() / 2);
    let pack = |(&size, &odds)| Sums::from(size).wrapping_add(Sums::from(odds) << 16);
    Some(PACKED.get_or_init(|| sizes.iter().zip(odds).map(pack).collect()).as_chunks().0)
}

pub(super) struct CostEstimator<B> {
    pub(super) inputs: CostInputs<B>,
    pages: &'static [[Sums; PAGE]],
    /// What doubt about the result adds to a cost, by the odds in steps of 16.
    doubts: [i16; 256],
}

impl<B: Bits> CostEstimator<B> {
    pub(super) fn new(game: Konane<B>, is_plain: bool) -> Self {
        let doubts = std::array::from_fn(|step| {
            (doubt((step as f32 - 127.5) * 16.0 / E_FOLD) * E_FOLD * DOUBT_WEIGHT) as i16
        });
        let pages = (!is_plain).then(packed).flatten().unwrap_or_default();
        Self { inputs: CostInputs::new(game), pages, doubts }
    }

    #[inline(always)]
    pub(super) fn has_network(&self) -> bool {
        !self.pages.is_empty()
    }

    #[inline(always)]
    fn page(&self, position: &KonanePosition<B>) -> &[Sums; PAGE] {
        static BLANK: [Sums; PAGE] = [0; PAGE];
        self.pages.get(self.inputs.page(position)).unwrap_or(&BLANK)
    }

    #[inline(always)]
    pub(super) fn cost(&self, sums: Sums) -> Cost {
        Cost::from(sums as i16)
            + Cost::from(self.doubts[((sums >> 20) + 128).clamp(0, 255) as usize])
    }

    /// The sums for the counts alone. The defender must have a move.
    #[inline(always)]
    pub(super) fn counted(&self, position: &KonanePosition<B>) -> Sums {
        let (page, mut sums) = (self.page(position), 0);
        for entry in self.inputs.counts(position) {
            sums = page[usize::from(entry)].wrapping_add(sums);
        }
        sums
    }

    /// The cost from those sums and the windows.
    #[inline(always)]
    pub(super) fn corrected(&self, position: &KonanePosition<B>, mut sums: Sums) -> Cost {
        let page = self.page(position);
        self.inputs.windows(
            position,
            #[inline(always)]
            |entry| sums = page[usize::from(entry)].wrapping_add(sums),
        );
        self.cost(sums)
    }

    /// The nodes that it takes to show that the mover wins, and that the mover loses.
    pub(super) fn numbers(&self, position: &KonanePosition<B>) -> ProofNumbers {
        let game = &self.inputs.game;
        let after = |legal| game.play(position, legal);
        // The network knows only jumps.
        if game.is_at_removal(position) {
            let add = |sum: ProofNumbers, next: ProofNumbers| ProofNumbers {
                win: sum.win.min(next.loss),
                loss: sum.loss + next.win,
            };
            let none = ProofNumbers { win: nodes_at(LOST), loss: 1.0 };
            return game.moves(position).map(|legal| self.numbers(&after(legal))).fold(none, add);
        }
        cpu::on_best_tier(
            #[inline(always)]
            || {
                let mut cheapest = LOST;
                for legal in game.jumps(position) {
                    cheapest = cheapest.min(self.cost_to_lose(&after(legal)));
                }
                ProofNumbers {
                    win: nodes_at(cheapest),
                    loss: nodes_at(self.cost_to_lose(position)),
                }
            },
        )
    }

    #[inline(always)]
    fn cost_to_lose(&self, position: &KonanePosition<B>) -> Cost {
        match self.inputs.game.is_stuck(position) {
            true => FREE,
            false => self.corrected(position, self.counted(position)),
        }
    }
}

fn nodes_at(cost: Cost) -> f32 {
    libm::expf(cost.clamp(FREE, LOST) as f32 / E_FOLD)
}

/// Minus the logarithm of the chance that a proof exists, from the logarithm of its odds.
pub fn doubt(odds: f32) -> f32 {
    libm::log1pf(libm::expf(-odds.max(-40.0)))
}
