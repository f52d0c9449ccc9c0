//! The shapes of a game's arrays for reinforcement learning.

use super::Size;

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct TensorLayout {
    /// The length of an action mask.
    pub actions: usize,
    /// The shape of an observation.
    pub shape: Vec<usize>,
    /// The greatest number that an observation can hold. The least is 0.
    pub highest: i16,
}

impl TensorLayout {
    /// Rows from the top, then columns, then two planes: the viewer's stones and the other side's.
    pub fn of_grid(size: Size, actions: u32) -> Self {
        let shape = vec![size.height as usize, size.width as usize, 2];
        Self { actions: actions as usize, shape, highest: 1 }
    }

    /// How many numbers an observation has.
    pub fn observation_length(&self) -> usize {
        self.shape.iter().product()
    }
}
