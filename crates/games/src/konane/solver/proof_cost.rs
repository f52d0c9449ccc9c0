//! Estimates of the cost of a proof, by which the Konane solver orders its moves.

use std::sync::OnceLock;

use sowstone_core::bits::Bits;
use sowstone_core::cpu::{self, Tier, TieredJob};
use sowstone_core::game::Game;
use sowstone_search::eval::network::{Body, PAGE};
use sowstone_search::solve::Forecast;

use super::cost_inputs::{CostInputs, PROOF_COST};
use crate::konane::rules::{Konane, KonanePosition};

/// The cost of proving that the side to move loses, on a log scale: [`E_FOLD`] more means e times as
/// many nodes.
pub type Cost = i32;

pub const E_FOLD: f32 = 128.0;
/// The cost of a position in which the defender has no move.
pub const FREE: Cost = -256;
/// The cost of a defence that the prover cannot answer.
const LOST: Cost = 6400;

/// A doubt counts this many times, since a proof that fails is paid for by another.
const DOUBT_WEIGHT: f32 = 1.5;
/// The look-ahead reads the windows of the answers whose counts are within this cost of the best,
/// and follows the second answer if it is within that cost.
const ROUGH_MARGIN: Cost = 500;
const SECOND_MARGIN: Cost = 100;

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

    /// The costs of both results, by a look-ahead of so many `rounds`.
    pub(super) fn forecast(&self, position: &KonanePosition<B>, rounds: u32) -> Forecast {
        cpu::dispatch(Forecaster { estimator: self, position, rounds })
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

    /// The prover's two cheapest moves.
    #[inline(always)]
    fn cheapest_moves(&self, position: &KonanePosition<B>) -> [(Cost, KonanePosition<B>); 2] {
        let (game, mut cheapest) = (&self.inputs.game, [(LOST, *position); 2]);
        let mut least_rough = LOST;
        for answer in game.jumps(position) {
            let next = game.play(position, answer);
            if game.is_stuck(&next) {
                return [(FREE, next), (LOST, next)];
            }
            let sums = self.counted(&next);
            let rough = self.cost(sums);
            least_rough = least_rough.min(rough);
            if rough < least_rough + ROUGH_MARGIN {
                let found = (self.corrected(&next, sums).max(FREE + 1), next);
                if found.0 < cheapest[1].0 {
                    let [first, _] = cheapest;
                    cheapest = if found.0 < first.0 { [found, first] } else { [first, found] };
                }
            }
        }
        cheapest
    }

    /// The nodes that a proof takes, by looking `rounds` moves of each side ahead. As with proof
    /// numbers, it sums over the defender's moves and takes the cheapest answer to each. It stops at
    /// `enough`, so a result that large is only a lower bound.
    #[inline(always)]
    pub(super) fn look_ahead(
        &self,
        tier: impl Tier,
        position: &KonanePosition<B>,
        rounds: u32,
        enough: f32,
        is_out_of_time: &impl Fn() -> bool,
    ) -> f32 {
        let (game, mut nodes) = (&self.inputs.game, 1.0);
        for defence in game.jumps(position) {
            let cheapest = self.cheapest_moves(&game.play(position, defence));
            let (least, mut best) = (cheapest[0].0, enough - nodes);
            if rounds == 1 || least == FREE || least == LOST {
                best = nodes_at(least);
            } else {
                for (_, next) in cheapest.iter().filter(|(cost, _)| *cost < least + SECOND_MARGIN) {
                    best = best.min(tier.run(
                        #[inline(always)]
                        || self.look_ahead(tier, next, rounds - 1, best, is_out_of_time),
                    ));
                }
            }
            nodes += 1.0 + best;
            if nodes >= enough || (rounds > 1 && is_out_of_time()) {
                break;
            }
        }
        nodes
    }
}

struct Forecaster<'a, B> {
    estimator: &'a CostEstimator<B>,
    position: &'a KonanePosition<B>,
    rounds: u32,
}

impl<B: Bits> TieredJob for Forecaster<'_, B> {
    type Output = Forecast;

    fn run<T: Tier>(self, tier: T) -> Forecast {
        let [reach, miss] =
            [self.nodes_to_win(tier, self.position), self.nodes_to_lose(tier, self.position)]
                .map(libm::logf);
        Forecast { reach, miss }
    }
}

impl<B: Bits> Forecaster<'_, B> {
    fn nodes_to_win(&self, tier: impl Tier, position: &KonanePosition<B>) -> f32 {
        let game = &self.estimator.inputs.game;
        let after = |legal| self.nodes_to_lose(tier, &game.play(position, legal));
        game.moves(position).map(after).fold(nodes_at(LOST), f32::min)
    }

    fn nodes_to_lose(&self, tier: impl Tier, position: &KonanePosition<B>) -> f32 {
        let game = &self.estimator.inputs.game;
        // The look-ahead knows only jumps.
        if game.is_at_removal(position) {
            let after = |legal| self.nodes_to_win(tier, &game.play(position, legal));
            return 1.0 + game.moves(position).map(after).sum::<f32>();
        }
        tier.run(
            #[inline(always)]
            || self.estimator.look_ahead(tier, position, self.rounds, f32::MAX, &|| false),
        )
    }
}

pub fn nodes_at(cost: Cost) -> f32 {
    libm::expf((cost as f32 / E_FOLD).min(60.0))
}

pub fn cost_of(nodes: f32) -> Cost {
    (libm::logf(nodes.max(f32::MIN_POSITIVE)) * E_FOLD) as Cost
}

/// Minus the logarithm of the chance that a proof exists, from the logarithm of its odds.
pub fn doubt(odds: f32) -> f32 {
    libm::log1pf(libm::expf(-odds.max(-40.0)))
}
