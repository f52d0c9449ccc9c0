//! Trains a layered network in mini-batches, on all threads.
//!
//! A batch is split into chunks, whose gradients are found side by side. Then the rows are split into
//! shards, each of which takes its part from every chunk in turn. So the order of all sums is fixed,
//! however many threads there are. Only the rows that the batch has used take a step.

use rayon::prelude::*;
use sowstone_core::cpu;
use sowstone_core::random::Random;
use sowstone_engine::training::{Sample, SampleInputs, sigmoid};
use sowstone_search::eval::network::layers::{Inputs, LayerShape, Layers, QUARTERS, WEIGHT_ONE};
use sowstone_search::eval::network::{Body, CP_PER_LOGIT};

use super::adam::{Lanes, Moments};
use super::backpropagation::{Example, Outputs, Weights};
use super::learner::Learner;

const CHUNK: usize = 256;
const SHARDS: usize = 8;
/// Weights are clipped to this, so that a quantised hidden weight fits in an `i8`.
const LARGEST: f32 = i8::MAX as f32 / WEIGHT_ONE as f32;
/// Rows with a shift are small, and many of them add up, so they learn at this share of the rate.
const SHIFTED_RATE: f32 = 0.08;

pub(crate) struct LayerLearner {
    weights: Weights,
    of_rows: Vec<Moments>,
    of_heads: Vec<Moments>,
    chunks: Vec<ChunkGradient>,
}

#[derive(Clone, Default)]
struct ChunkGradient {
    of_heads: Vec<Lanes>,
    /// For each example, the gradient of each accumulator, and then their sum if there are several.
    blames: Vec<Lanes>,
    /// For each shard, its rows that were used, and where in `blames` each one's gradient begins.
    uses: [Vec<[u16; 2]>; SHARDS],
    squared_slopes: f64,
}

impl Example for Sample {
    #[inline(always)]
    fn inputs(&self) -> Option<&Inputs> {
        match &self.inputs {
            SampleInputs::Inputs(inputs) => Some(inputs),
            SampleInputs::Entries(_) => None,
        }
    }

    /// The loss is the cross-entropy.
    #[inline(always)]
    fn slopes(&self, [logits, ..]: Outputs) -> Outputs {
        let guess = self.inputs().map_or(0.0, |inputs| f32::from(inputs.guess));
        [sigmoid(logits + guess / CP_PER_LOGIT as f32) - self.worth, 0.0, 0.0]
    }
}

impl Learner for LayerLearner {
    fn numbers(&mut self) -> Box<dyn Iterator<Item = &mut f32> + '_> {
        let Weights { rows, heads, .. } = &mut self.weights;
        let moments = self.of_rows.iter_mut().chain(&mut self.of_heads).flat_map(Moments::numbers);
        Box::new(rows.iter_mut().chain(heads).flat_map(|lanes| &mut lanes.0).chain(moments))
    }

    fn train_epoch(&mut self, examples: &[Sample], rate: f32) -> f64 {
        self.fit(examples, rate)
    }

    fn body(&self) -> Body {
        Body::Layers(self.layers())
    }
}

impl LayerLearner {
    pub(crate) fn new(shape: LayerShape, random: &mut Random) -> Self {
        Self::of(Weights::random(shape, random))
    }

    pub(super) fn of(weights: Weights) -> Self {
        // A step costs as much as the rows that it moves, so many rows call for a large batch.
        let batch = if weights.shape.rows > 10_000 { 4096 } else { 1024 };
        Self {
            of_rows: vec![Moments::FRESH; weights.rows.len()],
            of_heads: vec![Moments::FRESH; weights.heads.len()],
            chunks: vec![ChunkGradient::default(); batch / CHUNK],
            weights,
        }
    }

    pub(crate) fn layers(&self) -> Layers {
        self.weights.quantised()
    }

    /// Trains for one epoch. Returns the sum of the squares of the outputs' slopes.
    pub(crate) fn fit(&mut self, examples: &[impl Example], rate: f32) -> f64 {
        let mut squares = 0.0;
        for batch in examples.chunks(CHUNK * self.chunks.len()) {
            let (weights, count) = (&self.weights, batch.len().div_ceil(CHUNK));
            self.chunks.par_iter_mut().zip(batch.par_chunks(CHUNK)).for_each(
                |(chunk, examples)| {
                    cpu::on_best_tier(
                        #[inline(always)]
                        || chunk.find(weights, examples),
                    );
                },
            );
            squares += self.chunks[..count].iter().map(|chunk| chunk.squared_slopes).sum::<f64>();
            self.step(count, rate);
        }
        squares
    }

