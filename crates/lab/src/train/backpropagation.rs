//! The layered network in floating point: its gradient, and its quantised form.

use std::array::from_fn;

use sowstone_core::random::Random;
use sowstone_search::eval::network::CP_PER_LOGIT;
use sowstone_search::eval::network::layers::{
    ACTIVATION_ONE, Block, Head, Inputs, LayerShape, Layers, Line, MOST_ACTIVATIONS, MOST_OUTPUTS,
    OUTPUT_SHIFT, Output, QUARTERS, RUN, Rows, UNITS, WEIGHT_ONE,
};

use super::adam::{LANES, Lanes, clip, end_of_lanes};

/// The outputs of a network in logits, without the guess, or one number for each of them.
pub(crate) type Outputs = [f32; MOST_OUTPUTS];

/// A position to learn from.
pub(crate) trait Example: Sync {
    /// Rows with a shift are small, and many of them add up, so they learn at this share of the rate.
    const SHIFTED_RATE: f32;

    fn inputs(&self) -> &Inputs;

    /// The derivative of the loss by each output.
    fn slopes(&self, outputs: Outputs) -> Outputs;
}

/// A head is each unit's weights, then the units' biases, and then for each output the weights with
/// the bias behind them.
pub(super) struct Weights {
    pub(super) shape: LayerShape,
    pub(super) rows: Vec<Lanes>,
    pub(super) heads: Vec<Lanes>,
}

impl Weights {
    pub(super) fn random(shape: LayerShape, random: &mut Random) -> Self {
        let mut around = |middle: f32, reach: f32| {
            Lanes(from_fn(|_| middle + reach * (2.0 * random.share() as f32 - 1.0)))
        };
        let mut weights = Self { shape, rows: Vec::new(), heads: Vec::new() };
        let scale = weights.row_scale() * weights.row_scale();
        let rows = 0..shape.rows * weights.row_length();
        weights.rows = rows.map(|_| around(0.01 * scale, 0.05 * scale)).collect();
        // All heads start equal, so that they agree on the meaning of the shared first layer.
        let reach = if shape.shift > 0 { 0.3 } else { 0.15 };
        let head = Vec::from_iter((0..weights.head_length()).map(|_| around(0.0, reach)));
        weights.heads = head.repeat(shape.phases);
        weights
    }

    /// The inverse of [`quantised`](Self::quantised).
    pub(super) fn of(layers: &Layers) -> Self {
        let (shape, output_one) = (layers.shape, CP_PER_LOGIT << OUTPUT_SHIFT);
        let lanes = |weight: &dyn Fn(usize) -> Option<i32>, one: i32| {
            Lanes(from_fn(|at| weight(at).unwrap_or(0) as f32 / one as f32))
        };
        let row =
            |block: &Block| lanes(&|at| Some(block[at].into()), ACTIVATION_ONE << shape.shift);
        let mut heads = Vec::new();
        for head in &layers.heads {
            for unit in 0..UNITS {
                let parts = head.weights.iter().flat_map(|runs| runs[unit].0.chunks(LANES));
                heads.extend(parts.map(|part| lanes(&|at| Some(part[at].into()), WEIGHT_ONE)));
            }
            heads.push(lanes(&|at| head.biases.get(at).copied(), ACTIVATION_ONE * WEIGHT_ONE));
            for Output { weights, bias } in &head.outputs[..shape.outputs] {
                let mut output = lanes(&|at| weights.get(at).copied(), output_one / ACTIVATION_ONE);
                output.0[UNITS] = *bias as f32 / output_one as f32;
                heads.push(output);
            }
        }
        Self { shape, rows: layers.rows.to_blocks().iter().map(row).collect(), heads }
    }

    /// The size of the first layer's weights, relative to those of a network without a shift.
    pub(super) fn row_scale(&self) -> f32 {
        1.0 / (1 << self.shape.shift) as f32
    }

    #[inline(always)]
    pub(super) fn row_length(&self) -> usize {
        self.shape.width / LANES
    }

    #[inline(always)]
    fn unit_length(&self) -> usize {
        self.shape.activations() / LANES
    }

    #[inline(always)]
    pub(super) fn head_length(&self) -> usize {
        UNITS * self.unit_length() + 1 + self.shape.outputs
    }

    #[inline(always)]
    fn head(&self, phase: usize) -> (&[Lanes], &Lanes, &[Lanes]) {
        let head = &self.heads[phase * self.head_length()..][..self.head_length()];
        let (units, rest) = head.split_at(UNITS * self.unit_length());
        (units, &rest[0], &rest[1..])
    }

    #[inline(always)]
    fn sum(&self, mut sum: Lanes, rows: &[u16], block: usize) -> Lanes {
        for &row in rows {
            sum.add(&self.rows[usize::from(row) * self.row_length() + block], 1.0);
        }
        sum
    }

