//! Network inference in plain Rust, for any CPU.

use bytemuck::must_cast as cast;

use super::first_layer::Vectors;
use crate::eval::network::layers::{ACTIVATION_ONE, BLOCK, Block, Head, Inputs, Layers, Line, RUN};

#[inline(never)]
pub fn outputs<const N: usize>(layers: &Layers, head: &Head, inputs: &Inputs) -> [i32; N] {
    let add = |mut sums: [i16; BLOCK], weights: Block| {
        for lane in 0..BLOCK {
            sums[lane] = sums[lane].wrapping_add(weights[lane]);
        }
        sums
    };
    let pack = |first, second| {
        let (sums, mut run): ([i16; RUN], _) = (cast([first, second]), [0; RUN]);
        for at in 0..RUN {
            run[at] = (sums[at] >> layers.shape.shift).clamp(0, ACTIVATION_ONE as i16) as u8;
        }
        run
    };
    let vectors = Vectors { zero: [0; BLOCK], add, pack, at_once: 2 };
    let (runs, mut units) = (vectors.first_layer(layers, inputs), head.biases);
    for (Line(run), weights) in runs.iter().zip(&head.weights) {
        for (unit, Line(weights)) in units.iter_mut().zip(weights) {
            let products = run.iter().zip(weights);
            let products = products.map(|(&signal, &by)| i32::from(signal) * i32::from(by));
            *unit = products.fold(*unit, i32::wrapping_add);
        }
    }
    head.outputs_of(units)
}
