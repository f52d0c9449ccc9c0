//! Learns the cost of Konane proofs, by which the solver orders its moves.
//!
//! A proof that the mover loses has a proof of a win after every move, and a proof of a win has the
//! cheapest proof of a loss after one move. The learner walks down such trees to the end of the game,
//! where the cost is known, and backs it up by TD(λ) (Sutton, "Learning to Predict by the Methods of
//! Temporal Differences"). It often takes a defence in proportion to its share of the proof, and so
//! meets the positions that the solver spends its time on. Beside the two sizes it learns who wins.

mod walk;

use rayon::prelude::*;
use sowstone_core::game::Size;
use sowstone_core::random::{Random, Seed};
use sowstone_engine::training::sigmoid;
use sowstone_games::konane::rules::Konane;
use sowstone_games::konane::solver::cost_inputs::{CostInputs, PROOF_COST, SHAPE};
use sowstone_games::konane::solver::proof_cost::{Doubts, E_FOLD};
use sowstone_search::eval::network::layers::Inputs;
use sowstone_search::eval::network::{Body, Network};

use self::walk::{Lesson, Walker};
use crate::train::backpropagation::{Example, Outputs};
use crate::train::learner::Learner;

/// The walks of a round: on each board, so many times `PART`.
const BOARDS: [(Size, usize); 8] = [
    (size(8, 8), 11),
    (size(7, 8), 1),
    (size(7, 7), 2),
    (size(6, 8), 2),
    (size(6, 6), 1),
    (size(5, 7), 1),
    (size(9, 7), 1),
    (size(10, 5), 1),
];
const PART: usize = 128;
/// The learning rate at the start. It falls to nothing.
const RATE: f32 = 4e-3;
/// An error in a chance is smaller than one in a size, so it counts this many times.
const CHANCE_WEIGHT: f32 = 4.0;

const fn size(width: u32, height: u32) -> Size {
    Size { width, height }
}

/// Learns from so many walks, in whole rounds, and calls `progress` after each round. The seed decides
/// the result.
pub fn learn(walks: u64, seed: Seed, progress: &dyn Fn(u64)) -> Network {
    let parts = |(size, parts)| (0..parts).flat_map(move |_| Konane::new(size));
    let boards = Vec::from_iter(BOARDS.into_iter().flat_map(parts).map(CostInputs::new));
    let (mut learner, doubts) = (Learner::new(SHAPE, &mut Random::new(seed)), Doubts::new(1.0));
    let in_a_round = (boards.len() * PART) as u64;
    let rounds = walks.div_ceil(in_a_round);
    for round in 0..rounds {
        let (layers, seed) = (learner.layers(), seed.derive(round));
        let part = |(part, inputs)| {
            let random = Random::new(seed.derive(part as u64));
            let mut walker = Walker { inputs, layers: &layers, doubts: &doubts, random };
            Vec::from_iter((0..PART).flat_map(|_| walker.walk()))
        };
        let parts: Vec<_> = boards.par_iter().enumerate().map(part).collect();
        let mut lessons = Vec::from_iter(parts.iter().flatten());
        Random::new(seed).shuffle(&mut lessons);
        learner.fit(&lessons, RATE * (1.0 - round as f32 / rounds as f32));
        progress(walks.min((round + 1) * in_a_round));
    }
    Network { family: PROOF_COST.name.into(), body: Body::Layers(learner.layers()) }
}

impl Example for &Lesson {
    const SHIFTED_RATE: f32 = 0.08;

    #[inline(always)]
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    #[inline(always)]
    fn slopes(&self, outputs: Outputs) -> Outputs {
        let (guess, chance) = (f32::from(self.inputs.guess) / E_FOLD, self.targets[2]);
        // The size of a proof matters little if there is hardly one.
        let of_size = |at: usize, chance: f32| {
            (0.1 + (3.0 * chance).min(1.0))
                * (outputs[at] + guess - self.targets[at]).clamp(-2.0, 2.0)
        };
        let of_odds = CHANCE_WEIGHT * (sigmoid(outputs[2]) - chance);
        [of_size(0, chance), of_size(1, 1.0 - chance), of_odds]
    }
}
