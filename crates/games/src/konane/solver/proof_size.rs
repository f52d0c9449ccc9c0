//! Proof-size estimates, by which the Konane solver orders its moves.

use sowstone_core::bits::Bits;
use sowstone_core::cpu::Tier;
use sowstone_core::game::Game;

use crate::konane::rules::{Konane, KonanePosition};

/// A proof-size estimate on a negative log scale: `E_FOLD` less means a proof e times as large.
pub(super) type Ease = i32;

const E_FOLD: f32 = 128.0;
/// The ease of a position in which the defender has no move.
pub(super) const WON: Ease = 1 << 20;
/// The penalty in ease, indexed by the defender's movable stones. Later stones add less.
const MOVABLE: [Ease; 12] = [0, 78, 156, 195, 234, 273, 290, 312, 328, 351, 360, 370];

pub(super) struct ProofSizeEstimator<B> {
    pub(super) game: Konane<B>,
    edges: B,
    corners: B,
}

impl<B: Bits> ProofSizeEstimator<B> {
    pub(super) fn new(game: Konane<B>) -> Self {
        let [sides, ends] = game.rims();
        Self { edges: sides | ends, corners: sides & ends, game }
    }

    /// The static proof-size estimate for the side that has just moved. The weights were fitted to
    /// the proof sizes of positions from random games on boards from 6x6 to 7x7.
    #[inline(always)]
    pub(super) fn static_ease(&self, position: &KonanePosition<B>) -> Ease {
        let game = &self.game;
        let (defender, prover) =
            (game.squares_of(position.mover), game.squares_of(!position.mover));
        let take_offs = game.take_offs(position);
        let jumpers = take_offs.on(position.stones);
        let (movable, landed) = (jumpers.any(), game.advance(jumpers, 2));
        let (attacked, landings) = (game.advance(jumpers, 1).any(), landed.any());
        let alone = position.stones & !game.beside(position.stones);
        let count = |set: B| set.count() as i32;
        let lead = |set: B| count(set & prover) - count(set & defender);
        if (movable & defender).is_empty() {
            return WON;
        }
        -MOVABLE[(count(movable & defender) as usize).min(MOVABLE.len() - 1)]
            - 41 * count(landings & defender)
            - 61 * count(landings & defender & self.corners)
            - 40 * count(landings & defender & take_offs.any())
            + 16 * count(landings & prover)
            - 20 * count(attacked & prover)
            + 20 * (lead(movable & self.edges) + lead(alone) + lead(position.stones & self.corners))
    }

    /// Estimates the size of the proof against the defender, who is to move, by looking `rounds`
    /// moves of each side ahead. As with proof numbers, it sums over the defender's moves, and
    /// takes the minimum over the answers, of which it tries the best two. It cuts off at `enough`,
    /// so a result that large is only a lower bound.
    #[inline(always)]
    pub(super) fn proof_size(
        &self,
        tier: impl Tier,
        position: &KonanePosition<B>,
        rounds: u32,
        enough: f32,
        is_out_of_time: &impl Fn() -> bool,
    ) -> f32 {
        let mut size = 0.0;
        for defence in self.game.jumps(position) {
            let defended = self.game.play(position, defence);
            let mut likeliest = [(-WON, defended); 2];
            for answer in self.game.jumps(&defended) {
                let answered = self.game.play(&defended, answer);
                let found = (self.static_ease(&answered), answered);
                if found.0 > likeliest[1].0 {
                    likeliest = if found.0 > likeliest[0].0 {
                        [found, likeliest[0]]
                    } else {
                        [likeliest[0], found]
                    };
                }
            }
            size += match likeliest[0].0 {
                ease if rounds == 1 || ease.abs() == WON => size_at(ease),
                _ => likeliest.iter().filter(|(ease, _)| *ease > -WON).fold(
                    enough - size,
                    |least, (_, answered)| {
                        least.min(tier.run(
                            #[inline(always)]
                            || self.proof_size(tier, answered, rounds - 1, least, is_out_of_time),
                        ))
                    },
                ),
            };
            if size >= enough || (rounds > 1 && is_out_of_time()) {
                break;
            }
        }
        size
    }
}

fn size_at(ease: Ease) -> f32 {
    libm::expf((-ease as f32 / E_FOLD).clamp(-60.0, 60.0))
}

pub(super) fn ease_at(size: f32) -> Ease {
    (-libm::logf(size.max(f32::MIN_POSITIVE)) * E_FOLD) as Ease
}