    /// Adds the example's gradient for the heads to `of_heads`, and writes that for the accumulators
    /// to `blames`. Returns the slopes of its outputs.
    #[inline(always)]
    pub(super) fn backpropagate(
        &self,
        example: &impl Example,
        of_heads: &mut [Lanes],
        blames: &mut [Lanes],
    ) -> Outputs {
        let inputs = example.inputs();
        let (length, phase) = (self.unit_length(), inputs.phase(self.shape));
        let signals = &mut [Lanes::default(); MOST_ACTIVATIONS / LANES][..length];
        for block in 0..self.row_length() {
            let shared = self.sum(Lanes::default(), inputs.shared_rows(), block);
            for quarter in 0..self.shape.accumulators.min(QUARTERS) {
                let Lanes(mut sums) = self.sum(shared, inputs.quarter_rows(quarter), block);
                sums.iter_mut().for_each(|sum| *sum = clip(*sum, 0.0, 1.0));
                signals[quarter * self.row_length() + block] = Lanes(sums);
            }
        }
        let ((units, biases, outputs), mut levels) = (self.head(phase), Lanes::default());
        for (unit, weights) in units.chunks_exact(length).enumerate() {
            levels.0[unit] = clip(biases.0[unit] + dot(weights, signals), 0.0, f32::MAX);
        }
        levels.0[UNITS] = 1.0;
        let mut results = [0.0; MOST_OUTPUTS];
        for (result, weights) in results.iter_mut().zip(outputs) {
            *result = dot(&[*weights], &[levels]);
        }

        let (slopes, mut shares) = (example.slopes(results), Lanes::default());
        let head = &mut of_heads[phase * self.head_length()..];
        let (of_units, rest) = head.split_at_mut(UNITS * length);
        for (at, (weights, &slope)) in outputs.iter().zip(&slopes).enumerate() {
            rest[1 + at].add(&levels, slope);
            shares.add(weights, slope);
        }
        let mut active = (0..UNITS).fold(0u32, |set, at| set | u32::from(levels.0[at] > 0.0) << at);
        while active != 0 {
            let unit = active.trailing_zeros() as usize;
            let (share, own) = (shares.0[unit], unit * length..(unit + 1) * length);
            rest[0].0[unit] += share;
            for (slopes, signals) in of_units[own.clone()].iter_mut().zip(&*signals) {
                slopes.add(signals, share);
            }
            for (blames, weights) in blames.iter_mut().zip(&units[own]) {
                blames.add(weights, share);
            }
            active &= active - 1;
        }
        for (Lanes(blames), Lanes(signals)) in blames.iter_mut().zip(&*signals) {
            for (blame, &signal) in blames.iter_mut().zip(signals) {
                *blame = if (signal > 0.0) & (signal < 1.0) { *blame } else { 0.0 };
            }
            end_of_lanes();
        }
        slopes
    }

    pub(super) fn quantised(&self) -> Layers {
        let (shape, output_one) = (self.shape, CP_PER_LOGIT << OUTPUT_SHIFT);
        let head = |phase| {
            let (units, biases, outputs) = self.head(phase);
            let run = |unit: usize, first: usize| {
                let weights = &units[unit * self.unit_length() + first / LANES..];
                Line(from_fn(|at| scaled(weights[at / LANES].0[at % LANES], WEIGHT_ONE) as i8))
            };
            let firsts = (0..shape.activations()).step_by(RUN);
            Head::new(
                firsts.map(|first| from_fn(|unit| run(unit, first))).collect(),
                from_fn(|unit| scaled(biases.0[unit], ACTIVATION_ONE * WEIGHT_ONE)),
                outputs.iter().map(|Lanes(weights)| Output {
                    weights: from_fn(|unit| scaled(weights[unit], output_one / ACTIVATION_ONE)),
                    bias: scaled(weights[UNITS], output_one),
                }),
            )
        };
        let block = |Lanes(weights): &Lanes| {
            weights.map(|weight| scaled(weight, ACTIVATION_ONE << shape.shift) as i16)
        };
        let (rows, heads) = (self.rows.iter().map(block), (0..shape.phases).map(head));
        Layers { shape, rows: Rows::of(rows), heads: heads.collect() }
    }
}

/// Quantises a weight to fixed point, where `one` stands for 1.0.
fn scaled(weight: f32, one: i32) -> i32 {
    libm::roundf(weight * one as f32) as i32
}

#[inline(always)]
fn dot(left: &[Lanes], right: &[Lanes]) -> f32 {
    let mut sums = [0.0; LANES];
    for (Lanes(left), Lanes(right)) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    for half in [16, 8, 4, 2, 1] {
        for lane in 0..half {
            sums[lane] += sums[lane + half];
        }
    }
    sums[0]
}