    fn step(&mut self, chunks: usize, rate: f32) {
        let (chunks, weights) = (&self.chunks[..chunks], &mut self.weights);
        let (length, head_length) = (weights.row_length(), weights.head_length());
        let (shard, scale) = (length << shard_bits(weights.shape), weights.row_scale());
        // With a shift, the rows' weights are to fit in an `i8` too.
        let largest = if weights.shape.shift == 0 { LARGEST } else { scale };
        let row_rate = rate * if weights.shape.shift == 0 { 1.0 } else { SHIFTED_RATE };
        let rows = weights.rows.par_chunks_mut(shard).zip(self.of_rows.par_chunks_mut(shard));
        let step_rows = |(shard, (rows, moments)): (usize, (&mut [Lanes], &mut [Moments]))| {
            cpu::on_best_tier(
                #[inline(always)]
                || {
                    let mut is_used = vec![false; rows.len()];
                    for ChunkGradient { blames, uses, .. } in chunks {
                        for &[row, first] in &uses[shard] {
                            for block in 0..length {
                                let at = usize::from(row) * length + block;
                                moments[at].slopes.add(&blames[usize::from(first) + block], 1.0);
                                is_used[at] = true;
                            }
                        }
                    }
                    for at in 0..rows.len() {
                        if is_used[at] {
                            moments[at].step(&mut rows[at], row_rate, largest);
                        }
                    }
                },
            );
        };
        let heads = weights.heads.par_chunks_mut(head_length);
        let heads = heads.zip(self.of_heads.par_chunks_mut(head_length));
        let step_head = |(phase, (head, moments)): (usize, (&mut [Lanes], &mut [Moments]))| {
            cpu::on_best_tier(
                #[inline(always)]
                || {
                    for (at, (weights, moments)) in head.iter_mut().zip(moments).enumerate() {
                        for chunk in chunks {
                            moments.slopes.add(&chunk.of_heads[phase * head_length + at], 1.0);
                        }
                        moments.step(weights, rate, LARGEST);
                    }
                },
            );
        };
        rayon::join(
            || rows.enumerate().for_each(step_rows),
            || heads.enumerate().for_each(step_head),
        );
    }
}

/// The logarithm of the rows in a shard.
#[inline(always)]
fn shard_bits(shape: LayerShape) -> u32 {
    shape.rows.div_ceil(SHARDS).next_power_of_two().ilog2()
}

impl ChunkGradient {
    #[inline(always)]
    fn find(&mut self, weights: &Weights, examples: &[impl Example]) {
        let (accumulators, length) = (weights.shape.accumulators, weights.row_length());
        let bits = shard_bits(weights.shape);
        self.of_heads.clear();
        self.of_heads.resize(weights.heads.len(), Lanes::default());
        self.blames.clear();
        self.uses.iter_mut().for_each(Vec::clear);
        self.squared_slopes = 0.0;
        for example in examples {
            let Some(inputs) = example.inputs() else { continue };
            let first = self.blames.len();
            self.blames.resize(first + accumulators * length, Lanes::default());
            let blames = &mut self.blames[first..];
            let slopes = weights.backpropagate((example, inputs), &mut self.of_heads, blames);
            self.squared_slopes += f64::from(slopes.iter().map(|it| it * it).sum::<f32>());
            if accumulators == QUARTERS {
                for block in first..first + length {
                    let mut sum = Lanes::default();
                    for quarter in 0..QUARTERS {
                        sum.add(&self.blames[block + quarter * length], 1.0);
                    }
                    self.blames.push(sum);
                }
                for quarter in 0..QUARTERS {
                    self.note(inputs.quarter_rows(quarter), first + quarter * length, bits);
                }
            }
            self.note(inputs.shared_rows(), self.blames.len() - length, bits);
        }
    }

    #[inline(always)]
    fn note(&mut self, rows: &[u16], blame: usize, shard_bits: u32) {
        for &row in rows {
            let (shard, place) = (row >> shard_bits, row & ((1 << shard_bits) - 1));
            self.uses[usize::from(shard) % SHARDS].push([place, blame as u16]);
        }
    }
}
