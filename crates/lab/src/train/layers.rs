//! The layered network in floating point, trained by backpropagation and Adam, then quantised.

use std::array::from_fn;

use sowstone_core::cpu::{self, Tier, TieredJob};
use sowstone_core::random::Random;

use super::learner::{Learner, scaled};
use sowstone_engine::self_play::{Sample, SampleInputs, sigmoid};
use sowstone_search::eval::network::layers::{
    BLOCK, Block, Head, Inputs, Layers, MOST_BLOCKS, OUTPUT_SHIFT, PHASES, ROW_ONE, UNITS,
    WEIGHT_ONE,
};
use sowstone_search::eval::network::{Body, CP_PER_LOGIT};

const BATCH: usize = 1024;
/// Adam's β1 and β2, the decay rates of the moving averages of the gradient and of its square
/// (Kingma and Ba, "Adam: A Method for Stochastic Optimization").
const ADAM_BETAS: [f32; 2] = [0.9, 0.999];
/// Adam's ε. It is large, so that a weight with rare gradients does not take huge steps.
const ADAM_EPSILON: f32 = 1e-3;
/// Decoupled weight decay (as in AdamW), relative to the learning rate.
const DECAY: f32 = 0.01;
/// All weights are clipped to this, so that a quantised hidden weight fits in an `i8`.
const LARGEST: f32 = i8::MAX as f32 / WEIGHT_ONE as f32;

/// The layout of the flat weight vector: the input layer's rows, then a head for each game phase.
#[derive(Clone, Copy)]
struct Layout {
    rows: usize,
    width: usize,
}

impl Layout {
    fn head_length(self) -> usize {
        UNITS * (self.width + 2) + 1
    }

    fn head_start(self, phase: usize) -> usize {
        self.rows * self.width + phase * self.head_length()
    }

    /// A phase's head: the hidden weights, the hidden biases, the output weights and the output
    /// bias.
    #[inline(always)]
    fn head(self, weights: &[f32], phase: usize) -> (&[f32], &[f32], &[f32], f32) {
        let (units, rest) = weights[self.head_start(phase)..].split_at(UNITS * self.width);
        (units, &rest[..UNITS], &rest[UNITS..2 * UNITS], rest[2 * UNITS])
    }
}

pub(super) struct LayerLearner {
    layout: Layout,
    /// The weights, and Adam's first and second moment estimates.
    state: [Vec<f32>; 3],
}

impl Learner for LayerLearner {
    fn numbers(&mut self) -> Box<dyn Iterator<Item = &mut f32> + '_> {
        Box::new(self.state.iter_mut().flatten())
    }

    fn train_epoch(&mut self, examples: &[Sample], rate: f32) -> f64 {
        cpu::dispatch(TrainingPass { learner: self, examples, rate })
    }

    fn body(&self) -> Body {
        let (Layout { width, .. }, weights) = (self.layout, &self.state[0]);
        let output_one = CP_PER_LOGIT << OUTPUT_SHIFT;
        let head = |phase| {
            let (units, biases, outputs, bias) = self.layout.head(weights, phase);
            let block = |unit: usize, first: usize| {
                Block(from_fn(|at| scaled(units[unit * width + first + at], WEIGHT_ONE) as i8))
            };
            Head::new(
                Vec::from_iter(
                    (0..width).step_by(BLOCK).map(|first| from_fn(|unit| block(unit, first))),
                ),
                from_fn(|unit| scaled(biases[unit], ROW_ONE * WEIGHT_ONE)),
                from_fn(|unit| scaled(outputs[unit], output_one / ROW_ONE)),
                scaled(bias, output_one),
            )
        };
        let blocks = weights[..self.layout.head_start(0)].as_chunks::<BLOCK>().0.iter();
        Body::Layers(Layers {
            rows: blocks.map(|block| Block(block.map(|it| scaled(it, ROW_ONE) as i16))).collect(),
            heads: from_fn(head),
        })
    }
}

impl LayerLearner {
    pub(super) fn new(rows: usize, blocks: usize, random: &mut Random) -> Self {
        let layout = Layout { rows, width: blocks * BLOCK };
        let mut around_zero = |reach: f32| reach * (2.0 * random.share() as f32 - 1.0);
        let mut weights =
            Vec::from_iter((0..layout.head_start(0)).map(|_| 0.01 + around_zero(0.05)));
        // All heads start equal, so that they agree on the meaning of the shared input layer.
        let head = Vec::from_iter((0..layout.head_length()).map(|_| around_zero(0.15)));
        (0..PHASES).for_each(|_| weights.extend(&head));
        let length = weights.len();
        Self { layout, state: [weights, vec![0.0; length], vec![1.0; length]] }
    }

