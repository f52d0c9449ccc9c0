//! Trains a layered network in mini-batches, on all threads.
//!
//! A batch is split into chunks, whose gradients are found side by side. Then the rows are split into
//! shards, each of which takes its part from every chunk in turn. So the order of all sums is fixed,
//! however many threads there are. Only the rows that the batch has used take a step.

use rayon::prelude::*;
use sowstone_core::cpu;
use sowstone_core::random::Random;
use sowstone_engine::training::{Sample, sigmoid};
use sowstone_search::eval::network::CP_PER_LOGIT;
use sowstone_search::eval::network::layers::{Inputs, LayerShape, Layers, QUARTERS, WEIGHT_ONE};

use super::adam::{Lanes, Moments};
use super::backpropagation::{Example, Outputs, Weights};

const CHUNK: usize = 256;
const SHARDS: usize = 8;
/// Weights are clipped to this, so that a quantised hidden weight fits in an `i8`.
const LARGEST: f32 = i8::MAX as f32 / WEIGHT_ONE as f32;

pub(crate) struct Learner {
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
    const SHIFTED_RATE: f32 = 0.25;

    #[inline(always)]
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// The loss is the cross-entropy.
    #[inline(always)]
    fn slopes(&self, [logits, ..]: Outputs) -> Outputs {
        let guess = f32::from(self.inputs.guess);
        [sigmoid(logits + guess / CP_PER_LOGIT as f32) - self.worth, 0.0, 0.0]
    }
}

impl Learner {
    pub(crate) fn new(shape: LayerShape, random: &mut Random) -> Self {
        Self::of(Weights::random(shape, random))
    }

    /// A learner that goes on from a network's weights.
    pub(super) fn after(layers: &Layers) -> Self {
        Self::of(Weights::of(layers))
    }

    fn of(weights: Weights) -> Self {
        // A step costs as much as the rows that it moves, so many rows call for a large batch.
        let batch = if weights.shape.rows > 10_000 { 4096 } else { 1024 };
        Self {
            of_rows: vec![Moments::FRESH; weights.rows.len()],
            of_heads: vec![Moments::FRESH; weights.heads.len()],
            chunks: vec![ChunkGradient::default(); batch / CHUNK],
            weights,
        }
    }

    /// The weights and the optimiser's state, for checkpoints.
    pub(super) fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let Weights { rows, heads, .. } = &mut self.weights;
        let moments = self.of_rows.iter_mut().chain(&mut self.of_heads).flat_map(Moments::numbers);
        rows.iter_mut().chain(heads).flat_map(|lanes| &mut lanes.0).chain(moments)
    }

    pub(crate) fn layers(&self) -> Layers {
        self.weights.quantised()
    }

    /// Trains for one epoch. Returns the sum of the squares of the outputs' slopes.
    pub(crate) fn fit<E: Example>(&mut self, examples: &[E], rate: f32) -> f64 {
        let row_rate = rate * if self.weights.shape.shift == 0 { 1.0 } else { E::SHIFTED_RATE };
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
            self.step(count, row_rate, rate);
        }
        squares
    }

    fn step(&mut self, chunks: usize, row_rate: f32, rate: f32) {
        let (chunks, weights) = (&self.chunks[..chunks], &mut self.weights);
        let (length, head_length) = (weights.row_length(), weights.head_length());
        // The rows' weights are to fit in an `i8` too, which halves a file.
        let (shard, largest) = (length << shard_bits(weights.shape), weights.row_scale());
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
            let (inputs, first) = (example.inputs(), self.blames.len());
            self.blames.resize(first + accumulators * length, Lanes::default());
            let blames = &mut self.blames[first..];
            let slopes = weights.backpropagate(example, &mut self.of_heads, blames);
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

#[cfg(test)]
mod tests {
    use sowstone_engine::Catalog;

    #[test]
    fn a_learner_begins_with_the_very_network_that_it_goes_on_from() {
        for spec in ["konane", "oware"] {
            let family = Catalog::default().entry(spec).unwrap().family().unwrap();
            let network = family.network().unwrap();
            let layers = family.current_layers(&network).unwrap();
            assert!(super::Learner::after(layers).layers() == *layers, "{spec}");
        }
    }
}
