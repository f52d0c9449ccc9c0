//! The first layer of a network, for any vectors that can add blocks and pack them.

use crate::eval::network::layers::{
    BLOCK, Block, Inputs, LayerShape, Layers, Line, MOST_ACTIVATIONS, QUARTERS, RUN, Rows,
};
use crate::eval::network::rows::StoredBlock;

/// The results of the clipped ReLU, from 0 to 127.
pub type Activations = [Line<[u8; RUN]>; MOST_ACTIVATIONS / RUN];

/// The operations on `S`, which holds the sums of one block. They wrap, so that no network file can
/// cause an overflow panic.
pub struct Vectors<S, Add, Pack> {
    pub zero: S,
    pub add: Add,
    /// Shifts the sums of two blocks right by the network's `shift`, and clips them.
    pub pack: Pack,
    /// How many `S` fit the registers.
    pub at_once: usize,
}

impl<S: Copy, Add: Fn(S, Block) -> S, Pack: Fn(S, S) -> [u8; RUN]> Vectors<S, Add, Pack> {
    #[inline(always)]
    pub fn first_layer(&self, layers: &Layers, inputs: &Inputs) -> Activations {
        match &layers.rows {
            Rows::Narrow(rows) => self.activations(layers.shape, rows.blocks(), inputs),
            Rows::Wide(blocks) => self.activations(layers.shape, blocks, inputs),
        }
    }

    #[inline(always)]
    fn activations(
        &self,
        shape: LayerShape,
        blocks: &[impl StoredBlock],
        inputs: &Inputs,
    ) -> Activations {
        let mut runs = [Line([0; RUN]); _];
        // The usual widths get code of their own, in which the distance between rows is constant.
        match shape.width / BLOCK {
            1 => self.in_quarters::<1>(blocks, inputs, &mut runs),
            2 if shape.accumulators > 1 => self.in_quarters::<2>(blocks, inputs, &mut runs),
            2 => self.in_stripes::<2>(blocks, 1, inputs, &mut runs),
            4 if self.at_once >= 4 => self.in_stripes::<4>(blocks, 1, inputs, &mut runs),
            8 if self.at_once >= 8 => self.in_stripes::<8>(blocks, 1, inputs, &mut runs),
            8 if self.at_once >= 4 => self.in_stripes::<4>(blocks, 2, inputs, &mut runs),
            wide => self.in_stripes::<2>(blocks, wide / 2, inputs, &mut runs),
        }
        runs
    }

    /// Cuts each row into so many `stripes` of `N` blocks.
    #[inline(always)]
    fn in_stripes<const N: usize>(
        &self,
        blocks: &[impl StoredBlock],
        stripes: usize,
        inputs: &Inputs,
        runs: &mut Activations,
    ) {
        for stripe in 0..stripes {
            let weights = blocks.as_chunks().0.get(stripe..).unwrap_or_default();
            let sums = self.sum([self.zero; N], weights, stripes, inputs.shared_rows());
            self.store(&sums, &mut runs[stripe * N / 2..]);
        }
    }

    /// For rows of `N` blocks.
    #[inline(always)]
    fn in_quarters<const N: usize>(
        &self,
        blocks: &[impl StoredBlock],
        inputs: &Inputs,
        runs: &mut Activations,
    ) {
        let weights = blocks.as_chunks().0;
        let shared = self.sum([self.zero; N], weights, 1, inputs.shared_rows());
        for half in 0..QUARTERS / 2 {
            let first = self.sum(shared, weights, 1, inputs.quarter_rows(2 * half));
            let second = self.sum(shared, weights, 1, inputs.quarter_rows(2 * half + 1));
            self.store([first, second].as_flattened(), &mut runs[half * N..]);
        }
    }

    #[inline(always)]
    fn sum<const N: usize>(
        &self,
        mut sums: [S; N],
        weights: &[[impl StoredBlock; N]],
        stride: usize,
        rows: &[u16],
    ) -> [S; N] {
        for &row in rows {
            for (sum, block) in sums.iter_mut().zip(&weights[usize::from(row) * stride]) {
                *sum = (self.add)(*sum, block.widened());
            }
        }
        sums
    }

    #[inline(always)]
    fn store(&self, sums: &[S], runs: &mut [Line<[u8; RUN]>]) {
        for (at, &[first, second]) in sums.as_chunks().0.iter().enumerate() {
            runs[at] = Line((self.pack)(first, second));
        }
    }
}
