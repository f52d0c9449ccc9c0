//! A small quantised neural network, like NNUE but without incremental updates.
//!
//! Each input selects one row of first-layer weights. The sum of the rows (the accumulator) goes
//! through a clipped ReLU (0..=127) into 16 ReLU units, which feed the outputs. These last two
//! layers are bucketed by game phase.
//!
//! A network may have an accumulator for each quarter of the board. The quarters share their rows,
//! so the hidden layer gets four times the activations from no more weights and no more additions.

use sowstone_core::cpu::InstructionSet;

pub use super::rows::Rows;
use super::simd;

/// The weights in one block. A row is a whole number of blocks.
pub const BLOCK: usize = 32;
/// The hidden layer takes activations in runs of this many.
pub const RUN: usize = 64;
pub const MOST_ACTIVATIONS: usize = 256;
pub const MOST_OUTPUTS: usize = 3;
pub const UNITS: usize = 16;
pub const QUARTERS: usize = 4;
const MOST_INPUTS: usize = 96;

/// The quantisation scales: 1.0 as an activation, and in a hidden unit's weights.
pub const ACTIVATION_ONE: i32 = 127;
pub const WEIGHT_ONE: i32 = 64;
/// An output is fixed point: cp with this many fraction bits.
pub const OUTPUT_SHIFT: u32 = 10;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct LayerShape {
    pub rows: usize,
    /// The weights in a row.
    pub width: usize,
    /// One, or one for each quarter.
    pub accumulators: usize,
    /// An accumulator has this many fraction bits more than an activation.
    pub shift: u32,
    pub phases: usize,
    pub outputs: usize,
}

impl LayerShape {
    /// One accumulator and one output, in four phases.
    pub const fn plain(rows: usize, width: usize) -> Self {
        Self { rows, width, accumulators: 1, shift: 0, phases: 4, outputs: 1 }
    }

    /// Narrow rows of small weights, for the many inputs that patterns on a board make.
    pub const fn quartered(rows: usize, phases: usize, outputs: usize) -> Self {
        Self { rows, width: BLOCK, accumulators: QUARTERS, shift: 2, phases, outputs }
    }

    pub const fn activations(self) -> usize {
        self.accumulators * self.width
    }

    pub fn is_possible(self) -> bool {
        [1, QUARTERS].contains(&self.accumulators)
            && self.width.is_multiple_of(BLOCK)
            && self.activations().is_multiple_of(RUN)
            && (1..=MOST_ACTIVATIONS).contains(&self.activations())
            && (1..=MOST_OUTPUTS).contains(&self.outputs)
            && self.phases > 0
            && self.shift < 8
    }

    /// Whether both take the same inputs and give the same outputs.
    pub(super) fn can_replace(self, other: Self) -> bool {
        Self { width: other.width, shift: other.shift, ..self } == other
    }
}

/// The network's input for one position: the active first-layer rows, and the phase. The rows that
/// every accumulator gets come first, and then those of each quarter, if there are quarters.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Inputs {
    rows: [u16; MOST_INPUTS],
    /// Where each of those parts ends.
    ends: [u8; 1 + QUARTERS],
    phase: u8,
    /// The number of rows that belong to the shared inputs.
    offered: u16,
    /// A baseline evaluation in cp. The network predicts the residual, which is added to it.
    pub guess: i16,
}

impl Inputs {
    /// Inputs are written where they are needed. Moving them stalls the CPU, as it has to load in one
    /// piece what it has just stored in many.
    pub const NONE: Self = Self { rows: [0; _], ends: [0; _], phase: 0, offered: 0, guess: 0 };

    /// A phase beyond the network's last counts as the last.
    #[inline(always)]
    pub fn begin(&mut self, phase: u32, guess: i32) -> InputWriter<'_> {
        (self.phase, self.guess, self.ends) =
            (phase.min(u8::MAX.into()) as u8, guess as i16, [0; _]);
        InputWriter { inputs: self, end: 0, offered: 0 }
    }

    #[inline(always)]
    pub fn shared_rows(&self) -> &[u16] {
        &self.rows[..self.ends[0].into()]
    }

    #[inline(always)]
    pub fn quarter_rows(&self, quarter: usize) -> &[u16] {
        self.rows.get(self.ends[quarter].into()..self.ends[quarter + 1].into()).unwrap_or_default()
    }

    #[inline(always)]
    pub fn phase(&self, shape: LayerShape) -> usize {
        usize::from(self.phase).min(shape.phases - 1)
    }

    pub fn offered(&self) -> usize {
        self.offered.into()
    }
}

