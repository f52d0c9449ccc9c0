//! Network inference in plain Rust, for any CPU.

use super::first_layer::Vectors;
use crate::eval::network::layers::{
    ACTIVATION_ONE, BLOCK, Block, Head, Inputs, Layers, Line, UNITS,
};

#[inline(never)]
pub fn units(layers: &Layers, head: &Head, inputs: &Inputs) -> [i32; UNITS] {
    let add = |mut sums: [i16; BLOCK], Line(weights): &Block| {
        for lane in 0..BLOCK {
            sums[lane] = sums[lane].wrapping_add(weights[lane]);
        }
        sums
    };
    let clip = |sums: [i16; BLOCK]| {
        let mut clipped = [0; BLOCK];
        for lane in 0..BLOCK {
            clipped[lane] =
                (sums[lane] >> layers.shape.shift).clamp(0, ACTIVATION_ONE as i16) as u8;
        }
        clipped
    };
    let vectors = Vectors { zero: [0; BLOCK], add, clip, at_once: 2 };
    let (activations, mut units) = (vectors.first_layer(layers, inputs), head.biases);
    for (run, weights) in activations.runs().iter().zip(&head.weights) {
        for (unit, Line(weights)) in units.iter_mut().zip(weights) {
            let products = run.iter().zip(weights);
            let products = products.map(|(&signal, &by)| i32::from(signal) * i32::from(by));
            *unit = products.fold(*unit, i32::wrapping_add);
        }
    }
    units
}
