//! A small quantised neural network, like NNUE but without incremental updates.
//!
//! Each input selects one row of first-layer weights. The sum of the rows (the accumulator) goes
//! through a clipped ReLU (0..=127) into 16 ReLU units, which feed the output. These last two
//! layers are bucketed by game phase.

/// The weights in one SIMD block. A row is a whole number of blocks.
pub const BLOCK: usize = 64;
pub const MOST_BLOCKS: usize = 4;
pub const UNITS: usize = 16;
pub const PHASES: usize = 4;
const MOST_INPUTS: usize = 32;

/// The quantisation scales: 1.0 in a first-layer row, and in a hidden unit's weights.
pub const ROW_ONE: i32 = 127;
pub const WEIGHT_ONE: i32 = 64;
/// The output is fixed point: cp with this many fraction bits.
pub const OUTPUT_SHIFT: u32 = 10;

/// The network's input for one position: the active first-layer rows, and the phase.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Inputs {
    rows: [u16; MOST_INPUTS],
    count: u8,
    phase: u8,
    /// The number of rows that belong to the inputs so far, and so the next input's first row.
    offered: u16,
    /// A baseline evaluation in cp. The network predicts the residual, which is added to it.
    pub guess: i16,
}

impl Inputs {
    #[inline(always)]
    pub fn new(phase: u32, guess: i32) -> Self {
        let phase = phase.min(PHASES as u32 - 1) as u8;
        Self { rows: [0; MOST_INPUTS], count: 0, phase, offered: 0, guess: guess as i16 }
    }

    /// Adds one-hot inputs with `choices` values each. A larger value is clamped to the last.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, values: [u16; N], choices: u16) {
        let (first, offered) = (usize::from(self.count), self.offered);
        for (at, row) in self.rows[first..first + N].iter_mut().enumerate() {
            *row = offered + at as u16 * choices + values[at].min(choices - 1);
        }
        (self.count, self.offered) = ((first + N) as u8, offered + N as u16 * choices);
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u16] {
        &self.rows[..self.count.into()]
    }

    #[inline(always)]
    pub fn phase(&self) -> usize {
        usize::from(self.phase) % PHASES
    }

    pub fn offered(&self) -> usize {
        self.offered.into()
    }
}

/// Part of a weight vector, aligned so that it spans as few cache lines as possible.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C, align(64))]
pub struct Block<T>(pub [T; BLOCK]);

/// The last two layers for one phase.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Head {
    /// For each block of a row, the weights of each unit.
    pub weights: Vec<[Block<i8>; UNITS]>,
    pub biases: [i32; UNITS],
    pub outputs: [i32; UNITS],
    pub output_bias: i32,
    #[cfg(target_feature = "simd128")]
    pub(super) pairs: Box<super::simd::wasm::Pairs>,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Layers {
    /// The first-layer weights in row-major order. A row has as many blocks as a head's `weights`.
    pub rows: Vec<Block<i16>>,
    pub heads: [Head; PHASES],
}

impl Layers {
    pub(super) fn blocks(&self) -> usize {
        self.heads[0].weights.len()
    }

    #[inline(always)]
    pub fn infer(&self, inputs: &Inputs) -> i32 {
        super::simd::infer(self, inputs).unwrap_or_else(|| self.infer_scalar(inputs))
    }

    #[inline(never)]
    pub fn infer_scalar(&self, inputs: &Inputs) -> i32 {
        let head = &self.heads[inputs.phase()];
        let mut units = head.biases;
        for (block, weights) in head.weights.iter().enumerate() {
            let activations = self.sum(inputs, block).map(|sum| sum.clamp(0, ROW_ONE as i16));
            for (unit, Block(weights)) in units.iter_mut().zip(weights) {
                let products = activations.iter().zip(weights);
                let products = products.map(|(&signal, &by)| i32::from(signal) * i32::from(by));
                *unit = products.fold(*unit, i32::wrapping_add);
            }
        }
        head.output_layer(units, inputs)
    }

    /// One block of the accumulator. Sums wrap, so that no network file can cause an overflow
    /// panic.
    #[inline(always)]
    fn sum(&self, inputs: &Inputs, block: usize) -> [i16; BLOCK] {
        let (mut sums, blocks) = ([0i16; BLOCK], self.blocks());
        for &row in inputs.rows() {
            let Block(weights) = &self.rows[usize::from(row) * blocks + block];
            for lane in 0..BLOCK {
                sums[lane] = sums[lane].wrapping_add(weights[lane]);
            }
        }
        sums
    }
}

impl Head {
    pub fn new(
        weights: Vec<[Block<i8>; UNITS]>,
        biases: [i32; UNITS],
        outputs: [i32; UNITS],
        output_bias: i32,
    ) -> Self {
        Self {
            #[cfg(target_feature = "simd128")]
            pairs: super::simd::wasm::by_pairs(&weights),
            weights,
            biases,
            outputs,
            output_bias,
        }
    }

    #[inline(always)]
    pub(super) fn output_layer(&self, units: [i32; UNITS], inputs: &Inputs) -> i32 {
        let mut sum = self.output_bias;
        for (unit, output) in units.into_iter().zip(self.outputs) {
            sum = sum.wrapping_add((unit.max(0) / WEIGHT_ONE).wrapping_mul(output));
        }
        i32::from(inputs.guess) + (sum >> OUTPUT_SHIFT)
    }
}