    /// Backpropagation for one sample: adds the gradient of the cross-entropy loss to `gradient`.
    /// Returns the predicted score minus the target, `worth`.
    #[inline(always)]
    fn backpropagate(&self, inputs: &Inputs, worth: f32, gradient: &mut [f32]) -> f32 {
        let (width, weights) = (self.layout.width, &self.state[0][..]);
        let row = |row: u16| usize::from(row) * width..(usize::from(row) + 1) * width;
        let [mut signals, mut blames] = [[0.0; MOST_BLOCKS * BLOCK]; 2];
        let (signals, blames) = (&mut signals[..width], &mut blames[..width]);
        for &picked in inputs.rows() {
            add(signals, &weights[row(picked)], 1.0);
        }
        signals.iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0));
        let (units, biases, outputs, bias) = self.layout.head(weights, inputs.phase());
        let (mut levels, mut logits) = ([0.0; UNITS], bias);
        for (unit, weights) in units.chunks_exact(width).enumerate() {
            levels[unit] = (biases[unit] + dot(weights, signals)).max(0.0);
            logits += levels[unit] * outputs[unit];
        }
        let error = sigmoid(logits + f32::from(inputs.guess) / CP_PER_LOGIT as f32) - worth;

        let head = &mut gradient[self.layout.head_start(inputs.phase())..];
        let (of_units, rest) = head.split_at_mut(UNITS * width);
        rest[2 * UNITS] += error;
        for unit in (0..UNITS).filter(|&unit| levels[unit] > 0.0) {
            let (share, own) = (error * outputs[unit], unit * width..(unit + 1) * width);
            rest[unit] += share;
            rest[UNITS + unit] += error * levels[unit];
            add(&mut of_units[own.clone()], signals, share);
            add(blames, &units[own], share);
        }
        for (backpropagate, &signal) in blames.iter_mut().zip(&*signals) {
            *backpropagate = if (signal > 0.0) & (signal < 1.0) { *backpropagate } else { 0.0 };
        }
        for &picked in inputs.rows() {
            add(&mut gradient[row(picked)], blames, 1.0);
        }
        error
    }

    /// Takes one Adam step, and zeroes `gradient`.
    #[inline(always)]
    fn adam_step(&mut self, gradient: &mut [f32], rate: f32) {
        let [weights, means, squares] = &mut self.state;
        // Keeps the moments from decaying into subnormal floats, which are slow.
        const FLOOR: f32 = 1e-15;
        for (((weight, mean), square), slope) in
            weights.iter_mut().zip(means).zip(squares).zip(gradient)
        {
            *mean = ADAM_BETAS[0] * *mean + (1.0 - ADAM_BETAS[0]) * *slope + FLOOR;
            *square = ADAM_BETAS[1] * *square + (1.0 - ADAM_BETAS[1]) * *slope * *slope + FLOOR;
            let step = *mean / (square.sqrt() + ADAM_EPSILON) + DECAY * *weight;
            (*weight, *slope) = ((*weight - rate * step).clamp(-LARGEST, LARGEST), 0.0);
        }
    }
}

struct TrainingPass<'a> {
    learner: &'a mut LayerLearner,
    examples: &'a [Sample],
    rate: f32,
}

impl TieredJob for TrainingPass<'_> {
    type Output = f64;

    fn run<T: Tier>(self, tier: T) -> f64 {
        let Self { learner, examples, rate } = self;
        let (mut gradient, mut squares) = (vec![0.0; learner.state[0].len()], 0.0);
        tier.run(
            #[inline(always)]
            || {
                for batch in examples.chunks(BATCH) {
                    for Sample { inputs, worth } in batch {
                        let SampleInputs::Inputs(inputs) = inputs else { continue };
                        let error = learner.backpropagate(inputs, *worth, &mut gradient);
                        squares += f64::from(error * error);
                    }
                    learner.adam_step(&mut gradient, rate);
                }
            },
        );
        squares
    }
}

#[inline(always)]
fn add(sums: &mut [f32], terms: &[f32], factor: f32) {
    for (sums, terms) in sums.as_chunks_mut::<BLOCK>().0.iter_mut().zip(terms.as_chunks().0) {
        let terms: [f32; BLOCK] = *terms;
        for lane in 0..BLOCK {
            sums[lane] += factor * terms[lane];
        }
    }
}

#[inline(always)]
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut sums = [0.0; 16];
    for (left, right) in left.as_chunks::<16>().0.iter().zip(right.as_chunks::<16>().0) {
        for lane in 0..16 {
            sums[lane] += left[lane] * right[lane];
        }
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            sums[lane] += sums[lane + half];
        }
    }
    sums[0]
}
