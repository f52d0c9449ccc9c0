//! The first layer of a network, for any vectors that can add and clip a block.

use crate::eval::network::layers::{
    BLOCK, Block, Inputs, Layers, Line, MOST_ACTIVATIONS, QUARTERS, RUN,
};

/// The results of the clipped ReLU, from 0 to 127.
pub struct Activations(Line<[u8; MOST_ACTIVATIONS]>);

impl Activations {
    #[inline(always)]
    pub fn runs(&self) -> &[[u8; RUN]] {
        self.0.0.as_chunks().0
    }
}

/// The operations on `S`, which holds the sums of one block. They wrap, so that no network file can
/// cause an overflow panic.
pub struct Vectors<S, Add, Clip> {
    pub zero: S,
    pub add: Add,
    /// Shifts the sums right by the network's `shift`, and clips them.
    pub clip: Clip,
    /// How many `S` fit the registers.
    pub at_once: usize,
}

impl<S: Copy, Add: Fn(S, &Block) -> S, Clip: Fn(S) -> [u8; BLOCK]> Vectors<S, Add, Clip> {
    #[inline(always)]
    pub fn first_layer(&self, layers: &Layers, inputs: &Inputs) -> Activations {
        let mut activations = Activations(Line([0; MOST_ACTIVATIONS]));
        let (out, blocks) = (activations.0.0.as_chunks_mut().0, layers.shape.width / BLOCK);
        // The usual widths get code of their own, in which the distance between rows is constant.
        match blocks {
            1 => self.in_stripes::<1>(layers, 1, inputs, out),
            2 if self.at_once >= 2 => self.in_stripes::<2>(layers, 2, inputs, out),
            4 if self.at_once >= 4 => self.in_stripes::<4>(layers, 4, inputs, out),
            8 if self.at_once >= 4 => self.in_stripes::<4>(layers, 8, inputs, out),
            // More than one block a row means whole runs, which are two blocks each.
            _ => self.in_stripes::<2>(layers, blocks, inputs, out),
        }
        activations
    }

    /// Takes `N` of the `blocks` of each row at a time.
    #[inline(always)]
    fn in_stripes<const N: usize>(
        &self,
        layers: &Layers,
        blocks: usize,
        inputs: &Inputs,
        out: &mut [[u8; BLOCK]],
    ) {
        for first in (0..blocks).step_by(N) {
            let stripe = layers.rows.get(first..).unwrap_or_default();
            let shared = self.sum([self.zero; N], stripe, blocks, inputs.shared_rows());
            if layers.shape.accumulators == 1 {
                self.store(shared, &mut out[first..]);
                continue;
            }
            for quarter in 0..QUARTERS {
                let sums = self.sum(shared, stripe, blocks, inputs.quarter_rows(quarter));
                self.store(sums, &mut out[quarter * blocks + first..]);
            }
        }
    }

    #[inline(always)]
    fn sum<const N: usize>(
        &self,
        mut sums: [S; N],
        stripe: &[Block],
        blocks: usize,
        rows: &[u16],
    ) -> [S; N] {
        for &row in rows {
            let first = usize::from(row) * blocks;
            for (sum, block) in sums.iter_mut().zip(&stripe[first..first + N]) {
                *sum = (self.add)(*sum, block);
            }
        }
        sums
    }

    #[inline(always)]
    fn store<const N: usize>(&self, sums: [S; N], out: &mut [[u8; BLOCK]]) {
        for (out, sum) in out[..N].iter_mut().zip(sums) {
            *out = (self.clip)(sum);
        }
    }
}