/// It keeps its counts apart from the inputs, so that the compiler can work them out.
pub struct InputWriter<'a> {
    inputs: &'a mut Inputs,
    end: usize,
    /// The next input's first row.
    offered: u16,
}

impl InputWriter<'_> {
    /// Adds one-hot inputs with `choices` values each. A larger value is clamped to the last.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, mut values: [u16; N], choices: u16) {
        for (at, value) in values.iter_mut().enumerate() {
            *value = self.offered + at as u16 * choices + (*value).min(choices - 1);
        }
        self.inputs.rows[self.end..self.end + N].copy_from_slice(&values);
        (self.end, self.offered) = (self.end + N, self.offered + N as u16 * choices);
        (self.inputs.ends[0], self.inputs.offered) = (self.end as u8, self.offered);
    }

    /// Adds one-hot inputs whose rows are shared with other calls, such as one for each column. The
    /// values count from the first row that is not yet offered.
    #[inline(always)]
    pub fn add_shared<const N: usize>(&mut self, values: [u16; N]) {
        let rows = values.map(|value| self.offered + value);
        self.inputs.rows[self.end..self.end + N].copy_from_slice(&rows);
        self.end += N;
    }

    /// Ends the inputs of [`add_shared`](Self::add_shared), which have so many `rows` in all.
    #[inline(always)]
    pub fn end_shared(&mut self, rows: u16) {
        self.offered += rows;
        (self.inputs.ends[0], self.inputs.offered) = (self.end as u8, self.offered);
    }

    /// Adds all rows of a quarter at once.
    #[inline(always)]
    pub fn add_whole_quarter<const N: usize>(&mut self, quarter: usize, rows: [u16; N]) {
        self.add_quarter(quarter, std::iter::once((rows, N as u8)));
    }

    /// Adds the rows of a quarter, which are the first so many of each group. The quarters come in
    /// their order, after all shared rows.
    #[inline(always)]
    pub fn add_quarter<const N: usize>(
        &mut self,
        quarter: usize,
        groups: impl Iterator<Item = ([u16; N], u8)>,
    ) {
        for (rows, count) in groups {
            self.inputs.rows[self.end..self.end + N].copy_from_slice(&rows);
            self.end += usize::from(count);
        }
        self.inputs.ends[quarter + 1] = self.end as u8;
    }
}

/// One cache line.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C, align(64))]
pub struct Line<T>(pub T);

pub type Block = [i16; BLOCK];
pub type Run = Line<[i8; RUN]>;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Output {
    pub weights: [i32; UNITS],
    pub bias: i32,
}

/// The last two layers for one phase.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Head {
    /// For each run of activations, the weights of each unit.
    pub weights: Vec<[Run; UNITS]>,
    /// The same weights, in the order in which vector instructions take them.
    pub(super) interleaved: simd::Interleaved,
    pub biases: [i32; UNITS],
    pub outputs: [Output; MOST_OUTPUTS],
}

impl Head {
    pub fn new(
        weights: Vec<[Run; UNITS]>,
        biases: [i32; UNITS],
        outputs: impl IntoIterator<Item = Output>,
    ) -> Self {
        let mut outputs = outputs.into_iter();
        let outputs = std::array::from_fn(|_| outputs.next().unwrap_or_default());
        Self { interleaved: simd::interleave(&weights), weights, biases, outputs }
    }

    /// The first `N` outputs, from the sums of the hidden units before their ReLU.
    #[inline(always)]
    pub(super) fn outputs_of<const N: usize>(&self, units: [i32; UNITS]) -> [i32; N] {
        let mut results = [0; N];
        for (result, output) in results.iter_mut().zip(&self.outputs) {
            let mut sum = output.bias;
            for (unit, weight) in units.into_iter().zip(output.weights) {
                sum = sum.wrapping_add((unit.max(0) / WEIGHT_ONE).wrapping_mul(weight));
            }
            *result = sum >> OUTPUT_SHIFT;
        }
        results
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Layers {
    pub shape: LayerShape,
    pub rows: Rows,
    pub heads: Vec<Head>,
}

impl Layers {
    /// The first `N` outputs in cp, without the guess.
    #[inline(always)]
    pub fn infer<const N: usize>(&self, set: InstructionSet, inputs: &Inputs) -> [i32; N] {
        let head = &self.heads[inputs.phase(self.shape)];
        simd::outputs(set, self, head, inputs)
    }
}
